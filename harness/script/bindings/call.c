#include <goldframe/call.h>

#include "script/call_options.h"
#include "script/values.h"

enum { FIRST_ARGUMENT = 3 };

static GfArgument read_argument(lua_State *lua, int index) {
    GfArgument argument = {0};
    int type = lua_type(lua, index);
    if (type == LUA_TSTRING) {
        argument.bytes = lua_tolstring(lua, index, &argument.size);
        return argument;
    }
    luaL_argexpected(lua, type == LUA_TNUMBER || type == LUA_TBOOLEAN, index, "number, boolean or string");
    GfError error;
    if (!gf_lua_to_value(lua, index, &argument.value, &error))
        gf_lua_raise(lua, &error);
    return argument;
}

/* m:call(name, ... [, { types, result, convention }]) */
static int call(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    GfCallDesc desc = {.function = luaL_checkstring(lua, 2)};
    int last = lua_gettop(lua);
    GfType types[GF_LUA_MOST_TYPES];
    if (lua_istable(lua, last)) {
        gf_lua_options(lua, last, (const char *const[]){"types", "result", "convention", NULL});
        desc.options = gf_lua_call_options(lua, last, types);
        if (gf_lua_option(lua, last, "result") != LUA_TNIL)
            desc.result_type = gf_lua_named_type(lua);
        last--;
    }
    desc.argument_count = (size_t)last + 1 - FIRST_ARGUMENT;
    GfArgument *arguments = lua_newuserdatauv(lua, desc.argument_count * sizeof *arguments, 0);
    for (int index = FIRST_ARGUMENT; index <= last; index++)
        arguments[index - FIRST_ARGUMENT] = read_argument(lua, index);
    desc.arguments = arguments;
    GfCallOutcome outcome;
    GfError error;
    if (!gf_call(machine, &desc, &outcome, &error))
        return gf_lua_raise(lua, &error);
    gf_lua_push_value(lua, &outcome.result);
    lua_pushinteger(lua, outcome.cycles);
    return 2;
}

const GfBinding gf_binding_call = {.machine_methods = (const luaL_Reg[]){{"call", call}, {NULL, NULL}}};
