#include "script/hazards.h"

#include "check/test/checks.h"
#include "machine/fault/end_checks.h"
#include "machine/fault/hazard_report.h"
#include "machine/unwritten/judge.h"

/* A table in the registry: for each hazard of a setup, by its position, "file:line: ". */
#define SETUP_LOCATIONS "goldframe.setup_hazards"

/* NULL for a hazard that no setup met. The table keeps the text alive. */
static const char *setup_location(lua_State *lua, size_t index) {
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, SETUP_LOCATIONS);
    lua_rawgeti(lua, -1, (lua_Integer)index);
    const char *location = lua_tostring(lua, -1);
    lua_pop(lua, 2);
    return location;
}

/* Takes the location off the stack. */
static void keep_setup_location(lua_State *lua, size_t index) {
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, SETUP_LOCATIONS);
    lua_insert(lua, -2);
    lua_rawseti(lua, -2, (lua_Integer)index);
    lua_pop(lua, 1);
}

static bool is_new(lua_State *lua, const GfMachine *machine, size_t index) {
    return gf_hazard_is_pending(&gf_machine_hazards(machine)[index]) && !setup_location(lua, index);
}

static size_t count_hazards(const GfMachine *machine) {
    return arrlenu(gf_machine_hazards(machine));
}

static void report_new_hazards(lua_State *lua) {
    const GfScript *script = gf_lua_script(lua);
    for (size_t i = 0; i < count_hazards(script->machine); i++) {
        if (!is_new(lua, script->machine, i))
            continue;
        if (script->checks || script->assert_fails_depth > 0) {
            GfError error;
            if (gf_machine_report_hazard(script->machine, i, &error))
                gf_lua_fail_later(lua, &error);
        } else {
            lua_pushliteral(lua, "");
            gf_lua_locate(lua);
            keep_setup_location(lua, i);
        }
    }
}

/* A call that only reads, as those in a hook do, leaves a hazard to the call that is running the frames. */
static int call_method(lua_State *lua) {
    const GfMachine *machine = gf_lua_machine(lua, 1);
    int frame = gf_frame(machine);
    size_t known = count_hazards(machine);
    int results = lua_tocfunction(lua, lua_upvalueindex(1))(lua);
    if (gf_frame(machine) != frame || count_hazards(machine) != known)
        report_new_hazards(lua);
    return results;
}

void gf_lua_set_machine_methods(lua_State *lua, const luaL_Reg *methods) {
    for (const luaL_Reg *method = methods; method->name; method++) {
        lua_pushcfunction(lua, method->func);
        lua_pushcclosure(lua, call_method, 1);
        lua_setfield(lua, -2, method->name);
    }
}

static int call_with_end_checks(lua_State *lua) {
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_call(lua, 0, 0);
    GfMachine *machine = gf_lua_script(lua)->machine;
    if (!machine)
        return 0;
    GfError error;
    if (!gf_machine_check_end(machine, GF_KEEP_MACHINE, &error))
        return gf_lua_raise(lua, &error);
    report_new_hazards(lua);
    return 0;
}

static bool has_new_hazard(lua_State *lua, const GfMachine *machine) {
    for (size_t i = 0; i < count_hazards(machine); i++)
        if (is_new(lua, machine, i))
            return true;
    return false;
}

void gf_lua_report_earlier_reads(lua_State *lua) {
    GfMachine *machine = gf_lua_script(lua)->machine;
    /* A hazard that still waits was left by the last assert_fails, for this one to take. */
    if (!machine || has_new_hazard(lua, machine))
        return;
    GfError error;
    if (!gf_machine_judge_reads(machine, &error))
        gf_lua_raise(lua, &error);
    report_new_hazards(lua);
}

void gf_lua_push_with_end_checks(lua_State *lua, int index) {
    lua_pushvalue(lua, index);
    lua_pushcclosure(lua, call_with_end_checks, 1);
}

bool gf_script_end_setups(GfScript *script, int line, GfError *error) {
    if (!gf_machine_judge_setup(script->machine, error))
        return false;
    if (!gf_machine_learn_ending(script->machine, error))
        return false;
    for (size_t i = 0; i < count_hazards(script->machine); i++) {
        if (!is_new(script->lua, script->machine, i))
            continue;
        lua_pushfstring(script->lua, "%s:%d: ", script->path, line);
        keep_setup_location(script->lua, i);
    }
    gf_machine_trace_hazards(script->machine);
    return true;
}

void gf_script_list_hazards(GfScript *script, int line) {
    GF_AUTO char *at_test = gf_format("%s:%d: ", script->path, line);
    for (size_t i = 0; i < count_hazards(script->machine); i++) {
        if (!gf_hazard_is_pending(&gf_machine_hazards(script->machine)[i]))
            continue;
        GfError error;
        if (!gf_machine_report_hazard(script->machine, i, &error))
            continue;
        const char *at_setup = setup_location(script->lua, i);
        GF_AUTO char *message = gf_format("%s%s", at_setup ? at_setup : at_test, error.message);
        gf_checks_add_failure(script->checks, error.kind, message);
    }
}

bool gf_script_check_end(void *user, GfError *error) {
    const GfScript *script = user;
    return gf_checks_check_end(script->checks, error);
}
