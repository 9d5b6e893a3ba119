#include "emulator/bluemsx/flow.h"

#include <string.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "console/msx/wait_loop.h"
#include "emulator/bluemsx/hooks.h"
#include "emulator/bluemsx/machine.h"
#include "emulator/tap/activity.h"

enum { DI = 0xF3 };
/* What the core charges for taking an interrupt. */
enum { MODE_1_CYCLES = 11, MODE_2_CYCLES = 19 };

/* The instruction that is running, or has just ended. */
typedef struct {
    bool is_known;
    uint32_t start; /* on the core's clock */
    GfZ80Instruction instruction;
    BlueRegisters before;
    bool is_taken;
    uint32_t address; /* with its bank; only if it is taken */
} Step;

static Step last;

static struct {
    unsigned wants;
    GfActivity activity;
    GfWaitLoop loops[GF_DEEPEST_INTERRUPT + 1]; /* the one that polls at each depth */
    uint64_t not_waits[GF_Z80_ADDRESSES]; /* the code and bank of the last jump there that closed no wait */
    uint32_t resumed_from;                /* the instruction that is ending an interrupt, or 0 */
} flow;

/* What a call of a function sets aside. */
static struct {
    bool is_running;
    Step last;
    GfActivity activity;
    GfEvent *late;
} call;

/* Whether an event is late is known only when the core's timers have run, so each is held back until then. */
static void emit(GfEvent event) {
    if (event.kind == GF_EVENT_RESUME)
        event.from = flow.resumed_from;
    event.time = GF_MAX(event.time, gf_bluemsx.frame_start);
    gf_events_put(gf_bluemsx.events, true, event);
}

static void emit_branch(GfEventKind kind, uint64_t time, uint32_t from, uint16_t to, uint16_t sp) {
    if (flow.wants & GF_TRACE_FLOW)
        emit((GfEvent){.time = time, .kind = kind, .from = from, .to = gf_bluemsx_locate(to), .sp = sp});
}

static void note_next_instruction(void) {
    const BlueRegisters *registers = &gf_bluemsx.layout.cpu->registers;
    last.is_known = true;
    last.start = gf_bluemsx.layout.cpu->time;
    last.before = *registers;
    last.instruction = gf_z80_fetch(&gf_bluemsx.memory, registers->pc);
    last.is_taken = gf_z80_is_taken(&last.instruction, (uint8_t)registers->af, registers->bc >> 8);
    if (last.is_taken)
        last.address = gf_bluemsx_locate(registers->pc);
}

static void begin_instruction(void) {
    const BlueCpu *cpu = gf_bluemsx.layout.cpu;
    /* The core halts by running the same instruction again and again. */
    if (cpu->registers.halted && last.is_known && last.instruction.flow == GF_Z80_HALT) {
        last.before = cpu->registers;
        last.start = cpu->time;
    } else {
        note_next_instruction();
        if (last.instruction.flow == GF_Z80_HALT && flow.activity.now == GF_WORKING && !call.is_running)
            gf_activity_wait(&flow.activity, GF_HALTED, gf_bluemsx_now(),
                             gf_bluemsx_locate(cpu->registers.pc), cpu->registers.sp);
    }
    if (!cpu->stops && arrlen(gf_bluemsx.events->late))
        gf_events_release_late(gf_bluemsx.events);
}

/* Whether the last instruction, a jump, closes a loop that waits. If so, that loop is this depth's. */
static bool find_wait_loop(void) {
    uint16_t jump = last.before.pc;
    if (call.is_running || !gf_z80_holds_target(&last.instruction) || last.instruction.target > jump)
        return false;
    uint64_t key = (uint64_t)gf_le32(last.instruction.bytes) << 32 | last.address;
    if (flow.not_waits[jump] == key)
        return false;
    GfWaitLoop *loop = &flow.loops[flow.activity.depth];
    if (!gf_msx_find_wait_loop(&gf_bluemsx.memory, jump, loop)) {
        flow.not_waits[jump] = key;
        return false;
    }
    if (loop->needs_status_0 && gf_bluemsx.layout.vdp->registers[GF_VDP_STATUS_NUMBER] != 0)
        return false;
    return !loop->needs_interrupts || last.before.iff1;
}

static void end_interrupt(uint64_t time, uint16_t pc) {
    flow.resumed_from = last.address;
    gf_activity_resume(&flow.activity, time, gf_bluemsx_locate(pc),
                       gf_activity_innermost(&flow.activity)->sp);
    flow.resumed_from = 0;
}

static void report_jump(uint64_t time, uint16_t pc, uint16_t sp) {
    bool begins_wait = flow.activity.now == GF_WORKING && find_wait_loop();
    if (!begins_wait || flow.wants & GF_TRACE_EVERY_BRANCH)
        emit_branch(GF_EVENT_JUMP, time, last.address, pc, sp);
    if (begins_wait)
        gf_activity_wait(&flow.activity, GF_POLLING, time, gf_bluemsx_locate(pc), sp);
}

static bool ends_interrupt(uint16_t pc, uint16_t sp) {
    const GfOpenInterrupt *open = gf_activity_innermost(&flow.activity);
    return open && (last.instruction.ends_interrupt || (pc == (uint16_t)open->resume_at && sp == open->sp));
}

