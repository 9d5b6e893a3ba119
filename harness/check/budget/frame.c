#include "check/budget/frame.h"

#include "base/memory.h"
#include "base/text.h"
#include "check/budget/growth.h"

static double as_percent(const GfBudget *budget, int64_t cycles) {
    return 100.0 * (double)cycles / budget->profile->frame_cycles;
}

static const GfFrameLoad *frame_of(const GfFigures *figures, const GfPeak *peak) {
    return &figures->frames[peak->frame - figures->frames[0].frame];
}

/* The calls that follow have the emulator's cycles, which the reader must be able to add up. */
static void explain_frame(const GfBudget *budget, const GfPeak *peak, GfError *error) {
    const GfFrameLoad *frame = frame_of(budget->profile->figures, peak);
    if (!frame->lag && frame->console_busy != frame->busy)
        gf_error_append(error,
                        "\n  frame %s takes %s cycles on a console (%.1f%%), and %s in the emulator (%.1f%%)",
                        GF_GROUPED(frame->frame), GF_GROUPED(frame->console_busy),
                        as_percent(budget, frame->console_busy), GF_GROUPED(frame->busy),
                        as_percent(budget, frame->busy));
    gf_explain_peak(budget->profile, peak, NULL, error);
}

static bool explain_lag(const GfBudget *budget, const GfPeak *first, GfError *error) {
    explain_frame(budget, first, error);
    if (!budget->profile->figures->functions[GF_ROW_WAITING].self)
        gf_error_append(error, "\n  the game was never seen to wait; if one of these is its wait for the "
                               "vertical blank, name it with `idle`");
    return false;
}

/* Lag that shows in the emulator too is the better one to look into. */
static bool fail_for_lag(const GfBudget *budget, GfError *error) {
    const GfFigures *figures = budget->profile->figures;
    bool shows = figures->lag_frames > 0;
    const GfPeak *first = shows ? &figures->first_lag : &figures->first_console_lag;
    gf_fail_as(error, GF_ERROR_BUDGET,
               "budget exceeded: frame %s %s, which fails any frame budget (%s of %s frames %s)",
               GF_GROUPED(first->frame), shows ? "lagged" : "would lag on a console",
               GF_GROUPED(shows ? figures->lag_frames : figures->console_lag_frames),
               GF_GROUPED(arrlen(figures->frames)), shows ? "lagged" : "would");
    return explain_lag(budget, first, error);
}

bool gf_check_frame_budget(const GfBudget *budget, GfError *error) {
    const GfFigures *figures = budget->profile->figures;
    GfCycles cycles;
    if (!gf_profile_cycles(budget->profile, GF_CONSOLE_FIGURE, &cycles, error))
        return false;
    bool is_mean = budget->measure == GF_MEAN_CYCLES;
    GfBudgetUse use = {.unit = "cycles",
                       .used = is_mean ? cycles.mean : cycles.max,
                       .frame = cycles.max_frame,
                       .lagged = figures->console_lag_frames > 0};
    if (use.lagged)
        use.frame = figures->lag_frames ? figures->first_lag.frame : figures->first_console_lag.frame;
    if (gf_budget_holds(budget, use))
        return true;
    if (use.lagged)
        return fail_for_lag(budget, error);
    GF_AUTO char *subject =
        is_mean ? gf_strdup("the mean frame") : gf_format("frame %s", GF_GROUPED(cycles.max_frame));
    gf_fail_as(error, GF_ERROR_BUDGET,
               "budget exceeded: %s was busy for %s cycles, %.1f%% (budget %s, %.1f%%)", subject,
               GF_GROUPED(use.used), as_percent(budget, use.used), GF_GROUPED(budget->limit),
               as_percent(budget, budget->limit));
    explain_frame(budget, &figures->console_slowest_frame, error);
    return false;
}

bool gf_check_lag_budget(const GfBudget *budget, GfError *error) {
    const GfFigures *figures = budget->profile->figures;
    const GfPeak *first = &figures->first_console_lag;
    if (gf_budget_holds(
            budget,
            (GfBudgetUse){.unit = "frames", .used = figures->console_lag_frames, .frame = first->frame}))
        return true;
    gf_fail_as(error, GF_ERROR_BUDGET,
               "budget exceeded: %s of %s frames %s, the first being frame %s (budget %s)",
               GF_GROUPED(figures->console_lag_frames), GF_GROUPED(arrlen(figures->frames)),
               figures->console_lag_frames == figures->lag_frames ? "lagged" : "would lag on a console",
               GF_GROUPED(first->frame), GF_GROUPED(budget->limit));
    return explain_lag(budget, first, error);
}
