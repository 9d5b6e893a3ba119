/* The table of budgets on a profile, and the checks of those that need no file of their own. */
#include "check/budget/budget.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "check/budget/dma.h"
#include "check/budget/frame.h"
#include "check/budget/function.h"
#include "check/budget/growth.h"
#include "check/budget/picture_rate.h"
#include "check/budget/sprites.h"
#include "check/budget/ticks.h"
#include "check/budget/z80.h"
#include "machine/profile_z80.h"

enum { MOST_PERCENT = 1000000 };

static void explain_engine(const GfFigures *figures, int frame, GfError *error) {
    const GfEngineCommand *longest = NULL;
    int count = 0;
    for (ptrdiff_t i = 0; i < arrlen(figures->commands); i++) {
        const GfEngineCommand *command = &figures->commands[i];
        if (command->frame != frame)
            continue;
        count++;
        if (!longest || command->cycles > longest->cycles)
            longest = command;
    }
    if (longest)
        gf_error_append(error,
                        "\n  commands begun in frame %s: %d (usually %td); the longest, a %dx%d %s, took %s",
                        GF_GROUPED(frame), count, arrlen(figures->commands) / arrlen(figures->frames),
                        longest->width, longest->height, longest->name, GF_GROUPED(longest->cycles));
}

static bool check_engine(const GfBudget *budget, GfError *error) {
    GfCycles cycles;
    if (!gf_profile_cycles(budget->profile, GF_ENGINE_FIGURE, &cycles, error))
        return false;
    if (cycles.total == 0)
        return gf_fail_as(error, GF_ERROR_BUDGET,
                          "no command engine ran during the profile, so its budget cannot be checked");
    bool is_mean = budget->measure == GF_MEAN_CYCLES;
    int64_t used = is_mean ? cycles.mean : cycles.max;
    if (gf_budget_holds(budget, (GfBudgetUse){.unit = "cycles", .used = used, .frame = cycles.max_frame}))
        return true;
    gf_fail_as(error, GF_ERROR_BUDGET,
               "budget exceeded: the command engine worked for %s cycles %s frame %s (budget %s)",
               GF_GROUPED(used), is_mean ? "a frame on average, and longest in" : "in",
               GF_GROUPED(cycles.max_frame), GF_GROUPED(budget->limit));
    explain_engine(budget->profile->figures, cycles.max_frame, error);
    return false;
}

static bool check_stack(const GfBudget *budget, GfError *error) {
    const GfFigures *figures = budget->profile->figures;
    if (budget->profile->lists_functions)
        return gf_fail_as(error, GF_ERROR_MISTAKE,
                          "the stack is seen only by a profile of every function; leave out `functions`");
    if (gf_budget_holds(
            budget,
            (GfBudgetUse){.unit = "bytes", .used = figures->stack_bytes, .frame = figures->stack_frame}))
        return true;
    gf_fail_as(error, GF_ERROR_BUDGET,
               "budget exceeded: the stack was %s bytes deep in frame %s (budget %s)\n  in ",
               GF_GROUPED(figures->stack_bytes), GF_GROUPED(figures->stack_frame), GF_GROUPED(budget->limit));
    gf_append_call_path(figures, figures->stack_node, NULL, error);
    return false;
}

static bool check_transfers(const GfBudget *budget, GfError *error) {
    const GfProfile *profile = budget->profile;
    if (!gf_profile_has_video(profile, error))
        return false;
    const GfFrameLoad *frames = profile->figures->frames, *latest = frames;
    for (ptrdiff_t i = 0; i < arrlen(frames); i++)
        if (frames[i].transfer_end > latest->transfer_end)
            latest = &frames[i];
    if (!latest->transfer_end)
        return gf_fail_as(error, GF_ERROR_BUDGET,
                          "no DMA to video memory ran during the profile, so the budget on late transfers "
                          "cannot be checked");
    int late = gf_profile_summary(profile).late_transfers;
    if (gf_budget_holds(budget, (GfBudgetUse){.unit = "frames", .used = late, .frame = latest->frame}))
        return true;
    gf_fail_as(
        error, GF_ERROR_BUDGET,
        "budget exceeded: a video transfer ran past the vertical blank in %s of %s frames (budget %s)\n"
        "  the latest ended %s cycles after the blank of frame %s",
        GF_GROUPED(late), GF_GROUPED(arrlen(frames)), GF_GROUPED(budget->limit),
        GF_GROUPED(latest->transfer_end - profile->blank_cycles), GF_GROUPED(latest->frame));
    gf_explain_frame(profile, latest, error);
    return false;
}

