#include <goldframe/profile.h>
#include <string.h>

#include "base/memory.h"
#include "check/budget/budget.h"
#include "machine/profiling.h"
#include "script/limit.h"
#include "script/profile_bus.h"

#define PROFILE "profile"
enum { PROFILE_KILOBYTES = 160, PRESS_TICKS = 2 };
/* The lists that a profile keeps, as its user values. */
enum { FRAME_LIST = 1, TICK_LIST };

static const GfProfile *profile_at(lua_State *lua) {
    if (!luaL_testudata(lua, 1, PROFILE))
        luaL_error(lua, "call a profile's methods with a colon, as in p:budget(...)");
    return *(GfProfile **)lua_touserdata(lua, 1);
}

/* An option that is a name or a list of them, as a NULL-ended list that lasts while it is on the stack. */
static const char *const *read_names(lua_State *lua, int options, const char *key) {
    int type = lua_getfield(lua, options, key), value = lua_gettop(lua);
    if (type == LUA_TNIL)
        return NULL;
    size_t count = type == LUA_TTABLE ? lua_rawlen(lua, value) : 1;
    const char **names = lua_newuserdatauv(lua, (count + 1) * sizeof *names, 0);
    for (size_t i = 0; i < count; i++) {
        if (type == LUA_TTABLE)
            lua_rawgeti(lua, value, (lua_Integer)i + 1);
        else
            lua_pushvalue(lua, value);
        if (lua_type(lua, -1) != LUA_TSTRING)
            luaL_error(lua, "%s takes the names of functions, as in %s = { \"update\" }", key, key);
        names[i] = lua_tostring(lua, -1);
        lua_pop(lua, 1);
    }
    names[count] = NULL;
    return names;
}

/* m:profile(function or frames [, options]) */
static int profile(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    gf_lua_check_scene(lua, 2);
    GfProfileDesc desc = {0};
    if (gf_lua_options(lua, 3,
                       (const char *const[]){"functions", "idle", "video", "z80", "z80_symbols", NULL})) {
        desc.functions = read_names(lua, 3, "functions");
        desc.idle = read_names(lua, 3, "idle");
        desc.video = gf_lua_flag(lua, 3, "video", false);
        desc.z80 = gf_lua_flag(lua, 3, "z80", false);
        if (gf_lua_option(lua, 3, "z80_symbols") != LUA_TNIL)
            desc.z80_symbols = gf_lua_path(lua, lua_gettop(lua));
    }
    /* The collector cannot see what a profile holds, and would let thousands pile up. */
    lua_gc(lua, LUA_GCSTEP, PROFILE_KILOBYTES);
    GfProfile **made = lua_newuserdatauv(lua, sizeof *made, TICK_LIST);
    GfError error;
    *made = gf_profile_begin(machine, &desc, &error);
    luaL_setmetatable(lua, PROFILE);
    if (!*made)
        return gf_lua_raise(lua, &error);
    bool ran = gf_lua_run_scene(lua, 2, &error);
    /* If both fail, the error of the scene is the one to raise. */
    bool ended = gf_profile_end(*made, ran ? &error : &(GfError){0});
    if (!ran || !ended)
        return gf_lua_raise(lua, &error);
    return 1;
}

/* m:run_ticks(count [, options]) */
static int run_ticks(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    int ticks = gf_lua_integer(lua, 2, 0, GF_LAST_FRAME);
    bool has_options = gf_lua_options(lua, 3, (const char *const[]){"idle", NULL});
    GfError error;
    const char *const *idle = has_options ? read_names(lua, 3, "idle") : NULL;
    return gf_lua_done(lua, gf_run_ticks(machine, ticks, idle, &error), &error);
}

/* m:tick([count]) */
static int tick(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    int ticks = lua_isnoneornil(lua, 2) ? 1 : gf_lua_integer(lua, 2, 0, GF_LAST_FRAME);
    GfError error;
    return gf_lua_done(lua, gf_tick(machine, ticks, &error), &error);
}

/* m:press_ticks(buttons [, count]) */
static int press_ticks(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    const char *buttons = luaL_checkstring(lua, 2);
    int ticks = lua_isnoneornil(lua, 3) ? PRESS_TICKS : gf_lua_integer(lua, 3, 1, GF_LAST_FRAME);
    GfError error;
    return gf_lua_done(lua, gf_press_ticks(machine, buttons, ticks, &error), &error);
}

/* Holds the name to the limit on top of the stack. */
static void check_limit(lua_State *lua, const char *name, GfMeasure measure) {
    const GfProfile *measured = profile_at(lua);
    int64_t limit = gf_lua_limit(lua, -1, name, gf_budget_frame_cycles(measured, name));
    GfError error;
    if (!gf_budget(gf_lua_checks_if_any(lua), measured, name, measure, limit, &error))
        gf_lua_budget_failed(lua, &error);
}

