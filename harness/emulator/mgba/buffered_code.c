/* Only loads, stores, multiplications and taken branches call a hook. Each instruction between two of them is
   a fetch, and what else the core's clock has gained is the internal cycles of shifts by a register. */
#include "emulator/mgba/buffered_code.h"

#include "emulator/mgba/direct.h"

enum {
    /* Code that calls into RAM and soon comes back must not pay for new hooks each time. */
    EVENTS_BEFORE_UNHOOKING = 4,
    CARTRIDGE_DMA_CHANNEL = 3,
    PIPELINE = 2 /* instructions that have been fetched, beyond the one that is running */
};

static MgbaConsoleTime *const console = &gf_mgba_stream.console;
static const MgbaHooks *const next = &gf_mgba_next[MGBA_BUFFERED_CODE];

static inline bool is_buffered(void) {
    return console->code == MGBA_BUFFERED;
}

static inline bool is_on_cartridge_bus(uint32_t address) {
    return address - GBA_ROM < GBA_BUS_END - GBA_ROM;
}

static inline int32_t instructions_in(uint32_t bytes) {
    return (int32_t)bytes >> __builtin_ctz(console->instruction_size);
}

static inline uint32_t this_instruction(const MgbaCpu *cpu) {
    return cpu->registers[ARM_PC] - PIPELINE * console->instruction_size;
}

/* Times the code up to the instruction at `address`, which the core begins at `clock`, and that one's fetch.
   False if it had been fetched already: it has then accessed memory, and now does so again or branches. */
static inline bool fetch_through(uint32_t address, uint32_t clock) {
    int32_t passed = instructions_in(address - console->next);
    if (passed == -1)
        return false;
    uint32_t fetch = (uint32_t)console->costs.fetch;
    int32_t internal = (int32_t)(clock - console->clock - (uint32_t)passed * fetch);
    /* A debugger has moved the CPU, or the game has just changed WAITCNT. */
    if (internal < 0 || internal > passed)
        internal = passed = 0;
    int32_t fetches = passed + 1;
    int32_t cycles = gf_gba_fetch(&console->buffer, console->costs, fetches, internal);
    console->excess += (uint32_t)(cycles - internal) - (uint32_t)fetches * fetch;
    console->next = address + console->instruction_size;
    console->clock = clock + fetch;
    return true;
}

/* An instruction waits for memory or for the multiplier: so many `cycles` on a console, and `charged` in the
   core, which then adds a restart whether or not one is due. */
static inline void time_wait(uint32_t instruction, bool uses_cartridge, int32_t cycles, int32_t charged) {
    if (fetch_through(instruction, gf_mgba_clock(&gf_mgba)))
        charged += console->costs.restart;
    if (uses_cartridge)
        cycles += gf_gba_stop_prefetch(&console->buffer, console->costs);
    else
        gf_gba_leave_cartridge_idle(&console->buffer, console->costs, cycles);
    console->excess += (uint32_t)(cycles - charged);
    console->clock += (uint32_t)charged;
}

/* The core takes nothing off an access to the cartridge, and charges more than `cycles` where video holds the
   CPU up. */
static inline void time_access(uint32_t instruction, uint32_t address, int32_t cycles, int32_t charged) {
    if (is_on_cartridge_bus(address))
        time_wait(instruction, true, charged, charged);
    else
        time_wait(instruction, false, GF_MAX(cycles, charged), charged);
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
        time_access(this_instruction(cpu), address, gf_mgba_first_wait(address, (bits) / 8) + 2,         \
                    *cycles - before);                                                                   \
        return value;                                                                                    \
    }                                                                                                    \
    static uint32_t on_load##bits(MgbaCpu *cpu, uint32_t address, int *cycles) {                         \
        if (is_buffered() && cycles)                                                                     \
            return timed_load##bits(cpu, address, cycles);                                               \
        if (!cycles)                                                                                     \
            note_dma(address);                                                                           \
        return next->bus.load##bits(cpu, address, cycles);                                               \
    }                                                                                                    \
    __attribute__((noinline, flatten)) static void timed_store##bits(MgbaCpu *cpu, uint32_t address,     \
                                                                     int##bits##_t value, int *cycles) { \
        int before = *cycles;                                                                            \
        next->bus.store##bits(cpu, address, value, cycles);                                              \
        time_access(this_instruction(cpu), address, gf_mgba_first_wait(address, (bits) / 8) + 1,         \
                    *cycles - before);                                                                   \
    }                                                                                                    \
    static void on_store##bits(MgbaCpu *cpu, uint32_t address, int##bits##_t value, int *cycles) {       \
        if (is_buffered() && cycles)                                                                     \
            timed_store##bits(cpu, address, value, cycles);                                              \
        else                                                                                             \
            next->bus.store##bits(cpu, address, value, cycles);                                          \
    }
