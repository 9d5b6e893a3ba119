#include "emulator/mgba/bus.h"

#include "base/memory.h"
#include "emulator/mgba/direct.h"
#include "emulator/mgba/log.h"
#include "emulator/mgba/ram.h"
#include "emulator/mgba/sound.h"
#include "emulator/mgba/transfers.h"

enum { AREAS = 256, LARGEST_BLOCK = ARM_GENERAL_REGISTERS * 4 };

/* What the fast paths know of 16 MiB of addresses. Every area has flags, so that they need not ask which are
   RAM: the host would often guess that wrong. */
typedef struct {
    uint8_t *unwritten; /* the flag of an address is at `address & mask` */
    uint32_t mask;
    uint32_t reads_end;                 /* an aligned read below this address is healthy, if it is written */
    uint32_t writes_start, writes_size; /* the same for writes, which lie in no variable */
    uint32_t byte_writes_size;
    uint32_t memory_mask;
    uint8_t *const *memory; /* where the core points at it; NULL if each access must go to the core */
} Area;

static Area areas[AREAS];
static uint8_t always_written[LARGEST_BLOCK];
static const MgbaBus *const next = &gf_mgba_next[MGBA_BUS].bus;

static inline const Area *area_of(uint32_t address) {
    return &areas[address / GBA_AREA_SIZE];
}

static void open_area(uint32_t start, uint32_t readable, uint32_t writable, uint32_t bytes_writable) {
    areas[start / GBA_AREA_SIZE] =
        (Area){always_written, 0, start + readable, start, writable, bytes_writable, 0, NULL};
}

/* Where the last of the ranges ends in a RAM, or the RAM's start if it has none. */
static uint32_t end_of_last(GfRanges ranges, const GfShadow *shadow) {
    GfRange last_gap;
    uint32_t end = shadow->address + shadow->size;
    if (gf_ranges_find(ranges, end - 1, &last_gap))
        return end;
    return GF_MAX(last_gap.start, shadow->address);
}

static void open_ram(const GfShadow *shadow) {
    const GfRamLayout *layout = gf_mgba_ram.overruns.desc.layout;
    uint32_t end = shadow->address + shadow->size;
    /* Start-up's clear of a section must be seen to its end, or it would pass for an overrun. */
    uint32_t start = GF_MAX(end_of_last(layout->variables, shadow), end_of_last(layout->sections, shadow));
    /* A store that overruns the last variable may begin past it. */
    if (start > shadow->address)
        start = GF_MIN(start + LARGEST_BLOCK, end);
    areas[shadow->address / GBA_AREA_SIZE] = (Area){.unwritten = shadow->unwritten,
                                                    .mask = shadow->size - 1,
                                                    .reads_end = shadow->address + GBA_AREA_SIZE,
                                                    .writes_start = start,
                                                    .writes_size = end - start,
                                                    .byte_writes_size = end - start};
}

static void open_direct_memory(uint32_t start, uint8_t *const *memory, uint32_t size) {
    areas[start / GBA_AREA_SIZE].memory = memory;
    areas[start / GBA_AREA_SIZE].memory_mask = size - 1;
}

static void open_direct_memories(void) {
    open_direct_memory(GBA_EWRAM, &gf_mgba.ewram, GBA_EWRAM_SIZE);
    open_direct_memory(GBA_IWRAM, &gf_mgba.iwram, GBA_IWRAM_SIZE);
    /* The largest cartridges may switch banks. */
    if (gf_mgba_is_multiboot(&gf_mgba) || gf_mgba.rom->size >= GBA_ROM_SIZE)
        return;
    for (uint32_t start = GBA_ROM; start < GBA_EEPROM; start += GBA_AREA_SIZE)
        open_direct_memory(start, gf_mgba.cartridge, GBA_ROM_SIZE);
}

bool gf_mgba_bus_is_direct(void) {
    return area_of(GBA_IWRAM)->memory;
}

void gf_mgba_bus_open(void) {
    for (uint32_t area = 0; area < AREAS; area++)
        open_area(area * GBA_AREA_SIZE, 0, 0, 0);
    open_ram(&gf_mgba_ram.ewram);
    open_ram(&gf_mgba_ram.iwram);
    open_area(GBA_IO, GBA_IO_SIZE, GBA_SOUND1CNT_L, GBA_SOUND1CNT_L);
    open_area(GBA_PALETTE, GBA_AREA_SIZE, GBA_AREA_SIZE, 0);
    open_area(GBA_VRAM, GBA_AREA_SIZE, GBA_AREA_SIZE, gf_gba_sprite_vram(0));
    open_area(GBA_OAM, GBA_AREA_SIZE, GBA_AREA_SIZE, 0);
    uint32_t rom_size = (uint32_t)GF_MIN(gf_mgba.rom->size, GBA_ROM_SIZE);
    for (uint32_t start = GBA_ROM; start < GBA_SRAM; start += GBA_AREA_SIZE)
        open_area(start, rom_size - GF_MIN(start % GBA_ROM_SIZE, rom_size), 0, 0);
    if (gf_mgba_prove_direct_accesses())
        open_direct_memories();
}

