/* The machine's type, and its calls for time, input and crashes. */
#include <string.h>

#include "console/input.h"
#include "script/hooks.h"

enum { PRESS_FRAMES = 2, DEFAULT_WAIT = 3600 };

static int frames_at(lua_State *lua, int index, int least, int otherwise) {
    return lua_isnoneornil(lua, index) ? otherwise : gf_lua_integer(lua, index, least, GF_LAST_FRAME);
}

static int run(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    GfError error;
    return gf_lua_done(lua, gf_run(machine, frames_at(lua, 2, 0, 1), &error), &error);
}

/* The machine is at 1 and the condition at 2. */
static bool ask_condition(GfMachine *machine, void *user, GfError *error) {
    (void)machine;
    lua_State *lua = user;
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, 1);
    if (!gf_lua_call(lua, 1, 1, error))
        return false;
    bool holds = lua_toboolean(lua, -1);
    bool is_zero = lua_type(lua, -1) == LUA_TNUMBER && lua_tonumber(lua, -1) == 0;
    lua_pop(lua, 1);
    if (is_zero)
        return gf_fail_as(error, GF_ERROR_MISTAKE,
                          "run_until: the condition gave 0, which is true in Lua; compare it, as in "
                          "`return m:u8(\"ready\") ~= 0`");
    return holds;
}

static int run_until(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    GfError error;
    if (gf_run_until(machine, ask_condition, lua, frames_at(lua, 3, 0, DEFAULT_WAIT), &error))
        return 0;
    if (error.kind == GF_ERROR_CHECK && !gf_lua_is_passing_through(lua, &error))
        gf_lua_append_writers(lua, 0, &error);
    return gf_lua_raise(lua, &error);
}

static int run_until_call(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    const char *function = luaL_checkstring(lua, 2);
    GfError error;
    return gf_lua_done(lua, gf_run_until_call(machine, function, frames_at(lua, 3, 0, DEFAULT_WAIT), &error),
                       &error);
}

typedef struct {
    GfScript *script;
    int function;
} Hook;

static bool call_hook(GfMachine *machine, void *user, GfError *error) {
    const Hook *hook = user;
    lua_State *lua = hook->script->lua;
    int frame = gf_frame(machine);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, hook->function);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, hook->script->machine_object);
    if (gf_lua_call_hook(lua, error))
        return true;
    return gf_lua_fail_in_hook(lua, error, "in each_frame, after frame %d", frame);
}

static int stop_hook(lua_State *lua) {
    Hook *hook = lua_touserdata(lua, lua_upvalueindex(1));
    gf_remove_hook(hook->script->machine, call_hook, hook);
    return 0;
}

/* m:each_frame(fn) gives a function that removes the hook. */
static int each_frame(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    Hook *hook = lua_newuserdatauv(lua, sizeof *hook, 0);
    *hook = (Hook){gf_lua_script(lua), gf_lua_keep(lua, 2)};
    gf_lua_keep(lua, -1);
    gf_each_frame(machine, call_hook, hook);
    lua_pushcclosure(lua, stop_hook, 1);
    return 1;
}

/* The machine forgets its crash here, so this is the last chance to report one. */
static int restart(lua_State *lua, bool (*call)(GfMachine *, GfError *)) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    GfScript *script = gf_lua_script(lua);
    GfError error;
    if (!gf_script_check_no_crash(script, &error))
        return gf_lua_raise(lua, &error);
    if (!call(machine, &error))
        return gf_lua_raise(lua, &error);
    script->crash_was_raised = false;
    return 0;
}

static int reset(lua_State *lua) {
    return restart(lua, gf_reset);
}

static int power_cycle(lua_State *lua) {
    return restart(lua, gf_power_cycle);
}

/* A method that passes each of its texts, one or more, to a call of the library. */
static int with_each_text(lua_State *lua, bool (*call)(GfMachine *, const char *, GfError *)) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    GfError error;
    for (int i = 2; i <= GF_MAX(lua_gettop(lua), 2); i++)
        if (!call(machine, luaL_checkstring(lua, i), &error))
            return gf_lua_raise(lua, &error);
    return 0;
}

static int hold(lua_State *lua) {
    return with_each_text(lua, gf_hold);
}

static int release(lua_State *lua) {
    if (!lua_isnoneornil(lua, 2))
        return with_each_text(lua, gf_release);
    GfError error;
    return gf_lua_done(lua, gf_release(gf_lua_machine(lua, 1), NULL, &error), &error);
}

static int press(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    const char *buttons = luaL_checkstring(lua, 2);
    GfError error;
    return gf_lua_done(lua, gf_press(machine, buttons, frames_at(lua, 3, 1, PRESS_FRAMES), &error), &error);
}

static int replay(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    GfError error;
    if (!gf_replay(machine, gf_lua_path(lua, 2), &error))
        return gf_lua_raise_for_file(lua, &error, false);
    return 0;
}

static int allow_crash(lua_State *lua) {
    return with_each_text(lua, gf_allow_crash);
}

/* m:allow_hazard(kind [, function or address]) */
static int allow_hazard(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    const char *kinds = luaL_checkstring(lua, 2), *where = luaL_optstring(lua, 3, NULL);
    GfError error;
    return gf_lua_done(lua, gf_allow_hazard(machine, kinds, where, &error), &error);
}

static int crash_on_call(lua_State *lua) {
    return with_each_text(lua, gf_crash_on_call);
}

static int field(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    const GfMachineInfo *info = gf_info(machine);
    const char *key = lua_tostring(lua, 2);
    if (strcmp(key, "frame") == 0)
        lua_pushinteger(lua, gf_frame(machine));
    else if (strcmp(key, "frame_cycles") == 0)
        lua_pushinteger(lua, info->frame_cycles);
    else if (strcmp(key, "console") == 0)
        lua_pushstring(lua, info->console);
    else if (strcmp(key, "emulator") == 0)
        lua_pushstring(lua, info->emulator);
    else if (strcmp(key, "region") == 0)
        lua_pushstring(lua, info->region);
    else
        return 0;
    return 1;
}

static const luaL_Reg methods[] = {
    {"run", run},
    {"run_until", run_until},
    {"run_until_call", run_until_call},
    {"each_frame", each_frame},
    {"reset", reset},
    {"power_cycle", power_cycle},
    {"hold", hold},
    {"release", release},
    {"press", press},
    {"replay", replay},
    {"allow_crash", allow_crash},
    {"allow_hazard", allow_hazard},
    {"crash_on_call", crash_on_call},
    {NULL, NULL},
};

static void open_type(lua_State *lua) {
    gf_lua_new_type(lua, GF_LUA_MACHINE, NULL, field, NULL);
}

const GfBinding gf_binding_machine = {.machine_methods = methods, .open = open_type};
