#include "emulator/gpgx/ram.h"

#include <glib.h>

#include "base/memory.h"
#include "console/megadrive/sgdk.h"
#include "emulator/gpgx/arrays.h"
#include "emulator/gpgx/breakpoints.h"
#include "emulator/gpgx/faults.h"
#include "emulator/gpgx/hooks.h"
#include "emulator/gpgx/live_cpu.h"
#include "emulator/gpgx/state.h"
#include "emulator/tap/stack.h"

/* SGDK makes its heap within a few frames of power-on. */
enum { FRAMES_TO_FIND_HEAP = 40 };
enum { UNKNOWN_SP = 1 };

GfShadow gf_gpgx_ram_shadow;

static struct {
    const GfCore *core;
    uint8_t *bytes;
    GfStack supervisor_stack, user_stack;
    GfStack games_stacks[2]; /* those two, during a call */
    uint32_t known_sp;       /* as the CPU holds it, while the current stack is up to date */
    GfRange heap;
    int heap_searches_left;
    bool has_symbols;

    bool checks_arrays;
} ram;

static uint32_t offset_of(uint32_t address) {
    return address % MEGADRIVE_RAM_SIZE;
}

/* Stacks. */

static inline GfStack *current_stack(void) {
    return gf_gpgx_cpu.control->supervisor ? &ram.supervisor_stack : &ram.user_stack;
}

static inline bool has_sp_moved(void) {
    return gf_gpgx_cpu.registers->sp != ram.known_sp;
}

static void note_sp(void) {
    ram.known_sp = current_stack()->sp == gpgx_sp(0) ? gf_gpgx_cpu.registers->sp : UNKNOWN_SP;
}

static bool makes_frame(void *user, uint32_t old_pc, uint32_t pc) {
    (void)user;
    M68000 cpu = gpgx_m68000();
    return gf_m68000_makes_frame_between(&cpu, old_pc, pc);
}

/* Some released games reach into the heap's free end and come to no harm, so without symbols only a block in
   use counts. This moves the limit down to there, until the frame's end. */
static bool may_use_free_heap(void) {
    if (ram.has_symbols)
        return false;
    GfRange used = {ram.heap.start, gf_md_sgdk_heap_used_end(gf_gpgx_read_word, ram.heap)};
    if (gpgx_sp(0) < used.end)
        return false;
    gf_stack_set_heap(&ram.supervisor_stack, used);
    return true;
}

static void report_overflow(void *user, uint32_t pc, uint32_t hit) {
    (void)user, (void)pc;
    bool is_heap = gf_range_holds(ram.heap, hit);
    if (is_heap && may_use_free_heap())
        return;
    GfFault fault = {.kind = GF_CRASH_STACK_OVERFLOW,
                     .instruction = gf_gpgx_accessing_instruction(),
                     .detail = "the stack has grown into",
                     .subject_kind = GF_SUBJECT_DATA,
                     .subject = hit};
    if (is_heap) {
        fault.subject_kind = GF_NO_SUBJECT;
        g_snprintf(fault.detail, sizeof fault.detail, "the stack has grown into SGDK's heap, at 0x%06X", hit);
    }
    gf_gpgx_report(&fault);
}

static inline bool may_be_watched(GfHitKind kind, uint32_t offset, uint32_t size) {
    return gf_breakpoints_maybe_access(&gf_gpgx_breakpoints, kind, MEGADRIVE_RAM + offset, size);
}

__attribute__((noinline)) static void note_watched(GfHitKind kind, uint32_t offset, uint32_t size,
                                                   const char *agent) {
    gf_gpgx_breakpoints_note(
        (GfHit){.kind = kind, .agent = agent, .address = MEGADRIVE_RAM + offset, .size = size});
}

/* Reads. */

__attribute__((noinline)) static void read_suspect(uint32_t offset, uint32_t size, const char *agent) {
    uint32_t instruction = gf_gpgx_accessing_instruction();
    uint32_t address = gf_shadow_read_suspect(&gf_gpgx_ram_shadow, offset, size, instruction);
    if (gf_gpgx_is_repeat(GF_HAZARD_UNINITIALISED_READ, instruction))
        return;
    gf_gpgx_report(&(GfFault){.kind = GF_HAZARD_UNINITIALISED_READ,
                              .instruction = instruction,
                              .access = GF_ACCESS_READ,
                              .address = address,
                              .size = size,
                              .agent = agent});
}

