#include "check/budget/function.h"

#include "base/memory.h"
#include "base/text.h"
#include "check/budget/growth.h"
#include "machine/profile_z80.h"

static bool refuse_unmeasured(const GfBudget *budget, const GfFunction *function, GfError *error) {
    const GfFrameLoad *frames = budget->profile->figures->frames;
    int first = frames[0].frame, last = arrlast(frames).frame;
    if (gf_function_ran(function))
        return gf_fail_as(
            error, GF_ERROR_BUDGET,
            "no call of %s both began and ended in frames %s to %s, so its budget cannot be checked; hold "
            "its total in a frame instead, with `per_frame`",
            budget->name, GF_GROUPED(first), GF_GROUPED(last));
    gf_fail_as(error, GF_ERROR_BUDGET, "%s never ran in frames %s to %s, so its budget cannot be checked",
               budget->name, GF_GROUPED(first), GF_GROUPED(last));
    return gf_error_append(error,
                           "; profile a part of the game that calls it. If its callers have inlined it, "
                           "build with -g, or mark it __attribute__((noinline))");
}

/* A call that the profile's end cut off is in no figure, but may be over the limit already. */
static bool check_open_call(const GfBudget *budget, const GfFunction *function, GfError *error) {
    const GfFigures *figures = budget->profile->figures;
    int64_t used =
        (int64_t)gf_profiler_open_call(budget->profile->profiler, (uint32_t)(function - figures->functions));
    if (used <= budget->limit)
        return true;
    int frame = arrlast(figures->frames).frame;
    gf_budget_holds(budget, (GfBudgetUse){.unit = "cycles", .used = used, .frame = frame});
    gf_fail_as(
        error, GF_ERROR_BUDGET,
        "budget exceeded: a call of %s had taken %s cycles by the end of frame %s, and had not returned "
        "(budget %s)",
        budget->name, GF_GROUPED(used), GF_GROUPED(frame), GF_GROUPED(budget->limit));
    gf_explain_peak(budget->profile, &function->busiest_frame, function, error);
    return false;
}

static bool check_function(const GfBudget *budget, const GfFunction *function, GfError *error) {
    static const char *const when[] = {[GF_MAX_CYCLES] = "in",
                                       [GF_MEAN_CYCLES] = "a call on average, and longest in",
                                       [GF_PER_FRAME] = "in all of"};
    bool per_frame = budget->measure == GF_PER_FRAME, is_mean = budget->measure == GF_MEAN_CYCLES;
    bool was_measured = per_frame ? gf_function_ran(function) : function->calls > 0;
    if (!was_measured)
        return refuse_unmeasured(budget, function, error);
    const GfPeak *peak = per_frame ? &function->busiest_frame : &function->slowest_call;
    int64_t used = (int64_t)(is_mean ? gf_function_mean(function) : peak->cycles);
    if (budget->measure == GF_MAX_CYCLES && used <= budget->limit) {
        if (!check_open_call(budget, function, error))
            return false;
    }
    if (gf_budget_holds(budget, (GfBudgetUse){.unit = "cycles", .used = used, .frame = peak->frame}))
        return true;
    gf_fail_as(error, GF_ERROR_BUDGET, "budget exceeded: %s took %s cycles %s frame %s (budget %s)",
               budget->name, GF_GROUPED(used), when[budget->measure], GF_GROUPED(peak->frame),
               GF_GROUPED(budget->limit));
    /* A call that was under way in earlier frames too left most of its cycles there. */
    if (!per_frame && peak->cycles > function->busiest_frame.cycles) {
        peak = &function->busiest_frame;
        gf_error_append(
            error, "\n  the call spans several frames, so this is the function's busiest frame, of any call");
    }
    gf_explain_peak(budget->profile, peak, function, error);
    return false;
}

bool gf_check_function_budget(const GfBudget *budget, GfError *error) {
    const GfFunction *function = gf_profile_find(budget->profile, budget->name, error);
    if (!function)
        return false;
    GfBudget of_its_cpu = *budget;
    if (g_str_has_prefix(budget->name, GF_Z80_PREFIX))
        of_its_cpu.profile = &budget->profile->z80->profile;
    return check_function(&of_its_cpu, function, error);
}
