/* The core's scheduler is not called, so no event happens and the master clock does not move. The CPU's own
   count of cycles does, but devices see it as it was at the frame's end. So all that they schedule is right
   once that count is put back. */
#include "emulator/mgba/call.h"

#include <string.h>

#include "base/memory.h"
#include "emulator/mgba/breakpoints.h"
#include "emulator/mgba/crashes.h"
#include "emulator/mgba/ram.h"
#include "emulator/mgba/registers.h"
#include "emulator/mgba/stops.h"
#include "emulator/mgba/turns.h"

enum { HEADER_TITLE = 0xA0 };   /* in the game's own memory, and never code */
enum { MOST_CYCLES = 1 << 30 }; /* the core's counts are signed */

static MgbaStream *const stream = &gf_mgba_stream;
static const MgbaHooks *const next = &gf_mgba_next[MGBA_CALL];

static struct {
    uint32_t return_address;
    int32_t start, limit; /* on the CPU's count of cycles */
    uint8_t keypad_interrupts;
    bool is_due_to_end, has_ended;
} call;

void gf_mgba_prepare_call(GfCall *prepared) {
    const MgbaCpu *cpu = gf_mgba.cpu;
    prepared->registers = gf_mgba_registers();
    uint32_t *values = prepared->registers.values;
    if (cpu->mode != ARM_MODE_SYSTEM && cpu->mode != ARM_MODE_USER)
        values[ARM_SP] = cpu->banks[MGBA_USER_BANK].sp;
    values[ARM_CPSR] = (cpu->cpsr & ~(uint32_t)ARM_CPSR_MODE) | ARM_MODE_SYSTEM | ARM_CPSR_NO_IRQ;
    /* Most callers are Thumb code, and what a return costs depends on that. */
    uint32_t image = gf_mgba_is_multiboot(&gf_mgba) ? GBA_EWRAM : GBA_ROM;
    prepared->return_address = (image + HEADER_TITLE) | ARM_THUMB_BIT;
}

/* Takes the event with this name off the core's lists. NULL if it is not scheduled. */
static MgbaEvent *take_event(const char *name) {
    MgbaEvent **link = gf_mgba_find_event(&gf_mgba, name);
    if (!link)
        return NULL;
    MgbaEvent *event = *link;
    *link = event->next;
    return event;
}

/* Does all DMA that is due, and gives the cycles from its first transfer to its last. */
static int32_t finish_dma(MgbaCpu *cpu) {
    MgbaTiming *timing = gf_mgba.timing;
    MgbaEvent *event = take_event("GBA DMA");
    int32_t began = event ? (int32_t)(event->when - timing->master_cycles) : cpu->cycles;
    cpu->cycles = began;
    for (; event; event = take_event("GBA DMA")) {
        cpu->cycles = GF_MAX(cpu->cycles, (int32_t)(event->when - timing->master_cycles));
        event->callback(timing, event->context, 0);
    }
    return cpu->cycles - began;
}

static bool is_device(uint32_t address) {
    return !gf_mgba.timing->performing_dma && (gf_gba_area(address) == GBA_IO || address >= GBA_EEPROM);
}

/* An STM may begin a little way from the registers that it stores to. */
static bool is_near_dma_registers(uint32_t address) {
    return address >= GBA_IO + GBA_DMA0SAD &&
           address <= GBA_IO + GBA_DMA0SAD + GBA_DMA_CHANNELS * GBA_DMA_STRIDE;
}

/* Gives the count that `leave_device` must put back. DMA that the frame's end broke into is none of the
   function's time. */
static int32_t enter_device(MgbaCpu *cpu, uint32_t address) {
    int32_t cycles = cpu->cycles;
    if (is_near_dma_registers(address))
        finish_dma(cpu);
    cpu->cycles = call.start;
    return cycles;
}

static void leave_device(MgbaCpu *cpu, uint32_t address, int32_t cycles) {
    if (is_near_dma_registers(address))
        cycles += finish_dma(cpu);
    /* A save chip is busy for as long as this is scheduled, and the function may wait for it. */
    take_event("GBA Savedata Settling");
    cpu->cycles = cycles;
}

