#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/interrupts.h"
#include "base/json.h"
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
#include "search/sheet.h"

enum { DEFAULT_FRAMES = 900, DEFAULT_RUNS = 256, MOST_SPANS_SHOWN = 8 };

static GfSearchDesc desc;
static int seed = 1, seconds;
static const char *output = GF_OUT_DEFAULT "/explore.replay", *sheet_path = GF_OUT_DEFAULT "/explore.png",
                  *json_path, *test_file;

static const GfOption options[] = {
    {"frames", 0, "N", "the last frame of a run (default: 900 after any set-up)", .number = &desc.frames,
     .least = 1},
    {"from", 0, "FRAME", "the first frame to search (default: once the game has started)",
     .number = &desc.from, .least = 1},
    {"runs", 0, "N", "how many runs to try (default 256, or with --seconds no limit)", .number = &desc.runs,
     .least = 1},
    {"seconds", 0, "N", "stop after this long, with what has been found", .number = &seconds, .least = 1},
    {"seed", 0, "N", "the same seed gives the same search (default 1)", .number = &seed},
    {"output", 'o', "FILE", "the worst finding's replay; the others are numbered after it", .text = &output,
     .path = GF_NUMBERED_OUTPUT},
    {"sheet", 0, "FILE", "the PNG of where the runs got to, and of each find", .text = &sheet_path,
     .path = GF_OUTPUT_FILE},
    {"json", 0, "FILE", "write the finds as JSON", .text = &json_path, .path = GF_OUTPUT_FILE},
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

static bool has_replay(const GfFinding *finding) {
    return finding->kind != GF_FOUND_LEFT_OUT;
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

/* Those with a replay come first, so a finding's number is its position. */
static bool report_findings(const GfConsole *console, const GfFinding *findings, GfError *error) {
    for (int i = 0; i < arrlen(findings); i++) {
        if (i == 0 || has_replay(&findings[i - 1]))
            putchar('\n');
        if (!has_replay(&findings[i]))
            printf("left out, as %s: ", findings[i].excuse);
        gf_print_plain(stdout, findings[i].message, "");
        putchar('\n');
        if (has_replay(&findings[i]) && !save_replay(console, &findings[i], i + 1, error))
            return false;
    }
    return true;
}

static bool save_sheet(const GfExploration *found, GfError *error) {
    GF_AUTO GfImage *sheet = gf_sheet_draw(found->places, found->findings);
    if (!gf_image_save(sheet, sheet_path, error))
        return false;
    printf("\nwhere it got to: %s\n", sheet_path);
    return true;
}

static json_t *finding_json(const GfFinding *finding, int number) {
    json_t *json = json_pack("{ss si so si}", "kind", gf_finding_kind_name(finding), "frame", finding->frame,
                             "message", gf_json_text(finding->message), "run", finding->run);
    if (finding->lag.stalls) {
        json_object_set_new(json, "last_frame", json_integer(finding->lag.last));
        json_object_set_new(json, "lag_frames", json_integer(finding->lag.lag_frames));
    }
    GF_AUTO char *replay = gf_numbered_path(output, number);
    if (has_replay(finding))
        json_object_set_new(json, "replay", gf_json_text(replay));
    else
        json_object_set_new(json, "reason", json_string(finding->excuse));
    return json;
}

static const char *why_it_stopped(const GfExploration *found) {
    if (gf_interrupt())
        return "interrupt";
    return found->runs < desc.runs ? "seconds" : "runs";
}

static bool save_json(const GfExploration *found, GfError *error) {
    json_t *finds = json_array(), *left_out = json_array(), *slowest = json_null();
    for (int i = 0; i < arrlen(found->findings); i++) {
        const GfFinding *finding = &found->findings[i];
        if (finding->kind == GF_FOUND_SLOWEST)
            slowest = finding_json(finding, i + 1);
        else
            json_array_append_new(has_replay(finding) ? finds : left_out, finding_json(finding, i + 1));
    }
    json_auto_t *json = json_pack("{si si si si si ss so so si so so}", "seed", seed, "runs", found->runs,
                                  "from", found->first_frame, "frames", desc.frames, "branches",
                                  found->branches, "stopped_by", why_it_stopped(found), "finds", finds,
                                  "left_out", left_out, "unjudged_reads", found->unjudged_reads, "slowest",
                                  slowest, "sheet", gf_json_text(found->places ? sheet_path : NULL));
    return gf_json_save(json, json_path, error);
}

static bool conclude(const GfExploration *found, GfError *error) {
    int faults = 0;
    for (ptrdiff_t i = 0; i < arrlen(found->findings); i++)
        faults += gf_finding_is_fault(&found->findings[i]);
    if (faults) {
        printf("\n%d fault%s found\n", faults, gf_plural((size_t)faults));
        return gf_fail_silently(error, GF_FAILED);
    }
    if (found->runs == 0 && !gf_interrupt())
        return gf_error(error, "no run ended within --seconds %d; give it longer", seconds);
    puts(gf_interrupt() ? "\nnothing found so far" : "\nno lag, crash, hazard or failed assertion found");
    return gf_interrupt() ? gf_fail_silently(error, GF_CANNOT_RUN) : true;
}

static bool report(GfMachine *machine, GfExploration *found, GfError *error) {
    printf("%s run%s over frames %s-%s, with seed %d, reached %s branches.\n", GF_GROUPED(found->runs),
           gf_plural((size_t)found->runs), GF_GROUPED(found->first_frame), GF_GROUPED(desc.frames), seed,
           GF_GROUPED(found->branches));
    GF_AUTO char *top = gf_project_root();
    if (!gf_coverage_choose_sources(&found->coverage, top, NULL, error))
        return false;
    gf_print_function_coverage(&found->coverage);
    print_unchecked(machine);
    if (!report_findings(gf_machine_console(machine), found->findings, error))
        return false;
    if (found->unjudged_reads)
        printf("\nthere was no time to judge %d read%s of unwritten memory\n", found->unjudged_reads,
               gf_plural((size_t)found->unjudged_reads));
    if (found->places && !save_sheet(found, error))
        return false;
    if (json_path && !save_json(found, error))
        return false;
    return conclude(found, error);
}

static void show_progress(int runs_done) {
    fprintf(stderr, "%d runs\r", runs_done);
}

/* Ctrl-C reaches every process of the group, and would end the copies that hold the search. They inherit this
   block, and the guard passes the interrupt on as SIGTERM. */
static void catch_interrupts(void) {
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGINT);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    gf_interrupts_catch();
}

static bool search(GfMachine *machine, GfExecution *execution, GfError *error) {
    desc.seed = (uint64_t)seed;
    desc.progress = isatty(STDERR_FILENO) ? show_progress : NULL;
    desc.jobs = desc.jobs ? desc.jobs : gf_cpu_count();
    if (!desc.runs)
        desc.runs = seconds ? GF_LAST_FRAME : DEFAULT_RUNS;
    if (!desc.frames)
        desc.frames = GF_MAX(GF_MAX(gf_frame(machine), gf_machine_scheduled_until(machine)), desc.from) +
                      DEFAULT_FRAMES;
    if (!gf_explore_go_to_start(machine, &desc, execution, error))
        return false;
    catch_interrupts();
    GfExploration found;
    bool ok = gf_explore(machine, &desc, execution, &found, error);
    if (ok)
        ok = report(machine, &found, error);
    gf_exploration_free(&found);
    fflush(stdout);
    return ok;
}

static bool search_from_setup(const GfInvocation *call, GfExecution *execution, GfError *error) {
    GfScript *script = gf_script_load(test_file, gf_hang_seconds(), error);
    if (!script)
        return false;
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
    GfMachine *machine = gf_cli_open(call, desc.frames, error);
    if (!machine)
        return false;
    bool clean = gf_explore_prepare(machine, execution, error);
    if (clean)
        clean = search(machine, execution, error);
    gf_close(machine);
    return clean;
}

static bool run(const GfInvocation *call, GfError *error) {
    desc.deadline = gf_deadline_new(seconds, error);
    if (!desc.deadline)
        return false;
    GfExecution *execution = gf_execution_new(false);
    bool clean =
        test_file ? search_from_setup(call, execution, error) : search_from_power_on(call, execution, error);
    gf_execution_free(execution);
    gf_deadline_free(desc.deadline);
    return clean;
}

const GfCommand gf_command_explore = {
    .name = "explore",
    .arguments = "ROM",
    .summary = "search input for slowdowns, crashes, hazards and failed assertions",
    .least_arguments = 1,
    .most_arguments = 1,
    .runs_rom = true,
    .reports_on_interrupt = true,
    .options = options,
    .run = run,
};
