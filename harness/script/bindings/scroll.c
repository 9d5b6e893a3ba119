/* m:check_scroll, m:stitch and m:marked_view. */
#include <goldframe/scroll.h>

#include "base/error.h"
#include "script/tolerance.h"

#define CHECK_TYPE "scroll check"
#define STITCH_TYPE "stitch"

enum { LAST_COLOUR = 0xFFFFFF };

/* A test's camera function, and where the picture starts without one. */
typedef struct {
    lua_State *lua;
    int function, line_function;
    GfPoint start;
} Camera;

/* Hooks point at these two, so they are kept for as long as the Lua state, and freed when they finish. */
typedef struct {
    Camera camera;
    GfScrollCheck *running;
    int world; /* the image's reference */
    int frames;
} Check;

typedef struct {
    Camera camera;
    GfStitch *running;
} Stitch;

static bool to_coordinate(lua_State *lua, int index, int32_t *coordinate) {
    int is_integer = 0;
    lua_Integer value = lua_tointegerx(lua, index, &is_integer);
    *coordinate = (int32_t)value;
    return is_integer && value == *coordinate;
}

static bool pop_point(lua_State *lua, GfPoint *point) {
    bool has_x = to_coordinate(lua, -2, &point->x);
    bool has_y = to_coordinate(lua, -1, &point->y);
    lua_pop(lua, 2);
    return has_x && has_y;
}

static bool read_camera(GfMachine *machine, void *user, GfPoint *point, GfError *error) {
    (void)machine;
    const Camera *camera = user;
    lua_rawgeti(camera->lua, LUA_REGISTRYINDEX, camera->function);
    if (!gf_lua_call(camera->lua, 0, 2, error))
        return gf_lua_hook_failed(camera->lua, error);
    if (pop_point(camera->lua, point))
        return true;
    return gf_fail_as(error, GF_ERROR_MISTAKE,
                      "the camera function must return x and y in whole pixels, as in "
                      "`return m:s16(\"camera_x\"), 0`");
}

static bool read_line_x(GfMachine *machine, void *user, int line, int32_t *x, GfError *error) {
    (void)machine;
    const Camera *camera = user;
    lua_rawgeti(camera->lua, LUA_REGISTRYINDEX, camera->line_function);
    lua_pushinteger(camera->lua, line);
    if (!gf_lua_call(camera->lua, 1, 1, error))
        return gf_lua_hook_failed(camera->lua, error);
    bool is_whole = to_coordinate(camera->lua, -1, x);
    lua_pop(camera->lua, 1);
    if (is_whole)
        return true;
    return gf_fail_as(error, GF_ERROR_MISTAKE,
                      "line_x must return an x in whole pixels, and did not for line %d", line);
}

