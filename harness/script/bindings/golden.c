#include <goldframe/golden.h>

#include "script/tolerance.h"

static int conclude(lua_State *lua, bool held, const GfError *error) {
    if (!held && error->status != GF_FAILED)
        return gf_lua_raise(lua, error);
    if (!held)
        gf_lua_fail_later(lua, error);
    return 0;
}

/* m:golden(name [, image] [, options]) */
static int golden(lua_State *lua) {
    static const char *const keys[] = {"mask", "max_pixels", NULL};
    gf_lua_machine(lua, 1);
    const char *name = luaL_checkstring(lua, 2);
    bool options_come_third = lua_istable(lua, 3);
    const GfImage *image = options_come_third || lua_isnoneornil(lua, 3) ? NULL : gf_lua_image(lua, 3);
    GfTolerance tolerance = gf_lua_tolerance(lua, options_come_third ? 3 : 4, keys);
    GfError error;
    return conclude(lua, gf_golden(gf_lua_checks(lua), name, image, &tolerance, &error), &error);
}

const GfBinding gf_binding_golden = {.machine_methods = (const luaL_Reg[]){{"golden", golden}, {NULL, NULL}}};