#define DEFINE_ACCESSES(bits)                                                                      \
    static uint32_t on_load##bits(MgbaCpu *cpu, uint32_t address, int *cycles) {                   \
        if (!is_device(address))                                                                   \
            return next->bus.load##bits(cpu, address, cycles);                                     \
        int32_t count = enter_device(cpu, address);                                                \
        uint32_t value = next->bus.load##bits(cpu, address, cycles);                               \
        leave_device(cpu, address, count);                                                         \
        return value;                                                                              \
    }                                                                                              \
    static void on_store##bits(MgbaCpu *cpu, uint32_t address, int##bits##_t value, int *cycles) { \
        if (!is_device(address)) {                                                                 \
            next->bus.store##bits(cpu, address, value, cycles);                                    \
            return;                                                                                \
        }                                                                                          \
        int32_t count = enter_device(cpu, address);                                                \
        next->bus.store##bits(cpu, address, value, cycles);                                        \
        leave_device(cpu, address, count);                                                         \
    }
DEFINE_ACCESSES(32)
DEFINE_ACCESSES(16)
DEFINE_ACCESSES(8)

static uint32_t move_block(MgbaBlock move, MgbaCpu *cpu, uint32_t base, int registers, int direction,
                           int *cycles) {
    if (!is_device(base))
        return move(cpu, base, registers, direction, cycles);
    int32_t count = enter_device(cpu, base);
    uint32_t end = move(cpu, base, registers, direction, cycles);
    leave_device(cpu, base, count);
    return end;
}

static uint32_t on_load_multiple(MgbaCpu *cpu, uint32_t base, int registers, int direction, int *cycles) {
    return move_block(next->bus.load_multiple, cpu, base, registers, direction, cycles);
}

static uint32_t on_store_multiple(MgbaCpu *cpu, uint32_t base, int registers, int direction, int *cycles) {
    return move_block(next->bus.store_multiple, cpu, base, registers, direction, cycles);
}

static void on_branch(MgbaCpu *cpu, uint32_t to) {
    next->branch(cpu, to);
    if (to != call.return_address && !stream->events->crashes)
        return;
    call.is_due_to_end = true;
    cpu->next_event = cpu->cycles;
}

static void on_process_events(MgbaCpu *cpu) {
    gf_mgba.io[GBA_KEYCNT + 1] |= call.keypad_interrupts;
    call.keypad_interrupts = 0;
    call.has_ended =
        call.is_due_to_end || stream->events->crashes || cpu->halted || cpu->cycles >= call.limit;
    /* The core runs until this count changes. */
    gf_mgba.video->frames += call.has_ended;
    cpu->next_event = GF_MIN(cpu->cycles + MGBA_LONGEST_STRAIGHT_RUN, call.limit);
}

static void ignore_status(MgbaCpu *cpu) {
    (void)cpu;
}

/* What a call puts aside. */
typedef struct {
    MgbaCpu cpu;
    MgbaWaitStates wait_states;
    uint32_t frames;
    MgbaStream stream;
    const MgbaHooks *scheduler, *drawing, *console_time;
} Saved;

/* The call is traced as if it were an interrupt that broke into a wait: the game's own level stays as it is,
   and no loop is probed. Its events are never late. */
static void enter_trace(Saved *saved) {
    saved->stream = *stream;
    saved->scheduler = gf_mgba_unsubscribe(MGBA_SCHEDULER);
    saved->drawing = gf_mgba_unsubscribe(MGBA_DRAWING);
    saved->console_time = gf_mgba_unsubscribe(MGBA_CONSOLE_TIME);
    stream->wants &= ~(unsigned)GF_TRACE_CONSOLE_LOAD;
    stream->console.code = MGBA_OTHER_CODE;
    GfActivity *activity = &stream->activity;
    activity->depth = GF_MIN(activity->depth + 1, GF_DEEPEST_INTERRUPT);
    activity->interrupts[activity->depth - 1].broke_into = GF_HALTED;
    activity->now = GF_WORKING;
    gf_mgba_begin_block_here();
    stream->last_time = stream->end_time - (stream->end_clock - stream->start_clock);
    stream->end_clock = gf_mgba_clock(&gf_mgba) + INT32_MAX;
    stream->end_time = stream->last_time + INT32_MAX;
}

