#include "machine/hang/loop.h"

#include "base/random.h"
#include "profile/main_code.h"

/* How well an event's address stands for the loop, among those with its stack pointer. On ARM, a function
   that calls only the BIOS may share that with its caller, so any other call says more than a jump. */
typedef enum { NO_ADDRESS, ANY_STEP, BIOS_CALL_SITE, JUMP_BACK, CALL_SITE } AddressRank;

typedef struct {
    const GfConsole *console;
    GfLoop *loop;
    AddressRank rank;
    GfMainCode code;
    int level; /* the lowest that the trace has reached */
    GfEvent start, wait, last_step;
    bool is_waiting, has_last_step, is_past_first_frame;
} Tracer;

static void add_target(GfLoop *loop, GfLoopTarget target) {
    GfLoopTarget *known = hmgetp_null(loop->targets, target.key);
    if (known) {
        known->sp = GF_MAX(known->sp, target.sp);
        known->is_call |= target.is_call;
    } else {
        hmputs(loop->targets, target);
    }
    loop->sp = GF_MAX(loop->sp, target.sp);
}

static void offer_address(Tracer *tracer, AddressRank rank, uint32_t address, uint32_t start) {
    /* Of equals the last in the code is taken, so that the choice does not depend on where the trace began.
     */
    if (rank > tracer->rank || (rank == tracer->rank && address > tracer->loop->address)) {
        tracer->rank = rank;
        tracer->loop->address = address;
        tracer->loop->start = start;
    }
}

/* Code that is reached by not taking a branch shows only in which branch comes next. */
static void add_straight_run(Tracer *tracer, const GfEvent *event) {
    const GfEvent *last = &tracer->last_step;
    if (tracer->has_last_step && event->kind != GF_EVENT_WAIT) {
        uint32_t key = (uint32_t)gf_random(&(uint64_t){(uint64_t)last->to << 32 | event->to});
        add_target(tracer->loop, (GfLoopTarget){key, GF_MIN(last->sp, event->sp), false});
    }
    tracer->last_step = *event;
    tracer->has_last_step = event->kind != GF_EVENT_WAIT;
}

static void add_callee(GfLoop *loop, uint32_t callee) {
    loop->has_two_callees |= loop->callee && callee && loop->callee != callee;
    loop->callee = GF_MAX(loop->callee, callee);
}

static void forget_callees(Tracer *tracer) {
    tracer->level = tracer->code.level;
    tracer->loop->callee = 0;
    tracer->loop->has_two_callees = false;
}

static void take_step(Tracer *tracer, const GfEvent *event) {
    if (event->sp > tracer->loop->sp)
        tracer->rank = NO_ADDRESS;
    add_target(tracer->loop, gf_loop_target(event));
    add_straight_run(tracer, event);
    if (event->sp < tracer->loop->sp)
        return;
    if (event->kind == GF_EVENT_CALL)
        offer_address(tracer, gf_area_at(tracer->console, event->to) ? CALL_SITE : BIOS_CALL_SITE,
                      event->from - 1, event->from);
    else if (event->kind == GF_EVENT_JUMP && event->to <= event->from)
        offer_address(tracer, JUMP_BACK, event->from, event->to);
    else
        offer_address(tracer, ANY_STEP, event->to, event->to);
}

static void forget_steps(Tracer *tracer) {
    hmfree(tracer->loop->targets);
    tracer->loop->sp = 0;
    tracer->has_last_step = false;
    tracer->rank = NO_ADDRESS;
}

static void take_main_step(Tracer *tracer, const GfEvent *event) {
    if (event->kind == GF_EVENT_WAIT) {
        tracer->wait = *event;
        tracer->is_waiting = true;
    }
    if (tracer->code.level < tracer->level)
        forget_callees(tracer);
    if (event->kind == GF_EVENT_CALL && tracer->code.level == tracer->level + 1)
        add_callee(tracer->loop, event->to);
    take_step(tracer, event);
}

static void take_wake(Tracer *tracer) {
    /* Which turns of the first wait a tap has reported depends on where the trace began. */
    if (!tracer->loop->ticks && !tracer->is_past_first_frame)
        forget_steps(tracer);
    tracer->loop->ticks = true;
    tracer->is_waiting = false;
}

