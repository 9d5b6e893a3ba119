#include <goldframe/size.h>

#include "script/limit.h"

static GfSize size_of(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    GfSize size;
    GfError error;
    if (!gf_size(machine, luaL_checkstring(lua, 2), &size, &error))
        gf_lua_raise(lua, &error);
    return size;
}

/* m:size(name) */
static int size(lua_State *lua) {
    lua_pushinteger(lua, size_of(lua).bytes);
    return 1;
}

/* m:size_budget(name, bytes or "90%") */
static int size_budget(lua_State *lua) {
    int64_t capacity = size_of(lua).capacity;
    const char *name = lua_tostring(lua, 2);
    GfError error;
    if (!gf_size_budget(gf_lua_checks_if_any(lua), gf_lua_machine(lua, 1), name,
                        gf_lua_limit(lua, 3, name, capacity), &error))
        gf_lua_budget_failed(lua, &error);
    return 0;
}

const GfBinding gf_binding_size = {
    .machine_methods = (const luaL_Reg[]){{"size", size}, {"size_budget", size_budget}, {NULL, NULL}}};
