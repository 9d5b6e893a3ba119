/* Lua's calls that raise and catch errors. They do what Lua's own do, and keep the tag of an error too. */
#include "script/state.h"

/* Raises the value on top of the stack, which the test gave. One that it had caught keeps its kind. */
static int raise_given(lua_State *lua, int level) {
    GfErrorTag tag = gf_error_tags_get(&gf_lua_script(lua)->error_tags, lua, -1, GF_ERROR_ASSERTION);
    return gf_lua_raise_at(lua, level, tag);
}

static int tagging_error(lua_State *lua) {
    int level = (int)luaL_optinteger(lua, 2, 1);
    lua_settop(lua, 1);
    return raise_given(lua, level);
}

static int tagging_assert(lua_State *lua) {
    if (lua_toboolean(lua, 1)) {
        gf_lua_note_pass(lua);
        return lua_gettop(lua);
    }
    luaL_checkany(lua, 1);
    lua_pushliteral(lua, "assertion failed!");
    lua_settop(lua, 2);
    return raise_given(lua, 1);
}

static void tag_caught(lua_State *lua) {
    gf_error_tags_set(&gf_lua_script(lua)->error_tags, lua, gf_lua_caught_tag(lua, -1));
}

/* The stack holds the function's results, or its error. */
static int end_pcall(lua_State *lua, int status, lua_KContext unused) {
    (void)unused;
    bool returned = status == LUA_OK || status == LUA_YIELD;
    if (!returned)
        tag_caught(lua);
    luaL_checkstack(lua, 1, NULL);
    lua_pushboolean(lua, returned);
    lua_insert(lua, 1);
    return lua_gettop(lua);
}

static int tagging_pcall(lua_State *lua) {
    luaL_checkany(lua, 1);
    int status = lua_pcallk(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0, 0, end_pcall);
    return end_pcall(lua, status, 0);
}

/* The upvalue is the test's handler, whose result stands for the error from then on. */
static int tagging_handler(lua_State *lua) {
    GfErrorTag tag = gf_lua_caught_tag(lua, 1);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, 1, 1);
    gf_error_tags_set(&gf_lua_script(lua)->error_tags, lua, tag);
    return 1;
}

static int tagging_xpcall(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_pushcclosure(lua, tagging_handler, 1);
    lua_replace(lua, 2);
    return gf_lua_call_original(lua);
}

static int tagging_resume(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTHREAD);
    lua_State *caller = gf_lua_note_running(lua_tothread(lua, 1));
    int results = gf_lua_call_original(lua);
    gf_lua_note_running(caller);
    if (lua_toboolean(lua, -results))
        return results;
    GfErrorTag tag = gf_lua_caught_tag(lua, -1);
    /* The caller would be stopped at once, with its own line in place of the coroutine's. */
    if (tag.kind == GF_ERROR_TIMEOUT)
        return gf_lua_raise_at(lua, 0, tag);
    tag_caught(lua);
    return results;
}

/* Lua's coroutine.wrap puts its caller's line before an error, and the new string would have no tag. Called
   from here it has no line to add, so this adds it. Both functions have Lua's own as their upvalue. */
static int resume_wrapped(lua_State *lua) {
    lua_getupvalue(lua, lua_upvalueindex(1), 1); /* the coroutine */
    lua_State *caller = gf_lua_note_running(lua_tothread(lua, -1));
    lua_copy(lua, lua_upvalueindex(1), -1);
    lua_insert(lua, 1);
    int status = lua_pcall(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0);
    gf_lua_note_running(caller);
    if (status == LUA_OK)
        return lua_gettop(lua);
    return gf_lua_raise_at(lua, 1, gf_lua_caught_tag(lua, -1));
}

static int tagging_wrap(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 1);
    lua_pushcclosure(lua, resume_wrapped, 1);
    return 1;
}

void gf_lua_replace_error_calls(lua_State *lua) {
    lua_register(lua, "error", tagging_error);
    lua_register(lua, "assert", tagging_assert);
    lua_register(lua, "pcall", tagging_pcall);
    gf_lua_wrap(lua, LUA_GNAME, "xpcall", tagging_xpcall);
    gf_lua_wrap(lua, "coroutine", "resume", tagging_resume);
    gf_lua_wrap(lua, "coroutine", "wrap", tagging_wrap);
}
