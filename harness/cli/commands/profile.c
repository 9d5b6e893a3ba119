#include "base/memory.h"
#include "base/text.h"
#include "check/budget/budget.h"
#include "cli/command.h"
#include "machine/fault/end_checks.h"
#include "profile/line_cycles.h"
#include "report/hazards.h"
#include "report/profile/page.h"
#include "report/profile/report.h"
#include "report/profile/trace.h"

static int frames, from = 1, top = 25, lines = 10;
static const char *json_path, *trace_path, *html_path, *budget_text, *z80_symbols;
static bool lists_dma, follows_z80;
static const char **functions, **idle;

static const GfOption options[] = {
    {"frames", 0, "N", "the last frame to run", .number = &frames, .least = 1, .required = true},
    {"from", 0, "FRAME", "the first frame to measure (default 1)", .number = &from, .least = 1},
    {"json", 0, "FILE", "write every figure as JSON", .text = &json_path, .path = GF_OUTPUT_FILE},
    {"trace", 0, "FILE", "write every call as a trace for Perfetto", .text = &trace_path,
     .path = GF_OUTPUT_FILE},
    {"html", 0, "FILE", "write a page with each frame's picture, calls and source lines", .text = &html_path,
     .path = GF_OUTPUT_FILE},
    {"budget", 0, "LIMIT", "fail if a frame lags, or is busy for more cycles than this, or than \"90%\"",
     .text = &budget_text},
    {"function", 0, "NAME", "measure only this function; may be repeated", .list = &functions},
    {"idle", 0, "NAME", "count all time in this function as waiting; may be repeated", .list = &idle},
    {"top", 0, "N", "the number of functions to print (default 25)", .number = &top, .least = 1},
    {"lines", 0, "N", "the number of source lines to print (default 10); 0 measures none", .number = &lines},
    {"dma", 0, NULL, "print every DMA, and not only the largest of the fullest frame", .flag = &lists_dma},
    {"z80", 0, NULL, "profile the Mega Drive's Z80 too", .flag = &follows_z80},
    {"z80-symbols", 0, "FILE", "the same, with this file's names for its code", .text = &z80_symbols,
     .path = GF_INPUT_FILE},
    {0},
};

/* A share becomes cycles only once the profile has measured the frames. */
typedef struct {
    bool is_share;
    double percent;
    int64_t cycles;
} Budget;

static bool read_budget(Budget *budget, GfError *error) {
    *budget = (Budget){.percent = 100};
    budget->is_share = !budget_text || gf_parse_percent(budget_text, &budget->percent);
    if (budget->is_share)
        return true;
    if (!gf_parse_integer(budget_text, 0, INT32_MAX, &budget->cycles))
        return gf_error(error, "--budget takes a number of cycles or a share such as 90%%, not \"%s\"",
                        budget_text);
    return true;
}

typedef struct {
    GfProfile *profile;
    GfTraceFile *trace;
    GfKeptFrames *kept;
} Outputs;

static void add_frame(void *user, const GfFrameLoad *load, const GfFrameDetail *detail) {
    Outputs *outputs = user;
    if (outputs->trace)
        gf_trace_add_frame(outputs->trace, outputs->profile->figures, load, detail);
    if (outputs->kept)
        gf_kept_frames_add(outputs->kept, outputs->profile->figures, detail);
}

static void add_z80_frame(void *user, const GfFrameDetail *detail) {
    gf_kept_frames_add_z80(((Outputs *)user)->kept, detail);
}

static bool record(GfMachine *machine, Outputs *outputs, GfError *error) {
    if (trace_path) {
        outputs->trace = gf_trace_open(machine, trace_path, error);
        if (!outputs->trace)
            return false;
    }
    if (!gf_run(machine, from - 1, error))
        return false;
    if (html_path)
        outputs->kept = gf_kept_frames_new(machine, frames - from + 1);
    bool wants_lines = lines > 0 && gf_has_lines(gf_machine_symbols(machine));
    GfProfileDetail detail = {.counts_blocks = html_path || wants_lines,
                              .on_frame = trace_path || html_path ? add_frame : NULL,
                              .on_z80_frame = html_path ? add_z80_frame : NULL,
                              .user = outputs};
    GfProfileDesc desc = {.functions = functions,
                          .idle = idle,
                          .video = lists_dma,
                          .z80 = follows_z80,
                          .z80_symbols = z80_symbols};
    outputs->profile = gf_profile_begin_detailed(machine, &desc, detail, error);
    if (!outputs->profile)
        return false;
    if (!gf_run(machine, frames - from + 1, error))
        return false;
    return gf_profile_end(outputs->profile, error);
}

/* `profile` is NULL if the run failed. */
static bool close_trace(GfTraceFile *trace, const GfProfile *profile, GfError *error) {
    if (gf_trace_cut_at(trace))
        printf("\nThe trace is as large as Perfetto loads, and leaves out the calls from frame %d on; reach "
               "them with --from.\n",
               gf_trace_cut_at(trace));
    fflush(stdout);
    return gf_trace_close(trace, profile, error);
}

static bool write_files(const Outputs *outputs, int64_t limit, GfError *error) {
    bool written = true;
    if (outputs->trace)
        written = close_trace(outputs->trace, outputs->profile, error);
    if (written && json_path)
        written = gf_profile_write_json(outputs->profile, json_path, error);
    if (written && html_path)
        written = gf_profile_page_write(outputs->kept, outputs->profile, limit, html_path, error);
    return written;
}

static bool record_and_report(GfMachine *machine, Outputs *outputs, GfError *error) {
    Budget budget;
    if (!read_budget(&budget, error))
        return false;
    if (!record(machine, outputs, error)) {
        /* A trace that ends in a crash is worth keeping. */
        if (outputs->trace)
            close_trace(outputs->trace, NULL, &(GfError){0});
        return false;
    }
    int64_t limit = budget.is_share ? gf_percent_of_frame(machine, budget.percent) : budget.cycles;
    gf_profile_print(stdout, outputs->profile, top, lines, lists_dma);
    fflush(stdout);
    if (!write_files(outputs, limit, error))
        return false;
    if (!gf_machine_check_end(machine, GF_SPEND_MACHINE, error))
        return false;
    if (budget_text)
        return gf_budget(NULL, outputs->profile, "frame", GF_MAX_CYCLES, limit, error);
    return true;
}

static bool run(const GfInvocation *call, GfError *error) {
    if (!gf_cli_check_range(from, frames, error))
        return false;
    arrput(functions, NULL);
    arrput(idle, NULL);
    GfMachine *machine = gf_cli_open(call, frames, error);
    if (!machine)
        return false;
    Outputs outputs = {0};
    bool ok = record_and_report(machine, &outputs, error);
    gf_print_hazards(machine);
    gf_kept_frames_free(outputs.kept);
    gf_profile_free(outputs.profile);
    gf_close(machine);
    return ok;
}

const GfCommand gf_command_profile = {
    .name = "profile",
    .arguments = "ROM",
    .summary = "show where each frame's cycles go",
    .least_arguments = 1,
    .most_arguments = 1,
    .runs_rom = true,
    .options = options,
    .run = run,
};
