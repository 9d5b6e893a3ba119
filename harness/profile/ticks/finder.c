#include "profile/ticks/finder.h"

#include "base/hash.h"
#include "base/memory.h"
#include "profile/ticks/gap.h"
#include "profile/ticks/named.h"
#include "profile/ticks/waits.h"

/* As the start of the running code: it is not known, so nothing lies in it. */
#define UNKNOWN UINT32_MAX

/* A moment at which a tick may start. */
typedef struct {
    int frame; /* 0 if there is none */
    uint64_t time, busy;
    int64_t excess;
    uint64_t origin;
} Start;

typedef enum {
    WORKING,
    WAITING,
    LEAVING /* it has left a wait, and what follows has yet to be judged */
} Stage;

/* Interrupts that have been open since an earlier frame. */
typedef struct {
    int depth; /* of those that have stayed open throughout */
    int frames;
    uint32_t waiting_depths;      /* a bit for each depth at which the handler waits */
    Start starts[GF_IDLE_FRAMES]; /* each frame's first interrupt to break into such a wait */
    int start_count;
} LongInterrupt;

struct GfTickFinder {
    GfTickFinderDesc desc;
    GfNamedTicks named;
    GfWaitSites waits;
    GfTickPace pace;
    int frame;
    Start last_start, trace_start;
    bool is_in_firmware; /* the console's own start-up waits too */

    int interrupts; /* that are open */
    uint64_t interrupted_at, interrupt_cycles;
    LongInterrupt long_interrupt;
    uint32_t waits_below; /* a stack of bits: whether the code under a handler that became main was waiting */
    uint32_t run_first;   /* of the main code's straight run */
    bool tap_waits;
    bool is_lagging; /* the main code was not seen to wait as this frame began */

    Stage stage;
    uint32_t wait, wait_sp;
    uint32_t outer_call, outer_sp; /* the latest call of the outermost code since the last wait */
    uint64_t origin;
    GfGap gap;
    Start gap_start;
    uint64_t work_at_gap;
    bool was_wait_skipped, was_trace_broken;

    /* While the main code does no work. */
    bool has_worked, is_delaying; /* in this frame */
    uint64_t work_at_frame;
    bool is_endless;
    Start idle_start; /* of this frame */
    Start idle_starts[GF_IDLE_FRAMES];
    int idle_count;
};

GfTickFinder *gf_tick_finder_new(const GfTickFinderDesc *desc) {
    GfTickFinder *finder = gf_alloc(1, sizeof *finder);
    finder->desc = *desc;
    finder->named.symbols = desc->symbols;
    finder->frame = desc->first_frame;
    finder->is_in_firmware = desc->first_frame == 1;
    for (ptrdiff_t i = 0; i < arrlen(desc->entries); i++)
        arrput(finder->named.entries, desc->entries[i]);
    gf_tick_finder_restart(finder);
    return finder;
}

void gf_tick_finder_free(GfTickFinder *finder) {
    gf_gap_free(&finder->gap);
    gf_wait_sites_free(&finder->waits);
    arrfree(finder->named.entries);
    free(finder);
}

static void forget_idling(GfTickFinder *finder) {
    finder->idle_start.frame = 0;
    finder->idle_count = 0;
    finder->is_endless = false;
}

void gf_tick_finder_restart(GfTickFinder *finder) {
    finder->interrupts = 0;
    finder->long_interrupt = (LongInterrupt){0};
    finder->waits_below = 0;
    finder->run_first = UNKNOWN;
    finder->stage = WORKING;
    finder->tap_waits = false;
    finder->is_lagging = true;
    forget_idling(finder);
}

GfTickPace gf_tick_finder_pace(const GfTickFinder *finder) {
    GfTickPace pace = finder->pace;
    pace.is_waiting = finder->stage == WAITING && !finder->interrupts;
    return pace;
}

/* The list. */

static Start start_at(const GfTickFinder *finder, const GfEvent *event, const GfTickClock *clock) {
    uint64_t time = event->time + clock->shift;
    return (Start){finder->frame, time, time - GF_MIN(clock->waited, time),
                   finder->desc.excess(finder->desc.user), finder->origin};
}

