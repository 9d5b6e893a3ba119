/* What happens between instructions: halts, DMA and the start of interrupts. */
#include "base/memory.h"
#include "emulator/mgba/tap.h"

enum { INTERRUPT_ENTRY_CYCLES = 2 }; /* the refill at the vector */

static MgbaTap *const tap = &gf_mgba_tap;

/* The CPU as the scheduler found it, or as an interrupt then left it. */
static struct {
    uint64_t since;
    uint32_t pc, sp;
    bool halted;
    bool asked_for_dma;
} stopped;

static bool dma_starts_at_once(void) {
    bool starts = false;
    for (int channel = 0; channel < GBA_DMA_CHANNELS; channel++)
        starts |= (gf_le16(tap->at.io + GBA_DMA0CNT_H + channel * GBA_DMA_STRIDE) &
                   (GBA_DMA_ENABLE | GBA_DMA_TIMING)) == GBA_DMA_ENABLE;
    return starts;
}

/* DMA takes three cycles to start, in which fast code can return from the function that asked for it. */
static bool has_just_returned(uint64_t now) {
    const GfEvents *events = tap->events;
    return tap->last == now && events->count > 0 &&
           events->batch[events->count - 1].kind == GF_EVENT_RETURN &&
           events->batch[events->count - 1].time == now;
}

static void emit_stall(uint64_t start, uint64_t end) {
    if (start < end)
        gf_mgba_emit(GF_TRACE_LOAD,
                     (GfEvent){.time = start, .kind = GF_EVENT_STALL, .cycles = (uint32_t)(end - start)});
}

/* Time that passes in the scheduler while the CPU is not halted is DMA's. */
static void end_stall(uint64_t now) {
    if (stopped.halted || now <= stopped.since)
        return;
    GfEvent outrun = {0};
    if (stopped.asked_for_dma && has_just_returned(stopped.since))
        outrun = tap->events->batch[--tap->events->count];
    gf_mgba_catch_up(stopped.pc, stopped.since);
    emit_stall(stopped.since, GF_MIN(now, tap->blank));
    emit_stall(GF_MAX(stopped.since, tap->blank), now);
    gf_mgba_note_absence(now - stopped.since);
    tap->last = outrun.time = now;
    if (outrun.kind == GF_EVENT_RETURN)
        gf_mgba_emit(GF_TRACE_FLOW, outrun);
}

void gf_mgba_take_interrupt(MgbaCpu *cpu) {
    uint64_t now = gf_mgba_now();
    end_stall(now);
    gf_mgba_enter_interrupt(stopped.pc, stopped.sp, GBA_VECTOR_IRQ, now);
    stopped.since = now + INTERRUPT_ENTRY_CYCLES;
    stopped.pc = GBA_VECTOR_IRQ;
    stopped.sp = cpu->registers[ARM_SP];
    stopped.halted = stopped.asked_for_dma = false;
}

/* The core comes here some thousand times a frame, and nearly always no time passes. */
static void on_process_events(MgbaCpu *cpu) {
    if (cpu->next_event == MGBA_AT_ONCE && !gf_mgba_finish_branch(cpu))
        return;
    uint64_t now = gf_mgba_now();
    if (cpu->halted && !tap->waiting)
        gf_mgba_begin_halt(now);
    stopped.since = now;
    stopped.pc = gf_mgba_next_instruction(cpu);
    stopped.sp = cpu->registers[ARM_SP];
    stopped.halted = cpu->halted;
    stopped.asked_for_dma = tap->last == now && dma_starts_at_once();

    tap->in_scheduler = true;
    tap->handlers.process_events(cpu);
    tap->in_scheduler = false;

    if (gf_mgba_now() == now && !stopped.halted)
        return;
    now = gf_mgba_now();
    end_stall(now);
    gf_mgba_end_transfer();
    if (stopped.halted && !cpu->halted)
        gf_mgba_end_halt(false, stopped.pc, now);
}

void gf_mgba_hook_scheduler(void) {
    tap->at.handlers->process_events = on_process_events;
}
