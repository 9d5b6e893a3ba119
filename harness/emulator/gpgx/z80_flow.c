#include "emulator/gpgx/z80_flow.h"

#include <string.h>

#include "emulator/gpgx/emit.h"
#include "emulator/tap/activity.h"

/* After a reset no stack frame is left. */
enum { ABOVE_ALL_STACKS = 0x10000 };

/* A turn of a loop, from one jump backwards to the next. */
typedef struct {
    bool may_be_idle;
    uint64_t start;
    size_t events_before;
    uint8_t registers[offsetof(GpgxZ80Registers, r)];
} Turn;

static struct {
    const GpgxZ80 *z80;
    GpgxZ80State state;
    uint64_t state_since;
    bool is_traced, is_hooked;
    /* The Z80 runs a scanline behind the 68000, so its events are kept to the frame's end. An stb_ds array.
     */
    GfEvent *events;
    uint64_t last_time;
    GfActivity activity;
    /* The branch or the interrupt whose target the next instruction shows; its `kind` is START if none. */
    GfEvent branch;
    Turn turn;
} flow;

static uint64_t time_at(int32_t clock) {
    return (gf_gpgx_trace.frame_clock + clock) / MEGADRIVE_Z80_CLOCKS_PER_CYCLE;
}

/* A Z80 that locks the bus up leaves a clock of -1. */
static uint64_t now(void) {
    return time_at(GF_MAX((int32_t)flow.z80->registers->clock, 0));
}

static void emit(GfEvent event) {
    event.cpu = MEGADRIVE_Z80;
    flow.last_time = event.time = GF_MAX(event.time, flow.last_time);
    arrput(flow.events, event);
}

/* A turn that wrote nothing new, and left every register as it was, only waited for something to change. */
static void end_turn(uint64_t time) {
    const GpgxZ80Registers *registers = flow.z80->registers;
    Turn *turn = &flow.turn;
    if (turn->may_be_idle && memcmp(turn->registers, registers, sizeof turn->registers) == 0) {
        arrsetlen(flow.events, turn->events_before);
        flow.last_time = turn->start;
        GfEvent event = {
            .time = turn->start, .kind = GF_EVENT_WAIT, .to = registers->pc, .sp = registers->sp};
        if (arrlast(flow.events).kind == GF_EVENT_WAKE)
            (void)arrpop(flow.events);
        else
            emit(event);
        event.time = time;
        event.kind = GF_EVENT_WAKE;
        emit(event);
    }
    turn->may_be_idle = true;
    turn->start = flow.last_time;
    turn->events_before = arrlenu(flow.events);
    memcpy(turn->registers, registers, sizeof turn->registers);
}

/* The CPU has reached `pc`. Says whether a jump backwards took it there. */
static bool arrive(uint32_t pc, uint32_t sp, uint64_t time) {
    GfEvent branch = flow.branch;
    flow.branch.kind = GF_EVENT_START;
    if (branch.kind == GF_EVENT_INTERRUPT) {
        gf_activity_interrupt(&flow.activity, branch.time, branch.from, pc, branch.sp);
        return false;
    }
    if (branch.kind == GF_EVENT_START)
        return false;
    if (branch.kind != GF_EVENT_CALL && gf_activity_unwind(&flow.activity, time, pc, sp))
        return false;
    branch.time = time;
    branch.to = pc;
    if (branch.kind != GF_EVENT_CALL)
        branch.sp = sp;
    emit(branch);
    return branch.kind == GF_EVENT_JUMP && pc <= branch.from;
}

static void before_instruction(const GfZ80Instruction *instruction) {
    static const GfEventKind kinds[] = {
        [GF_Z80_JUMP] = GF_EVENT_JUMP, [GF_Z80_CALL] = GF_EVENT_CALL, [GF_Z80_RETURN] = GF_EVENT_RETURN};
    const GpgxZ80Registers *registers = flow.z80->registers;
    uint32_t pc = registers->pc, sp = registers->sp;
    if (flow.branch.kind != GF_EVENT_START && arrive(pc, sp, now()))
        end_turn(now());
    if (flow.activity.now != GF_WORKING)
        gf_activity_wake(&flow.activity, now(), pc, sp);
    if (instruction->flow == GF_Z80_PLAIN)
        return;
    bool is_taken = gf_z80_is_taken(instruction, (uint8_t)registers->af, (uint8_t)(registers->bc >> 8));
    if (instruction->flow == GF_Z80_HALT || gf_z80_jumps_to(instruction, pc, (uint8_t)registers->af)) {
        gf_activity_wait(&flow.activity, GF_HALTED, now(), pc, sp);
        flow.turn.may_be_idle = false;
    } else if (is_taken) {
        bool is_call = instruction->flow == GF_Z80_CALL;
        flow.branch =
            (GfEvent){.kind = kinds[instruction->flow], .from = is_call ? instruction->next : pc, .sp = sp};
    }
}