/* Reads the plane at 2, and the `camera` and `start` options. */
static GfScrollDesc read_scroll(lua_State *lua, int options, Camera *camera) {
    GfScrollDesc desc = {.plane = luaL_checkstring(lua, 2), .user = camera};
    /* The caller may be a coroutine, which need not last as long as the hook. */
    lua_rawgeti(lua, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    camera->lua = lua_tothread(lua, -1);
    if (gf_lua_option(lua, options, "camera") != LUA_TNIL) {
        luaL_argcheck(lua, lua_isfunction(lua, -1), options, "camera is a function that returns x and y");
        camera->function = gf_lua_keep(lua, -1);
        desc.camera = read_camera;
    }
    if (gf_lua_option(lua, options, "start") != LUA_TNIL) {
        luaL_argcheck(lua, !desc.camera, options, "give camera or start, not both");
        luaL_argcheck(lua, lua_istable(lua, -1), options, "start reads { x, y }");
        lua_rawgeti(lua, -1, 1);
        lua_rawgeti(lua, -2, 2);
        luaL_argcheck(lua, pop_point(lua, &camera->start), options, "start reads { x, y }, in whole pixels");
        desc.start = &camera->start;
    }
    return desc;
}

static bool finish_check(void *user, GfError *error) {
    Check *check = user;
    if (!check->running)
        return true;
    bool held = gf_scroll_check_finish(check->running, error);
    check->frames = gf_scroll_check_frames(check->running);
    gf_scroll_check_free(check->running);
    luaL_unref(check->camera.lua, LUA_REGISTRYINDEX, check->world);
    check->running = NULL;
    return held;
}

/* m:check_scroll(plane, world [, options]) */
static int check_scroll(lua_State *lua) {
    static const char *const keys[] = {"camera", "start", "line_x", "transparent", "mask", NULL};
    enum { WORLD = 3, OPTIONS };
    GfMachine *machine = gf_lua_machine(lua, 1);
    lua_settop(lua, OPTIONS);
    GfTolerance tolerance = gf_lua_tolerance(lua, OPTIONS, keys);
    Check *check = gf_lua_new_kept(lua, CHECK_TYPE, sizeof *check);
    int result = lua_gettop(lua);
    GfScrollCheckDesc desc = {.mask = tolerance.mask, .mask_count = tolerance.mask_count};
    desc.scroll = read_scroll(lua, OPTIONS, &check->camera);
    if (gf_lua_option(lua, OPTIONS, "line_x") != LUA_TNIL) {
        luaL_argcheck(lua, lua_isfunction(lua, -1), OPTIONS, "line_x is a function that returns a line's x");
        check->camera.line_function = gf_lua_keep(lua, -1);
        desc.line_x = read_line_x;
    }
    if (gf_lua_option(lua, OPTIONS, "transparent") != LUA_TNIL) {
        int32_t colour;
        bool is_integer = to_coordinate(lua, -1, &colour);
        luaL_argcheck(lua, is_integer && colour >= 0 && colour <= LAST_COLOUR, OPTIONS,
                      "transparent is a colour, such as 0xFF00FF");
        desc.transparent = GF_OPAQUE | (uint32_t)colour;
    }
    desc.world = gf_lua_reference_image(lua, WORLD);

    GfError error;
    check->running = gf_scroll_check_start(machine, &desc, &error);
    if (!check->running)
        return gf_lua_raise_unchecked(lua, &error);
    check->world = gf_lua_keep(lua, -1);
    gf_lua_at_end(lua, finish_check, check);
    lua_settop(lua, result);
    return 1;
}

/* check:finish() gives the number of frames checked. */
static int check_finish(lua_State *lua) {
    Check *check = luaL_checkudata(lua, 1, CHECK_TYPE);
    GfError error;
    if (!finish_check(check, &error))
        return gf_lua_raise_unchecked(lua, &error);
    lua_pushinteger(lua, check->frames);
    return 1;
}

/* m:stitch(plane [, options]) */
static int stitch(lua_State *lua) {
    static const char *const keys[] = {"camera", "start", NULL};
    enum { OPTIONS = 3 };
    GfMachine *machine = gf_lua_machine(lua, 1);
    lua_settop(lua, OPTIONS);
    gf_lua_options(lua, OPTIONS, keys);
    Stitch *object = gf_lua_new_kept(lua, STITCH_TYPE, sizeof *object);
    int result = lua_gettop(lua);
    GfScrollDesc desc = read_scroll(lua, OPTIONS, &object->camera);
    GfError error;
    object->running = gf_stitch_start(machine, &desc, &error);
    if (!object->running)
        return gf_lua_raise(lua, &error);
    lua_settop(lua, result);
    return 1;
}

/* stitch:finish() gives the picture, and the world's x and y of its top left. */
static int stitch_finish(lua_State *lua) {
    Stitch *object = luaL_checkudata(lua, 1, STITCH_TYPE);
    luaL_argcheck(lua, object->running, 1, "this stitch has finished; keep the picture that it gave");
    GfError error;
    GfPoint origin;
    GfImage *image = gf_stitch_finish(object->running, &origin, &error);
    gf_stitch_free(object->running);
    object->running = NULL;
    gf_lua_give_image(lua, image, &error);
    lua_pushinteger(lua, origin.x);
    lua_pushinteger(lua, origin.y);
    return 3;
}

/* m:marked_view(plane [, options]) */
static int marked_view(lua_State *lua) {
    static const char *const keys[] = {"visible", "written", NULL};
    enum { OPTIONS = 3 };
    GfMachine *machine = gf_lua_machine(lua, 1);
    const char *plane = luaL_checkstring(lua, 2);
    lua_settop(lua, OPTIONS);
    gf_lua_options(lua, OPTIONS, keys);
    unsigned marks = gf_lua_flag(lua, OPTIONS, "visible", true) ? GF_SHOW_VISIBLE : 0;
    marks |= gf_lua_flag(lua, OPTIONS, "written", true) ? GF_SHOW_WRITTEN : 0;
    GfError error;
    return gf_lua_give_image(lua, gf_view_marked(machine, plane, marks, &error), &error);
}

static void open_types(lua_State *lua) {
    static const luaL_Reg check_methods[] = {{"finish", check_finish}, {NULL, NULL}};
    static const luaL_Reg stitch_methods[] = {{"finish", stitch_finish}, {NULL, NULL}};
    gf_lua_new_type(lua, CHECK_TYPE, check_methods, NULL, NULL);
    gf_lua_new_type(lua, STITCH_TYPE, stitch_methods, NULL, NULL);
}

const GfBinding gf_binding_scroll = {
    .machine_methods =
        (const luaL_Reg[]){
            {"check_scroll", check_scroll}, {"stitch", stitch}, {"marked_view", marked_view}, {NULL, NULL}},
    .open = open_types,
};
