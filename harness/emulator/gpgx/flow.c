/* Branches, calls, interrupts and waits. These run for one instruction in five, so keep them lean. */
#include <string.h>

#include "tap_parts.h"

enum { DEEPEST_INTERRUPT = 16, KNOWN_LOOPS = 256, BRANCH_CYCLES = 10, NO_ADDRESS = 1 };
/* A wait starts this early, so that its first turn costs no more than falling through would have. */
enum { TAKEN_EXTRA_CYCLES = 2 };
/* The core's table has the cycles of a DBcc that falls through; its handler takes 2 off if it branches. */
enum { DECREMENT_TABLE_CYCLES = 12 };
/* The core stacks only the low word of `instruction_mode`, so the tap may mark the high one. */
enum { EXCEPTION_SEEN = 0x10000 };

typedef enum { WORKING, POLLING, HALTED } Activity;

typedef struct {
    Activity activity;
    M68000Loop loop;
} Wait;

typedef struct {
    uint32_t resume, sp;
    Wait wait; /* of the code that it broke into */
} Interrupt;

static struct {
    Wait wait;
    Interrupt interrupts[DEEPEST_INTERRUPT];
    int depth;
    bool may_be_in_unseen;               /* the trace started with a mask that an interrupt would have set */
    int cycles_owed;                     /* by the instruction inside which an interrupt may start */
    uint32_t working_loops[KNOWN_LOOPS]; /* by way_round; forgotten each frame, because code in RAM changes */
    uint32_t busy_poll;                  /* the tail of the loop that is now polling for something else */
    uint32_t last_from, last_to;         /* of the last branch taken; `from` is the address after it */
    uint8_t cycles[M68000_FLOW_END];
    unsigned (*read_cartridge)(unsigned address);
} flow;

static M68000 snapshot(void) {
    return (M68000){(const uint32_t *)gf_gpgx.cpu.registers, gf_gpgx_tap_word, gpgx_takes_vblank()};
}

static inline void report(GfEventKind kind, uint64_t time, uint32_t from, uint32_t sp) {
    if (gf_gpgx.wants & GF_TRACE_FLOW)
        gpgx_emit(kind, time, from, gpgx_pc(), sp);
}

/* A game that got to its wait within the frame did not lag, even if the instruction runs over. */
static void begin_wait(Wait wait, uint64_t time, uint32_t at, uint32_t sp) {
    flow.wait = wait;
    gpgx_emit(GF_EVENT_WAIT, time < gf_gpgx.frame_end ? time : gf_gpgx.frame_end, at, at, sp);
}

static void end_wait(uint64_t time, uint32_t at, uint32_t sp) {
    flow.wait.activity = WORKING;
    gpgx_emit(GF_EVENT_WAKE, time, at, at, sp);
}

/* A loop may work on one way round and poll on another, and the last branch before its tail tells which. */
static uint32_t way_round(uint32_t tail) {
    return tail + flow.last_from * 0x1002;
}

static uint32_t *known_loop(uint32_t tail) {
    return &flow.working_loops[way_round(tail) / 2 % KNOWN_LOOPS];
}

__attribute__((noinline)) static void meet_loop(M68000Loop loop, uint64_t time) {
    M68000 cpu = snapshot();
    M68000LoopKind kind =
        gf_gpgx.wants & GF_TRACE_LOAD ? gf_m68000_judge_loop(&cpu, loop) : M68000_LOOP_WORKS;
    /* A turn that has just branched over the loop's work, or over its way out, may have done nothing. */
    if (kind == M68000_LOOP_WORKS && gf_gpgx.wants & GF_TRACE_LOAD && flow.last_from > loop.head &&
        flow.last_from < flow.last_to && flow.last_to <= loop.tail) {
        loop.gap = flow.last_from;
        loop.gap_size = flow.last_to - flow.last_from;
        kind = gf_m68000_judge_loop(&cpu, loop);
    }
    if (kind == M68000_LOOP_WAITS)
        begin_wait((Wait){POLLING, loop}, time - TAKEN_EXTRA_CYCLES, loop.head, gpgx_sp(0));
    else if (kind == M68000_LOOP_POLLS)
        flow.busy_poll = loop.tail;
    else
        *known_loop(loop.tail) = way_round(loop.tail);
}

/* Runs the instruction, and gives its address. */
static inline uint32_t execute(uint16_t opcode) {
    uint32_t from = (gf_gpgx.cpu.registers->pc - 2) & MEGADRIVE_ADDRESS_MASK;
    gf_gpgx.original[opcode]();
    return from;
}

