/* image:psnr, m:check_psnr and m:count_pictures. */
#include <goldframe/render.h>

#include "base/file.h"
#include "console/input.h"
#include "script/tolerance.h"

static const char *const mask_keys[] = {"mask", NULL};

/* A picture, or the path of one. A loaded picture is pushed, so that Lua frees it. */
static const GfImage *read_reference(lua_State *lua, int index) {
    if (lua_type(lua, index) != LUA_TSTRING)
        return gf_lua_image(lua, index);
    GfError error;
    GfImage *image = gf_image_load(gf_lua_path(lua, index), &error);
    if (!image)
        gf_lua_raise(lua, &error);
    gf_lua_push_image(lua, image);
    return image;
}

/* image:psnr(reference [, options]) */
static int image_psnr(lua_State *lua) {
    lua_settop(lua, 3);
    const GfImage *image = gf_lua_image(lua, 1), *reference = read_reference(lua, 2);
    GfTolerance tolerance = gf_lua_tolerance(lua, 3, mask_keys);
    GfError error;
    double decibels;
    if (!gf_psnr(reference, image, &tolerance, &decibels, &error))
        return gf_lua_raise(lua, &error);
    lua_pushnumber(lua, decibels);
    return 1;
}

/* m:check_psnr(reference, least [, image] [, options]) */
static int check_psnr(lua_State *lua) {
    enum { REFERENCE = 2, LEAST, IMAGE, OPTIONS };
    gf_lua_machine(lua, 1);
    double least = luaL_checknumber(lua, LEAST);
    lua_settop(lua, OPTIONS);
    bool has_image = !lua_istable(lua, IMAGE) && !lua_isnil(lua, IMAGE);
    const GfImage *image = has_image ? gf_lua_image(lua, IMAGE) : NULL;
    const GfImage *reference = read_reference(lua, REFERENCE);
    GfTolerance tolerance = gf_lua_tolerance(lua, lua_istable(lua, IMAGE) ? IMAGE : OPTIONS, mask_keys);
    const char *name =
        lua_isstring(lua, REFERENCE) ? gf_path_name(lua_tostring(lua, REFERENCE)) : "reference";
    GfError error;
    double decibels;
    if (!gf_check_psnr(gf_lua_checks(lua), name, reference, image, &tolerance, least, &decibels, &error))
        return gf_lua_raise(lua, &error);
    lua_pushnumber(lua, decibels);
    return 1;
}

static void set_count(lua_State *lua, const char *key, int value) {
    lua_pushinteger(lua, value);
    lua_setfield(lua, -2, key);
}

/* m:count_pictures(frames or function) */
static int count_pictures(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    int frames = lua_isfunction(lua, 2) ? 0 : gf_lua_integer(lua, 2, 1, GF_LAST_FRAME);
    lua_settop(lua, 2);
    lua_pushvalue(lua, 1);
    GfError error;
    GfPictureCounter *counter = gf_picture_counter_start(machine, &error);
    if (!counter)
        return gf_lua_raise(lua, &error);
    bool ran = frames ? gf_run(machine, frames, &error) : gf_lua_call(lua, 1, 0, &error);
    GfPictureCount count = gf_picture_counter_stop(counter);
    if (!ran)
        return gf_lua_raise(lua, &error);
    if (count.frames == 0)
        return luaL_error(lua, "no frame ran while pictures were counted; call m:run in the function");
    lua_newtable(lua);
    set_count(lua, "frames", count.frames);
    set_count(lua, "rendered", count.rendered);
    set_count(lua, "moved", count.moved);
    set_count(lua, "repeated", count.repeated);
    lua_pushnumber(lua, count.hertz * count.rendered / count.frames);
    lua_setfield(lua, -2, "fps");
    return 1;
}

const GfBinding gf_binding_render = {
    .machine_methods =
        (const luaL_Reg[]){{"check_psnr", check_psnr}, {"count_pictures", count_pictures}, {NULL, NULL}},
    .image_methods = (const luaL_Reg[]){{"psnr", image_psnr}, {NULL, NULL}},
};
