/* Only loads, stores, multiplications and taken branches call a hook. Each instruction between two of them is
   a fetch, and what else the core's clock has gained is the internal cycles of shifts by a register. */
#include "emulator/mgba/console_time.h"

#include "emulator/mgba/direct.h"

enum {
    /* Code that calls into RAM and soon comes back must not pay for new hooks each time. */
    EVENTS_BEFORE_UNHOOKING = 4,
    CARTRIDGE_DMA_CHANNEL = 3,
    PIPELINE = 2 /* instructions that have been fetched, beyond the one that is running */
};

static MgbaConsoleTime *const console = &gf_mgba_stream.console;
static const MgbaHooks *const next = &gf_mgba_next[MGBA_CONSOLE_TIME];

static inline GbaFetchCosts costs_of(const MgbaCpu *cpu, bool thumb) {
    int32_t sequential = (int32_t)cpu->sequential_waits[thumb];
    return (GbaFetchCosts){.fetch = 1 + sequential,
                           .halfword = 1 + (int32_t)cpu->sequential_waits[true],
                           .restart = (int32_t)cpu->nonsequential_waits[thumb] - sequential,
                           .prefetches = gf_mgba.wait_states->prefetches};
}

static inline bool is_on_cartridge_bus(uint32_t address) {
    return address - GBA_ROM < GBA_BUS_END - GBA_ROM;
}

static inline int32_t instructions_in(uint32_t bytes) {
    return (int32_t)bytes >> (console->thumb ? 1 : 2);
}

/* Times the code up to the instruction at `address`, which the core begins at `clock`, and that one's fetch.
   False if it had been fetched already: it has then accessed memory, and now does so again or branches. */
static inline bool fetch_through(GbaFetchCosts costs, uint32_t address, uint32_t clock) {
    int32_t passed = instructions_in(address - console->next);
    if (passed == -1)
        return false;
    int64_t internal = (int32_t)(clock - console->clock) - (int64_t)passed * costs.fetch;
    /* A debugger may have moved the CPU. */
    if (internal < 0 || internal > passed)
        internal = passed = 0;
    int32_t fetches = passed + 1;
    int32_t cycles = gf_gba_fetch(&console->buffer, costs, fetches, (int32_t)internal);
    console->excess += (uint32_t)(cycles - fetches * costs.fetch - internal);
    console->next = address + gf_arm_instruction_size(console->thumb);
    console->clock = clock + (uint32_t)costs.fetch;
    return true;
}

static inline uint32_t this_instruction(const MgbaCpu *cpu) {
    return cpu->registers[ARM_PC] - PIPELINE * gf_arm_instruction_size(console->thumb);
}

/* What an access or a multiplication takes after its instruction's fetch. */
typedef struct {
    uint32_t instruction;
    bool uses_cartridge;
    int32_t cycles, charged; /* on a console, and by the core */
} Wait;

/* The core ends each instruction that waits with a restart, whether or not one is due. */
static inline void time_wait(const MgbaCpu *cpu, Wait wait) {
    GbaFetchCosts costs = costs_of(cpu, console->thumb);
    uint32_t clock = gf_mgba_clock(&gf_mgba);
    if (fetch_through(costs, wait.instruction, clock))
        wait.charged += costs.restart;
    if (wait.uses_cartridge)
        wait.cycles += gf_gba_stop_prefetch(&console->buffer, costs);
    else
        gf_gba_leave_cartridge_idle(&console->buffer, costs, wait.cycles);
    console->excess += (uint32_t)(wait.cycles - wait.charged);
    console->clock += (uint32_t)wait.charged;
}

static inline void time_access(const MgbaCpu *cpu, uint32_t instruction, uint32_t address, int32_t cycles,
                               int32_t charged) {
    /* The core knows better what a save chip takes, and where video holds the CPU up. */
    if (address >= GBA_SRAM)
        cycles = charged;
    else if (address < GBA_ROM)
        cycles = GF_MAX(cycles, charged);
    time_wait(cpu, (Wait){instruction, is_on_cartridge_bus(address), cycles, charged});
}

/* The other channels cannot reach the cartridge, or feed sound in bursts that a run may skip. */
static inline void note_dma(uint32_t address) {
    if (is_on_cartridge_bus(address) && gf_mgba.timing->performing_dma >> 1 == CARTRIDGE_DMA_CHANNEL)
        console->dma_used_cartridge = true;
}