static inline unsigned load(uint32_t offset, int size) {
    return size == 1 ? ram.bytes[offset ^ GPGX_BYTE_SWAP] : *(const uint16_t *)(ram.bytes + offset);
}

/* The slow ways are out of line and come last, so that the quick ways save no registers. */
__attribute__((noinline)) static unsigned check_and_load(uint32_t offset, int size) {
    gf_stack_load(current_stack(), gpgx_sp(0), MEGADRIVE_RAM + offset, gpgx_pc());
    note_sp();
    if (ram.checks_arrays && gf_gpgx_cpu.control->opcode == M68000_RTS)
        gf_gpgx_arrays_return();
    if (gf_shadow_is_suspect(&gf_gpgx_ram_shadow, offset, 1) ||
        gf_shadow_is_suspect(&gf_gpgx_ram_shadow, offset + size - 1, 1))
        read_suspect(offset, size, NULL);
    return load(offset, size);
}

static inline unsigned read_ram(uint32_t offset, int size) {
    if (has_sp_moved() || gf_shadow_is_suspect(&gf_gpgx_ram_shadow, offset, size))
        return check_and_load(offset, size);
    return load(offset, size);
}

static unsigned read_byte(unsigned address) {
    return read_ram(offset_of(address), 1);
}

/* The core reads both words of a long with the first one's function, so the last word of RAM is followed by
   the first of ROM. */
static unsigned read_word(unsigned address) {
    return address == 0 ? gf_gpgx_read_word(address) : read_ram(offset_of(address) & ~1U, 2);
}

static unsigned read_watched_byte(unsigned address) {
    if (may_be_watched(GF_HIT_LOAD, offset_of(address), 1))
        note_watched(GF_HIT_LOAD, offset_of(address), 1, NULL);
    return read_byte(address);
}

static unsigned read_watched_word(unsigned address) {
    if (address != 0 && may_be_watched(GF_HIT_LOAD, offset_of(address) & ~1U, 2))
        note_watched(GF_HIT_LOAD, offset_of(address) & ~1U, 2, NULL);
    return read_word(address);
}

void gf_gpgx_ram_check_dma(uint32_t address, uint32_t size) {
    size = GF_MIN(size, MEGADRIVE_RAM_SIZE);
    for (uint32_t done = 0; gf_gpgx_breakpoints.loads && done < size; done += 2)
        if (may_be_watched(GF_HIT_LOAD, offset_of(address + done), 2))
            note_watched(GF_HIT_LOAD, offset_of(address + done), 2, "DMA");
    if (gf_shadow_count_written(&gf_gpgx_ram_shadow, offset_of(address), size) < size)
        read_suspect(offset_of(address), size, "DMA");
}

/* Writes. */

static inline void note_store(uint32_t offset, int size) {
    gf_shadow_store(&gf_gpgx_ram_shadow, offset, size);
    if (ram.checks_arrays)
        gf_gpgx_arrays_store(MEGADRIVE_RAM + offset, size);
}

__attribute__((noinline)) static void move_stack_and_note_store(uint32_t offset, int size) {
    gf_stack_store(current_stack(), gpgx_sp(0), gpgx_pc());
    note_sp();
    if (size == 1)
        note_store(offset, 1);
    else
        note_store(offset, 2);
}

static inline void check_write(uint32_t offset, int size) {
    if (has_sp_moved())
        move_stack_and_note_store(offset, size);
    else
        note_store(offset, size);
}

static void write_byte(unsigned address, unsigned data) {
    ram.bytes[offset_of(address) ^ GPGX_BYTE_SWAP] = data;
    check_write(offset_of(address), 1);
}

static void write_word(unsigned address, unsigned data) {
    uint32_t offset = offset_of(address) & ~1U;
    *(uint16_t *)(ram.bytes + offset) = data;
    check_write(offset, 2);
}

static void write_watched_byte(unsigned address, unsigned data) {
    if (may_be_watched(GF_HIT_STORE, offset_of(address), 1))
        note_watched(GF_HIT_STORE, offset_of(address), 1, NULL);
    write_byte(address, data);
}