static void on_branch(void) {
    uint16_t opcode = gf_gpgx.cpu.control->opcode;
    uint32_t from = execute(opcode), to = gpgx_pc();
    uint32_t next = from + m68000_branch_length(opcode);
    bool taken = to != next;
    if (flow.wait.activity == POLLING) {
        if (m68000_is_in_loop(flow.wait.loop, to) || !m68000_is_in_loop(flow.wait.loop, from))
            return;
        end_wait(gpgx_now() + BRANCH_CYCLES, to, gpgx_sp(0));
    }
    if (!taken) {
        if (from == flow.busy_poll)
            flow.busy_poll = NO_ADDRESS;
        return;
    }
    uint64_t time = gpgx_now() + BRANCH_CYCLES;
    if (to <= from && *known_loop(from) != way_round(from) && from != flow.busy_poll) {
        meet_loop((M68000Loop){.head = to, .tail = from}, time);
        if (flow.wait.activity == POLLING)
            return;
    }
    flow.last_from = next;
    flow.last_to = to;
    report(GF_EVENT_JUMP, time, from, gpgx_sp(0));
}

static void on_decrement(void) {
    uint32_t from = execute(gf_gpgx.cpu.control->opcode);
    if (gpgx_pc() != from + 4)
        report(GF_EVENT_JUMP, gpgx_now() + DECREMENT_TABLE_CYCLES, from, gpgx_sp(0));
}

static void on_jump(void) {
    uint16_t opcode = gf_gpgx.cpu.control->opcode;
    uint32_t from = execute(opcode);
    report(GF_EVENT_JUMP, gpgx_now() + flow.cycles[opcode], from, gpgx_sp(0));
}

static uint32_t stacked_address(uint32_t offset) {
    return gpgx_long(&gf_gpgx.cpu, gf_gpgx.cpu.registers->sp + offset) & MEGADRIVE_ADDRESS_MASK;
}

static void on_call(void) {
    uint16_t opcode = gf_gpgx.cpu.control->opcode;
    execute(opcode);
    if (flow.wait.activity == WORKING)
        report(GF_EVENT_CALL, gpgx_now() + flow.cycles[opcode], stacked_address(0), gpgx_sp(4));
}

static void on_return(void) {
    uint16_t opcode = gf_gpgx.cpu.control->opcode;
    uint32_t from = execute(opcode);
    if (flow.wait.activity == WORKING)
        report(GF_EVENT_RETURN, gpgx_now() + flow.cycles[opcode], from, gpgx_sp(0));
}

/* A program asks for a trap, so it is a call. */
static void on_trap(void) {
    execute(gf_gpgx.cpu.control->opcode);
    report(GF_EVENT_CALL, gpgx_now(), stacked_address(2), gpgx_sp(M68000_EXCEPTION_FRAME));
}

/* Ends the interrupts that began at or below this place on the stack, and says whether there were any. */
static bool resume(uint64_t time, uint32_t to, uint32_t sp) {
    int depth = flow.depth;
    while (flow.depth > 0 && flow.interrupts[flow.depth - 1].sp <= sp) {
        if (flow.wait.activity != WORKING)
            end_wait(time, to, sp);
        const Interrupt *over = &flow.interrupts[--flow.depth];
        gpgx_emit(GF_EVENT_RESUME, time, over->resume, to, sp);
        flow.wait = over->wait;
        if (flow.wait.activity == HALTED || (flow.wait.activity == POLLING && to != over->resume))
            end_wait(time, to, sp);
    }
    return flow.depth < depth;
}

/* The core starts an interrupt that the new mask lets in from inside the handler, before it counts the
   instruction's cycles. So the instruction's own events go first. */
static void on_set_status(void) {
    uint16_t opcode = gf_gpgx.cpu.control->opcode;
    if (opcode == M68000_STOP && gf_gpgx.cpu.control->supervisor && gf_gpgx.wants & GF_TRACE_LOAD &&
        (gf_gpgx_tap_word(gpgx_pc()) & M68000_MASK_BITS) < M68000_MASK_VBLANK)
        begin_wait((Wait){.activity = HALTED}, gpgx_now() + flow.cycles[opcode], gpgx_pc() - 2, gpgx_sp(0));
    flow.cycles_owed = flow.cycles[opcode];
    execute(opcode);
    flow.cycles_owed = 0;
}

/* Only the end of an interrupt lowers the mask, so that tells one which began before the trace. */
static bool resume_unseen(uint64_t time, uint32_t to, uint32_t sp) {
    uint32_t mask = gf_gpgx_tap_word(gf_gpgx.cpu.registers->sp) & M68000_MASK_BITS;
    if (!flow.may_be_in_unseen || flow.depth > 0 || mask >= gf_gpgx.cpu.control->interrupt_mask)
        return false;
    flow.may_be_in_unseen = false;
    gpgx_emit(GF_EVENT_RESUME, time, to, to, sp);
    return true;
}

static void on_return_from_exception(void) {
    if (gf_gpgx.cpu.control->supervisor) {
        uint64_t time = gpgx_now() + flow.cycles[gf_gpgx.cpu.control->opcode];
        uint32_t to = stacked_address(2), sp = gpgx_sp(M68000_EXCEPTION_FRAME);
        if (!resume(time, to, sp) && !resume_unseen(time, to, sp) && gf_gpgx.wants & GF_TRACE_FLOW)
            gpgx_emit(GF_EVENT_RETURN, time, gpgx_pc() - 2, to, sp);
    }
    on_set_status();
}

