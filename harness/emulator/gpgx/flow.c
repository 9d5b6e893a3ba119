/* The wrappers run for one instruction in five, so keep them lean. */
#include "emulator/gpgx/flow.h"

#include <string.h>

#include "cpu/m68000/polling.h"
#include "emulator/gpgx/emit.h"
#include "emulator/gpgx/hooks.h"
#include "emulator/tap/activity.h"

enum { CACHED_LOOPS = 256, NO_ADDRESS = 1 };
/* A wait starts this early, so that its first turn costs no more than falling through would have. */
enum { TAKEN_EXTRA_CYCLES = 2 };
/* The core's table has the cycles of a DBcc that falls through; its handler takes 2 off if it branches. */
enum { DECREMENT_TABLE_CYCLES = 12 };

static struct {
    GpgxObserverId observer;
    bool has_wrappers, has_fault_wrappers;
    uint8_t cycles[M68000_FLOW_END]; /* of each wrapped opcode */

    GfActivity activity, games_activity;        /* the second during a call */
    M68000Loop loops[GF_DEEPEST_INTERRUPT + 1]; /* the one that polls at each depth of interrupts */
    bool may_be_in_unseen_interrupt;            /* one that began before the trace */
    bool started_unmasked;                      /* as the main code does, or a handler that lets others in */
    int cycles_owed;                            /* by the instruction inside which an interrupt may start */

    uint32_t working_loops[CACHED_LOOPS]; /* by loop_key; forgotten each frame, because code in RAM changes */
    uint32_t busy_poll;                   /* the tail of the loop that is now polling for something else */
    uint32_t last_from, last_to;          /* of the last branch taken; `from` is the address after it */
    uint32_t last_jump;                   /* its address, if no other flow has been reported since */
    uint32_t judged_tail;                 /* of the loop that `spin` tells of */
    M68000Spin spin;
    uint32_t returning_at; /* the address of the RTE that is running, or 0 */
} flow;

static void emit_activity(GfEvent event) {
    flow.last_jump = NO_ADDRESS;
    if (event.kind == GF_EVENT_RESUME && gpgx_wants(GF_TRACE_EVERY_BRANCH))
        event.from = flow.returning_at;
    if (event.kind == GF_EVENT_START)
        gf_gpgx_emit_first(event);
    else
        gpgx_emit(event.kind, event.time, event.from, event.to, event.sp);
}

static inline void report(GfEventKind kind, uint64_t time, uint32_t from, uint32_t sp) {
    flow.last_jump = NO_ADDRESS;
    if (gpgx_wants(GF_TRACE_FLOW))
        gpgx_emit(kind, time, from, gpgx_pc(), sp);
}

/* For a loop with one branch, which has just been taken. Only a trace of the load looks for waits. */
static bool is_wait(uint32_t tail) {
    if (gpgx_wants(GF_TRACE_LOAD))
        return flow.activity.now != GF_WORKING;
    if (tail != flow.judged_tail) {
        M68000 cpu = gpgx_m68000();
        flow.judged_tail = tail;
        flow.spin = gf_m68000_judge_spin(&cpu, (M68000Loop){.head = gpgx_pc(), .tail = tail});
    }
    return flow.spin != M68000_NO_SPIN;
}

/* For a branch that always leads to one place. Coverage needs only a wait's first turn. */
static inline void report_branch(uint64_t time, uint32_t from) {
    if (from == flow.last_jump && gpgx_wants(GF_TRACE_EVERY_BRANCH) && is_wait(from))
        return;
    report(GF_EVENT_JUMP, time, from, gpgx_sp(0));
    flow.last_jump = from;
}

static inline bool shows_flow(void) {
    return flow.activity.now == GF_WORKING || gpgx_wants(GF_TRACE_EVERY_BRANCH);
}

/* Waits. */

typedef struct {
    GfActivityKind kind;
    M68000Loop loop; /* if it polls */
    uint32_t pc, sp;
} Wait;

/* A game that got to its wait within the frame did not lag, even if the instruction runs over. */
static void begin_wait(Wait wait, uint64_t time) {
    flow.loops[flow.activity.depth] = wait.loop;
    gf_activity_wait(&flow.activity, wait.kind, GF_MIN(time, gf_gpgx_trace.frame_end), wait.pc, wait.sp);
}

/* A loop may work on one way round and poll on another, and the last branch before its tail tells which. */
static uint32_t loop_key(uint32_t tail) {
    return tail + flow.last_from * 0x1002;
}

static uint32_t *cache_entry(uint32_t tail) {
    return &flow.working_loops[loop_key(tail) / 2 % CACHED_LOOPS];
}

