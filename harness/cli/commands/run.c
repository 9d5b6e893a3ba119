#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "check/test/out_files.h"
#include "cli/command.h"
#include "report/tests/out_dir.h"
#include "report/tests/progress.h"
#include "selftest/self_test.h"

/* mgba-rom-test ends at the BIOS's Stop unless it is told another call. */
enum { DEFAULT_BIOS_CALL = 3, LAST_BIOS_CALL = 0xFF, DEFAULT_FRAMES = 18000 };

static GfSelfTestDesc desc = {
    .bios_call = GF_NO_BIOS_CALL, .last_frame = DEFAULT_FRAMES, .out_dir = GF_OUT_DEFAULT};

static const GfOption options[] = {
    {"pass", 0, "TEXT", "a line of the log that holds it ends the run; may be repeated",
     .list = &desc.pass_texts},
    {"fail", 0, "TEXT", "a line that holds it fails the run; may be repeated", .list = &desc.fail_texts},
    {"swi", 'S', "N", "on the GBA, this BIOS call ends the run (default with -R: 3)",
     .number = &desc.bios_call},
    {"register", 'R', "NAME", "the run has failed unless this register, such as r0, is 0 at that call",
     .text = &desc.result_register},
    {"frames", 0, "N", "fail if there is no verdict by this frame (default 18,000)",
     .number = &desc.last_frame, .least = 1},
    {"out", 0, "DIR", "where results go (default: " GF_OUT_DEFAULT ")", .text = &desc.out_dir,
     .path = GF_RESULTS_FOLDER},
    {0},
};

static void append_option(GString *command, const char *flag, const char *value) {
    if (!value)
        return;
    GF_AUTO char *quoted = gf_shell_quote(value);
    g_string_append_printf(command, " %s%s", flag, quoted);
}

static char *rerun_command(const GfInvocation *call) {
    GString *command = g_string_new("goldframe run");
    append_option(command, call->arguments[0][0] == '-' ? "./" : "", call->arguments[0]);
    for (ptrdiff_t i = 0; i < arrlen(desc.pass_texts); i++)
        append_option(command, "--pass ", desc.pass_texts[i]);
    for (ptrdiff_t i = 0; i < arrlen(desc.fail_texts); i++)
        append_option(command, "--fail ", desc.fail_texts[i]);
    if (desc.bios_call != GF_NO_BIOS_CALL)
        g_string_append_printf(command, " -S 0x%02X", (unsigned)desc.bios_call);
    append_option(command, "-R ", desc.result_register);
    if (desc.last_frame != DEFAULT_FRAMES)
        g_string_append_printf(command, " --frames %d", desc.last_frame);
    gf_machine_desc_append_arguments(command, &call->machine);
    append_option(command, "--input ", call->input);
    append_option(command, "--replay ", call->replay);
    return g_string_free(command, FALSE);
}

static bool report(const GfResults *results, GfError *error) {
    if (!gf_results_write(results, desc.out_dir, error))
        return false;
    gf_progress_end(gf_progress_begin(0), results, desc.out_dir);
    return gf_results_conclude(results, &(GfCoverageRequest){0}, error);
}

static bool test_rom(const GfInvocation *call, GfError *error) {
    if (desc.bios_call > LAST_BIOS_CALL)
        return gf_error(error, "goldframe run: -S takes the number of a BIOS call, up to 0xFF");
    if (desc.result_register && desc.bios_call == GF_NO_BIOS_CALL)
        desc.bios_call = DEFAULT_BIOS_CALL;
    GfMachine *machine = gf_cli_open(call, desc.last_frame, error);
    if (!machine)
        return false;
    GF_AUTO char *rerun = rerun_command(call);
    desc.rerun = rerun;
    GfResults results;
    bool passed = gf_self_test(machine, &desc, &results, error);
    gf_close(machine);
    if (passed)
        passed = report(&results, error);
    gf_results_clear(&results);
    return passed;
}

static bool run(const GfInvocation *call, GfError *error) {
    int claim = gf_out_dir_claim_part(desc.out_dir, error);
    if (claim < 0)
        return false;
    bool passed = test_rom(call, error);
    close(claim);
    return passed;
}

static void on_bad_options(void) {
    gf_out_dir_remove_results(desc.out_dir);
}

const GfCommand gf_command_run = {
    .name = "run",
    .arguments = "ROM",
    .summary = "run a ROM that tests itself: print its log, and exit with its verdict",
    .least_arguments = 1,
    .most_arguments = 1,
    .runs_rom = true,
    .options = options,
    .run = run,
    .on_bad_options = on_bad_options,
};