static void extend_last_tick(GfTickFinder *finder, Start end) {
    if (!arrlen(*finder->desc.ticks))
        return;
    GfTick *tick = &arrlast(*finder->desc.ticks);
    tick->frames = end.frame - tick->frame;
    tick->busy = end.busy - GF_MIN(finder->last_start.busy, end.busy);
    tick->console_busy = (uint64_t)GF_MAX((int64_t)tick->busy + end.excess - finder->last_start.excess, 0);
}

static void add_tick(GfTickFinder *finder, Start start) {
    extend_last_tick(finder, start);
    finder->last_start = start;
    finder->pace.last_idle_frames = finder->pace.idle_frames;
    finder->pace.idle_frames = 0;
    arrput(*finder->desc.ticks,
           ((GfTick){.frame = start.frame, .start = start.time, .origin = start.origin}));
}

static bool has_tick_in(const GfTickFinder *finder, int frame) {
    return arrlen(*finder->desc.ticks) && arrlast(*finder->desc.ticks).frame == frame;
}

static bool finds_own_ticks(const GfTickFinder *finder) {
    return !finder->named.entries && !finder->is_in_firmware;
}

/* Waits, and the gaps between them. */

static uint64_t work_at(const GfTickFinder *finder, Start now) {
    uint64_t until = finder->interrupts ? finder->interrupted_at : now.time;
    return until - finder->interrupt_cycles;
}

static double share_of_gap(const GfTickFinder *finder, Start now) {
    return (double)(int64_t)(work_at(finder, now) - finder->work_at_gap) / finder->desc.frame_cycles;
}

/* A tap that starts inside a wait takes a turn of it to find that out, which is no work. */
static bool has_run_in_frame(const GfTickFinder *finder, Start now) {
    return (double)(int64_t)(work_at(finder, now) - finder->work_at_frame) >
           finder->desc.frame_cycles * GF_SHORT_GAP;
}

static void note_work(GfTickFinder *finder) {
    finder->has_worked = true;
    forget_idling(finder);
}

static void begin_work(GfTickFinder *finder) {
    finder->stage = WORKING;
    note_work(finder);
    if (!finder->gap_start.frame)
        return;
    if (has_tick_in(finder, finder->gap_start.frame) &&
        arrlast(*finder->desc.ticks).origin != finder->gap_start.origin)
        return;
    finder->pace.skips_waits |= finder->was_wait_skipped;
    add_tick(finder, finder->gap_start);
}

static void end_gap(GfTickFinder *finder, uint32_t wait, uint32_t sp, Start now) {
    double share = share_of_gap(finder, now);
    bool is_short = share <= GF_SHORT_GAP;
    /* A wait for the blank is over at once for as long as the blank lasts, so a short loop spins through it.
     */
    if (is_short && (finder->was_wait_skipped || has_tick_in(finder, finder->gap_start.frame)))
        return;
    /* After a break in the trace, a tap finds the same wait again. */
    if (is_short && finder->was_trace_broken && wait == finder->wait && finder->gap.level == 0)
        return;
    GfGapKind kind = gf_gap_end(&finder->gap, finder->desc.symbols, wait, sp, share);
    if (kind == GF_GAP_WORKS)
        begin_work(finder);
    else if (kind != GF_GAP_GOES_ON)
        finder->is_endless = kind == GF_GAP_ENDLESS;
    finder->is_delaying |= kind == GF_GAP_COUNTS;
}

static void begin_wait(GfTickFinder *finder, uint32_t wait, uint32_t sp, Start now) {
    if (finder->stage == LEAVING)
        end_gap(finder, wait, sp, now);
    else if (has_run_in_frame(finder, now))
        note_work(finder);
    finder->stage = WAITING;
    finder->wait = wait;
    finder->wait_sp = sp;
    finder->origin = gf_hash_more(finder->outer_call, &wait, sizeof wait);
    finder->outer_sp = 0;
}

static void note_idle_start(GfTickFinder *finder, Start now) {
    if (!finder->idle_start.frame && finds_own_ticks(finder))
        finder->idle_start = now;
}

static void leave_wait(GfTickFinder *finder, uint32_t address, Start now, bool is_skipped) {
    now.origin = finder->origin;
    finder->stage = LEAVING;
    finder->gap_start = finds_own_ticks(finder) ? now : (Start){0};
    finder->work_at_gap = work_at(finder, now);
    finder->was_wait_skipped = is_skipped;
    gf_gap_begin(&finder->gap, finder->wait, finder->wait_sp, address);
    note_idle_start(finder, now);
}