static inline uint8_t *bytes_at(const Area *area, uint32_t address) {
    return *area->memory + (address & area->memory_mask);
}

static inline void follow_stack(const MgbaCpu *cpu, uint32_t sp) {
    if (sp != gf_mgba_ram.sp)
        gf_mgba_follow_stack(cpu, sp);
}

/* The core raises the stack pointer before it reads what an LDR pops. */
static uint32_t sp_at_read(const MgbaCpu *cpu, uint32_t address) {
    uint32_t sp = cpu->registers[ARM_SP];
    if (cpu->thumb || address >= sp || gf_gba_area(address) != gf_gba_area(sp))
        return sp;
    uint32_t opcode = gf_arm_opcode(gf_mgba_code(cpu), gf_mgba_this_instruction(cpu), false);
    return gf_arm_is_single_pop(opcode) ? address : sp;
}

static void check_read(const MgbaCpu *cpu, uint32_t address, uint32_t size) {
    follow_stack(cpu, sp_at_read(cpu, address));
    if (address >= area_of(address)->reads_end || address % size != 0)
        gf_mgba_check_access((GbaAccess){GF_ACCESS_READ, address, size, 0});
    const Area *area = area_of(address);
    uint32_t flags = 0;
    memcpy(&flags, area->unwritten + (address & -size & area->mask), size);
    if (flags)
        gf_mgba_ram_read_unwritten(address & -size, size);
}

static void check_write(uint32_t address, uint32_t size, uint32_t value) {
    GbaAccess write = {GF_ACCESS_WRITE, address, size, value};
    bool is_ram = gf_mgba_is_ram(address);
    if (address % size != 0 || !(is_ram || gf_gba_takes_any_value(address))) {
        gf_mgba_check_access(write);
        gf_mgba_note_log_level(write);
    }
    if (is_ram)
        gf_mgba_ram_write(address & -size, size);
    else if (gf_mgba_is_sound_register(address))
        gf_mgba_note_sound_write(write);
    else
        gf_mgba_note_io_write(write);
}

static inline bool is_plain_read(const MgbaCpu *cpu, uint32_t address, uint32_t size) {
    const Area *area = area_of(address);
    uint32_t flags = 0;
    memcpy(&flags, area->unwritten + (address & area->mask), size);
    uint32_t oddities = flags | address % size | (cpu->registers[ARM_SP] ^ gf_mgba_ram.sp);
    return oddities == 0 && address < area->reads_end;
}

/* If it is plain, also marks it as written. */
static inline bool take_plain_write(const MgbaCpu *cpu, uint32_t address, uint32_t size) {
    const Area *area = area_of(address);
    uint32_t oddities = address % size | (cpu->registers[ARM_SP] ^ gf_mgba_ram.sp);
    if (oddities || address - area->writes_start >= (size == 1 ? area->byte_writes_size : area->writes_size))
        return false;
    memset(area->unwritten + (address & area->mask), 0, size);
    return true;
}

/* The slow paths are functions of their own, so that the fast ones save no register and end in a jump. */
#define DEFINE_ACCESSES(bits)                                                                           \
    static inline uint32_t load_aligned##bits(MgbaCpu *cpu, uint32_t address, int *cycles) {            \
        const Area *area = area_of(address);                                                            \
        if (!area->memory)                                                                              \
            return next->load##bits(cpu, address, cycles);                                              \
        return gf_mgba_direct_load(cpu, bytes_at(area, address), address, (bits) / 8, cycles);          \
    }                                                                                                   \
    __attribute__((noinline, flatten)) static uint32_t slow_load##bits(MgbaCpu *cpu, uint32_t address,  \
                                                                       int *cycles) {                   \
        if (!gf_mgba_is_cores_own_load(cycles))                                                         \
            check_read(cpu, address, (bits) / 8);                                                       \
        if (address % ((bits) / 8) == 0 && address < area_of(address)->reads_end)                       \
            return load_aligned##bits(cpu, address, cycles);                                            \
        return next->load##bits(cpu, address, cycles);                                                  \
    }                                                                                                   \
    static uint32_t on_load##bits(MgbaCpu *cpu, uint32_t address, int *cycles) {                        \
        if (is_plain_read(cpu, address, (bits) / 8))                                                    \
            return load_aligned##bits(cpu, address, cycles);                                            \
        return slow_load##bits(cpu, address, cycles);                                                   \
    }                                                                                                   \
    static inline void store_aligned##bits(MgbaCpu *cpu, uint32_t address, int##bits##_t value,         \
                                           int *cycles) {                                               \
        const Area *area = area_of(address);                                                            \
        if (area->memory)                                                                               \
            gf_mgba_direct_store(cpu, bytes_at(area, address), address, sizeof value, (uint32_t)value,  \
                                 cycles);                                                               \
        else                                                                                            \
            next->store##bits(cpu, address, value, cycles);                                             \
    }                                                                                                   \
    __attribute__((noinline, flatten)) static void slow_store##bits(MgbaCpu *cpu, uint32_t address,     \
                                                                    int##bits##_t value, int *cycles) { \
        follow_stack(cpu, cpu->registers[ARM_SP]);                                                      \
        if (!take_plain_write(cpu, address, sizeof value))                                              \
            check_write(address, sizeof value, (uint##bits##_t)value);                                  \
        if (address % sizeof value == 0 && gf_mgba_is_ram(address))                                     \
            store_aligned##bits(cpu, address, value, cycles);                                           \
        else                                                                                            \
            next->store##bits(cpu, address, value, cycles);                                             \
    }                                                                                                   \
    static void on_store##bits(MgbaCpu *cpu, uint32_t address, int##bits##_t value, int *cycles) {      \
        if (take_plain_write(cpu, address, sizeof value))                                               \
            store_aligned##bits(cpu, address, value, cycles);                                           \
        else                                                                                            \
            slow_store##bits(cpu, address, value, cycles);                                              \
    }
