#include "runner/job.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "check/test/output.h"
#include "machine/options.h"

GfScriptStart gf_run_start(const GfRunDesc *desc) {
    return (GfScriptStart){.machine = desc->machine,
                           .input = desc->input,
                           .replay = desc->replay,
                           .checkpoints = GF_CHECKPOINTS_SPARSE};
}

GfTestId gf_file_test_id(const GfTestFile *file, const char *test) {
    return (GfTestId){file->golden_dir, file->path, file->suite, test};
}

const GfScriptRom *gf_job_rom(const GfJob *job) {
    return &gf_script_plan(job->file->script)->roms[job->test->rom];
}

GfMachineDesc gf_job_machine(const GfRunDesc *desc, const GfJob *job) {
    return gf_machine_desc_overlay(&gf_job_rom(job)->desc, &desc->machine);
}

GfChecks *gf_job_open_checks(const GfJob *job, GfMachine *machine, const char *out_dir, bool update) {
    GfChecksDesc desc = {.golden_dir = job->file->golden_dir,
                         .out_dir = out_dir,
                         .suite = job->file->suite,
                         .test = job->test->name,
                         .update = update};
    GfChecks *checks = gf_checks_open(&desc, machine);
    gf_checks_set_file(checks, job->file->path);
    return checks;
}

static void append_argument(GString *command, const char *prefix, const char *value) {
    if (!value)
        return;
    GF_AUTO char *quoted = gf_shell_quote(value);
    g_string_append_printf(command, " %s%s", prefix, quoted);
}

static void append_path(GString *command, const char *path) {
    append_argument(command, path[0] == '-' ? "./" : "", path);
}

/* A command that runs this test alone. */
static GString *command_for_test(const char *start, const GfRunDesc *desc, const GfJob *job) {
    GString *command = g_string_new(start);
    append_path(command, job->file->path);
    append_argument(command, "--exact -k ", job->test ? job->test->name : NULL);
    append_argument(command, "--golden ", desc->golden_dir);
    gf_machine_desc_append_arguments(command, &desc->machine);
    append_argument(command, "--input ", desc->input);
    append_argument(command, "--replay ", desc->replay);
    return command;
}

static char *rerun_command(const GfRunDesc *desc, const GfJob *job) {
    GString *command = command_for_test("goldframe test", desc, job);
    if (desc->timeout)
        g_string_append_printf(command, " --timeout %d", desc->timeout);
    return g_string_free(command, FALSE);
}

/* It leaves out --input and --replay, since the test's own replay holds that input. */
static char *play_command(const GfRunDesc *desc, const GfJob *job) {
    GString *command = g_string_new("goldframe play");
    GfMachineDesc machine = gf_job_machine(desc, job);
    append_path(command, machine.rom);
    GfMachineDesc options = machine;
    options.rom = NULL;
    gf_machine_desc_append_arguments(command, &options);
    gf_machine_desc_free(&machine);
    return g_string_free(command, FALSE);
}

static bool can_be_debugged(const GfJob *job, const GfTestResult *result) {
    if (!job->test || !result->has_machine || !gf_went_wrong(result->failures))
        return false;
    return strcmp(result->console, gf_console_other.id) != 0;
}

/* Every report needs valid UTF-8. */
static void set_text(char **member, const char *text) {
    free(*member);
    *member = g_utf8_make_valid(text, -1);
}

void gf_job_conclude(const GfRunDesc *desc, GfJob *job, GfTestResult result) {
    GF_AUTO char *rerun = rerun_command(desc, job);
    set_text(&result.file, job->file->path);
    set_text(&result.suite, job->file->suite);
    set_text(&result.name, job->test ? job->test->name : "(the whole file)");
    set_text(&result.golden_dir, job->file->golden_dir);
    set_text(&result.rerun, rerun);
    if (result.replay)
        result.play = play_command(desc, job);
    if (can_be_debugged(job, &result))
        result.debug = g_string_free(command_for_test("goldframe debug", desc, job), FALSE);
    result.line = job->test ? job->test->line : 1;
    job->result = result;
}

GfTestResult gf_result_of_failure(GfErrorKind kind, const char *message) {
    GfTestResult result = {0};
    gf_failures_add(&result.failures, kind, message);
    return result;
}

GfTestResult gf_result_of_failure_at(const GfTestFile *file, int line, GfErrorKind kind, const char *text) {
    GF_AUTO char *message = gf_format("%s:%d: %s", file->path, line, text);
    return gf_result_of_failure(kind, message);
}