static void take_event(Tracer *tracer, const GfEvent *event) {
    GfMainEvent meaning = gf_main_code_follow(&tracer->code, event);
    if (meaning == GF_MAIN_STEP) {
        take_main_step(tracer, event);
    } else if (meaning == GF_MAIN_WAKE || meaning == GF_MAIN_SWITCHED) {
        take_wake(tracer);
    } else if (meaning == GF_MAIN_FRAME) {
        tracer->is_past_first_frame = true;
    } else if (meaning == GF_MAIN_INTERRUPTED) {
        tracer->loop->takes_interrupts = true;
    } else if (meaning == GF_MAIN_START) {
        tracer->start = *event;
    } else if (meaning == GF_MAIN_WAS_A_HANDLER) {
        forget_steps(tracer);
        forget_callees(tracer);
        tracer->loop->ticks = tracer->is_waiting = false;
        tracer->start = *event;
    }
}

static void take_events(void *user, const GfEvent *events, size_t count) {
    for (size_t i = 0; i < count; i++)
        take_event(user, &events[i]);
}

/* A wait that never ends is the whole loop. The turns that a tap needed to recognise it depend on where the
   trace began, so they are dropped. A CPU that was already halted may give no event but the START. */
static void reduce_to_wait(Tracer *tracer) {
    GfLoop *loop = tracer->loop;
    loop->only_waits = !loop->ticks && (tracer->is_waiting || !hmlen(loop->targets));
    if (!loop->only_waits)
        return;
    forget_steps(tracer);
    take_step(tracer, tracer->is_waiting ? &tracer->wait : &tracer->start);
}

static bool trace(GfMachine *machine, unsigned flags, GfLoopPlay play, void *user, GfLoop *loop) {
    Tracer tracer = {.console = machine->rom->console, .loop = loop};
    GfTraceRequest request = {.wants = GF_TRACE_FLOW | GF_TRACE_LOAD | flags};
    if (!gf_machine_listen(machine, &request, take_events, &tracer, &(GfError){0}))
        return false;
    bool goes_on = play(user);
    gf_machine_unlisten(machine, take_events, &tracer);
    reduce_to_wait(&tracer);
    gf_main_code_free(&tracer.code);
    return goes_on;
}

bool gf_loop_trace(GfMachine *machine, GfLoopPlay play, void *user, GfLoop *loop) {
    return trace(machine, 0, play, user, loop);
}

bool gf_loop_stays_in_function(GfMachine *machine, GfLoopPlay play, void *user, const GfLoop *loop) {
    GfLoop later = {0};
    bool goes_on = trace(machine, GF_TRACE_NO_INNER_JUMPS, play, user, &later);
    bool has_returned = later.sp > loop->sp;
    gf_loop_free(&later);
    return goes_on && !has_returned;
}

void gf_loop_free(GfLoop *loop) {
    gf_exits_free(&loop->exits);
    hmfree(loop->targets);
}

void gf_loop_merge(GfLoop *loop, const GfLoop *other) {
    if (other->sp > loop->sp) {
        loop->address = other->address;
        loop->start = other->start;
    }
    for (ptrdiff_t i = 0; i < hmlen(other->targets); i++)
        add_target(loop, other->targets[i]);
    add_callee(loop, other->callee);
    loop->has_two_callees |= other->has_two_callees;
    loop->only_calls_wait &= !loop->has_two_callees;
    loop->ticks |= other->ticks;
    loop->only_waits &= other->only_waits;
    loop->takes_interrupts |= other->takes_interrupts;
}

static bool counts(const GfLoop *loop, GfLoopTarget target) {
    return (target.is_call && !loop->only_calls_wait) || target.sp >= loop->sp;
}

bool gf_loop_excludes(const GfLoop *loop, GfLoopTarget target) {
    if (target.sp > loop->sp)
        return true;
    GfLoopTarget *targets = loop->targets; /* a look-up assigns to the map's pointer */
    const GfLoopTarget *known = hmgetp_null(targets, target.key);
    if (!known)
        return counts(loop, target);
    /* The call of a function that is nothing but `for (;;);` goes where the loop's jump does. */
    return target.is_call && !known->is_call;
}

bool gf_loop_runs(const GfLoop *loop, uint32_t address) {
    GfLoopTarget *targets = loop->targets; /* a look-up assigns to the map's pointer */
    const GfLoopTarget *known = hmgetp_null(targets, address);
    return known && known->sp == loop->sp;
}

bool gf_loop_covers(const GfLoop *loop, const GfLoop *other) {
    for (ptrdiff_t i = 0; i < hmlen(other->targets); i++)
        if (gf_loop_excludes(loop, other->targets[i]))
            return false;
    return true;
}

uint64_t gf_loop_hash(const GfLoop *loop) {
    uint64_t sum = (uint64_t)loop->sp << 1 | loop->takes_interrupts;
    for (ptrdiff_t i = 0; i < hmlen(loop->targets); i++)
        if (counts(loop, loop->targets[i]))
            sum += gf_random(&(uint64_t){loop->targets[i].key});
    return sum << 1 | 1;
}