/* p:budget(name, limit or { max =, mean =, per_frame = }) */
static int budget(lua_State *lua) {
    static const char *const measures[] = {"max", "mean", "per_frame", NULL};
    profile_at(lua);
    const char *name = luaL_checkstring(lua, 2);
    if (lua_gettop(lua) > 3)
        return luaL_error(lua, "a budget takes a name and a limit; for other measures write { mean = 1200 }");
    lua_settop(lua, 3);
    if (!lua_istable(lua, 3)) {
        check_limit(lua, name, GF_MAX_CYCLES);
        return 0;
    }
    gf_lua_options(lua, 3, measures);
    bool has_limit = false;
    for (GfMeasure measure = 0; measures[measure]; measure++) {
        if (lua_getfield(lua, 3, measures[measure]) != LUA_TNIL) {
            check_limit(lua, name, measure);
            has_limit = true;
        }
    }
    return has_limit ? 0 : luaL_error(lua, "the budget on %s needs max, mean or per_frame", name);
}

/* Gives false if the options name none. */
static bool read_cycle_tolerance(lua_State *lua, int options, GfCycleTolerance *tolerance) {
    gf_lua_options(lua, options, (const char *const[]){"tolerance", NULL});
    if (gf_lua_option(lua, options, "tolerance") == LUA_TNIL)
        return false;
    if (lua_isinteger(lua, -1) && lua_tointeger(lua, -1) >= 0)
        tolerance->cycles = (int)GF_MIN(lua_tointeger(lua, -1), INT32_MAX);
    else if (!gf_parse_percent(luaL_tolstring(lua, -1, NULL), &tolerance->percent))
        luaL_error(lua, "tolerance takes a number of cycles from 0 up, or a share such as \"5%%\"");
    return true;
}

/* p:golden(name [, { tolerance = cycles or "5%" }]) */
static int golden(lua_State *lua) {
    const GfProfile *measured = profile_at(lua);
    const char *name = luaL_checkstring(lua, 2);
    GfCycleTolerance tolerance = {0};
    bool is_given = read_cycle_tolerance(lua, 3, &tolerance);
    GfError error;
    bool held = gf_cycle_golden(gf_lua_checks(lua), measured, name, is_given ? &tolerance : NULL, &error);
    return gf_lua_golden_done(lua, held, &error);
}

/* p:cycles(name). With no complete call there is no min, mean or max, so a comparison with one cannot pass.
 */
static int cycles(lua_State *lua) {
    GfCycles found;
    GfError error;
    const GfProfile *measured = profile_at(lua);
    if (!gf_profile_cycles(measured, luaL_checkstring(lua, 2), &found, &error))
        return gf_lua_raise(lua, &error);
    lua_newtable(lua);
    gf_lua_set_integer(lua, "calls", found.calls);
    gf_lua_set_integer(lua, "self", found.self);
    gf_lua_set_integer(lua, "total", found.total);
    gf_lua_set_integer(lua, "per_frame", found.per_frame);
    if (found.calls) {
        gf_lua_set_integer(lua, "min", found.min);
        gf_lua_set_integer(lua, "mean", found.mean);
        gf_lua_set_integer(lua, "max", found.max);
        gf_lua_set_integer(lua, "max_frame", found.max_frame);
    }
    return 1;
}

static void push_command(lua_State *lua, const GfEngineCommand *command) {
    lua_newtable(lua);
    lua_pushstring(lua, command->name);
    lua_setfield(lua, -2, "name");
    lua_pushstring(lua, command->operation);
    lua_setfield(lua, -2, "operator");
    gf_lua_set_integer(lua, "frame", command->frame);
    gf_lua_set_integer(lua, "start", command->start);
    gf_lua_set_integer(lua, "cycles", command->cycles);
    gf_lua_set_boolean(lua, "unfinished", command->unfinished);
    gf_lua_set_integer(lua, "page", command->page);
    gf_lua_set_integer(lua, "x", command->x);
    gf_lua_set_integer(lua, "y", command->y);
    gf_lua_set_integer(lua, "width", command->width);
    gf_lua_set_integer(lua, "height", command->height);
    gf_lua_set_integer(lua, "source_x", command->source_x);
    gf_lua_set_integer(lua, "source_y", command->source_y);
}

/* The argument that names one frame of the profile, or 0 if it is left out. */
static int optional_frame(lua_State *lua, const GfProfile *measured) {
    const GfFrameLoad *frames = measured->figures->frames;
    return lua_isnoneornil(lua, 2) ? 0 : gf_lua_integer(lua, 2, frames[0].frame, arrlast(frames).frame);
}

