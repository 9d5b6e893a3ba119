#include "emulator/mgba/crashes.h"

#include <glib.h>

#include "base/memory.h"
#include "cpu/arm/libgcc.h"
#include "emulator/mgba/blame.h"
#include "emulator/mgba/libc.h"
#include "emulator/mgba/ram.h"
#include "emulator/mgba/turns.h"

static const MgbaStream *const stream = &gf_mgba_stream;
static const MgbaHooks *const next = &gf_mgba_next[MGBA_CRASHES];

static uint32_t *zero_divisor_handlers; /* an stb_ds array */

static void report(const GfFault *fault) {
    uint64_t time = gf_mgba_catch_up_for_notice();
    gf_events_fault(stream->events, time, fault);
}

static void crash(GfFaultKind kind, uint32_t from) {
    report(&(GfFault){.kind = kind, .instruction = from});
}

static void crash_by_division(uint32_t from) {
    report(&(GfFault){.kind = GF_CRASH_TRAP, .instruction = from, .detail = "a division by zero"});
}

/* A libgcc that start-up copies to RAM does not run where the ROM holds it. */
static void add_named_handler(const GfRamLayout *layout, const char *name) {
    GfRange handler = gf_ram_layout_function(layout, name);
    if (gf_mgba_is_ram(handler.start))
        arrput(zero_divisor_handlers, handler.start);
}

void gf_mgba_crashes_open(const GfRamLayout *layout) {
    gf_arm_find_zero_divisor_handlers(gf_mgba.rom->data, gf_mgba.rom->size, &zero_divisor_handlers);
    for (ptrdiff_t i = 0; i < arrlen(zero_divisor_handlers); i++)
        zero_divisor_handlers[i] += gf_mgba_is_multiboot(&gf_mgba) ? GBA_EWRAM : GBA_ROM;
    add_named_handler(layout, "__aeabi_idiv0");
    add_named_handler(layout, "__aeabi_ldiv0");
    gf_mgba_find_block_routines(layout);
    gf_mgba_watch(NULL, 0);
}

void gf_mgba_crashes_close(void) {
    arrfree(zero_divisor_handlers);
}

void gf_mgba_crash_by_log_line(const char *line) {
    GfFault fault = {.kind = GF_CRASH_FATAL_CALL, .instruction = gf_mgba_culprit().instruction};
    g_snprintf(fault.detail, sizeof fault.detail, "a Fatal line in the log: \"%.90s\"", line);
    report(&fault);
}

/* The core forgets where a branch came from. The last call is the branch itself, or near it. */
static uint32_t last_call(const MgbaCpu *cpu) {
    return gf_arm_call_before(cpu->registers[ARM_LR]);
}

void gf_mgba_notice_arrival(const MgbaCpu *cpu, uint32_t to) {
    if (to == ARM_VECTOR_RESET)
        crash(GF_CRASH_BAD_JUMP, last_call(cpu));
    else if (to == GBA_ROM && cpu->code != gf_mgba.bios)
        crash(GF_CRASH_RESET, last_call(cpu));
    for (ptrdiff_t i = 0; i < arrlen(zero_divisor_handlers); i++)
        if (to == zero_divisor_handlers[i]) {
            crash_by_division(last_call(cpu));
            break;
        }
    MgbaCulprit culprit;
    GbaTransfer transfer;
    if (gf_mgba_calls_block_routine(to, &culprit, &transfer))
        gf_mgba_ram_check_transfer(culprit, transfer);
    gf_events_arrive(stream->events, stream->last_time, to);
}

__attribute__((cold, noinline)) static void branch_to_notable(MgbaCpu *cpu, uint32_t to) {
    gf_mgba_notice_arrival(cpu, to);
    next->branch(cpu, to);
}

/* All that an untraced run pays: one test for each taken branch. */
static void on_branch(MgbaCpu *cpu, uint32_t to) {
    if (gf_events_maybe_watched(stream->events, to))
        branch_to_notable(cpu, to);
    else
        next->branch(cpu, to);
}

void gf_mgba_watch(const uint32_t *addresses, size_t count) {
    gf_events_watch(stream->events, addresses, count);
    gf_events_suspect(stream->events, ARM_VECTOR_RESET);
    gf_events_suspect(stream->events, GBA_ROM);
    for (ptrdiff_t i = 0; i < arrlen(zero_divisor_handlers); i++)
        gf_events_suspect(stream->events, zero_divisor_handlers[i]);
    gf_mgba_suspect_block_routines(stream->events);
}

static void on_swi(MgbaCpu *cpu, int immediate) {
    int number = gf_gba_swi_number(immediate, cpu->thumb);
    if (number == GBA_SWI_SOFT_RESET || number == GBA_SWI_HARD_RESET)
        crash(GF_CRASH_RESET, gf_mgba_this_instruction(cpu));
    if ((number == GBA_SWI_DIV && cpu->registers[1] == 0) ||
        (number == GBA_SWI_DIV_ARM && cpu->registers[0] == 0))
        crash_by_division(gf_mgba_this_instruction(cpu));
    next->swi(cpu, immediate);
}

static void on_unsupported(MgbaCpu *cpu, uint32_t opcode) {
    crash(GF_CRASH_ILLEGAL_INSTRUCTION, gf_mgba_this_instruction(cpu));
    next->unsupported(cpu, opcode);
}

static void on_illegal(MgbaCpu *cpu, uint32_t opcode) {
    /* Where there is no memory, the core fetches one illegal instruction over and over. */
    if (cpu->code_mask < sizeof opcode)
        crash(GF_CRASH_BAD_JUMP, last_call(cpu));
    else if (gf_arm_is_trap(opcode, cpu->thumb))
        crash(GF_CRASH_TRAP, gf_mgba_this_instruction(cpu));
    else
        crash(GF_CRASH_ILLEGAL_INSTRUCTION, gf_mgba_this_instruction(cpu));
    next->illegal(cpu, opcode);
}

/* Zeros are legal instructions that do nothing. Unused RAM is full of them, and the core pads any ROM whose
   size is no power of two with them, so a stray jump may run on for seconds. */
void gf_mgba_check_for_empty_code(void) {
    enum { EMPTY_RUN_BYTES = 64 };
    const MgbaCpu *cpu = gf_mgba.cpu;
    uint32_t end = gf_mgba_next_instruction(cpu) & ~3U;
    for (uint32_t at = end - EMPTY_RUN_BYTES; at != end + sizeof at; at += sizeof at)
        if (gf_arm_opcode(gf_mgba_code(cpu), at, false))
            return;
    crash(GF_CRASH_BAD_JUMP, last_call(cpu));
}

void gf_mgba_follow_crashes(bool checks_branches) {
    static MgbaHooks hooks = {.swi = on_swi, .illegal = on_illegal, .unsupported = on_unsupported};
    hooks.branch = checks_branches ? on_branch : NULL;
    gf_mgba_subscribe(MGBA_CRASHES, &hooks);
}