static bool is_known_to_be_busy(uint32_t tail) {
    return *cache_entry(tail) == loop_key(tail) || tail == flow.busy_poll;
}

/* A turn that has just branched over the loop's work, or over its way out, may have done nothing. If so, the
   loop gets that code as its gap. */
static GfLoopKind judge_loop(M68000Loop *loop) {
    if (!gpgx_wants(GF_TRACE_LOAD))
        return GF_LOOP_WORKS;
    M68000 cpu = gpgx_m68000();
    GfLoopKind kind = gf_m68000_judge_loop(&cpu, *loop);
    bool skipped_code =
        loop->head < flow.last_from && flow.last_from < flow.last_to && flow.last_to <= loop->tail;
    if (kind != GF_LOOP_WORKS || !skipped_code)
        return kind;
    loop->gap = flow.last_from;
    loop->gap_size = flow.last_to - flow.last_from;
    return gf_m68000_judge_loop(&cpu, *loop);
}

/* For a branch back that has just been taken. Begins a wait, or remembers that the loop is busy. */
__attribute__((noinline)) static void enter_loop(M68000Loop loop, uint64_t time) {
    switch (judge_loop(&loop)) {
    case GF_LOOP_WAITS:
        begin_wait((Wait){GF_POLLING, loop, loop.head, gpgx_sp(0)}, time - TAKEN_EXTRA_CYCLES);
        break;
    case GF_LOOP_POLLS:
        flow.busy_poll = loop.tail;
        break;
    case GF_LOOP_WORKS:
        *cache_entry(loop.tail) = loop_key(loop.tail);
        break;
    }
}

/* Whether the CPU waits where it stands. A function that a polling loop calls is a part of the loop. */
static Wait find_wait(void) {
    Wait wait = {.kind = GF_WORKING, .pc = gpgx_pc(), .sp = gpgx_sp(0)};
    if (!gpgx_wants(GF_TRACE_LOAD))
        return wait;
    M68000 cpu = gpgx_m68000();
    if (gf_gpgx_cpu.control->stopped) {
        if (gf_gpgx_cpu.control->stopped == GPGX_STOPPED && cpu.takes_vblank)
            wait.kind = GF_HALTED;
        return wait;
    }
    M68000Loop loop;
    if (!gf_m68000_find_wait(&cpu, wait.pc, &loop))
        return wait;
    bool is_in_callee = !m68000_is_in_loop(loop, wait.pc);
    return (Wait){GF_POLLING, loop, loop.head, gpgx_sp(is_in_callee ? M68000_CALL_FRAME : 0)};
}

/* Branches and calls. */

/* Runs the instruction, and gives its address. */
static inline uint32_t execute(uint16_t opcode) {
    uint32_t address = gpgx_instruction_address();
    gf_gpgx_original_handlers[opcode]();
    return address;
}

static inline bool leaves_polling_loop(uint32_t from, uint32_t to) {
    const M68000Loop *loop = &flow.loops[flow.activity.depth];
    return !m68000_is_in_loop(*loop, to) && m68000_is_in_loop(*loop, from);
}

static void on_branch(void) {
    uint16_t opcode = gf_gpgx_cpu.control->opcode;
    uint32_t from = execute(opcode), to = gpgx_pc();
    uint32_t next = from + m68000_branch_length(opcode);
    if (flow.activity.now == GF_POLLING) {
        if (!leaves_polling_loop(from, to)) {
            if (to != next && shows_flow())
                report_branch(gpgx_now() + M68000_TAKEN_BRANCH_CYCLES, from);
            return;
        }
        gf_activity_wake(&flow.activity, gpgx_now() + M68000_TAKEN_BRANCH_CYCLES, to, gpgx_sp(0));
    }
    if (to == next) {
        if (from == flow.busy_poll)
            flow.busy_poll = NO_ADDRESS;
        return;
    }
    uint64_t time = gpgx_now() + M68000_TAKEN_BRANCH_CYCLES;
    if (to <= from && !is_known_to_be_busy(from)) {
        enter_loop((M68000Loop){.head = to, .tail = from}, time);
        if (!shows_flow())
            return;
    }
    flow.last_from = next;
    flow.last_to = to;
    report_branch(time, from);
}

static void on_decrement(void) {
    uint32_t from = execute(gf_gpgx_cpu.control->opcode);
    if (gpgx_pc() != from + M68000_DECREMENT_LENGTH)
        report_branch(gpgx_now() + DECREMENT_TABLE_CYCLES, from);
}