static bool jumps_to_itself(const GfSymbols *symbols, uint32_t address) {
    GfRunStep *steps = gf_symbols_read_run(symbols, address, address + 1, NULL);
    bool does = steps && steps->instruction.flow == GF_JUMPS && !steps->instruction.is_conditional &&
                steps->instruction.has_target && steps->instruction.target == address;
    arrfree(steps);
    return does;
}

/* For an event that may have begun or ended a wait. */
static void follow_waiting(GfTickFinder *finder, const GfEvent *event, const GfTickClock *clock) {
    bool is_waiting = finder->tap_waits || clock->is_idle;
    if (is_waiting == (finder->stage == WAITING))
        return;
    Start now = start_at(finder, event, clock);
    finder->run_first = UNKNOWN;
    if (!is_waiting) {
        leave_wait(finder, event->to, now, false);
        finder->was_trace_broken = event->kind == GF_EVENT_START;
        return;
    }
    /* A wait that the user has named begins with its call. */
    begin_wait(finder, event->kind == GF_EVENT_CALL ? event->from : event->to, event->sp, now);
    if (event->kind == GF_EVENT_WAIT) {
        gf_wait_sites_add(&finder->waits, event->to);
        finder->is_endless |= jumps_to_itself(finder->desc.symbols, event->to);
    }
}

static void note_call(GfTickFinder *finder, const GfEvent *call) {
    const GfConsole *console = gf_symbols_rom(finder->desc.symbols)->console;
    /* On ARM, a function that only calls the BIOS shares its caller's stack pointer. */
    if (console->name_address && console->name_address(call->to) && call->sp == finder->outer_sp)
        return;
    finder->outer_call = call->from;
    finder->outer_sp = call->sp;
}

static void leave_firmware_at(GfTickFinder *finder, uint32_t address) {
    const GfConsole *console = gf_symbols_rom(finder->desc.symbols)->console;
    finder->is_in_firmware = gf_area_at(console, address) != console->areas;
}

/* A game that ends its frames in a wait has shown where that is, so only one that lags has its code read. */
static const GfWaitSite *find_skipped_wait(GfTickFinder *finder, GfRange run, const GfEvent *event) {
    if (!finder->desc.finds_skipped_waits)
        return NULL;
    if (finder->is_lagging)
        gf_wait_sites_find(&finder->waits, finder->desc.symbols, run);
    return gf_wait_passed(&finder->waits, run, event);
}

static void take_main_branch(GfTickFinder *finder, const GfEvent *event, const GfTickClock *clock) {
    GfRange run = {finder->run_first, gf_run_end(event)};
    finder->run_first = event->to;
    if (finder->is_in_firmware)
        leave_firmware_at(finder, event->to);
    if (finder->stage == WAITING)
        return;
    const GfWaitSite *passed = find_skipped_wait(finder, run, event);
    if (passed) {
        Start now = start_at(finder, event, clock);
        begin_wait(finder, passed->head, event->sp, now);
        leave_wait(finder, GF_MIN(passed->test, run.end), now, true);
    }
    if (event->kind == GF_EVENT_CALL && event->sp >= finder->outer_sp)
        note_call(finder, event);
    if (finder->stage != LEAVING)
        return;
    if (share_of_gap(finder, (Start){.time = event->time + clock->shift}) > GF_LONGEST_GAP)
        begin_work(finder);
    else
        gf_gap_follow(&finder->gap, event);
}

/* Interrupts and frames. */

static uint32_t depth_bit(int depth) {
    return depth < 32 ? 1U << depth : 0;
}

static void follow_handler(GfTickFinder *finder, const GfEvent *event) {
    if (event->kind == GF_EVENT_WAIT)
        finder->long_interrupt.waiting_depths |= depth_bit(finder->interrupts);
    else if (event->kind == GF_EVENT_WAKE || event->kind == GF_EVENT_START)
        finder->long_interrupt.waiting_depths &= ~depth_bit(finder->interrupts);
}

