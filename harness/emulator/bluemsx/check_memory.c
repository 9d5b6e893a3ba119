#include "emulator/bluemsx/check_memory.h"

#include <glib.h>

#include "base/memory.h"
#include "console/msx/faults.h"
#include "console/msx/msx.h"
#include "emulator/bluemsx/hooks.h"
#include "emulator/bluemsx/machine.h"
#include "emulator/tap/stack.h"

/* machine.ini.in gives the machine a memory mapper of this size, in slot 3. */
enum { MAPPER_SIZE = 512 * 1024 };

/* What a saved state holds besides the shadow. */
typedef struct {
    bool is_running;  /* the cartridge, since the last reset */
    bool has_started; /* since power-on */
} Progress;

static struct {
    Progress progress;
    GfShadow shadow; /* of the last page */
    GfShadow no_shadow;
    GfStack stack;
    GfMsxHeap heap;
    bool has_heap_moved;
    GfRanges unwritable;
    GfMsxRamSearch ram_search;
} checks;

static void peek_bytes(uint32_t address, uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        bytes[i] = gf_z80_peek(&gf_bluemsx.memory, (uint16_t)(address + i));
}

static void check_read(uint16_t address) {
    uint32_t offset = address - GF_MSX_RAM;
    if (!gf_shadow_is_suspect(&checks.shadow, offset, 1))
        return;
    uint32_t instruction = gf_bluemsx_current_instruction();
    gf_shadow_read_suspect(&checks.shadow, offset, 1, instruction);
    if (gf_events_is_repeat(gf_bluemsx.events, GF_HAZARD_UNINITIALISED_READ, instruction))
        return;
    uint8_t code[GF_MSX_CODE_AT_FAULT];
    peek_bytes(instruction, code, sizeof code);
    if (!gf_msx_is_harmless_read(code))
        gf_bluemsx_report(gf_msx_uninitialised_read(instruction, address));
}

/* Another slot may hold any chip. */
static void check_rom_write(uint16_t address) {
    GfRange range;
    if (!gf_ranges_find(checks.unwritable, address, &range))
        return;
    int slot = gf_bluemsx_slot_at(address);
    if (slot != BLUE_CARTRIDGE_SLOT && (slot != BLUE_BIOS_SLOT || address >= GF_MSX_PAGE_SIZE))
        return;
    GfMsxRomWrite write = {
        gf_bluemsx_current_instruction(), address, gf_bluemsx.layout.cpu->registers.sp, {0}};
    peek_bytes(write.instruction, write.code, sizeof write.code);
    GfFault fault;
    if (gf_msx_judge_rom_write(&checks.ram_search, &write, &fault))
        gf_bluemsx_report(fault);
}

/* The game moves the heap's top a byte at a time, so it is read only once the stack moves again. */
static void follow_heap(void) {
    uint16_t top = gf_z80_peek_word(&gf_bluemsx.memory, checks.heap.top_pointer);
    bool is_set = top >= checks.heap.start && top < GF_MSX_SYSTEM_AREA;
    gf_stack_set_heap(&checks.stack, (GfRange){checks.heap.top_pointer, is_set ? top : checks.heap.start});
}

static void check_write(uint16_t address) {
    const BlueRegisters *registers = &gf_bluemsx.layout.cpu->registers;
    if (registers->sp != checks.stack.sp) {
        if (checks.has_heap_moved)
            follow_heap();
        checks.has_heap_moved = false;
        gf_stack_move(&checks.stack, registers->sp, registers->pc);
    }
    if (address >= GF_MSX_RAM) {
        gf_shadow_store(&checks.shadow, address - GF_MSX_RAM, 1);
        checks.has_heap_moved |= address == checks.heap.top_pointer;
    } else if (!gf_bluemsx.layout.pages[address / BLUE_PAGE_SIZE].writable) {
        check_rom_write(address);
    }
}

/* SDCC makes room for locals with `add hl, sp; ld sp, hl`, or the same through IY, just after it has pushed
   IX or been called. */
static bool has_frame_code(uint16_t start) {
    enum { CODE_SIZE = 24 };
    uint8_t code[CODE_SIZE];
    peek_bytes(start, code, sizeof code);
    return memmem(code, CODE_SIZE, "\x39\xF9", 2) || memmem(code, CODE_SIZE, "\xFD\x39\xFD\xF9", 4);
}

static bool makes_frame(void *user, uint32_t old_pc, uint32_t pc) {
    (void)user, (void)pc;
    return has_frame_code((uint16_t)old_pc);
}

static void report_overflow(void *user, uint32_t pc, uint32_t hit) {
    (void)user, (void)pc;
    bool is_heap = checks.heap.start && hit >= checks.heap.start;
    gf_bluemsx_report(gf_msx_stack_overflow(gf_bluemsx_current_instruction(), (uint16_t)hit, is_heap));
}

