/* Errors that say where in the test they happened, between Lua and C. */
#include <string.h>

#include "base/text.h"
#include "script/state.h"

#define CALLED_FROM "\n  called from "
enum { MOST_CALLERS = 4 };

/* The next function, from `*level` outwards, that was read from a file. */
static bool next_lua_frame(lua_State *lua, int *level, lua_Debug *frame) {
    while (lua_getstack(lua, (*level)++, frame))
        if (lua_getinfo(lua, "Sl", frame) && frame->currentline > 0 && frame->source[0] == '@')
            return true;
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
        const char *place = lua_pushfstring(lua, "%s:%d", frame.source + 1, frame.currentline);
        if (!strstr(lua_tostring(lua, -2), place)) {
            lua_pushliteral(lua, CALLED_FROM);
            lua_insert(lua, -2);
            lua_concat(lua, 3);
        } else {
            lua_pop(lua, 1);
        }
    }
}

static int describe_error(lua_State *lua) {
    luaL_tolstring(lua, 1, NULL);
    gf_lua_locate(lua);
    add_callers(lua);
    return 1;
}

bool gf_lua_call(lua_State *lua, int arguments, int results, GfError *error) {
    int handler = lua_gettop(lua) - arguments;
    lua_pushcfunction(lua, describe_error);
    lua_insert(lua, handler);
    int status = lua_pcall(lua, arguments, results, handler);
    lua_remove(lua, handler);
    if (status == LUA_OK)
        return true;
    if (status == LUA_ERRMEM)
        gf_lua_out_of_memory(lua, error);
    else
        gf_fail(error, "%s", lua_tostring(lua, -1));
    lua_pop(lua, 1);
    return false;
}

int gf_lua_raise(lua_State *lua, const GfError *error) {
    lua_pushstring(lua, error->message);
    gf_lua_locate(lua);
    return lua_error(lua);
}

static bool test_catches_errors(lua_State *lua) {
    lua_getglobal(lua, "pcall");
    lua_getglobal(lua, "xpcall");
    lua_CFunction pcall = lua_tocfunction(lua, -2), xpcall = lua_tocfunction(lua, -1);
    lua_pop(lua, 2);
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "f", &frame);
        lua_CFunction function = lua_tocfunction(lua, -1);
        lua_pop(lua, 1);
        if (function && (function == pcall || function == xpcall || function == gf_lua_assert_fails))
            return true;
    }
    return false;
}

void gf_lua_fail_later(lua_State *lua, const GfError *error) {
    GfScript *script = gf_lua_script(lua);
    if (!script->checks || test_catches_errors(lua))
        gf_lua_raise(lua, error);
    lua_pushstring(lua, error->message);
    gf_lua_locate(lua);
    json_array_append_new(script->outcome.messages, gf_json_text(lua_tostring(lua, -1)));
    script->outcome.late_failures++;
    lua_pop(lua, 1);
}