static void note_nested_interrupt(GfTickFinder *finder, Start now) {
    LongInterrupt *open = &finder->long_interrupt;
    if (!open->frames || !(open->waiting_depths & depth_bit(finder->interrupts)) || !finds_own_ticks(finder))
        return;
    if (!open->start_count || open->starts[open->start_count - 1].frame != now.frame)
        open->starts[open->start_count++] = now;
}

static void take_interrupt(GfTickFinder *finder, const GfEvent *event, const GfTickClock *clock) {
    Start now = start_at(finder, event, clock);
    /* This frame's interrupt cannot also be the one in which the trace began. */
    finder->trace_start.frame = 0;
    if (finder->interrupts > 0)
        note_nested_interrupt(finder, now);
    if (finder->interrupts++ > 0)
        return;
    finder->interrupted_at = now.time;
    note_idle_start(finder, now);
}

/* A tap that saw the interrupt begin does not report the wait under it again. */
static void return_to_code_below(GfTickFinder *finder, uint32_t address) {
    uint32_t waits_below = finder->waits_below;
    gf_tick_finder_restart(finder);
    finder->waits_below = waits_below >> 1;
    finder->run_first = address;
    if (!(waits_below & 1))
        return;
    finder->tap_waits = true;
    finder->stage = WAITING;
    finder->is_endless = jumps_to_itself(finder->desc.symbols, address);
}

/* The trace began inside this interrupt, so all that it has shown was the handler's. The blank's may be taken
   in the last cycles of the frame before, and is still this frame's first. */
static void leave_unseen_interrupt(GfTickFinder *finder, const GfEvent *event, const GfTickClock *clock) {
    return_to_code_below(finder, event->to);
    finder->work_at_frame = work_at(finder, start_at(finder, event, clock));
    finder->has_worked = false;
    if (finder->trace_start.frame == finder->frame)
        note_idle_start(finder, finder->trace_start);
    finder->trace_start.frame = 0;
}

static void take_resume(GfTickFinder *finder, const GfEvent *event, const GfTickClock *clock) {
    if (finder->interrupts == 0) {
        leave_unseen_interrupt(finder, event, clock);
        return;
    }
    LongInterrupt *open = &finder->long_interrupt;
    open->waiting_depths &= ~depth_bit(finder->interrupts);
    finder->interrupts--;
    open->depth = GF_MIN(open->depth, finder->interrupts);
    if (finder->interrupts > 0)
        return;
    open->frames = open->start_count = 0;
    finder->interrupt_cycles += event->time + clock->shift - finder->interrupted_at;
}

/* The frames before the game was known to live in its interrupt get their ticks late. */
static void take_idle_frame(GfTickFinder *finder) {
    bool was_known = finder->idle_count == GF_IDLE_FRAMES;
    if (was_known) {
        add_tick(finder, finder->idle_start);
        return;
    }
    finder->idle_starts[finder->idle_count++] = finder->idle_start;
    if (finder->idle_count < GF_IDLE_FRAMES && !finder->is_endless)
        return;
    for (int i = 0; i < finder->idle_count; i++)
        add_tick(finder, finder->idle_starts[i]);
    finder->idle_count = GF_IDLE_FRAMES;
}

/* A handler that does not return has become the main code, as when a game runs its game-over screen in one.
   The frames in which it has waited get their ticks late. */
static void take_handler_as_main_code(GfTickFinder *finder, Start now) {
    LongInterrupt *open = &finder->long_interrupt;
    if (finder->idle_count < GF_IDLE_FRAMES) {
        /* The frames before its first were the main loop's own waits. */
        const Start *last = &finder->idle_starts[GF_MAX(finder->idle_count - 1, 0)];
        if (finder->idle_count > 0 && last->frame == finder->frame - (GF_IDLE_FRAMES - 1))
            add_tick(finder, *last);
        finder->idle_count = GF_IDLE_FRAMES;
    }
    for (int i = 0; i < open->start_count; i++)
        add_tick(finder, open->starts[i]);
    finder->idle_start.frame = 0;
    finder->waits_below = finder->waits_below << 1 | finder->tap_waits;
    for (int depth = 1; depth < open->depth; depth++)
        finder->waits_below = finder->waits_below << 1 | !!(open->waiting_depths & depth_bit(depth));
    finder->interrupts -= open->depth;
    if (finder->interrupts == 0)
        finder->interrupt_cycles += now.time - finder->interrupted_at;
    finder->run_first = UNKNOWN;
    finder->is_endless = false;
    finder->tap_waits = open->waiting_depths & depth_bit(open->depth);
    finder->stage = finder->tap_waits ? WAITING : WORKING;
    *open = (LongInterrupt){0};
}