DEFINE_ACCESSES(32)
DEFINE_ACCESSES(16)
DEFINE_ACCESSES(8)

/* Whether the block is aligned, and its flags do not wrap around the end of a RAM. */
static inline bool is_in_one_piece(const Area *area, uint32_t start, uint32_t size) {
    return start % 4 == 0 && (start & area->mask) <= ((start + size - 4) & area->mask);
}

static inline bool is_plain_block_read(uint32_t start, uint32_t size) {
    const Area *area = area_of(start);
    if (!is_in_one_piece(area, start, size) || start >= area->reads_end || size > area->reads_end - start)
        return false;
    uint32_t flags = 0;
    for (uint32_t offset = 0; offset < size; offset += 4)
        flags |= gf_le32(area->unwritten + (start & area->mask) + offset);
    return flags == 0;
}

static uint32_t on_load_multiple(MgbaCpu *cpu, uint32_t base, int registers, int direction, int *cycles) {
    MgbaDirectBlock block = gf_mgba_direct_block(base, registers, direction);
    const Area *area = area_of(block.start);
    follow_stack(cpu, cpu->registers[ARM_SP]);
    if (!is_plain_block_read(block.start, block.size)) {
        for (uint32_t offset = 0; offset < block.size; offset += 4)
            check_read(cpu, block.start + offset, 4);
    } else if (area->memory && registers) {
        return gf_mgba_direct_load_block(cpu, bytes_at(area, block.start), block, registers, cycles);
    }
    return next->load_multiple(cpu, base, registers, direction, cycles);
}

__attribute__((noinline)) static void check_block_write(const MgbaCpu *cpu, uint32_t start, int registers) {
    if (gf_mgba_is_ram(start) && start % 4 == 0) {
        gf_mgba_ram_write(start, gf_mgba_block_size(registers));
        return;
    }
    for (int number = 0; number < ARM_GENERAL_REGISTERS; number++) {
        if (!(registers >> number & 1))
            continue;
        check_write(start, 4, cpu->registers[number]);
        start += 4;
    }
}

/* If it is plain, also marks it as written. */
static inline bool take_plain_block_write(const Area *area, MgbaDirectBlock block) {
    uint32_t offset = block.start - area->writes_start;
    if (block.start % 4 != 0 || offset >= area->writes_size || block.size > area->writes_size - offset)
        return false;
    /* Only RAM has flags. A memset would be compiled to a string instruction, which is slow to start. */
    for (uint32_t i = 0; area->mask && i < block.size; i += 4)
        memset(area->unwritten + ((block.start + i) & area->mask), 0, 4);
    return true;
}

static uint32_t on_store_multiple(MgbaCpu *cpu, uint32_t base, int registers, int direction, int *cycles) {
    MgbaDirectBlock block = gf_mgba_direct_block(base, registers, direction);
    follow_stack(cpu, cpu->registers[ARM_SP]);
    bool pushes = base == cpu->registers[ARM_SP] && direction == (MGBA_BLOCK_DOWN | MGBA_BLOCK_BEFORE);
    if (pushes)
        follow_stack(cpu, block.start);
    const Area *area = area_of(block.start);
    if (!take_plain_block_write(area, block))
        check_block_write(cpu, block.start, registers);
    bool is_direct = area->memory && block.start < GBA_IO && is_in_one_piece(area, block.start, block.size);
    if (is_direct && registers && !(registers >> ARM_PC))
        return gf_mgba_direct_store_block(cpu, bytes_at(area, block.start), block, registers, cycles);
    return next->store_multiple(cpu, base, registers, direction, cycles);
}

void gf_mgba_check_bus(void) {
    static const MgbaHooks hooks = {.bus = {on_load32, on_load16, on_load8, on_store32, on_store16, on_store8,
                                            on_load_multiple, on_store_multiple}};
    gf_mgba_subscribe(MGBA_BUS, &hooks);
}