/* p:dma([frame]) */
static int dma(lua_State *lua) {
    const GfProfile *measured = profile_at(lua);
    return gf_lua_list_dma(lua, measured, optional_frame(lua, measured));
}

/* p:z80_holds() */
static int z80_holds(lua_State *lua) {
    return gf_lua_list_z80_holds(lua, profile_at(lua));
}

/* p:commands([frame]) */
static int commands(lua_State *lua) {
    const GfProfile *measured = profile_at(lua);
    const GfEngineCommand *all;
    size_t count;
    GfError error;
    if (!gf_profile_commands(measured, &all, &count, &error))
        return gf_lua_raise(lua, &error);
    int frame = optional_frame(lua, measured);
    lua_newtable(lua);
    lua_Integer listed = 0;
    for (size_t i = gf_first_command(measured->figures, frame);
         i < count && (!frame || all[i].frame == frame); i++) {
        push_command(lua, &all[i]);
        lua_rawseti(lua, -2, ++listed);
    }
    return 1;
}

/* Made once, so that a loop over p.frames[i] stays linear. */
static void push_frames(lua_State *lua, const GfProfile *measured) {
    if (lua_getiuservalue(lua, 1, FRAME_LIST) == LUA_TTABLE)
        return;
    lua_createtable(lua, (int)arrlen(measured->figures->frames), 0);
    for (int i = 0; i < arrlen(measured->figures->frames); i++) {
        GfFrameCycles frame = gf_profile_frame(measured, i);
        lua_createtable(lua, 0, 4);
        gf_lua_set_integer(lua, "frame", frame.frame);
        gf_lua_set_integer(lua, "busy", frame.busy);
        gf_lua_set_integer(lua, "console_busy", frame.console_busy);
        if (measured->follows_video)
            gf_lua_set_integer(lua, "engine", frame.engine);
        gf_lua_set_boolean(lua, "lag", frame.lag);
        gf_lua_set_bus_figures(lua, measured, frame);
        lua_rawseti(lua, -2, i + 1);
    }
    lua_pushvalue(lua, -1);
    lua_setiuservalue(lua, 1, FRAME_LIST);
}

static void push_ticks(lua_State *lua, const GfProfile *measured) {
    if (lua_getiuservalue(lua, 1, TICK_LIST) == LUA_TTABLE)
        return;
    lua_createtable(lua, gf_profile_tick_count(measured), 0);
    for (int i = 0; i < gf_profile_tick_count(measured); i++) {
        GfTickCycles turn = gf_profile_tick(measured, i);
        lua_createtable(lua, 0, 4);
        gf_lua_set_integer(lua, "frame", turn.frame);
        gf_lua_set_integer(lua, "frames", turn.frames);
        gf_lua_set_integer(lua, "busy", turn.busy);
        gf_lua_set_integer(lua, "console_busy", turn.console_busy);
        lua_rawseti(lua, -2, i + 1);
    }
    lua_pushvalue(lua, -1);
    lua_setiuservalue(lua, 1, TICK_LIST);
}

static int field(lua_State *lua) {
    const GfProfile *measured = profile_at(lua);
    const char *key = lua_tostring(lua, 2);
    if (strcmp(key, "frames") == 0) {
        push_frames(lua, measured);
        return 1;
    }
    if (strcmp(key, "ticks") == 0) {
        push_ticks(lua, measured);
        return 1;
    }
    if (strcmp(key, "tick_rate") == 0) {
        lua_pushnumber(lua, gf_profile_tick_rate(measured));
        return 1;
    }
    int64_t figure;
    if (!gf_budget_figure(measured, key, &figure))
        return 0;
    lua_pushinteger(lua, figure);
    return 1;
}

static int collect(lua_State *lua) {
    gf_profile_free(*(GfProfile **)lua_touserdata(lua, 1));
    return 0;
}

static void open_type(lua_State *lua) {
    static const luaL_Reg methods[] = {
        {"budget", budget}, {"golden", golden},       {"cycles", cycles}, {"commands", commands},
        {"dma", dma},       {"z80_holds", z80_holds}, {NULL, NULL}};
    gf_lua_new_type(lua, PROFILE, methods, field, collect);
}

const GfBinding gf_binding_profile = {
    .machine_methods = (const luaL_Reg[]){{"profile", profile},
                                          {"run_ticks", run_ticks},
                                          {"tick", tick},
                                          {"press_ticks", press_ticks},
                                          {NULL, NULL}},
    .open = open_type,
};