static void age_interrupts(GfTickFinder *finder, Start now) {
    LongInterrupt *open = &finder->long_interrupt;
    if (finder->interrupts == 0)
        return;
    if (open->frames++ == 0)
        open->depth = finder->interrupts;
    if (open->frames == GF_IDLE_FRAMES)
        take_handler_as_main_code(finder, now);
}

static void end_frame(GfTickFinder *finder, Start now) {
    if (finder->stage == LEAVING && share_of_gap(finder, now) > GF_SHORT_GAP)
        begin_work(finder);
    /* A loop that polls the beam's line can end just before the frame does, and its work is the next one's.
     */
    if (finder->stage == LEAVING && finder->gap_start.frame)
        finder->gap_start =
            (Start){finder->frame + 1, now.time, now.busy, now.excess, finder->gap_start.origin};
    /* Interrupts that follow one another with no pause leave the main code no time at all. */
    if (finder->stage == WORKING && has_run_in_frame(finder, now))
        note_work(finder);
    finder->work_at_frame = work_at(finder, now);
    bool is_idle = !finder->has_worked && !has_tick_in(finder, finder->frame);
    finder->pace.idle_frames += is_idle;
    if (finder->is_delaying)
        forget_idling(finder);
    if (is_idle && finder->idle_start.frame)
        take_idle_frame(finder);
    age_interrupts(finder, now);
    now.frame = ++finder->frame;
    extend_last_tick(finder, now);
    finder->is_lagging = finder->stage != WAITING;
    finder->has_worked = finder->is_delaying = false;
    finder->idle_start.frame = 0;
}

static void take_event(GfTickFinder *finder, const GfEvent *event, const GfTickClock *clock) {
    if (finder->named.entries)
        for (int calls = gf_named_ticks_take(&finder->named, event); calls > 0; calls--)
            add_tick(finder, start_at(finder, event, clock));

    if (event->kind == GF_EVENT_FRAME)
        end_frame(finder, start_at(finder, event, clock));
    else if (event->kind == GF_EVENT_INTERRUPT)
        take_interrupt(finder, event, clock);
    else if (event->kind == GF_EVENT_RESUME)
        take_resume(finder, event, clock);
    else if (finder->interrupts)
        follow_handler(finder, event);
    if (finder->interrupts || event->kind == GF_EVENT_RESUME)
        return;

    if (gf_event_is_branch(event->kind)) {
        take_main_branch(finder, event, clock);
    } else if (event->kind == GF_EVENT_WAIT || event->kind == GF_EVENT_WAKE) {
        finder->tap_waits = event->kind == GF_EVENT_WAIT;
    } else if (event->kind == GF_EVENT_START) {
        /* A tap that starts again may leave a loop before it has found that it waits. */
        finder->tap_waits = false;
        finder->waits_below = 0;
        finder->run_first = event->to;
        finder->trace_start = start_at(finder, event, clock);
    } else {
        return;
    }
    follow_waiting(finder, event, clock);
}

/* Nearly every event is a branch in the middle of a tick's work, far from any wait. */
static inline bool is_plain_branch(GfTickFinder *finder, const GfEvent *event, const GfTickClock *clock) {
    if (!gf_event_is_branch(event->kind) || event->kind == GF_EVENT_INTERRUPT || finder->named.entries)
        return false;
    if (finder->interrupts)
        return true;
    if (finder->stage != WORKING || finder->is_in_firmware || clock->is_idle)
        return false;
    if (event->kind == GF_EVENT_CALL && event->sp >= finder->outer_sp)
        return false;
    return !find_skipped_wait(finder, (GfRange){finder->run_first, gf_run_end(event)}, event);
}

void gf_tick_finder_take(GfTickFinder *finder, const GfEvent *events, size_t count,
                         const GfTickClock *clock) {
    for (const GfEvent *event = events; event < events + count; event++) {
        if (is_plain_branch(finder, event, clock))
            finder->run_first = finder->interrupts ? finder->run_first : event->to;
        else
            take_event(finder, event, clock);
    }
}