static void on_jump(void) {
    uint16_t opcode = gf_gpgx_cpu.control->opcode;
    uint32_t from = execute(opcode);
    report(GF_EVENT_JUMP, gpgx_now() + flow.cycles[opcode], from, gpgx_sp(0));
}

static uint32_t stacked_address(uint32_t offset) {
    return gpgx_read_address(gf_gpgx_cpu.registers->sp + offset);
}

static void on_call(void) {
    uint16_t opcode = gf_gpgx_cpu.control->opcode;
    execute(opcode);
    if (shows_flow())
        report(GF_EVENT_CALL, gpgx_now() + flow.cycles[opcode], stacked_address(0),
               gpgx_sp(M68000_CALL_FRAME));
}

static void on_return(void) {
    uint16_t opcode = gf_gpgx_cpu.control->opcode;
    uint32_t from = execute(opcode);
    if (shows_flow())
        report(GF_EVENT_RETURN, gpgx_now() + flow.cycles[opcode], from, gpgx_sp(0));
}

/* Exceptions. */

/* A program asks for a trap, so it is a call. */
static void on_trap(void) {
    /* Its handler may raise the mask, and its end would then pass for an interrupt's. */
    flow.may_be_in_unseen_interrupt &= !flow.started_unmasked;
    execute(gf_gpgx_cpu.control->opcode);
    report(GF_EVENT_CALL, gpgx_now(), stacked_address(M68000_EXCEPTION_FRAME_PC),
           gpgx_sp(M68000_EXCEPTION_FRAME));
}

/* For a division, a CHK, a TRAPV or an illegal opcode, which only now and then leads to a handler. */
static void on_possible_fault(void) {
    uint32_t sp = gf_gpgx_supervisor_sp(&gf_gpgx_cpu);
    execute(gf_gpgx_cpu.control->opcode);
    if (gf_gpgx_supervisor_sp(&gf_gpgx_cpu) == sp - M68000_EXCEPTION_FRAME)
        report(GF_EVENT_CALL, gpgx_now(), stacked_address(M68000_EXCEPTION_FRAME_PC),
               gpgx_sp(M68000_EXCEPTION_FRAME));
}

static bool stops_for_vblank(uint16_t opcode) {
    return opcode == M68000_STOP && gf_gpgx_cpu.control->supervisor &&
           m68000_takes_interrupt(gf_gpgx_read_word(gpgx_pc()), MEGADRIVE_VBLANK_LEVEL);
}

/* The core starts an interrupt that the new mask lets in from inside the handler, before it counts the
   instruction's cycles. So the instruction's own events go first. */
static void on_set_status(void) {
    uint16_t opcode = gf_gpgx_cpu.control->opcode;
    if (gpgx_wants(GF_TRACE_LOAD) && stops_for_vblank(opcode)) {
        Wait halt = {.kind = GF_HALTED, .pc = gpgx_instruction_address(), .sp = gpgx_sp(0)};
        begin_wait(halt, gpgx_now() + flow.cycles[opcode]);
    }
    flow.cycles_owed = flow.cycles[opcode];
    execute(opcode);
    flow.cycles_owed = 0;
}

/* Whether the RTE that is about to run ends an interrupt that began before the trace. Only the end of an
   interrupt lowers the mask. */
static bool ends_unseen_interrupt(void) {
    uint32_t stacked_mask = gf_gpgx_read_word(gf_gpgx_cpu.registers->sp) & M68000_SR_INTERRUPT_MASK;
    return flow.may_be_in_unseen_interrupt && flow.activity.depth == 0 &&
           stacked_mask < gf_gpgx_cpu.control->interrupt_mask;
}

static void report_return_from_exception(void) {
    uint64_t time = gpgx_now() + flow.cycles[gf_gpgx_cpu.control->opcode];
    uint32_t to = stacked_address(M68000_EXCEPTION_FRAME_PC), sp = gpgx_sp(M68000_EXCEPTION_FRAME);
    if (gf_activity_unwind(&flow.activity, time, to, sp))
        return;
    if (ends_unseen_interrupt()) {
        flow.may_be_in_unseen_interrupt = false;
        emit_activity((GfEvent){.time = time, .kind = GF_EVENT_RESUME, .from = to, .to = to, .sp = sp});
    } else if (gpgx_wants(GF_TRACE_FLOW)) {
        emit_activity((GfEvent){time, GF_EVENT_RETURN, .from = flow.returning_at, .to = to, .sp = sp});
    }
}

static void on_return_from_exception(void) {
    flow.returning_at = gpgx_instruction_address();
    if (gf_gpgx_cpu.control->supervisor)
        report_return_from_exception();
    flow.returning_at = 0;
    on_set_status();
}

