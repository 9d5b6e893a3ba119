#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/links.h"
#include "base/text.h"
#include "check/test/checks.h"
#include "machine/options.h"
#include "machine/replay.h"
#include "script/hazards.h"
#include "script/state.h"

/* Calls the top level, which is on the stack, or with `what` a function that takes the machine. */
static bool call(GfScript *script, const char *what, GfError *error) {
    gf_lua_allow_stop(script->lua);
    bool returned = what ? gf_lua_call_body(script->lua, what, error) : gf_lua_call(script->lua, 0, 0, error);
    gf_lua_allow_stop(NULL);
    if (!returned)
        gf_lua_list_last_error(script->lua, error);
    return returned;
}

/* Fails with the first failure of the top level or the setups, caught or not, and else with their skip. */
static bool check_early_failures(const GfScript *script, GfError *error) {
    const GfFailure *failures = script->early_failures;
    if (!arrlen(failures))
        return true;
    while (gf_went_wrong(script->early_failures) && failures->kind == GF_ERROR_SKIP)
        failures++;
    return gf_fail_as(error, failures->kind, "%s", failures->message);
}

static void push_with_machine(GfScript *script, int function) {
    lua_rawgeti(script->lua, LUA_REGISTRYINDEX, function);
    lua_rawgeti(script->lua, LUA_REGISTRYINDEX, script->machine_object);
}

static bool run_top_level(GfScript *script, int seconds, GfError *error) {
    if (!gf_lua_load_file(script->lua, script->path, error))
        return false;
    alarm((unsigned)seconds);
    call(script, NULL, error);
    alarm(0);
    if (check_early_failures(script, error))
        return true;
    if (error->kind == GF_ERROR_SKIP)
        return false;
    if (error->kind == GF_ERROR_TIMEOUT)
        gf_error_append(error, ", after %d s of loading; is there an endless loop?", seconds);
    /* Whatever went wrong, none of the file's tests can start. */
    gf_error_set_kind(error, GF_ERROR_CANNOT_RUN);
    return false;
}

GfScript *gf_script_load(const char *path, int seconds, GfError *error) {
    GfScript *script = gf_alloc(1, sizeof *script);
    script->path = gf_strdup(path);
    script->folder = gf_path_folder(path);
    script->output = g_string_new(NULL);
    script->lua = gf_lua_new_state(script);
    gf_error_tags_init(&script->error_tags, script->lua);
    gf_lua_open_environment(script->lua);
    if (run_top_level(script, seconds, error))
        return script;
    gf_script_free(script);
    return NULL;
}

void gf_script_free(GfScript *script) {
    if (!script)
        return;
    gf_lua_close_state(script);
    for (ptrdiff_t i = 0; i < arrlen(script->plan.roms); i++) {
        gf_machine_desc_free(&script->plan.roms[i].desc);
        arrfree(script->plan.roms[i].setups);
    }
    for (ptrdiff_t i = 0; i < arrlen(script->plan.tests); i++)
        free(script->plan.tests[i].name);
    arrfree(script->plan.roms);
    arrfree(script->plan.tests);
    arrfree(script->shared_setups);
    arrfree(script->final_checks);
    g_string_free(script->output, TRUE);
    gf_failures_free(script->early_failures);
    free(script->path);
    free(script->folder);
    free(script);
}

const GfScriptPlan *gf_script_plan(const GfScript *script) {
    return &script->plan;
}

static GfMachine *open_machine(const GfScriptRom *rom, const GfScriptStart *start, GfError *error) {
    GfMachineDesc desc = gf_machine_desc_overlay(&rom->desc, &start->machine);
    GfMachine *machine = gf_open(&desc, error);
    gf_machine_desc_free(&desc);
    if (!machine)
        return NULL;
    if (!gf_machine_schedule_text(machine, start->input, start->replay, GF_LAST_FRAME, error)) {
        gf_close(machine);
        return NULL;
    }
    gf_machine_keep_checkpoints(machine, start->checkpoints);
    if (start->prepare && !start->prepare(machine, start->user, error)) {
        gf_close(machine);
        return NULL;
    }
    gf_machine_heartbeat(machine, start->beat, start->user);
    return machine;
}

static bool run_setups(GfScript *script, const int *setups, GfError *error) {
    for (ptrdiff_t i = 0; i < arrlen(setups); i++) {
        push_with_machine(script, setups[i]);
        call(script, "setup", error);
        if (!check_early_failures(script, error))
            return false;
    }
    return true;
}

static const GfScriptRom *find_rom_line(const GfScript *script, const char *path) {
    static const GfScriptRom no_rom_line = {0};
    const GfScriptRom *lines = script->plan.roms;
    for (ptrdiff_t i = 0; i < arrlen(lines); i++)
        if (lines[i].desc.rom && gf_is_same_file(lines[i].desc.rom, path))
            return &lines[i];
    return lines ? lines : &no_rom_line;
}

bool gf_script_start(GfScript *script, const GfScriptRom *rom, const GfScriptStart *start,
                     GfMachine **machine, GfError *error) {
    if (!rom)
        rom = find_rom_line(script, start->machine.rom);
    *machine = open_machine(rom, start, error);
    if (!*machine)
        return false;
    script->machine = *machine;
    lua_newuserdatauv(script->lua, 0, 0);
    luaL_setmetatable(script->lua, GF_LUA_MACHINE);
    script->machine_object = luaL_ref(script->lua, LUA_REGISTRYINDEX);
    if (!run_setups(script, script->shared_setups, error))
        return false;
    if (!run_setups(script, rom->setups, error))
        return false;
    return gf_script_end_setups(script, rom->line, error);
}

static bool run_final_checks(GfScript *script, GfError *error) {
    for (ptrdiff_t i = 0; i < arrlen(script->final_checks); i++)
        if (!script->final_checks[i].call(script->final_checks[i].user, error))
            return false;
    return true;
}

static bool run_test(GfScript *script, const GfScriptTest *test) {
    GfError error;
    gf_lua_at_end(script->lua, gf_script_check_no_crash, script);
    push_with_machine(script, test->function);
    if (!call(script, "test", &error))
        return false;
    /* It comes last, since it may play the machine on. */
    gf_lua_at_end(script->lua, gf_script_check_end, script);
    if (run_final_checks(script, &error))
        return true;
    gf_error_prefix(&error, "%s:%d", script->path, test->line);
    gf_checks_add_failure(script->checks, gf_kind_in_test(error.kind), error.message);
    return false;
}

bool gf_script_test(GfScript *script, const GfScriptTest *test, GfChecks *checks) {
    script->checks = checks;
    bool reached_end = run_test(script, test);
    gf_script_list_hazards(script, test->line);
    script->checks = NULL;
    return reached_end;
}

char *gf_script_take_output(GfScript *script) {
    char *text = gf_strdup(script->output->str);
    g_string_truncate(script->output, 0);
    return text;
}
