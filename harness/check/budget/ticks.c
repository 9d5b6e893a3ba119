#include "check/budget/ticks.h"

#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "check/budget/growth.h"

static bool can_be_checked(const GfBudget *budget, GfError *error) {
    if (budget->measure == GF_PER_FRAME)
        return gf_fail_as(error, GF_ERROR_MISTAKE,
                          "the budget on %s takes a limit or { mean = }, and has no per_frame", budget->name);
    if (gf_profile_slowest_tick(budget->profile))
        return true;
    return gf_fail_as(
        error, GF_ERROR_BUDGET,
        "no tick started in the profile%s, so the budget on %s cannot be checked; if the game does "
        "not wait for the blank, name a function of its main loop with the option `tick`",
        gf_profile_has_boot(budget->profile) ? " after the boot" : "", budget->name);
}

GfTick gf_tick_lead_in(const GfProfile *profile) {
    const GfFigures *figures = profile->figures;
    GfTick part = {.frame = figures->frames[0].frame};
    if (gf_profile_has_boot(profile))
        return part;
    part.frames = figures->ticks[0].frame - part.frame;
    for (int i = 0; i < part.frames; i++)
        part.console_busy += figures->frames[i].console_busy;
    return part;
}

static bool holds_frame(const GfTick *tick, int frame) {
    return frame >= tick->frame && frame < tick->frame + GF_MAX(tick->frames, 1);
}

/* Only the frames that set a record have their whole call tree. */
static void explain(const GfProfile *profile, const GfTick *tick, GfError *error) {
    const GfFigures *figures = profile->figures;
    if (holds_frame(tick, figures->slowest_frame.frame))
        gf_explain_peak(profile, &figures->slowest_frame, NULL, error);
    else if (figures->lag_frames && holds_frame(tick, figures->first_lag.frame))
        gf_explain_peak(profile, &figures->first_lag, NULL, error);
    else
        gf_explain_frame(profile, gf_profile_frame_of(profile, tick), error);
}

bool gf_check_tick_cycles(const GfBudget *budget, GfError *error) {
    const GfProfile *profile = budget->profile;
    if (!can_be_checked(budget, error))
        return false;
    GfTick slowest = *gf_profile_slowest_tick(profile), part = gf_tick_lead_in(profile);
    if (part.console_busy > slowest.console_busy)
        slowest = part;
    bool is_mean = budget->measure == GF_MEAN_CYCLES;
    int64_t used = is_mean ? gf_profile_mean_tick(profile) : (int64_t)slowest.console_busy;
    if (gf_budget_holds(budget, (GfBudgetUse){.unit = "cycles", .used = used, .frame = slowest.frame}))
        return true;
    GF_AUTO char *subject =
        is_mean ? gf_strdup("the mean tick") : gf_format("the tick from frame %s", GF_GROUPED(slowest.frame));
    double percent = 100.0 / profile->frame_cycles;
    gf_fail_as(error, GF_ERROR_BUDGET,
               "budget exceeded: %s was busy for %s cycles, %.1f%% of a frame (budget %s, %.1f%%)", subject,
               GF_GROUPED(used), (double)used * percent, GF_GROUPED(budget->limit),
               (double)budget->limit * percent);
    explain(profile, &slowest, error);
    return false;
}

static int frames_for(const GfProfile *profile, uint64_t cycles) {
    return (int)((cycles + (uint64_t)profile->frame_cycles - 1) / (uint64_t)profile->frame_cycles);
}

/* The blanks that a tick would miss on a console, and did not here. One that never waited has none to miss.
 */
static int frames_lost_on_console(const GfProfile *profile, size_t index) {
    const GfFigures *figures = profile->figures;
    const GfTick *tick = &figures->ticks[index];
    const GfFrameLoad *last = &arrlast(figures->frames);
    uint64_t end = index + 1 < arrlenu(figures->ticks) ? tick[1].start : last->start + last->cycles;
    if (tick->start + tick->busy >= end)
        return 0;
    int here = GF_MAX(tick->frames, frames_for(profile, tick->busy));
    return GF_MAX(frames_for(profile, tick->console_busy) - here, 0);
}

static int all_frames_lost_on_console(const GfProfile *profile) {
    int lost = 0;
    for (size_t i = gf_profile_first_tick(profile); i < arrlenu(profile->figures->ticks); i++)
        lost += frames_lost_on_console(profile, i);
    return lost;
}

double gf_console_tick_rate(const GfProfile *profile) {
    GfTickStretch stretch = gf_profile_ticks_after_boot(profile);
    int frames = stretch.frames + all_frames_lost_on_console(profile);
    return frames ? stretch.ticks * gf_profile_hertz(profile) / frames : 0;
}

/* Its `frames` are those on a console. */
static GfTick longest_tick(const GfProfile *profile) {
    const GfTick *ticks = profile->figures->ticks;
    GfTick longest = gf_tick_lead_in(profile);
    /* The tick that was under way had its own first frame before the profile. */
    longest.frames += longest.frames > 0;
    for (size_t i = gf_profile_first_tick(profile); i < arrlenu(ticks); i++) {
        GfTick tick = ticks[i];
        tick.frames += frames_lost_on_console(profile, i);
        if (tick.frames > longest.frames)
            longest = tick;
    }
    return longest;
}

bool gf_check_tick_rate(const GfBudget *budget, GfError *error) {
    const GfProfile *profile = budget->profile;
    /* People say 30 of a console that shows 59.7 frames a second. */
    int64_t rate = budget->limit, hertz = lround(gf_profile_hertz(profile));
    if (rate == 0 || rate > hertz)
        return gf_fail_as(
            error, GF_ERROR_MISTAKE,
            "tick_rate takes the fewest ticks a second, from 1 to this console's %s, such as 30 or "
            "{ mean = 30 }",
            GF_GROUPED(hertz));
    if (!can_be_checked(budget, error))
        return false;
    GfTickStretch after_boot = gf_profile_ticks_after_boot(profile);
    int lost = all_frames_lost_on_console(profile);
    after_boot.frames += lost;
    int64_t wanted = after_boot.frames * rate / hertz;
    if (wanted < 2)
        return gf_fail_as(error, GF_ERROR_MISTAKE,
                          "the profile is too short to show %s ticks a second; run more frames",
                          GF_GROUPED(rate));
    GfTick longest = longest_tick(profile);
    bool is_mean = budget->measure == GF_MEAN_CYCLES;
    GfBudget in_frames = *budget;
    in_frames.limit = is_mean ? after_boot.frames - wanted : hertz / rate;
    GfBudgetUse use = {.unit = is_mean ? "frames with no tick" : "frames in a tick",
                       .used = is_mean ? GF_MAX(after_boot.frames - after_boot.ticks, 0) : longest.frames,
                       .frame = longest.frame};
    if (gf_budget_holds(&in_frames, use))
        return true;
    gf_fail_as(error, GF_ERROR_BUDGET,
               "budget exceeded: %.1f ticks a second%s, and the longest took %s frames from frame %s (budget "
               "%s a second",
               gf_console_tick_rate(profile), lost ? " on a console" : "", GF_GROUPED(longest.frames),
               GF_GROUPED(longest.frame), GF_GROUPED(rate));
    gf_error_append(error, is_mean ? " on average)" : ", or %s for each)", GF_GROUPED(in_frames.limit));
    explain(profile, &longest, error);
    return false;
}
