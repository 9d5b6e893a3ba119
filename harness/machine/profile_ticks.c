/* Reading the ticks of a profile that has ended. */
#include "base/memory.h"
#include "machine/profiling.h"

/* A main loop may wait in several places, and is back at each within so many ticks. */
enum { MOST_WAITS_IN_TURN = 4 };

int gf_profile_tick_count(const GfProfile *profile) {
    return (int)arrlen(profile->figures->ticks);
}

GfTickCycles gf_profile_tick(const GfProfile *profile, int index) {
    if (index < 0 || index >= gf_profile_tick_count(profile))
        return (GfTickCycles){0};
    const GfTick *tick = &profile->figures->ticks[index];
    return (GfTickCycles){tick->frame, tick->frames, (int64_t)tick->busy, (int64_t)tick->console_busy};
}

const GfFrameLoad *gf_profile_frame_of(const GfProfile *profile, const GfTick *tick) {
    const GfFrameLoad *frames = profile->figures->frames;
    return &frames[GF_MIN(tick->frame - frames[0].frame, arrlen(frames) - 1)];
}

uint64_t gf_profile_start_in_frame(const GfProfile *profile, const GfTick *tick) {
    return tick->start - GF_MIN(gf_profile_frame_of(profile, tick)->start, tick->start);
}

bool gf_profile_has_boot(const GfProfile *profile) {
    return arrlen(profile->figures->frames) && profile->figures->frames[0].frame == 1;
}

/* Start-up code waits too, but passes each of its waits once. */
size_t gf_profile_first_tick(const GfProfile *profile) {
    const GfTick *ticks = profile->figures->ticks;
    if (!gf_profile_has_boot(profile) || profile->has_tick_function)
        return 0;
    for (size_t i = 0; i < arrlenu(ticks); i++)
        for (size_t later = i + 1; later <= i + MOST_WAITS_IN_TURN && later < arrlenu(ticks); later++)
            if (ticks[later].origin == ticks[i].origin)
                return i;
    return arrlenu(ticks);
}

const GfTick *gf_profile_slowest_tick(const GfProfile *profile) {
    const GfTick *ticks = profile->figures->ticks, *slowest = NULL;
    for (size_t i = gf_profile_first_tick(profile); i < arrlenu(ticks); i++)
        if (!slowest || ticks[i].console_busy > slowest->console_busy)
            slowest = &ticks[i];
    return slowest;
}

int64_t gf_profile_mean_tick(const GfProfile *profile) {
    const GfTick *ticks = profile->figures->ticks;
    size_t first = gf_profile_first_tick(profile), end = arrlenu(ticks);
    if (end - first > 1 && arrlast(profile->figures->frames).lag)
        end--;
    uint64_t total = 0, count = end - first;
    for (size_t i = first; i < end; i++)
        total += ticks[i].console_busy;
    return count ? (int64_t)((total + count - 1) / count) : 0;
}

double gf_profile_hertz(const GfProfile *profile) {
    const GfTiming *timing = gf_machine_console(profile->machine)->timing;
    return timing[timing[GF_PAL].frame_cycles == profile->frame_cycles ? GF_PAL : GF_NTSC].hertz;
}

GfTickStretch gf_profile_ticks_after_boot(const GfProfile *profile) {
    const GfFigures *figures = profile->figures;
    size_t first = gf_profile_first_tick(profile);
    if (first == arrlenu(figures->ticks))
        return (GfTickStretch){0};
    int first_frame = gf_profile_has_boot(profile) ? figures->ticks[first].frame : figures->frames[0].frame;
    return (GfTickStretch){(int)(arrlenu(figures->ticks) - first),
                           arrlast(figures->frames).frame + 1 - first_frame};
}

double gf_profile_tick_rate(const GfProfile *profile) {
    GfTickStretch stretch = gf_profile_ticks_after_boot(profile);
    return stretch.frames ? stretch.ticks * gf_profile_hertz(profile) / stretch.frames : 0;
}
