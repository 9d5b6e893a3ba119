#include "emulator/mgba/watched_ram.h"

#include "base/memory.h"
#include "emulator/mgba/breakpoints.h"
#include "emulator/mgba/ram.h"
#include "emulator/mgba/stops.h"

static GfTapBreakpoints *const breakpoints = &gf_mgba_breakpoints.set;
static const MgbaBus *const next = &gf_mgba_next[MGBA_WATCHED_RAM].bus;

/* For each word of IWRAM, and of each eighth of EWRAM, a bit for each kind of hit that it may bring. */
static uint8_t filter[GBA_IWRAM_SIZE / 4];

static inline bool may_hit(GfHitKind kind, uint32_t address) {
    return filter[address / 4 % sizeof filter] >> kind & 1;
}

static void add_to_filter(GfHitKind kind, const GfWatchedRange *ranges) {
    for (ptrdiff_t i = 0; i < arrlen(ranges); i++) {
        uint32_t first = ranges[i].range.start / 4, last = (ranges[i].range.end - 1) / 4;
        for (uint32_t word = first; word <= last && word - first < sizeof filter; word++)
            filter[word % sizeof filter] |= 1U << kind;
    }
}

/* Before the access. The CPU ignores the low bits of an unaligned address. */
static void note(GfHitKind kind, uint32_t address, uint32_t size, const int *cycles) {
    if (!gf_mgba_is_ram(address) || (kind == GF_HIT_LOAD && gf_mgba_is_cores_own_load(cycles)))
        return;
    uint32_t folded = gf_mgba_fold(address & -size);
    if (!gf_breakpoints_maybe_access(breakpoints, kind, folded, size))
        return;
    MgbaCulprit culprit = gf_mgba_culprit();
    GfHit hit = {kind, .instruction = culprit.instruction, .agent = culprit.agent, .address = folded,
                 .size = size};
    for (uint32_t i = 0; i < size; i++)
        hit.old[i] = gf_mgba_peek(&gf_mgba, folded + i);
    gf_breakpoints_note(breakpoints, &hit);
}

#define DEFINE_ACCESSES(bits)                                                                      \
    __attribute__((noinline)) static uint32_t watched_load##bits(MgbaCpu *cpu, uint32_t address,   \
                                                                 int *cycles) {                    \
        note(GF_HIT_LOAD, address, (bits) / 8, cycles);                                            \
        uint32_t value = next->load##bits(cpu, address, cycles);                                   \
        gf_mgba_report_accesses(cycles != NULL);                                                   \
        return value;                                                                              \
    }                                                                                              \
    static uint32_t on_load##bits(MgbaCpu *cpu, uint32_t address, int *cycles) {                   \
        if (may_hit(GF_HIT_LOAD, address))                                                         \
            return watched_load##bits(cpu, address, cycles);                                       \
        return next->load##bits(cpu, address, cycles);                                             \
    }                                                                                              \
    __attribute__((noinline)) static void watched_store##bits(MgbaCpu *cpu, uint32_t address,      \
                                                              int##bits##_t value, int *cycles) {  \
        note(GF_HIT_STORE, address, sizeof value, cycles);                                         \
        next->store##bits(cpu, address, value, cycles);                                            \
        gf_mgba_report_accesses(cycles != NULL);                                                   \
    }                                                                                              \
    static void on_store##bits(MgbaCpu *cpu, uint32_t address, int##bits##_t value, int *cycles) { \
        if (may_hit(GF_HIT_STORE, address))                                                        \
            watched_store##bits(cpu, address, value, cycles);                                      \
        else                                                                                       \
            next->store##bits(cpu, address, value, cycles);                                        \
    }
DEFINE_ACCESSES(32)
DEFINE_ACCESSES(16)
DEFINE_ACCESSES(8)

/* Before an LDM or STM. Its hit is not reported before the instruction is over. */
static void note_block(GfHitKind kind, uint32_t base, int registers, int direction, const int *cycles) {
    uint32_t size = gf_mgba_block_size(registers), start = gf_mgba_block_start(base, size, direction);
    for (uint32_t offset = 0; offset < size; offset += 4)
        if (may_hit(kind, start + offset))
            note(kind, start + offset, 4, cycles);
    if (arrlen(breakpoints->pending))
        gf_mgba_report_accesses(true);
}

static uint32_t on_load_multiple(MgbaCpu *cpu, uint32_t base, int registers, int direction, int *cycles) {
    note_block(GF_HIT_LOAD, base, registers, direction, cycles);
    return next->load_multiple(cpu, base, registers, direction, cycles);
}

static uint32_t on_store_multiple(MgbaCpu *cpu, uint32_t base, int registers, int direction, int *cycles) {
    note_block(GF_HIT_STORE, base, registers, direction, cycles);
    return next->store_multiple(cpu, base, registers, direction, cycles);
}

void gf_mgba_watch_ram(void) {
    static const MgbaBus stores = {NULL,       NULL,      NULL, on_store32,
                                   on_store16, on_store8, NULL, on_store_multiple};
    static const MgbaBus all = {on_load32,  on_load16, on_load8,         on_store32,
                                on_store16, on_store8, on_load_multiple, on_store_multiple};
    static MgbaHooks hooks;
    if (!arrlen(breakpoints->stores) && !arrlen(breakpoints->loads)) {
        gf_mgba_unsubscribe(MGBA_WATCHED_RAM);
        return;
    }
    memset(filter, 0, sizeof filter);
    add_to_filter(GF_HIT_STORE, breakpoints->stores);
    add_to_filter(GF_HIT_LOAD, breakpoints->loads);
    hooks.bus = arrlen(breakpoints->loads) ? all : stores;
    gf_mgba_subscribe(MGBA_WATCHED_RAM, &hooks);
}