static void write_watched_word(unsigned address, unsigned data) {
    if (may_be_watched(GF_HIT_STORE, offset_of(address) & ~1U, 2))
        note_watched(GF_HIT_STORE, offset_of(address) & ~1U, 2, NULL);
    write_word(address, data);
}

static void write_for_z80(unsigned address, unsigned data) {
    uint32_t folded = MEGADRIVE_RAM + offset_of(address);
    bool is_watched = gf_breakpoints_has_access(&gf_gpgx_breakpoints, GF_HIT_STORE, folded, 1);
    if (is_watched)
        gf_gpgx_breakpoints_note_z80(folded, gf_gpgx_z80_instruction(ram.core, address | MEGADRIVE_Z80_BANK));
    ram.bytes[offset_of(address) ^ GPGX_BYTE_SWAP] = data;
    gf_shadow_store(&gf_gpgx_ram_shadow, offset_of(address), 1);
    if (is_watched)
        gf_gpgx_breakpoints_report();
}

void gf_gpgx_ram_follow_breakpoints(void) {
    GpgxPage functions = {NULL, read_byte, read_word, write_byte, write_word};
    if (gf_gpgx_breakpoints.loads) {
        functions.read8 = read_watched_byte;
        functions.read16 = read_watched_word;
    }
    if (gf_gpgx_breakpoints.stores) {
        functions.write8 = write_watched_byte;
        functions.write16 = write_watched_word;
    }
    gf_gpgx_wrap_ram(functions, write_for_z80);
}

void gf_gpgx_ram_open(const GfCore *core, const GfRamLayout *layout) {
    memset(&ram, 0, sizeof ram);
    ram.core = core;
    ram.bytes = gf_gpgx_cpu.pages[GPGX_PAGES - 1].base;
    gf_shadow_init(&gf_gpgx_ram_shadow, MEGADRIVE_RAM, MEGADRIVE_RAM_SIZE, ram.bytes, GPGX_BYTE_SWAP);
    ram.supervisor_stack.desc = ram.user_stack.desc = (GfStackDesc){.layout = layout,
                                                                    .shadow = &gf_gpgx_ram_shadow,
                                                                    .makes_frame = makes_frame,
                                                                    .overflows = report_overflow};
    ram.has_symbols = layout->main.end != 0 || layout->sections.count > 0;
    ram.heap_searches_left = FRAMES_TO_FIND_HEAP;
    ram.checks_arrays = gf_gpgx_arrays_open(layout);
    gf_gpgx_ram_follow_breakpoints();
}

void gf_gpgx_ram_close(void) {
    gf_shadow_free(&gf_gpgx_ram_shadow);
    gf_gpgx_arrays_close();
}

void gf_gpgx_ram_restart(void) {
    ram.known_sp = UNKNOWN_SP;
    gf_stack_forget(&ram.supervisor_stack);
    gf_stack_forget(&ram.user_stack);
    gf_gpgx_arrays_restart();
}

void gf_gpgx_ram_before_call(void) {
    ram.games_stacks[0] = ram.supervisor_stack;
    ram.games_stacks[1] = ram.user_stack;
    ram.known_sp = UNKNOWN_SP;
    gf_stack_forget(&ram.supervisor_stack);
}

void gf_gpgx_ram_after_call(void) {
    gf_gpgx_arrays_after_frame();
    ram.supervisor_stack = ram.games_stacks[0];
    ram.user_stack = ram.games_stacks[1];
    ram.known_sp = UNKNOWN_SP;
}

static void search_for_heap(void) {
    bool is_found = gf_md_find_sgdk_heap(gf_gpgx_read_word, gpgx_sp(0), &ram.heap);
    ram.heap_searches_left = is_found ? 0 : ram.heap_searches_left - 1;
}

void gf_gpgx_ram_after_frame(void) {
    gf_gpgx_arrays_after_frame();
    if (ram.heap_searches_left > 0)
        search_for_heap();
    if (ram.supervisor_stack.heap.end != ram.heap.end && ram.supervisor_stack.sp >= ram.heap.end)
        gf_stack_set_heap(&ram.supervisor_stack, ram.heap);
}