static void before_interrupt(uint32_t vector) {
    uint64_t time = gpgx_now() + flow.cycles_owed;
    uint32_t from = gpgx_pc(), sp = gpgx_sp(0);
    gf_activity_unwind(&flow.activity, time, from, sp);
    gf_activity_interrupt(&flow.activity, time, from, gpgx_read_address(vector), sp);
}

/* Setting up. */

static void add_wrappers(void) {
    static const GpgxHandler by_kind[] = {[M68000_BRANCH] = on_branch,
                                          [M68000_DECREMENT] = on_decrement,
                                          [M68000_JUMP] = on_jump,
                                          [M68000_CALL] = on_call,
                                          [M68000_TRAP] = on_trap,
                                          [M68000_RETURN] = on_return,
                                          [M68000_RETURN_FROM_EXCEPTION] = on_return_from_exception,
                                          [M68000_SET_STATUS] = on_set_status};
    for (int opcode = 0; opcode < M68000_FLOW_END; opcode++) {
        M68000Kind kind = gf_m68000_kind(opcode);
        if (kind == M68000_OTHER || gpgx_is_illegal(opcode))
            continue;
        flow.cycles[opcode] = gf_m68000_cycles(opcode);
        gf_gpgx_wrap_opcode(opcode, by_kind[kind]);
    }
}

static void remove_wrappers(void) {
    for (int opcode = 0; opcode < M68000_FLOW_END; opcode++)
        gf_gpgx_wrap_opcode(opcode, NULL);
}

static void wrap_faults(bool wanted) {
    if (wanted == flow.has_fault_wrappers)
        return;
    flow.has_fault_wrappers = wanted;
    for (int opcode = 0; opcode < M68000_OPCODES; opcode++)
        if (gpgx_is_illegal(opcode) || (gf_m68000_may_trap(opcode) && gf_m68000_kind(opcode) != M68000_TRAP))
            gf_gpgx_wrap_opcode(opcode, wanted ? on_possible_fault : NULL);
}

void gf_gpgx_flow_open(void) {
    memset(&flow, 0, sizeof flow);
    flow.activity.emit = emit_activity;
    flow.observer = gf_gpgx_subscribe((GpgxObserver){.before_interrupt = before_interrupt});
}

void gf_gpgx_flow_start(void) {
    bool is_traced = gpgx_follows_cpu();
    if (is_traced && !flow.has_wrappers)
        add_wrappers();
    if (!is_traced && flow.has_wrappers)
        remove_wrappers();
    flow.has_wrappers = is_traced;
    wrap_faults(gpgx_wants(GF_TRACE_EVERY_BRANCH));
    gf_gpgx_observe_interrupts(flow.observer, is_traced);
    if (!gf_gpgx_trace.wants)
        return;
    flow.may_be_in_unseen_interrupt = true;
    flow.started_unmasked = gpgx_takes_interrupt(MEGADRIVE_HBLANK_LEVEL);
    Wait wait = find_wait();
    Wait start = gpgx_wants(GF_TRACE_EVERY_BRANCH) ? (Wait){.pc = gpgx_pc(), .sp = gpgx_sp(0)} : wait;
    gf_activity_start(&flow.activity, gf_gpgx_trace.frame_start, start.pc, start.sp);
    if (wait.kind != GF_WORKING)
        begin_wait(wait, gf_gpgx_trace.frame_start);
}

void gf_gpgx_flow_before_frame(void) {
    memset(flow.working_loops, 0, sizeof flow.working_loops);
    flow.busy_poll = flow.last_jump = flow.judged_tail = NO_ADDRESS;
}

/* A loop is known by its branch back, which the game may not have reached yet on its first turn. */
void gf_gpgx_flow_after_frame(void) {
    if (flow.activity.now != GF_WORKING)
        return;
    Wait wait = find_wait();
    if (wait.kind != GF_WORKING && wait.sp == gpgx_sp(0))
        begin_wait(wait, gf_gpgx_trace.frame_end);
}

void gf_gpgx_flow_moved(uint32_t from) {
    if (!gpgx_follows_cpu())
        return;
    gf_activity_wake(&flow.activity, gpgx_now(), gpgx_pc(), gpgx_sp(0));
    report(GF_EVENT_JUMP, gpgx_now(), from, gpgx_sp(0));
}

void gf_gpgx_flow_before_call(void) {
    flow.games_activity = flow.activity;
    flow.activity.now = GF_WORKING;
    flow.activity.depth = 0;
}

void gf_gpgx_flow_after_call(void) {
    flow.activity = flow.games_activity;
}
