/* Errors between Lua and C. They keep their kind, and say where in the test they happened. */
#include <string.h>

#include "base/text.h"
#include "script/state.h"

#define CALLED_FROM "\n  called from "
enum { MOST_CALLERS = 4 };

/* The next function, from `*level` outwards, that was read from a file. */
static bool next_lua_frame(lua_State *lua, int *level, lua_Debug *frame) {
    while (lua_getstack(lua, *level, frame)) {
        (*level)++;
        lua_getinfo(lua, "Sl", frame);
        if (frame->currentline > 0 && frame->source[0] == '@')
            return true;
    }
    return false;
}

/* What follows "<file>:" in the message, or NULL. Lua itself writes a long file name cut short. */
static const char *after_file(const char *message, const lua_Debug *frame) {
    const char *names[] = {frame->source + 1, frame->short_src};
    for (size_t i = 0; i < GF_COUNT(names); i++) {
        size_t length = strlen(names[i]);
        if (strncmp(message, names[i], length) == 0 && message[length] == ':')
            return message + length + 1;
    }
    return NULL;
}

void gf_lua_locate(lua_State *lua) {
    const char *message = lua_tostring(lua, -1), *rest = NULL;
    lua_Debug frame;
    int level = 0;
    while (!rest && next_lua_frame(lua, &level, &frame))
        rest = after_file(message, &frame);
    if (rest)
        lua_pushfstring(lua, "%s:%s", frame.source + 1, rest);
    else if (next_lua_frame(lua, &(int){0}, &frame))
        lua_pushfstring(lua, "%s:%d: %s", frame.source + 1, frame.currentline, message);
    else
        return;
    lua_replace(lua, -2);
}

static void add_callers(lua_State *lua) {
    if (strstr(lua_tostring(lua, -1), CALLED_FROM))
        return;
    lua_Debug frame;
    for (int level = 0, seen = 0; seen <= MOST_CALLERS && next_lua_frame(lua, &level, &frame); seen++) {
        const char *location = lua_pushfstring(lua, "%s:%d", frame.source + 1, frame.currentline);
        if (!strstr(lua_tostring(lua, -2), location)) {
            lua_pushliteral(lua, CALLED_FROM);
            lua_insert(lua, -2);
            lua_concat(lua, 3);
        } else {
            lua_pop(lua, 1);
        }
    }
}

static void add_writers(lua_State *lua) {
    lua_Debug frame;
    if (!next_lua_frame(lua, &(int){0}, &frame))
        return;
    GfError writers = {0};
    gf_lua_append_writers(lua, frame.currentline, &writers);
    lua_pushstring(lua, writers.message);
    lua_concat(lua, 2);
}

GfErrorTag gf_lua_caught_tag(lua_State *lua, int index) {
    return gf_error_tags_get(&gf_lua_script(lua)->error_tags, lua, index, GF_ERROR_MISTAKE);
}

/* The message handler of gf_lua_call. */
static int describe_error(lua_State *lua) {
    GfErrorTag tag = gf_lua_caught_tag(lua, 1);
    gf_lua_push_text(lua, 1);
    gf_lua_locate(lua);
    add_callers(lua);
    if (tag.kind == GF_ERROR_ASSERTION)
        add_writers(lua);
    gf_error_tags_set(&gf_lua_script(lua)->error_tags, lua, tag);
    return 1;
}

bool gf_lua_call(lua_State *lua, int arguments, int results, GfError *error) {
    GfScript *script = gf_lua_script(lua);
    int handler = lua_gettop(lua) - arguments;
    lua_pushcfunction(lua, describe_error);
    lua_insert(lua, handler);
    int status = lua_pcall(lua, arguments, results, handler);
    lua_remove(lua, handler);
    script->has_caught = status != LUA_OK;
    if (status == LUA_OK)
        return true;
    script->caught = gf_lua_caught_tag(lua, -1);
    if (status == LUA_ERRMEM)
        gf_lua_out_of_memory(lua, error);
    else
        gf_fail_as(error, script->caught.kind, "%s", lua_tostring(lua, -1));
    lua_pop(lua, 1);
    return false;
}

/* The function is at `index`, and its first two results are on top. Lua's own calls fail with nil and a
 * reason. */
static bool refuse_false(lua_State *lua, int index, const char *what, GfError *error) {
    const char *reason = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : NULL;
    bool is_false = lua_isboolean(lua, -2) && !lua_toboolean(lua, -2);
    if (!is_false && !(lua_isnil(lua, -2) && reason))
        return true;
    GfScript *script = gf_lua_script(lua);
    script->has_caught = true;
    script->caught = (GfErrorTag){GF_ERROR_ASSERTION, GF_NOT_LISTED};
    gf_fail_as(error, GF_ERROR_ASSERTION, "the %s returned %s", what, is_false ? "false" : "nil");
    if (reason)
        gf_error_append(error, ": %s", reason);
    else
        gf_error_append(error, "; if that is no failure, return nothing");
    lua_Debug function;
    lua_pushvalue(lua, index);
    lua_getinfo(lua, ">S", &function);
    if (function.source[0] == '@')
        gf_error_prefix(error, "%s:%d", function.source + 1, function.linedefined);
    return false;
}

bool gf_lua_call_body(lua_State *lua, const char *what, GfError *error) {
    int function = lua_gettop(lua) - 1;
    lua_pushvalue(lua, function);
    lua_insert(lua, function);
    bool succeeded = gf_lua_call(lua, 1, 2, error);
    if (succeeded)
        succeeded = refuse_false(lua, function, what, error);
    lua_settop(lua, function - 1);
    return succeeded;
}

bool gf_lua_is_passing_through(lua_State *lua, const GfError *error) {
    const GfScript *script = gf_lua_script(lua);
    return script->has_caught && script->caught.kind == error->kind;
}

int gf_lua_raise_at(lua_State *lua, int level, GfErrorTag tag) {
    if (lua_type(lua, -1) == LUA_TSTRING && level > 0) {
        luaL_where(lua, level);
        lua_insert(lua, -2);
        lua_concat(lua, 2);
    }
    GfScript *script = gf_lua_script(lua);
    script->has_caught = false;
    gf_error_tags_set(&script->error_tags, lua, tag);
    return lua_error(lua);
}
