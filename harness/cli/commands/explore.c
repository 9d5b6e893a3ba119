#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/watchdog.h"
#include "check/paths.h"
#include "check/test/out_files.h"
#include "cli/command.h"
#include "cli/files.h"
#include "machine/fault/hazard_report.h"
#include "profile/coverage/sources.h"
#include "report/coverage/coverage.h"
#include "report/output/text.h"
#include "script/script.h"
#include "search/explore.h"

enum { DEFAULT_FRAMES = 900, MOST_SPANS_SHOWN = 8 };

static GfSearchDesc desc = {.runs = 256};
static int seed = 1;
static const char *output = GF_OUT_DEFAULT "/explore.replay", *test_file;

static const GfOption options[] = {
    {"frames", 0, "N", "the last frame of a run (default: 900 after any set-up)", .number = &desc.frames,
     .least = 1},
    {"from", 0, "FRAME", "the first frame to search (default: once the game has started)",
     .number = &desc.from, .least = 1},
    {"runs", 0, "N", "how many runs to try (default 256)", .number = &desc.runs, .least = 1},
    {"seed", 0, "N", "the same seed gives the same search (default 1)", .number = &seed},
    {"output", 'o', "FILE", "the worst finding's replay; the others are numbered after it", .text = &output,
     .path = GF_NUMBERED_OUTPUT},
    {"test", 0, "FILE", "start from this test file's setup, and hold its each_frame hooks",
     .text = &test_file, .path = GF_INPUT_FILE},
    {"buttons", 0, "LIST", "the buttons to try, such as left+right+a (default: all of pad 1)",
     .text = &desc.buttons},
    {"allow-lag", 0, "N", "so many lag frames in a row are no fault: 1 for a 30 Hz game",
     .number = &desc.allowed_lag},
    {"jobs", 'j', "N", "runs at once (default: one for each CPU)", .number = &desc.jobs, .least = 1},
    {"random", 0, NULL, "plain random input, with no guidance", .flag = &desc.is_unguided},
    {0},
};

static void print_spans(const GfConsole *console, const GfSpan *spans) {
    for (ptrdiff_t i = 0; i < GF_MIN(arrlen(spans), MOST_SPANS_SHOWN); i++) {
        GF_AUTO char *buttons = gf_input_format(console, spans[i].input);
        printf("%s%s@%d", i ? "," : "", buttons, spans[i].first);
        if (spans[i].last > spans[i].first)
            printf("-%d", spans[i].last);
    }
    if (arrlen(spans) > MOST_SPANS_SHOWN)
        fputs(",...", stdout);
    puts(arrlen(spans) ? "" : "none");
}

static bool save_replay(const GfConsole *console, const GfFinding *finding, int number, GfError *error) {
    GF_AUTO char *path = gf_numbered_path(output, number);
    GF_AUTO char *replay = gf_spans_format(console, finding->input);
    if (!gf_write_file(path, replay, strlen(replay), error))
        return false;
    printf("  first met in run %d; input: ", finding->run);
    print_spans(console, finding->input);
    printf("  replay: %s\n", path);
    return true;
}

static void print_unchecked(GfMachine *machine) {
    char **lines = gf_machine_unchecked(machine);
    for (ptrdiff_t i = 0; i < arrlen(lines); i++)
        puts(lines[i]);
    gf_free_strings(lines);
}

static bool report(GfMachine *machine, GfExploration *found, GfError *error) {
    printf("%s runs over frames %s-%s, with seed %d, reached %s branches.\n", GF_GROUPED(desc.runs),
           GF_GROUPED(found->first_frame), GF_GROUPED(desc.frames), seed, GF_GROUPED(found->branches));
    GF_AUTO char *top = gf_project_root();
    if (!gf_coverage_choose_sources(&found->coverage, top, NULL, error))
        return false;
    gf_print_function_coverage(&found->coverage);
    print_unchecked(machine);
    int faults = 0, replays = 0;
    for (ptrdiff_t i = 0; i < arrlen(found->findings); i++) {
        const GfFinding *finding = &found->findings[i];
        faults += gf_finding_is_fault(finding);
        fputs(finding->kind == GF_FOUND_LOADING ? "\nleft out, as a loading screen: " : "\n", stdout);
        gf_print_plain(stdout, finding->message, "");
        putchar('\n');
        if (finding->kind == GF_FOUND_LOADING)
            continue;
        replays++;
        if (!save_replay(gf_machine_console(machine), finding, replays, error))
            return false;
    }
    if (found->unconfirmed)
        printf("\n%d more did not happen again from power-on, and %s left out.\n", found->unconfirmed,
               found->unconfirmed == 1 ? "is" : "are");
    if (faults == 0) {
        puts("\nno lag, crash, hazard or failed assertion found");
        return true;
    }
    printf("\n%d fault%s found\n", faults, gf_plural((size_t)faults));
    return gf_fail_silently(error, GF_FAILED);
}

static void show_progress(int runs_done) {
    fprintf(stderr, "\r%d of %d runs%s", runs_done, desc.runs, runs_done == desc.runs ? "; shrinking\n" : "");
}

static bool search(GfMachine *machine, GfExecution *execution, GfError *error) {
    desc.seed = (uint64_t)seed;
    desc.progress = isatty(STDERR_FILENO) ? show_progress : NULL;
    desc.jobs = desc.jobs ? desc.jobs : gf_cpu_count();
    if (!desc.frames)
        desc.frames = GF_MAX(GF_MAX(gf_frame(machine), gf_machine_scheduled_until(machine)), desc.from) +
                      DEFAULT_FRAMES;
    GfExploration found;
    bool ok = gf_explore(machine, &desc, execution, &found, error);
    if (ok)
        ok = report(machine, &found, error);
    gf_exploration_free(&found);
    return ok;
}

static bool search_from_setup(const GfInvocation *call, GfExecution *execution, GfError *error) {
    GfScript *script = gf_script_load(test_file, gf_hang_seconds(), error);
    if (!script)
        return false;
    desc.has_hooks = true;
    GfScriptStart start = {.machine = call->machine,
                           .input = call->input,
                           .replay = call->replay,
                           .prepare = gf_explore_prepare,
                           .user = execution};
    start.machine.rom = call->arguments[0];
    GfMachine *machine;
    bool clean = gf_script_start(script, NULL, &start, &machine, error);
    if (clean)
        clean = search(machine, execution, error);
    gf_script_free(script);
    gf_close(machine);
    return clean;
}

static bool search_from_power_on(const GfInvocation *call, GfExecution *execution, GfError *error) {
    GfMachine *machine = gf_cli_open(call, error);
    if (!machine)
        return false;
    bool clean = gf_explore_prepare(machine, execution, error);
    if (clean)
        clean = search(machine, execution, error);
    gf_close(machine);
    return clean;
}

static bool run(const GfInvocation *call, GfError *error) {
    GfExecution *execution = gf_execution_new(false);
    bool clean =
        test_file ? search_from_setup(call, execution, error) : search_from_power_on(call, execution, error);
    gf_execution_free(execution);
    return clean;
}

const GfCommand gf_command_explore = {
    .name = "explore",
    .arguments = "ROM",
    .summary = "search input for lag frames, crashes, hazards and failed assertions",
    .least_arguments = 1,
    .most_arguments = 1,
    .runs_rom = true,
    .options = options,
    .run = run,
};