static void check_padding(BlueAccess *fetch) {
    for (int i = 0; i < GF_MSX_PADDING_ZEROS; i++)
        if (gf_z80_peek(&gf_bluemsx.memory, (uint16_t)(fetch->address - i)) != 0)
            return;
    gf_bluemsx_report(gf_msx_jump_into_padding(gf_bluemsx_locate(fetch->address)));
}

static void follow_progress(void) {
    gf_stack_forget(&checks.stack);
    if (!checks.progress.is_running) {
        gf_bluemsx_follow_memory(NULL, NULL);
        return;
    }
    checks.shadow.memory = gf_bluemsx.layout.pages[GF_MSX_RAM / BLUE_PAGE_SIZE].data;
    if (checks.heap.start)
        follow_heap();
    gf_bluemsx_follow_memory(check_read, check_write);
}

/* The core's RAM can be found only once the BIOS has mapped it, with the mapper's first segment in the last
   page. Below its stack, the BIOS has left only what remains of its logo. */
static void power_on_ram(void) {
    uint32_t checked = gf_msx_checked_size(gf_bluemsx.layout.cpu->registers.sp);
    uint8_t *ram = gf_bluemsx.layout.pages[GF_MSX_RAM / BLUE_PAGE_SIZE].data;
    GfRamFill fill = gf_bluemsx.retro->run.ram;
    gf_ram_fill(fill, "ram", ram, checked);
    gf_ram_fill(fill, "mapper", ram + GF_MSX_PAGE_SIZE, MAPPER_SIZE - GF_MSX_PAGE_SIZE);
    gf_shadow_mark_written(&checks.shadow, checked, GF_MSX_PAGE_SIZE - checked);
}

static void check_entry(BlueAccess *fetch) {
    if (checks.progress.is_running || gf_bluemsx_slot_at(fetch->address) != BLUE_CARTRIDGE_SLOT)
        return;
    if (!checks.progress.has_started)
        power_on_ram();
    checks.progress = (Progress){true, true};
    follow_progress();
}

void gf_bluemsx_memory_checks_open(const char *mapper) {
    const GfEmulatorDesc *run = &gf_bluemsx.retro->run;
    const GfRom *rom = run->rom;
    memset(&checks, 0, sizeof checks);
    gf_shadow_init(&checks.shadow, GF_MSX_RAM, GF_MSX_PAGE_SIZE, NULL, 0);
    checks.stack.desc = (GfStackDesc){&run->layout, &checks.no_shadow, makes_frame, report_overflow, NULL};
    checks.heap = gf_msx_find_heap(rom->data, rom->size);
    checks.unwritable = gf_msx_unwritable_ranges(mapper);
    uint16_t entry = gf_msx_entry(rom->data, rom->size);
    gf_bluemsx_subscribe_access(BLUE_FETCH, entry, entry, check_entry);
    uint32_t *ends = gf_msx_padding_ends(rom->data, rom->size, mapper != NULL);
    for (ptrdiff_t i = 0; i < arrlen(ends); i++)
        gf_bluemsx_subscribe_access(BLUE_FETCH, (uint16_t)ends[i], (uint16_t)ends[i], check_padding);
    arrfree(ends);
}

void gf_bluemsx_memory_checks_close(void) {
    gf_shadow_free(&checks.shadow);
    memset(&checks, 0, sizeof checks);
}

void gf_bluemsx_memory_checks_reset(void) {
    checks.progress.is_running = false;
    follow_progress();
}

void gf_bluemsx_mark_written(uint16_t address) {
    if (address >= GF_MSX_RAM)
        gf_shadow_store(&checks.shadow, address - GF_MSX_RAM, 1);
}

uint8_t *gf_bluemsx_save_state(GfEmulator *emulator, size_t *size, GfError *error) {
    uint8_t *core = gf_retro_save_state(emulator, size, error);
    if (!core)
        return NULL;
    GByteArray *state = g_byte_array_new_take(core, *size);
    g_byte_array_append(state, checks.shadow.unwritten, GF_MSX_PAGE_SIZE);
    g_byte_array_append(state, (const uint8_t *)&checks.progress, sizeof checks.progress);
    *size = state->len;
    return g_byte_array_free(state, FALSE);
}

bool gf_bluemsx_load_state(GfEmulator *emulator, const uint8_t *state, size_t size, GfError *error) {
    size_t core_size = size - GF_MSX_PAGE_SIZE - sizeof checks.progress;
    bool loaded = gf_retro_load_state(emulator, state, core_size, error);
    memcpy(checks.shadow.unwritten, state + core_size, GF_MSX_PAGE_SIZE);
    memcpy(&checks.progress, state + core_size + GF_MSX_PAGE_SIZE, sizeof checks.progress);
    follow_progress();
    gf_events_forget_hazards(gf_bluemsx.events);
    return loaded;
}

bool gf_bluemsx_poison(GfEmulator *emulator, const GfPoison *poison, GfError *error) {
    (void)emulator, (void)error;
    gf_shadow_poison(&checks.shadow, *poison);
    return true;
}

uint64_t gf_bluemsx_suspect_reads(GfEmulator *emulator) {
    (void)emulator;
    return checks.shadow.suspect_reads;
}
