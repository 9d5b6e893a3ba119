#include "check/budget/z80.h"

#include "base/memory.h"
#include "base/text.h"
#include "check/budget/growth.h"
#include "machine/profile_z80.h"

/* `index` gets the position of the worst frame. */
static bool check_frames(const GfBudget *budget, GfCycles cycles, const char *subject, int *index,
                         GfError *error) {
    bool is_mean = budget->measure == GF_MEAN_CYCLES;
    int64_t used = is_mean ? cycles.mean : cycles.max;
    *index = cycles.max_frame - budget->profile->figures->frames[0].frame;
    if (gf_budget_holds(budget, (GfBudgetUse){.unit = "cycles", .used = used, .frame = cycles.max_frame}))
        return true;
    return gf_fail_as(error, GF_ERROR_BUDGET, "budget exceeded: %s for %s cycles %s frame %s (budget %s)",
                      subject, GF_GROUPED(used), is_mean ? "a frame on average, and longest in" : "in",
                      GF_GROUPED(cycles.max_frame), GF_GROUPED(budget->limit));
}

bool gf_check_z80_held(const GfBudget *budget, GfError *error) {
    const GfFigures *figures = budget->profile->figures;
    GfCycles cycles;
    if (!gf_profile_cycles(budget->profile, GF_Z80_HELD_FIGURE, &cycles, error))
        return false;
    int index;
    if (check_frames(budget, cycles, "the 68000 held the Z80's bus", &index, error))
        return true;
    const GfBusLoad *load = &figures->frames[index].bus;
    return gf_error_append(error, "\n  the longest hold there, of %s, began in %s",
                           GF_GROUPED(load->longest_hold),
                           figures->bus.callers[load->longest_holder].backtrace);
}

bool gf_check_z80_busy(const GfBudget *budget, GfError *error) {
    GfCycles cycles;
    if (!gf_profile_cycles(budget->profile, GF_Z80_BUSY_FIGURE, &cycles, error))
        return false;
    if (cycles.total == 0)
        return gf_fail_as(error, GF_ERROR_BUDGET,
                          "the Z80 did no work during the profile, so its budget cannot be checked");
    int index;
    if (check_frames(budget, cycles, "the Z80 was busy", &index, error))
        return true;
    const GfZ80Profile *z80 = budget->profile->z80;
    GfFrameLoad frame = z80->profile.figures->frames[index];
    frame.busy = z80->busy[index];
    gf_explain_frame(&z80->profile, &frame, error);
    return false;
}
