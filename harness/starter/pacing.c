/* Loading that never waits is one tick, however long it takes. Loading that waits on the way takes more ticks
   when it grows, so a count also starts afresh at the first call of each new scene's code. */
#include "starter/pacing.h"

#include "base/memory.h"
#include "machine/profiling.h"

enum {
    RECENT_FRAMES = 2 * GF_LONGEST_STEADY_TICK, /* in which a running scene calls its functions twice */
    SPARE_FRAMES = 1800,                        /* that a later build may take to reach a call */
    LIMIT_STEP = 100
};

/* The frames after `from`, up to and with `to`. */
typedef struct {
    int from, to;
} Stretch;

/* The position of the first of these frames that is later than `frame`. */
static int first_after(const int *frames, int frame) {
    int i = 0;
    while (i < arrlen(frames) && frames[i] <= frame)
        i++;
    return i;
}

static int count_within(const int *frames, Stretch stretch) {
    return first_after(frames, stretch.to) - first_after(frames, stretch.from);
}

static void add_count(GfStep **steps, GfStep step) {
    if (step.count > 0)
        arrput(*steps, step);
}

/* `m:tick` gives up on a long silence, so one that comes near that stays in frames. */
static bool has_long_silence(const int *ticks, Stretch stretch) {
    int previous = stretch.from;
    for (int i = first_after(ticks, stretch.from); i < first_after(ticks, stretch.to); i++) {
        if (ticks[i] - previous > GF_MOST_FRAMES_WITHOUT_TICK / 2)
            return true;
        previous = ticks[i];
    }
    return false;
}

static void add_time(GfStep **steps, const GfPace *pace, Stretch stretch) {
    const int *ticks = pace->ticks;
    int count = count_within(ticks, stretch);
    int next = first_after(ticks, stretch.to);
    if (count == 0 || has_long_silence(ticks, stretch)) {
        add_count(steps, (GfStep){GF_STEP_FRAMES, .count = stretch.to - stretch.from});
    } else if (next < arrlen(ticks) && ticks[next] - ticks[next - 1] <= GF_LONGEST_STEADY_TICK) {
        add_count(steps, (GfStep){GF_STEP_TICKS, .count = count});
    } else {
        /* The last tick may not end before the input changes, so the way into it is counted in frames. */
        int last_start = count > 1 ? ticks[next - 1] - 1 : stretch.from;
        add_count(steps, (GfStep){GF_STEP_TICKS, .count = count - 1});
        add_count(steps, (GfStep){GF_STEP_FRAMES, .count = stretch.to - last_start});
    }
}

/* The frame in which a function that was at rest starts to be called in most ticks to the end, or 0. */
static int start_of_calls(const GfPace *pace, const GfCalledFunction *function, Stretch stretch) {
    const int *frames = function->frames;
    if (count_within(frames, (Stretch){stretch.from - RECENT_FRAMES, stretch.from}) > 0)
        return 0;
    if (count_within(frames, (Stretch){GF_MAX(stretch.to - RECENT_FRAMES, stretch.from), stretch.to}) < 2)
        return 0;
    int first = frames[first_after(frames, stretch.from)];
    Stretch since = {first - 1, stretch.to};
    return count_within(frames, since) * 3 >= count_within(pace->ticks, since) ? first : 0;
}

typedef struct {
    const char *function; /* or NULL */
    int frame;
} Anchor;

/* The latest to start, which is after any loading. Of those that start together, the first is the caller. */
static Anchor find_anchor(const GfPace *pace, Stretch stretch) {
    Anchor anchor = {0};
    for (ptrdiff_t i = 0; i < arrlen(pace->functions); i++) {
        int frame = start_of_calls(pace, &pace->functions[i], stretch);
        if (frame > anchor.frame)
            anchor = (Anchor){pace->functions[i].name, frame};
    }
    return anchor;
}

static void add_call(GfStep **steps, Anchor anchor, int from) {
    int limit = ((anchor.frame - from + SPARE_FRAMES) / LIMIT_STEP + 1) * LIMIT_STEP;
    arrput(*steps, ((GfStep){GF_STEP_CALL, limit, .function = anchor.function}));
}

static bool is_empty(GfInput input) {
    return gf_input_equal(input, (GfInput){0});
}

static void add_change(GfStep **steps, GfInput held, GfInput input) {
    GfInput released = gf_input_without(held, input), pressed = gf_input_without(input, held);
    if (!is_empty(released))
        arrput(*steps, ((GfStep){GF_STEP_RELEASE, .buttons = released}));
    if (!is_empty(pressed))
        arrput(*steps, ((GfStep){GF_STEP_HOLD, .buttons = pressed}));
}

/* Adds one input and the pause after it, either of which may be empty. */
static void add_press_and_wait(GfStep **steps, const GfPace *pace, GfInput input, Stretch press, int end) {
    bool has_wait = end > press.to;
    Anchor anchor = has_wait ? find_anchor(pace, (Stretch){press.from, end}) : (Anchor){0};
    bool starts_in_press = anchor.function && anchor.frame <= press.to;
    if (starts_in_press)
        add_call(steps, anchor, press.from);
    else
        add_time(steps, pace, press);
    if (!has_wait)
        return;
    add_change(steps, input, (GfInput){0});
    if (anchor.function && !starts_in_press)
        add_call(steps, anchor, press.to);
    add_time(steps, pace, (Stretch){anchor.function ? anchor.frame : press.to, end});
}

GfStep *gf_paced_steps(const GfPace *pace, const GfSpan *flat, int from, int to) {
    GfStep *steps = NULL;
    GfInput held = gf_spans_at(flat, from, &(int){0});
    while (from < to) {
        int last;
        GfInput input = gf_spans_at(flat, from + 1, &last);
        add_change(&steps, held, input);
        Stretch press = {from, is_empty(input) ? from : GF_MIN(last, to)};
        bool is_followed_by_wait = is_empty(gf_spans_at(flat, press.to + 1, &last));
        from = is_followed_by_wait ? GF_MIN(last, to) : press.to;
        add_press_and_wait(&steps, pace, input, press, from);
        held = from > press.to ? (GfInput){0} : input;
    }
    return steps;
}