static void leave_trace(const Saved *saved) {
    gf_mgba_end_turns();
    *stream = saved->stream;
    gf_mgba_subscribe(MGBA_SCHEDULER, saved->scheduler);
    gf_mgba_subscribe(MGBA_DRAWING, saved->drawing);
    gf_mgba_subscribe(MGBA_CONSOLE_TIME, saved->console_time);
}

static void run(GfRetro *retro, const GfCall *request) {
    static const MgbaHooks hooks = {.bus = {on_load32, on_load16, on_load8, on_store32, on_store16, on_store8,
                                            on_load_multiple, on_store_multiple},
                                    .branch = on_branch,
                                    .process_events = on_process_events,
                                    .status_changed = ignore_status};
    MgbaCpu *cpu = gf_mgba.cpu;
    call.return_address = gf_arm_address_of(request->return_address);
    call.start = cpu->cycles;
    call.limit = cpu->cycles + (int32_t)GF_MIN(request->most_cycles, MOST_CYCLES);
    call.is_due_to_end = call.has_ended = false;
    /* The core takes the keys before it runs anything, which must raise no interrupt. */
    call.keypad_interrupts = gf_mgba.io[GBA_KEYCNT + 1];
    gf_mgba.io[GBA_KEYCNT + 1] = 0;
    cpu->halted = 0;
    cpu->next_event = cpu->cycles;
    gf_mgba_subscribe(MGBA_CALL, &hooks);
    gf_mgba_stops_begin(&retro->stop, gf_mgba_clock(&gf_mgba));

    GfFrame *picture = &retro->frame;
    const uint8_t *pixels = picture->pixels;
    gf_core_hush();
    while (!call.has_ended)
        retro->core.run();
    gf_core_unhush();
    picture->pixels = pixels;

    retro->stop = (GfStop){0};
    gf_mgba_stops_end();
    gf_mgba_unsubscribe(MGBA_CALL);
}

static GfCallResult find_result(void) {
    const MgbaCpu *cpu = gf_mgba.cpu;
    GfCallResult result = {GF_CALL_RETURNED, gf_mgba_registers(), (uint32_t)(cpu->cycles - call.start)};
    if (gf_mgba_next_instruction(cpu) != call.return_address) {
        result.end = GF_CALL_ENDLESS;
        gf_mgba_check_for_empty_code();
    }
    gf_overruns_finish_frame(&gf_mgba_ram.overruns, gf_mgba_clock(&gf_mgba));
    if (stream->events->crashes)
        result.end = GF_CALL_CRASHED;
    return result;
}

static void restore_cpu(const Saved *saved) {
    MgbaCpu *cpu = gf_mgba.cpu;
    memcpy(cpu, &saved->cpu, offsetof(MgbaCpu, bus));
    /* The function may have changed the wait states, so the core works out those of the fetches again. */
    gf_mgba_next[0].branch(cpu, gf_mgba_next_instruction(cpu));
    gf_mgba.wait_states->last_prefetched = saved->wait_states.last_prefetched;
    gf_mgba.wait_states->last_bios_opcode = saved->wait_states.last_bios_opcode;
    gf_mgba.video->frames = saved->frames;
    const MgbaEvent *first = gf_mgba.timing->event_lists[0];
    if (first)
        cpu->next_event = GF_MIN(cpu->next_event, (int32_t)(first->when - gf_mgba.timing->master_cycles));
}

bool gf_mgba_call(GfRetro *retro, const GfCall *request, GfCallResult *result, GfError *error) {
    Saved saved = {.cpu = *gf_mgba.cpu, .wait_states = *gf_mgba.wait_states, .frames = gf_mgba.video->frames};
    if (!gf_mgba_load_registers(&request->registers, error))
        return false;
    enter_trace(&saved);
    run(retro, request);
    *result = find_result();
    leave_trace(&saved);
    restore_cpu(&saved);
    gf_events_end_frame(&retro->events);
    return true;
}