static void before_interrupt(void) {
    const GpgxZ80Registers *registers = flow.z80->registers;
    uint32_t sp = registers->sp + 2;
    arrive(registers->pc, sp, now());
    gf_activity_unwind(&flow.activity, now(), registers->pc, sp);
    flow.branch = (GfEvent){.time = now(), .kind = GF_EVENT_INTERRUPT, .from = registers->pc, .sp = sp};
    flow.turn.may_be_idle = false;
}

static void before_change(void) {
    flow.turn.may_be_idle = false;
}

/* The core runs the Z80 up to a stop only after the tap has seen it, so a stop is told when it is over. */
static void report_stop(uint64_t until) {
    uint64_t since = GF_MAX(flow.state_since, flow.last_time);
    flow.turn.may_be_idle = false;
    if (flow.state == GPGX_Z80_RUNNING || until <= since)
        return;
    if (flow.state == GPGX_Z80_HELD)
        emit((GfEvent){.time = since, .kind = GF_EVENT_STALL, .cycles = (uint32_t)(until - since)});
    else
        gf_activity_wait(&flow.activity, GF_HALTED, since, 0, flow.z80->registers->sp);
    flow.last_time = until;
}

static void leave_reset(uint64_t time) {
    flow.branch.kind = GF_EVENT_START;
    gf_activity_unwind(&flow.activity, time, 0, ABOVE_ALL_STACKS);
    gf_activity_wake(&flow.activity, time, 0, ABOVE_ALL_STACKS);
    emit((GfEvent){.time = time, .kind = GF_EVENT_JUMP, .sp = ABOVE_ALL_STACKS});
}

void gf_gpgx_z80_flow_change(GpgxZ80State state) {
    /* A test's call of a function takes none of the console's time. */
    uint64_t time = time_at(flow.is_hooked ? *gf_gpgx_cpu.clock : 0);
    if (flow.is_traced) {
        report_stop(time);
        if (flow.state == GPGX_Z80_IN_RESET)
            leave_reset(time);
    }
    if (flow.is_hooked && flow.state != GPGX_Z80_RUNNING)
        gf_gpgx_z80_resume(flow.state == GPGX_Z80_IN_RESET);
    flow.state = state;
    flow.state_since = time;
}

void gf_gpgx_z80_flow_open(const GpgxZ80 *z80) {
    memset(&flow, 0, sizeof flow);
    flow.z80 = z80;
    flow.activity.emit = emit;
}

void gf_gpgx_z80_flow_close(void) {
    arrfree(flow.events);
}

void gf_gpgx_z80_flow_restart(GpgxZ80State state) {
    flow.state = state;
    flow.is_traced = false;
}

/* The Z80's trace goes on through a change in what is wanted of the 68000. */
void gf_gpgx_z80_flow_start(void) {
    bool was_traced = flow.is_traced;
    flow.is_traced = gpgx_wants(GF_TRACE_Z80);
    if (was_traced || !flow.is_traced)
        return;
    arrfree(flow.events);
    flow.state_since = flow.last_time = time_at(0);
    flow.branch.kind = GF_EVENT_START;
    gf_activity_start(&flow.activity, flow.last_time, flow.z80->registers->pc, flow.z80->registers->sp);
}

void gf_gpgx_z80_flow_before_frame(void) {
    static const GpgxZ80Hooks hooks = {before_instruction, before_interrupt, before_change, NULL};
    flow.is_hooked = flow.is_traced;
    flow.turn.may_be_idle = false;
    if (flow.is_hooked)
        gf_gpgx_z80_hook(flow.z80, &hooks);
}

void gf_gpgx_z80_flow_after_frame(void) {
    if (!flow.is_hooked)
        return;
    flow.is_hooked = false;
    gf_gpgx_z80_unhook();
    uint64_t end = time_at(0);
    report_stop(end);
    /* The 68000's last instruction, or its DMA, can take the Z80 past the end. */
    size_t count = arrlenu(flow.events);
    while (count > 0 && flow.events[count - 1].time > end)
        count--;
    GfEvent frame = {.time = end, .kind = GF_EVENT_FRAME, .cpu = MEGADRIVE_Z80};
    arrins(flow.events, count, frame);
    gf_events_send_batch(gf_gpgx_trace.events, flow.events, count + 1);
    arrdeln(flow.events, 0, count + 1);
    flow.last_time = GF_MAX(flow.last_time, end);
}
