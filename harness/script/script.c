#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "machine/machine.h"
#include "script/state.h"

static lua_State *volatile running;

static void raise_stop(lua_State *lua, lua_Debug *where) {
    (void)where;
    lua_pushliteral(lua, "it was stopped here");
    lua_error(lua);
}

/* lua_sethook is all that Lua allows in a signal handler. The hook stays, so no pcall outlasts it. */
static void on_stop_signal(int number) {
    (void)number;
    if (running)
        lua_sethook(running, raise_stop, LUA_MASKCOUNT, 1); // NOLINT(bugprone-signal-handler)
}

/* Calls the function below its arguments, and notes in the outcome how it ended. */
static void call(GfScript *script, int arguments) {
    GfOutcome *outcome = &script->outcome;
    GfError error;
    signal(GF_SCRIPT_STOP_SIGNAL, on_stop_signal);
    running = script->lua;
    bool returned = gf_lua_call(script->lua, arguments, 0, &error);
    running = NULL;
    if (returned || outcome->end == GF_SCRIPT_SKIPPED)
        return;
    outcome->end = GF_SCRIPT_RAISED;
    json_array_append_new(outcome->messages, gf_json_text(error.message));
}

static void call_with_machine(GfScript *script, int function) {
    lua_rawgeti(script->lua, LUA_REGISTRYINDEX, function);
    lua_rawgeti(script->lua, LUA_REGISTRYINDEX, script->machine_object);
    call(script, 1);
}

static bool run_top_level(GfScript *script, int seconds, GfError *error) {
    if (!gf_lua_load_file(script->lua, script->path, error))
        return false;
    script->outcome = (GfOutcome){.messages = json_array()};
    json_auto_t *messages = script->outcome.messages;
    alarm((unsigned)seconds);
    call(script, 0);
    bool timed_out = alarm(0) == 0;
    const char *message = json_string_value(json_array_get(messages, 0));
    if (script->outcome.end == GF_SCRIPT_SKIPPED)
        script->plan.skip_reason = gf_strdup(message);
    if (script->outcome.end != GF_SCRIPT_RAISED)
        return true;
    gf_error(error, "%s", message);
    return timed_out && gf_error_append(error, ", after %d s of loading; is there an endless loop?", seconds);
}

GfScript *gf_script_load(const char *path, int seconds, GfError *error) {
    GfScript *script = gf_alloc(1, sizeof *script);
    script->path = gf_strdup(path);
    script->folder = gf_path_folder(path);
    script->lua = gf_lua_new_state(script);
    gf_lua_open_environment(script->lua);
    if (run_top_level(script, seconds, error))
        return script;
    gf_script_free(script);
    return NULL;
}

static void free_rom(GfScriptRom *rom) {
    const GfMachineDesc *desc = &rom->desc;
    const char *texts[] = {desc->rom,    desc->symbols, desc->emulator,   desc->core,
                           desc->region, desc->battery, desc->allow_crash};
    for (size_t i = 0; i < GF_COUNT(texts); i++)
        free((void *)texts[i]);
    gf_free_strings((char **)desc->options);
    arrfree(rom->setups);
}

void gf_script_free(GfScript *script) {
    if (!script)
        return;
    lua_close(script->lua);
    for (ptrdiff_t i = 0; i < arrlen(script->plan.roms); i++)
        free_rom(&script->plan.roms[i]);
    for (ptrdiff_t i = 0; i < arrlen(script->plan.tests); i++)
        free(script->plan.tests[i].name);
    arrfree(script->plan.roms);
    arrfree(script->plan.tests);
    arrfree(script->shared_setups);
    arrfree(script->verdicts);
    arrfree(script->output);
    free(script->plan.skip_reason);
    free(script->path);
    free(script->folder);
    free(script);
}

const GfScriptPlan *gf_script_plan(const GfScript *script) {
    return &script->plan;
}

static void run_setups(GfScript *script, const int *setups) {
    for (ptrdiff_t i = 0; i < arrlen(setups) && script->outcome.end == GF_SCRIPT_RETURNED; i++)
        call_with_machine(script, setups[i]);
}

GfOutcome gf_script_setup(GfScript *script, const GfScriptRom *rom, GfMachine *machine) {
    script->machine = machine;
    lua_newuserdatauv(script->lua, 0, 0);
    luaL_setmetatable(script->lua, GF_LUA_MACHINE);
    script->machine_object = luaL_ref(script->lua, LUA_REGISTRYINDEX);
    script->outcome = (GfOutcome){.messages = json_array()};
    run_setups(script, script->shared_setups);
    run_setups(script, rom->setups);
    return script->outcome;
}

bool gf_script_game_is_alive(void *user, GfError *error) {
    const GfScript *script = user;
    return !gf_machine_crash(script->machine) || script->expects_crash ||
           gf_machine_report_crash(script->machine, error);
}

GfOutcome gf_script_test(GfScript *script, const GfScriptTest *test, GfChecks *checks) {
    GfOutcome *outcome = &script->outcome;
    *outcome = (GfOutcome){.messages = json_array()};
    script->checks = checks;
    gf_lua_at_end(script->lua, gf_script_game_is_alive, script);
    call_with_machine(script, test->function);
    for (ptrdiff_t i = 0; i < arrlen(script->verdicts) && outcome->end == GF_SCRIPT_RETURNED; i++) {
        GfError error;
        if (script->verdicts[i].call(script->verdicts[i].user, &error))
            continue;
        gf_error_prefix(&error, "%s:%d", script->path, test->line);
        json_array_append_new(outcome->messages, gf_json_text(error.message));
        outcome->end = GF_SCRIPT_RAISED;
    }
    return *outcome;
}

char *gf_script_take_output(GfScript *script) {
    arrput(script->output, '\0');
    char *text = gf_strdup(script->output);
    arrfree(script->output);
    return text;
}