static void begin_interrupt(uint32_t vector) {
    gf_gpgx_ports_cpu_runs();
    uint64_t time = gpgx_now() + flow.cycles_owed;
    uint32_t from = gpgx_pc(), sp = gpgx_sp(0);
    /* A handler that never returned has left its frame behind on the stack. */
    resume(time, from, sp);
    if (flow.depth == DEEPEST_INTERRUPT)
        return;
    flow.interrupts[flow.depth++] = (Interrupt){from, sp, flow.wait};
    flow.wait.activity = WORKING;
    gpgx_emit(GF_EVENT_INTERRUPT, time, from, gpgx_long(&gf_gpgx.cpu, vector) & MEGADRIVE_ADDRESS_MASK, sp);
}

/* An interrupt runs no handler of the table, but it reads its vector before it stacks anything. */
static unsigned read_first_page(unsigned address) {
    if (address < MEGADRIVE_VECTORS_END && gf_gpgx.cpu.control->instruction_mode == GPGX_IN_EXCEPTION) {
        gf_gpgx.cpu.control->instruction_mode |= EXCEPTION_SEEN;
        if (address >= M68000_VECTOR_LEVEL_1 && address <= M68000_VECTOR_LEVEL_7)
            begin_interrupt(address);
    }
    return flow.read_cartridge ? flow.read_cartridge(address) : gpgx_word(&gf_gpgx.cpu, address);
}

GpgxHandler gf_gpgx_flow_handler(uint16_t opcode) {
    static const GpgxHandler by_kind[] = {[M68000_BRANCH] = on_branch,
                                          [M68000_DECREMENT] = on_decrement,
                                          [M68000_JUMP] = on_jump,
                                          [M68000_CALL] = on_call,
                                          [M68000_TRAP] = on_trap,
                                          [M68000_RETURN] = on_return,
                                          [M68000_RETURN_FROM_EXCEPTION] = on_return_from_exception,
                                          [M68000_SET_STATUS] = on_set_status};
    GpgxHandler original = gf_gpgx.original[opcode];
    M68000Kind kind = gf_gpgx.wants ? gf_m68000_kind(opcode) : M68000_OTHER;
    if (kind == M68000_OTHER || original == gf_gpgx.original[M68000_ILLEGAL])
        return original;
    flow.cycles[opcode] = gf_m68000_cycles(opcode);
    return by_kind[kind];
}

/* Where the CPU waits, if it does. A function that a polling loop calls counts as a part of the loop. */
static Wait find_wait(uint32_t *pc, uint32_t *sp) {
    Wait wait = {.activity = WORKING};
    M68000 cpu = snapshot();
    *pc = gpgx_pc();
    *sp = gpgx_sp(0);
    if (!(gf_gpgx.wants & GF_TRACE_LOAD))
        return wait;
    if (gf_gpgx.cpu.control->stopped) {
        wait.activity = gf_gpgx.cpu.control->stopped == GPGX_STOPPED && cpu.takes_vblank ? HALTED : WORKING;
    } else if (gf_m68000_find_wait(&cpu, *pc, &wait.loop)) {
        wait.activity = POLLING;
        *sp = gpgx_sp(m68000_is_in_loop(wait.loop, *pc) ? 0 : 4);
        *pc = wait.loop.head;
    }
    return wait;
}

void gf_gpgx_flow_start(void) {
    GpgxPage *first_page = gf_gpgx.cpu.pages;
    if (first_page->read16 == read_first_page)
        first_page->read16 = flow.read_cartridge;
    if (!gf_gpgx.wants)
        return;
    gf_gpgx.cpu.control->instruction_mode |= EXCEPTION_SEEN;
    flow.depth = 0;
    flow.may_be_in_unseen = gf_gpgx.cpu.control->interrupt_mask >= M68000_MASK_HBLANK;
    uint32_t pc, sp;
    flow.wait = find_wait(&pc, &sp);
    gpgx_emit(GF_EVENT_START, gf_gpgx.last_time, pc, pc, sp);
    if (flow.wait.activity != WORKING)
        begin_wait(flow.wait, gf_gpgx.last_time, pc, sp);
}

void gf_gpgx_flow_before_frame(void) {
    GpgxPage *first_page = gf_gpgx.cpu.pages;
    if (first_page->read16 != read_first_page) {
        flow.read_cartridge = first_page->read16;
        first_page->read16 = read_first_page;
    }
    memset(flow.working_loops, 0, sizeof flow.working_loops);
    flow.busy_poll = NO_ADDRESS;
}

/* A loop is known by its branch back, which the game may not have reached yet on its first turn. */
void gf_gpgx_flow_after_frame(void) {
    if (flow.wait.activity != WORKING)
        return;
    uint32_t pc, sp;
    Wait wait = find_wait(&pc, &sp);
    if (wait.activity != WORKING && sp == gpgx_sp(0))
        begin_wait(wait, gf_gpgx.frame_end, pc, sp);
}
