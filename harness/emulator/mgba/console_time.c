#include "emulator/mgba/console_time.h"

#include "emulator/mgba/buffered_code.h"
#include "emulator/mgba/direct.h"
#include "emulator/mgba/unbuffered_code.h"

static MgbaConsoleTime *const console = &gf_mgba_stream.console;
static const MgbaHooks *const next = &gf_mgba_next[MGBA_CONSOLE_TIME];

static inline uint32_t next_as_pointer(void) {
    return console->next | (console->instruction_size == gf_arm_instruction_size(true));
}

/* Notes what the code that the CPU has gone to costs. */
static inline void take_costs(const MgbaCpu *cpu, uint32_t address) {
    int32_t sequential = (int32_t)cpu->sequential_waits[cpu->thumb];
    console->costs = (GbaFetchCosts){.fetch = 1 + sequential,
                                     .halfword = 1 + (int32_t)cpu->sequential_waits[true],
                                     .restart = (int32_t)cpu->nonsequential_waits[cpu->thumb] - sequential};
    console->instruction_size = gf_mgba_instruction_size(cpu);
    console->next = address;
    console->waitcnt = gf_le16(gf_mgba.io + GBA_WAITCNT);
}

void gf_mgba_enter_cartridge_code(uint32_t address, uint32_t clock) {
    take_costs(gf_mgba.cpu, address);
    console->code = gf_mgba.wait_states->prefetches ? MGBA_BUFFERED : MGBA_UNBUFFERED;
    if (console->code == MGBA_BUFFERED)
        gf_mgba_begin_buffered_code(clock);
}

/* Into another memory or instruction set, or the first since WAITCNT changed. */
__attribute__((noinline)) static void take_branch_to_other_costs(MgbaCpu *cpu, uint32_t to) {
    uint32_t clock = console->clock;
    if (console->code == MGBA_UNBUFFERED)
        clock = gf_mgba_clock(&gf_mgba) + (uint32_t)console->costs.fetch;
    gf_mgba_next[MGBA_FLOW].branch(cpu, to);
    console->code = MGBA_OTHER_CODE;
    gf_mgba_follow_cartridge_code(to, clock + gf_mgba_refill_cycles(cpu));
}

void gf_mgba_take_timed_branch(MgbaCpu *cpu, uint32_t to, uint32_t from) {
    bool keeps_set = gf_mgba_instruction_size(cpu) == console->instruction_size;
    if (console->code == MGBA_BUFFERED)
        gf_mgba_time_buffered_branch(from, to, keeps_set);
    else
        console->excess +=
            (uint32_t)(gf_mgba_missing_restarts(next_as_pointer(), from) * console->costs.restart);
    if (!keeps_set || (from ^ to) >= GBA_AREA_SIZE || console->waitcnt != gf_le16(gf_mgba.io + GBA_WAITCNT)) {
        take_branch_to_other_costs(cpu, to);
        return;
    }
    console->next = to;
    console->clock += (uint32_t)(2 * console->costs.fetch + console->costs.restart);
    gf_mgba_next[MGBA_FLOW].branch(cpu, to);
}

/* Times all before the instruction at `end`, which the core begins at `clock`. */
static void time_code(ArmCode code, uint32_t end, uint32_t clock) {
    if (console->code == MGBA_BUFFERED)
        gf_mgba_time_buffered_code(end, clock);
    else
        console->excess +=
            (uint32_t)(gf_mgba_count_shifts(code, next_as_pointer(), end) * console->costs.restart);
    console->next = end;
}

void gf_mgba_time_bios_call(const MgbaCpu *cpu) {
    if (console->code != MGBA_OTHER_CODE)
        time_code(gf_mgba_code(cpu), gf_mgba_next_instruction(cpu),
                  gf_mgba_clock(&gf_mgba) + (uint32_t)console->costs.fetch);
    console->code = MGBA_OTHER_CODE;
}

/* A console fetches one more instruction before it turns to the vector, and the core does not. */
static void time_interrupt(void) {
    int32_t cycles = console->costs.fetch;
    if (console->code == MGBA_BUFFERED)
        cycles = gf_gba_fetch(&console->buffer, console->costs, 1, 0);
    console->excess += (uint32_t)cycles;
    console->code = MGBA_OTHER_CODE;
}

/* DMA or a halt has held the CPU for so long. */
static void time_pause(int32_t cycles) {
    if (console->code == MGBA_BUFFERED)
        gf_mgba_time_buffered_pause(cycles);
    else
        console->excess += (uint32_t)console->costs.restart;
}

__attribute__((noinline)) static void process_events_in_cartridge(MgbaCpu *cpu) {
    ArmCode code = gf_mgba_code(cpu);
    uint32_t address = gf_mgba_next_instruction(cpu), clock = gf_mgba_clock(&gf_mgba);
    console->dma_used_cartridge = false;
    next->process_events(cpu);
    int32_t paused = (int32_t)(gf_mgba_clock(&gf_mgba) - clock);
    bool is_interrupted = gf_mgba_next_instruction(cpu) != address;
    if (!paused && !is_interrupted)
        return;
    time_code(code, address, clock);
    if (is_interrupted)
        time_interrupt();
    else
        time_pause(paused);
}

static void on_process_events(MgbaCpu *cpu) {
    if (console->code != MGBA_BUFFERED)
        gf_mgba_rest_buffered_code();
    if (console->code == MGBA_OTHER_CODE)
        next->process_events(cpu);
    else
        process_events_in_cartridge(cpu);
}

/* The first word is a restart, and the load ends with an internal cycle. An empty list loads the PC. */
__attribute__((noinline)) static uint32_t load_multiple_from_rom(MgbaCpu *cpu, uint32_t base, int registers,
                                                                 int direction, int *cycles) {
    int32_t later_words = GF_MAX((int32_t)gf_mgba_block_size(registers) / 4 - 1, 0);
    int32_t later_word = 1 + (int32_t)gf_mgba.wait_states->sequential32[base / GBA_AREA_SIZE];
    int32_t on_console = 1 + gf_mgba_first_wait(base, 4) + later_words * later_word + 1;
    int before = *cycles;
    uint32_t new_base = next->bus.load_multiple(cpu, base, registers, direction, cycles);
    console->excess += (uint32_t)(on_console - (*cycles - before));
    return new_base;
}

static uint32_t on_load_multiple(MgbaCpu *cpu, uint32_t base, int registers, int direction, int *cycles) {
    if (base >= GBA_ROM && base < GBA_SRAM)
        return load_multiple_from_rom(cpu, base, registers, direction, cycles);
    return next->bus.load_multiple(cpu, base, registers, direction, cycles);
}

void gf_mgba_start_console_time(void) {
    static const MgbaHooks hooks = {.bus.load_multiple = on_load_multiple,
                                    .process_events = on_process_events};
    *console = (MgbaConsoleTime){0};
    if (!(gf_mgba_stream.wants & GF_TRACE_CONSOLE_LOAD))
        return;
    gf_mgba_forget_unbuffered_runs();
    gf_mgba_subscribe(MGBA_CONSOLE_TIME, &hooks);
    gf_mgba_follow_cartridge_code(gf_mgba_next_instruction(gf_mgba.cpu), gf_mgba_clock(&gf_mgba));
}