DEFINE_ACCESSES(32)
DEFINE_ACCESSES(16)
DEFINE_ACCESSES(8)

static uint32_t on_load_multiple(MgbaCpu *cpu, uint32_t base, int registers, int direction, int *cycles) {
    if (!is_buffered())
        return next->bus.load_multiple(cpu, base, registers, direction, cycles);
    uint32_t instruction = this_instruction(cpu); /* the load may replace the PC */
    int before = *cycles;
    uint32_t new_base = next->bus.load_multiple(cpu, base, registers, direction, cycles);
    MgbaDirectBlock block = gf_mgba_direct_block(base, registers, direction);
    time_access(instruction, block.start, gf_mgba_block_wait(block) + 1, *cycles - before);
    return new_base;
}

static uint32_t on_store_multiple(MgbaCpu *cpu, uint32_t base, int registers, int direction, int *cycles) {
    if (!is_buffered())
        return next->bus.store_multiple(cpu, base, registers, direction, cycles);
    int before = *cycles;
    uint32_t new_base = next->bus.store_multiple(cpu, base, registers, direction, cycles);
    MgbaDirectBlock block = gf_mgba_direct_block(base, registers, direction);
    time_access(this_instruction(cpu), block.start, gf_mgba_block_wait(block), *cycles - before);
    return new_base;
}

static int32_t on_multiply(MgbaCpu *cpu, int32_t wait) {
    int32_t charged = next->stall(cpu, wait);
    if (is_buffered())
        time_wait(this_instruction(cpu), false, wait, charged);
    return charged;
}

void gf_mgba_begin_buffered_code(uint32_t clock) {
    static const MgbaHooks hooks = {.bus = {on_load32, on_load16, on_load8, on_store32, on_store16, on_store8,
                                            on_load_multiple, on_store_multiple},
                                    .stall = on_multiply};
    if (!console->events_until_unhooked)
        gf_mgba_subscribe(MGBA_BUFFERED_CODE, &hooks);
    console->events_until_unhooked = EVENTS_BEFORE_UNHOOKING;
    console->clock = clock;
    console->buffer = (GbaPrefetch){0};
}

void gf_mgba_rest_buffered_code(void) {
    if (console->events_until_unhooked && --console->events_until_unhooked == 0)
        gf_mgba_unsubscribe(MGBA_BUFFERED_CODE);
}

__attribute__((flatten)) void gf_mgba_time_buffered_branch(uint32_t from, uint32_t to, bool keeps_set) {
    GbaPrefetch *buffer = &console->buffer;
    fetch_through(from, gf_mgba_clock(&gf_mgba));
    uint32_t skipped = (uint32_t)instructions_in(to - from) - (PIPELINE + 1);
    if (keeps_set && gf_gba_prefetch_survives_branch(buffer, console->costs, skipped)) {
        int32_t charged = PIPELINE * console->costs.fetch + console->costs.restart;
        console->excess += (uint32_t)(gf_gba_fetch(buffer, console->costs, PIPELINE, 0) - charged);
        return;
    }
    /* The core and a console then take as long to fill the pipeline. */
    if (to >= GBA_ROM)
        console->excess += (uint32_t)gf_gba_stop_prefetch(buffer, console->costs);
    *buffer = (GbaPrefetch){0};
}

void gf_mgba_time_buffered_code(uint32_t end, uint32_t clock) {
    if (end != console->next)
        fetch_through(end - console->instruction_size, clock - (uint32_t)console->costs.fetch);
}

void gf_mgba_time_buffered_pause(int32_t cycles) {
    if (console->dma_used_cartridge)
        console->excess += (uint32_t)gf_gba_stop_prefetch(&console->buffer, console->costs);
    else
        gf_gba_leave_cartridge_idle(&console->buffer, console->costs, cycles);
    console->clock += (uint32_t)cycles;
}