/* A load ends with an internal cycle. */
#define DEFINE_ACCESSES(bits)                                                                            \
    __attribute__((noinline, flatten)) static uint32_t timed_load##bits(MgbaCpu *cpu, uint32_t address,  \
                                                                        int *cycles) {                   \
        int before = *cycles;                                                                            \
        uint32_t value = next->bus.load##bits(cpu, address, cycles);                                     \
        time_access(cpu, this_instruction(cpu), address, gf_mgba_first_wait(address, (bits) / 8) + 2,    \
                    *cycles - before);                                                                   \
        return value;                                                                                    \
    }                                                                                                    \
    static uint32_t on_load##bits(MgbaCpu *cpu, uint32_t address, int *cycles) {                         \
        if (console->is_following && cycles)                                                             \
            return timed_load##bits(cpu, address, cycles);                                               \
        if (!cycles)                                                                                     \
            note_dma(address);                                                                           \
        return next->bus.load##bits(cpu, address, cycles);                                               \
    }                                                                                                    \
    __attribute__((noinline, flatten)) static void timed_store##bits(MgbaCpu *cpu, uint32_t address,     \
                                                                     int##bits##_t value, int *cycles) { \
        int before = *cycles;                                                                            \
        next->bus.store##bits(cpu, address, value, cycles);                                              \
        time_access(cpu, this_instruction(cpu), address, gf_mgba_first_wait(address, (bits) / 8) + 1,    \
                    *cycles - before);                                                                   \
    }                                                                                                    \
    static void on_store##bits(MgbaCpu *cpu, uint32_t address, int##bits##_t value, int *cycles) {       \
        if (console->is_following && cycles)                                                             \
            timed_store##bits(cpu, address, value, cycles);                                              \
        else                                                                                             \
            next->bus.store##bits(cpu, address, value, cycles);                                          \
    }
DEFINE_ACCESSES(32)
DEFINE_ACCESSES(16)
DEFINE_ACCESSES(8)

/* An empty list moves the PC alone. */
static int32_t block_wait(uint32_t base, int registers) {
    int32_t later_words = GF_MAX((int32_t)gf_mgba_block_size(registers) / 4 - 1, 0);
    int32_t later_wait = (int32_t)gf_mgba.wait_states->sequential32[base / GBA_AREA_SIZE];
    return 1 + gf_mgba_first_wait(base, 4) + later_words * (1 + later_wait);
}

__attribute__((noinline, flatten)) static uint32_t
timed_load_multiple(MgbaCpu *cpu, uint32_t base, int registers, int direction, int *cycles) {
    uint32_t instruction = this_instruction(cpu); /* the load may replace the PC */
    int before = *cycles;
    uint32_t new_base = next->bus.load_multiple(cpu, base, registers, direction, cycles);
    int32_t wait = block_wait(base, registers) + 1, charged = *cycles - before;
    if (console->is_following)
        time_access(cpu, instruction, base, wait, charged);
    else
        console->excess += (uint32_t)(wait - charged);
    return new_base;
}

static uint32_t on_load_multiple(MgbaCpu *cpu, uint32_t base, int registers, int direction, int *cycles) {
    if (console->is_following || base - GBA_ROM < GBA_SRAM - GBA_ROM)
        return timed_load_multiple(cpu, base, registers, direction, cycles);
    return next->bus.load_multiple(cpu, base, registers, direction, cycles);
}

static uint32_t on_store_multiple(MgbaCpu *cpu, uint32_t base, int registers, int direction, int *cycles) {
    if (!console->is_following)
        return next->bus.store_multiple(cpu, base, registers, direction, cycles);
    int before = *cycles;
    uint32_t new_base = next->bus.store_multiple(cpu, base, registers, direction, cycles);
    uint32_t start = gf_mgba_block_start(base, gf_mgba_block_size(registers), direction);
    time_access(cpu, this_instruction(cpu), start, block_wait(start, registers), *cycles - before);
    return new_base;
}

static int32_t on_multiply(MgbaCpu *cpu, int32_t wait) {
    int32_t charged = next->stall(cpu, wait);
    if (console->is_following)
        time_wait(cpu, (Wait){this_instruction(cpu), .cycles = wait, .charged = charged});
    return charged;
}

/* Both the core and a console then fill the pipeline with a restart. */
static inline void begin_code(const MgbaCpu *cpu, uint32_t address, uint32_t clock) {
    console->thumb = cpu->thumb;
    console->next = address;
    console->clock = clock;
    console->buffer = (GbaPrefetch){0};
}

