#include "emulator/mgba/scheduler.h"

#include "base/memory.h"
#include "emulator/mgba/drawing.h"
#include "emulator/mgba/interrupts.h"
#include "emulator/mgba/turns.h"
#include "emulator/mgba/waits.h"

enum { INTERRUPT_ENTRY_CYCLES = 2 }; /* the refill at the vector */

static MgbaStream *const stream = &gf_mgba_stream;

/* The CPU as the scheduler found it, or as an interrupt then left it. */
static struct {
    uint64_t since;
    uint32_t pc, sp;
    bool halted;
} paused;

/* DMA takes three cycles to start, in which fast code can return from the function that asked for it. That
   return is held back until the stall is over, so that the function pays for its DMA. */
static struct {
    bool is_held;
    GfEvent event;
} early_return;

/* The core enters an interrupt even while DMA holds the CPU. That is held back too, or the handler would pay
   for the rest of the DMA. */
static struct {
    bool is_held;
    uint32_t resume_at, sp;
} early_interrupt;

static bool dma_starts_at_once(void) {
    bool starts = false;
    for (unsigned channel = 0; channel < GBA_DMA_CHANNELS; channel++) {
        unsigned control = gf_gba_dma_control(gf_mgba.io, channel);
        starts |= (control & (GBA_DMA_ENABLE | GBA_DMA_TIMING)) == GBA_DMA_ENABLE;
    }
    return starts;
}

static void hold_return_at(uint64_t time) {
    if (early_return.is_held)
        return;
    const GfEvent *last = gf_mgba_last_event();
    if (!last || last->kind != GF_EVENT_RETURN || last->time != time || !dma_starts_at_once())
        return;
    early_return.is_held = true;
    early_return.event = gf_mgba_take_back_event();
}

static void release_return(uint64_t time) {
    if (!early_return.is_held)
        return;
    early_return.is_held = false;
    early_return.event.time = time;
    gf_mgba_emit(GF_TRACE_FLOW, early_return.event);
}

static void emit_stall(uint64_t start, uint64_t end) {
    uint32_t from = stream->past_dma_store ? stream->past_dma_store : gf_mgba_event_address(paused.pc);
    if (start < end)
        gf_mgba_emit(GF_TRACE_LOAD, (GfEvent){.time = start,
                                              .kind = GF_EVENT_STALL,
                                              .from = from,
                                              .cycles = (uint32_t)(end - start)});
}

/* Time that passes in the scheduler while the CPU is not halted is DMA's. */
static void end_stall(uint64_t now) {
    if (paused.halted || now <= paused.since)
        return;
    gf_mgba_catch_up(paused.pc, paused.since);
    emit_stall(paused.since, GF_MIN(now, stream->end_time));
    emit_stall(GF_MAX(paused.since, stream->end_time), now);
    gf_mgba_note_stall(now - paused.since);
    stream->last_time = now;
    if (!dma_starts_at_once())
        stream->past_dma_store = 0;
}

static void enter_held_interrupt(uint64_t time) {
    early_interrupt.is_held = false;
    end_stall(time);
    release_return(time);
    gf_mgba_enter_interrupt(early_interrupt.resume_at, early_interrupt.sp, ARM_VECTOR_IRQ, time);
    paused.since = time + INTERRUPT_ENTRY_CYCLES;
    paused.pc = ARM_VECTOR_IRQ;
    paused.sp = gf_mgba.cpu->registers[ARM_SP];
    paused.halted = false;
}

void gf_mgba_take_interrupt(void) {
    early_interrupt.is_held = true;
    early_interrupt.resume_at = paused.pc;
    early_interrupt.sp = paused.sp;
    if (paused.halted || !dma_starts_at_once())
        enter_held_interrupt(gf_mgba_now());
}

/* At a frame's end the scheduler returns in the middle of DMA, and no instruction runs. */
static void release_held_events(const MgbaCpu *cpu, uint64_t now) {
    if (cpu->cycles >= cpu->next_event && dma_starts_at_once())
        return;
    if (early_interrupt.is_held)
        enter_held_interrupt(GF_MAX(now - INTERRUPT_ENTRY_CYCLES, paused.since));
    end_stall(now);
    release_return(now);
    paused.since = now;
}

/* The core comes here some thousand times a frame, and nearly always no time passes. */
static void on_process_events(MgbaCpu *cpu) {
    uint64_t before = gf_mgba_now();
    if (cpu->halted && !gf_mgba_is_waiting()) {
        gf_mgba_end_turns();
        gf_mgba_begin_halt(before);
    }
    paused.since = before;
    paused.pc = gf_mgba_next_instruction(cpu);
    paused.sp = cpu->registers[ARM_SP];
    paused.halted = cpu->halted;
    if (stream->last_time == before)
        hold_return_at(before);

    stream->in_scheduler = true;
    gf_mgba_next[MGBA_SCHEDULER].process_events(cpu);
    stream->in_scheduler = false;

    uint64_t now = gf_mgba_now();
    if (early_return.is_held || early_interrupt.is_held)
        release_held_events(cpu, now);
    if (now == before && !paused.halted)
        return;
    end_stall(now);
    gf_mgba_end_transfer();
    if (paused.halted && !cpu->halted)
        gf_mgba_end_halt(paused.pc, now);
}

uint32_t gf_mgba_reported_position(void) {
    if (early_return.is_held)
        return early_return.event.from;
    return early_interrupt.is_held ? early_interrupt.resume_at : gf_mgba_next_instruction(gf_mgba.cpu);
}

void gf_mgba_trace_scheduler(void) {
    static const MgbaHooks hooks = {.process_events = on_process_events};
    early_return.is_held = false;
    early_interrupt.is_held = false;
    gf_mgba_subscribe(MGBA_SCHEDULER, &hooks);
}