static bool read_lag_frames(const GfProfile *profile, int64_t *figure) {
    *figure = profile->figures->lag_frames;
    return true;
}

static bool read_console_lag_frames(const GfProfile *profile, int64_t *figure) {
    *figure = profile->figures->console_lag_frames;
    return true;
}

static bool read_stack(const GfProfile *profile, int64_t *figure) {
    *figure = profile->figures->stack_bytes;
    return !profile->lists_functions;
}

static bool read_late_transfers(const GfProfile *profile, int64_t *figure) {
    *figure = gf_profile_summary(profile).late_transfers;
    return profile->follows_video;
}

typedef struct {
    const char *name;
    bool (*check)(const GfBudget *budget, GfError *error);
    bool is_in_cycles;
    /* For a budget on one figure of the profile, which has no mean or total. Lua reads it as `p.<name>`. */
    bool (*read_figure)(const GfProfile *profile, int64_t *figure);
} BudgetKind;

static const BudgetKind budget_kinds[] = {
    {GF_FRAME_FIGURE, gf_check_frame_budget, .is_in_cycles = true},
    {GF_CONSOLE_FIGURE, gf_check_frame_budget, .is_in_cycles = true},
    {GF_ENGINE_FIGURE, check_engine, .is_in_cycles = true},
    {"lag_frames", gf_check_lag_budget, .read_figure = read_lag_frames},
    {"console_lag_frames", gf_check_lag_budget, .read_figure = read_console_lag_frames},
    {"stack", check_stack, .read_figure = read_stack},
    {"late_transfers", check_transfers, .read_figure = read_late_transfers},
    {"dma_bytes", gf_check_dma_bytes, .read_figure = gf_read_dma_bytes},
    {GF_Z80_HELD_FIGURE, gf_check_z80_held, .is_in_cycles = true},
    {GF_Z80_BUSY_FIGURE, gf_check_z80_busy, .is_in_cycles = true},
    {"sprites_dropped", gf_check_sprites_dropped, .read_figure = gf_read_sprites_dropped},
    {"picture_rate", gf_check_picture_rate, .is_in_cycles = false},
    {"tick_cycles", gf_check_tick_cycles, .is_in_cycles = true},
    {"tick_rate", gf_check_tick_rate, .is_in_cycles = false},
};

/* A name that is not in the table is that of a function or a marked section. */
static const BudgetKind *budget_kind(const char *name) {
    static const BudgetKind function = {.check = gf_check_function_budget, .is_in_cycles = true};
    for (size_t i = 0; i < GF_COUNT(budget_kinds); i++)
        if (strcmp(name, budget_kinds[i].name) == 0)
            return &budget_kinds[i];
    return &function;
}

int gf_budget_frame_cycles(const GfProfile *profile, const char *name) {
    bool is_z80s = strcmp(name, GF_Z80_BUSY_FIGURE) == 0 || g_str_has_prefix(name, GF_Z80_PREFIX);
    if (is_z80s && profile->z80)
        return profile->z80->profile.frame_cycles;
    return budget_kind(name)->is_in_cycles ? profile->frame_cycles : 0;
}

bool gf_budget_figure(const GfProfile *profile, const char *name, int64_t *figure) {
    const BudgetKind *kind = budget_kind(name);
    if (!kind->read_figure)
        return false;
    return kind->read_figure(profile, figure);
}

bool gf_budget(GfChecks *checks, const GfProfile *profile, const char *name, GfMeasure measure, int64_t limit,
               GfError *error) {
    if (limit < 0 || (unsigned)measure > GF_PER_FRAME)
        return gf_fail_as(error, GF_ERROR_MISTAKE,
                          "the budget on %s needs a limit of 0 or more, and a GfMeasure", name);
    if (!gf_profile_can_be_checked(profile, error))
        return false;
    const BudgetKind *kind = budget_kind(name);
    if (kind->read_figure && measure != GF_MAX_CYCLES)
        return gf_fail_as(error, GF_ERROR_MISTAKE,
                          "the budget on %s takes one number, and has no mean or total", name);
    return kind->check(&(GfBudget){checks, profile, name, measure, limit}, error);
}

int64_t gf_percent_of_frame(const GfMachine *machine, double percent) {
    return (int64_t)(gf_info(machine)->frame_cycles * percent / 100);
}

bool gf_parse_percent(const char *text, double *percent) {
    if (!g_regex_match_simple("^([0-9]+[.]?[0-9]*|[.][0-9]+) ?%$", text, G_REGEX_DOLLAR_ENDONLY, 0))
        return false;
    /* strtod would read the decimal point of the caller's locale. */
    *percent = g_ascii_strtod(text, NULL);
    return *percent <= MOST_PERCENT;
}
