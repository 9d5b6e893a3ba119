#include "search/lag_stretch.h"

static GfLagStretch take(GfLagStretch *stretch) {
    GfLagStretch taken = *stretch;
    *stretch = (GfLagStretch){0};
    return taken;
}

static bool is_long_stall(const GfLagJoiner *joiner, const GfLagStretch *stretch) {
    return stretch->stalls == 1 && stretch->lag_frames >= GF_LONG_STALL + joiner->allowed;
}

/* Gives the stretch before it, if the stall cannot join that. */
static GfLagStretch end_stall(GfLagJoiner *joiner) {
    GfLagStretch stall = take(&joiner->stall), *stretch = &joiner->stretch;
    if (stall.lag_frames <= joiner->allowed)
        return (GfLagStretch){0};
    if (!stretch->stalls || is_long_stall(joiner, stretch) || is_long_stall(joiner, &stall)) {
        GfLagStretch ended = *stretch;
        *stretch = stall;
        return ended;
    }
    stretch->last = stall.last;
    stretch->lag_frames += stall.lag_frames;
    stretch->stalls++;
    return (GfLagStretch){0};
}

GfLagStretch gf_lag_add_frame(GfLagJoiner *joiner, int frame, bool lags, bool begins_tick) {
    GfLagStretch ended = {0};
    if (!lags || begins_tick)
        ended = end_stall(joiner);
    bool has_gap = !joiner->stall.stalls && frame - joiner->stretch.last > GF_LAG_GAP + 1;
    if (has_gap && !ended.stalls)
        ended = take(&joiner->stretch);
    if (!lags)
        return ended;
    if (!joiner->stall.stalls)
        joiner->stall = (GfLagStretch){.first = frame, .stalls = 1};
    joiner->stall.last = joiner->stall.first_stall_end = frame;
    joiner->stall.lag_frames++;
    return ended;
}

GfLagStretch gf_lag_flush(GfLagJoiner *joiner) {
    GfLagStretch ended = end_stall(joiner);
    return ended.stalls ? ended : take(&joiner->stretch);
}

int gf_lag_open_since(const GfLagJoiner *joiner) {
    return joiner->stretch.stalls ? joiner->stretch.first : joiner->stall.first;
}
