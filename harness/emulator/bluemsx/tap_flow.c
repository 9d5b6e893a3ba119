/* Calls, returns, interrupts and waits, from a look at the CPU between each two instructions. */
#include "base/bytes.h"
#include "base/memory.h"
#include "emulator/bluemsx/tap_parts.h"

enum { DI = 0xF3, STATUS_REGISTER = 15 };
/* What the core charges for taking an interrupt. */
enum { MODE_1_CYCLES = 11, MODE_2_CYCLES = 19 };

static uint8_t peek(void *user, uint16_t address) {
    (void)user;
    return gf_bluemsx_peek(address);
}

static const GfZ80Memory memory = {peek, NULL};

static void hold(GfEventKind kind, uint64_t time, uint32_t from, uint16_t to, uint16_t sp) {
    GfEvent event = {.time = GF_MAX(time, gf_blue.frame_end),
                     .kind = kind,
                     .from = from,
                     .to = gf_blue_locate(to),
                     .sp = sp};
    arrput(gf_blue.held, event);
}

void gf_blue_flow_send(void) {
    for (ptrdiff_t i = 0; i < arrlen(gf_blue.held); i++)
        gf_events_add(gf_blue.events, gf_blue.held[i]);
    arrsetlen(gf_blue.held, 0);
}

void gf_blue_flow_start(void) {
    arrsetlen(gf_blue.held, 0);
    arrsetlen(gf_blue.interrupts, 0);
    const BlueRegisters *registers = gf_blue.has_last ? &gf_blue.before_last : &gf_blue.layout.cpu->registers;
    gf_blue.wait.activity = registers->halted ? BLUE_HALTED : BLUE_BUSY;
    hold(GF_EVENT_START, gf_blue.frame_end, 0, registers->pc, registers->sp);
    if (registers->halted)
        hold(GF_EVENT_WAIT, gf_blue.frame_end, 0, registers->pc, registers->sp);
    gf_blue_flow_send();
}

void gf_blue_flow_prepare(void) {
    const BlueRegisters *registers = &gf_blue.layout.cpu->registers;
    gf_blue.before_last = *registers;
    if (registers->halted && gf_blue.has_last && gf_blue.last.flow == GF_Z80_HALT && gf_blue.wants)
        return;
    gf_blue.last = gf_z80_fetch(&memory, registers->pc);
    const GfZ80Instruction *next = &gf_blue.last;
    gf_blue.has_last = true;
    gf_blue.last_is_taken = next->flow != GF_Z80_PLAIN && next->flow != GF_Z80_HALT &&
                            (registers->af & next->flag_mask) == next->flag_value &&
                            !(next->counts && registers->bc >> 8 == 1);
    if (gf_blue.last_is_taken)
        gf_blue.last_address = gf_blue_locate(registers->pc);
    if (gf_blue.wants && next->flow == GF_Z80_HALT && gf_blue.wait.activity == BLUE_BUSY) {
        gf_blue.wait.activity = BLUE_HALTED;
        hold(GF_EVENT_WAIT, gf_blue_now(), 0, registers->pc, registers->sp);
    }
}

static bool is_in_loop(const GfWaitLoop *loop, uint16_t pc) {
    for (int i = 0; i < loop->step_count; i++)
        if (loop->steps[i] == pc)
            return true;
    return false;
}

static bool closes_wait(void) {
    uint16_t jump = gf_blue.before_last.pc;
    if (!gf_z80_holds_target(&gf_blue.last) || gf_blue.last.target > jump)
        return false;
    uint64_t key = (uint64_t)gf_le32(gf_blue.last.bytes) << 32 | gf_blue.last_address;
    if (gf_blue.not_waits[jump] == key)
        return false;
    bool waits = gf_msx_find_wait_loop(&memory, jump, &gf_blue.wait.loop);
    if (!waits)
        gf_blue.not_waits[jump] = key;
    const GfWaitLoop *loop = &gf_blue.wait.loop;
    return waits && !(loop->needs_status_0 && gf_blue.layout.vdp->registers[STATUS_REGISTER]) &&
           !(loop->needs_interrupts && !gf_blue.before_last.iff1);
}

static void end_interrupt(uint64_t time) {
    BlueInterrupt interrupt = arrpop(gf_blue.interrupts);
    hold(GF_EVENT_RESUME, time, 0, interrupt.pc, interrupt.sp);
    gf_blue.wait = interrupt.wait;
    if (gf_blue.wait.activity == BLUE_HALTED) {
        gf_blue.wait.activity = BLUE_BUSY;
        hold(GF_EVENT_WAKE, time, 0, interrupt.pc, interrupt.sp);
    }
}

/* The last instruction ended at `time`, and left the CPU at `pc` with `sp`. */
static void finish_instruction(uint64_t time, uint16_t pc, uint16_t sp) {
    const GfZ80Instruction *last = &gf_blue.last;
    if (gf_blue.wait.activity == BLUE_POLLING) {
        if (is_in_loop(&gf_blue.wait.loop, pc))
            return;
        gf_blue.wait.activity = BLUE_BUSY;
        hold(GF_EVENT_WAKE, time, 0, pc, sp);
    }
    if (!gf_blue.last_is_taken)
        return;
    const BlueInterrupt *open = arrlen(gf_blue.interrupts) ? &arrlast(gf_blue.interrupts) : NULL;
    if (open && (last->ends_interrupt || (pc == open->pc && sp == open->sp))) {
        end_interrupt(time);
    } else if (last->flow == GF_Z80_JUMP && closes_wait()) {
        gf_blue.wait.activity = BLUE_POLLING;
        hold(GF_EVENT_WAIT, time, 0, pc, sp);
    } else if (gf_blue.wants & GF_TRACE_FLOW && last->flow == GF_Z80_CALL) {
        hold(GF_EVENT_CALL, time, gf_blue.last_address + last->length, pc, sp + 2);
    } else if (gf_blue.wants & GF_TRACE_FLOW) {
        hold(last->flow == GF_Z80_JUMP ? GF_EVENT_JUMP : GF_EVENT_RETURN, time, gf_blue.last_address, pc, sp);
    }
}

void gf_blue_flow_finish(void) {
    const BlueRegisters *registers = &gf_blue.layout.cpu->registers;
    if (!gf_blue.has_last || registers->halted)
        return;
    if (!gf_blue.before_last.iff1 || registers->iff1 || gf_blue.last.bytes[0] == DI) {
        finish_instruction(gf_blue_now(), registers->pc, registers->sp);
        return;
    }
    /* Interrupts went off by themselves, so the core has taken one since the instruction ended. */
    uint64_t time = gf_blue_now() - (registers->interrupt_mode == 2 ? MODE_2_CYCLES : MODE_1_CYCLES);
    uint16_t sp = registers->sp + 2;
    uint16_t pc = (uint16_t)(gf_bluemsx_peek(sp - 2) | gf_bluemsx_peek(sp - 1) << 8);
    finish_instruction(time, pc, sp);
    /* A handler that has not returned by the time its stack is in use again never will. */
    while (arrlen(gf_blue.interrupts) && arrlast(gf_blue.interrupts).sp <= sp)
        end_interrupt(time);
    hold(GF_EVENT_INTERRUPT, time, gf_blue_locate(pc), registers->pc, sp);
    arrput(gf_blue.interrupts, ((BlueInterrupt){pc, sp, gf_blue.wait}));
    gf_blue.wait.activity = BLUE_BUSY;
}