/* The last instruction ended at `time`, and left the CPU at `pc` with `sp`. */
static void report_instruction(uint64_t time, uint16_t pc, uint16_t sp) {
    if (flow.activity.now == GF_POLLING) {
        if (!gf_z80_loop_holds(&flow.loops[flow.activity.depth].code, pc))
            gf_activity_wake(&flow.activity, time, gf_bluemsx_locate(pc), sp);
        else if (!(flow.wants & GF_TRACE_EVERY_BRANCH))
            return;
    }
    if (!last.is_taken)
        return;
    if (ends_interrupt(pc, sp))
        end_interrupt(time, pc);
    else if (last.instruction.flow == GF_Z80_CALL)
        emit_branch(GF_EVENT_CALL, time, last.address + last.instruction.length, pc, sp + 2);
    else if (last.instruction.flow == GF_Z80_RETURN)
        emit_branch(GF_EVENT_RETURN, time, last.address, pc, sp);
    else
        report_jump(time, pc, sp);
}

/* The CPU stands in the handler. What the last instruction left is on the stack. */
static void report_instruction_and_interrupt(const BlueRegisters *registers) {
    uint64_t time = gf_bluemsx_now() - (registers->interrupt_mode == 2 ? MODE_2_CYCLES : MODE_1_CYCLES);
    uint16_t pc = gf_z80_peek_word(&gf_bluemsx.memory, registers->sp), sp = registers->sp + 2;
    report_instruction(time, pc, sp);
    gf_activity_unwind(&flow.activity, time, gf_bluemsx_locate(pc), sp);
    gf_activity_interrupt(&flow.activity, time, gf_bluemsx_locate(pc), gf_bluemsx_locate(registers->pc), sp);
}

static void end_instruction(void) {
    const BlueRegisters *registers = &gf_bluemsx.layout.cpu->registers;
    if (!last.is_known || registers->halted)
        return;
    /* Interrupts go off by themselves only when the core takes one. */
    if (last.before.iff1 && !registers->iff1 && last.instruction.bytes[0] != DI)
        report_instruction_and_interrupt(registers);
    else if (last.is_taken || flow.activity.now == GF_POLLING)
        report_instruction(gf_bluemsx_now(), registers->pc, registers->sp);
}

static bool is_following(void) {
    return flow.wants & (GF_TRACE_FLOW | GF_TRACE_LOAD);
}

static bool has_last_run(void) {
    return last.start != gf_bluemsx.layout.cpu->time;
}

void gf_bluemsx_flow_before_change(void) {
    if (!last.is_known || !has_last_run())
        return;
    if (is_following())
        end_instruction();
    last.is_known = false;
}

void gf_bluemsx_flow_after_change(void) {
    if (last.is_known)
        note_next_instruction();
}

void gf_bluemsx_flow_begin_call(void) {
    call.is_running = true;
    call.last = last;
    call.activity = flow.activity;
    call.late = g_steal_pointer(&gf_bluemsx.events->late);
    last.is_known = false;
    flow.activity.now = GF_WORKING;
    flow.activity.depth = 0;
}

void gf_bluemsx_flow_end_call(void) {
    gf_events_release_late(gf_bluemsx.events);
    arrfree(gf_bluemsx.events->late);
    gf_bluemsx.events->late = g_steal_pointer(&call.late);
    flow.activity = call.activity;
    last = call.last;
    call.is_running = false;
}

void gf_bluemsx_flow_open(void) {
    memset(&flow, 0, sizeof flow);
    flow.activity.emit = emit;
}

void gf_bluemsx_flow_restart(void) {
    last.is_known = false;
}

/* A trace begins with its frame, and so before the one instruction that the core has already run in it. */
static void send_start(void) {
    const BlueRegisters *registers = last.is_known ? &last.before : &gf_bluemsx.layout.cpu->registers;
    uint32_t pc = gf_bluemsx_locate(registers->pc);
    gf_activity_start(&flow.activity, gf_bluemsx.frame_start, pc, registers->sp);
    if (registers->halted)
        gf_activity_wait(&flow.activity, GF_HALTED, gf_bluemsx.frame_start, pc, registers->sp);
    gf_events_release_late(gf_bluemsx.events);
}

void gf_bluemsx_flow_trace(unsigned wants) {
    flow.wants = wants;
    gf_events_drop_late(gf_bluemsx.events);
    if (wants)
        send_start();
    if (is_following()) {
        gf_bluemsx_unsubscribe(BLUE_FRAME_ENDED, note_next_instruction);
        gf_bluemsx_subscribe(BLUE_INSTRUCTION_ENDED, end_instruction);
        gf_bluemsx_subscribe(BLUE_INSTRUCTION_BEGINS, begin_instruction);
    } else {
        gf_bluemsx_unsubscribe(BLUE_INSTRUCTION_ENDED, end_instruction);
        gf_bluemsx_unsubscribe(BLUE_INSTRUCTION_BEGINS, begin_instruction);
        /* For a trace that starts after this frame. */
        gf_bluemsx_subscribe(BLUE_FRAME_ENDED, note_next_instruction);
    }
}