__attribute__((flatten)) void gf_mgba_take_timed_branch(MgbaCpu *cpu, uint32_t to, uint32_t from) {
    GbaFetchCosts costs = costs_of(cpu, console->thumb);
    fetch_through(costs, from, gf_mgba_clock(&gf_mgba));
    uint32_t skipped = instructions_in(to - from) - (PIPELINE + 1);
    if (cpu->thumb == console->thumb && gf_gba_prefetch_survives_branch(&console->buffer, costs, skipped)) {
        uint32_t charged = gf_mgba_refill_cycles(cpu);
        console->excess += (uint32_t)gf_gba_fetch(&console->buffer, costs, PIPELINE, 0) - charged;
        console->next = to;
        console->clock += charged;
        gf_mgba_next[MGBA_FLOW].branch(cpu, to);
        return;
    }
    console->is_following = to >= GBA_ROM;
    if (console->is_following)
        console->excess += (uint32_t)gf_gba_stop_prefetch(&console->buffer, costs);
    gf_mgba_next[MGBA_FLOW].branch(cpu, to);
    begin_code(cpu, to, console->clock + gf_mgba_refill_cycles(cpu));
}

void gf_mgba_time_bios_call(const MgbaCpu *cpu) {
    if (console->is_following)
        fetch_through(costs_of(cpu, console->thumb), this_instruction(cpu), gf_mgba_clock(&gf_mgba));
    console->is_following = false;
}

/* Between instructions: times all before the one at `address`. */
static void catch_up(GbaFetchCosts costs, uint32_t address, uint32_t clock) {
    if (address != console->next)
        fetch_through(costs, address - gf_arm_instruction_size(console->thumb),
                      clock - (uint32_t)costs.fetch);
}

/* DMA or a halt has held the CPU for so long. */
static void time_pause(GbaFetchCosts costs, int32_t cycles) {
    /* On a console, the fetch after the store that starts a DMA comes before it, and so both restart. */
    if (console->buffer.is_stopped)
        console->excess += (uint32_t)costs.restart;
    if (console->dma_used_cartridge)
        console->excess += (uint32_t)gf_gba_stop_prefetch(&console->buffer, costs);
    else
        gf_gba_leave_cartridge_idle(&console->buffer, costs, cycles);
    console->clock += (uint32_t)cycles;
}

static void process_events_in_cartridge(MgbaCpu *cpu) {
    GbaFetchCosts costs = costs_of(cpu, console->thumb);
    uint32_t address = gf_mgba_next_instruction(cpu), clock = gf_mgba_clock(&gf_mgba);
    console->dma_used_cartridge = false;
    next->process_events(cpu);
    int32_t paused = (int32_t)(gf_mgba_clock(&gf_mgba) - clock);
    bool is_interrupted = gf_mgba_next_instruction(cpu) != address;
    if (!paused && !is_interrupted)
        return;
    catch_up(costs, address, clock);
    if (is_interrupted) {
        /* A console fetches one more instruction before it turns to the vector, and the core does not. */
        console->excess += (uint32_t)gf_gba_fetch(&console->buffer, costs, 1, 0);
        console->is_following = false;
    } else {
        time_pause(costs, paused);
    }
}

static const MgbaHooks hooks_outside_cartridge = {.bus.load_multiple = on_load_multiple};

static void on_process_events(MgbaCpu *cpu) {
    if (console->is_following) {
        process_events_in_cartridge(cpu);
        return;
    }
    if (--console->events_until_unhooked == 0)
        gf_mgba_subscribe(MGBA_CONSOLE_TIME, &hooks_outside_cartridge);
    next->process_events(cpu);
}

void gf_mgba_enter_cartridge_code(uint32_t address, uint32_t clock) {
    static const MgbaHooks hooks = {.bus = {on_load32, on_load16, on_load8, on_store32, on_store16, on_store8,
                                            on_load_multiple, on_store_multiple},
                                    .stall = on_multiply,
                                    .process_events = on_process_events};
    if (!console->events_until_unhooked)
        gf_mgba_subscribe(MGBA_CONSOLE_TIME, &hooks);
    console->events_until_unhooked = EVENTS_BEFORE_UNHOOKING;
    console->is_following = true;
    begin_code(gf_mgba.cpu, address, clock);
}

void gf_mgba_start_console_time(void) {
    *console = (MgbaConsoleTime){0};
    if (!(gf_mgba_stream.wants & GF_TRACE_CONSOLE_LOAD))
        return;
    gf_mgba_subscribe(MGBA_CONSOLE_TIME, &hooks_outside_cartridge);
    gf_mgba_follow_cartridge_code(gf_mgba_next_instruction(gf_mgba.cpu), gf_mgba_clock(&gf_mgba));
}
