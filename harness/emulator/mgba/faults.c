/* Crashes and watches, which are followed in every run. */
#include "emulator/mgba/tap.h"

enum { CALL_SIZE = 4 }; /* of BL, in both instruction sets */

static MgbaTap *const tap = &gf_mgba_tap;

static void crash(GfCrashKind kind, uint32_t from) {
    gf_events_crash(tap->events, gf_mgba_time_of_notice(), kind, from);
}

/* The core forgets where a branch came from. The last call is the branch itself, or near it. */
static uint32_t last_call(const MgbaCpu *cpu) {
    uint32_t link = cpu->registers[ARM_LR] & ~1U;
    return link < CALL_SIZE ? link : link - CALL_SIZE;
}

void gf_mgba_notice_arrival(const MgbaCpu *cpu, uint32_t to) {
    if (to == GBA_VECTOR_RESET)
        crash(GF_CRASH_BAD_JUMP, last_call(cpu));
    else if (to == GBA_ROM && cpu->code != tap->at.bios)
        crash(GF_CRASH_RESET, last_call(cpu));
    gf_events_arrive(tap->events, tap->last, to);
}

__attribute__((cold, noinline)) static void branch_to_notable(MgbaCpu *cpu, uint32_t to) {
    gf_mgba_notice_arrival(cpu, to);
    tap->branch(cpu, to);
}

/* All that an untraced run pays: one test for each taken branch. */
static void on_branch(MgbaCpu *cpu, uint32_t to) {
    if (gf_events_maybe_watched(tap->events, to))
        branch_to_notable(cpu, to);
    else
        tap->branch(cpu, to);
}

void gf_mgba_tap_watch(const uint32_t *addresses, size_t count) {
    gf_events_watch(tap->events, addresses, count);
    gf_events_suspect(tap->events, GBA_VECTOR_RESET);
    gf_events_suspect(tap->events, GBA_ROM);
    gf_mgba_forget_sites();
}

static uint32_t this_instruction(const MgbaCpu *cpu) {
    return gf_mgba_next_instruction(cpu) - gf_mgba_instruction_size(cpu);
}

static void on_swi(MgbaCpu *cpu, int number, void (*handler)(MgbaCpu *, int), int argument) {
    if (number == GBA_SWI_SOFT_RESET || number == GBA_SWI_HARD_RESET)
        crash(GF_CRASH_RESET, this_instruction(cpu));
    /* The core's BIOS makes calls of its own, which are none of the game's. */
    if (tap->wants && cpu->code != tap->at.bios) {
        gf_mgba_trace_swi(cpu, number, handler, argument);
        return;
    }
    /* A trace that starts later will most likely find the CPU in one of these. */
    if (number == GBA_SWI_HALT || number == GBA_SWI_INTR_WAIT || number == GBA_SWI_VBLANK_INTR_WAIT)
        tap->bios_calls[0] = gf_gba_bios_call(number);
    handler(cpu, argument);
}

static void on_thumb_swi(MgbaCpu *cpu, int number) {
    on_swi(cpu, number, tap->handlers.swi_thumb, number);
}

static void on_arm_swi(MgbaCpu *cpu, int comment) {
    on_swi(cpu, comment >> 16, tap->handlers.swi_arm, comment);
}

static void on_unsupported(MgbaCpu *cpu, uint32_t opcode) {
    crash(GF_CRASH_ILLEGAL_INSTRUCTION, this_instruction(cpu));
    tap->handlers.unsupported(cpu, opcode);
}

static void on_illegal(MgbaCpu *cpu, uint32_t opcode) {
    /* Where there is no memory, the core fetches one illegal instruction over and over. */
    if (cpu->code_mask < sizeof opcode)
        crash(GF_CRASH_BAD_JUMP, last_call(cpu));
    else
        crash(GF_CRASH_ILLEGAL_INSTRUCTION, this_instruction(cpu));
    uint32_t next = gf_mgba_next_instruction(cpu), sp = cpu->registers[ARM_SP];
    MgbaBranch hook = cpu->branch;
    cpu->branch = tap->branch;
    tap->handlers.illegal(cpu, opcode);
    cpu->branch = hook;
    if (tap->wants && gf_mgba_next_instruction(cpu) == GBA_VECTOR_UNDEFINED)
        gf_mgba_enter_interrupt(next, sp, GBA_VECTOR_UNDEFINED, tap->last);
}

/* Zeros are legal instructions that do nothing. Unused RAM is full of them, and the core pads any ROM whose
   size is no power of two with them, so a stray jump may run on for seconds. */
void gf_mgba_check_astray(void) {
    enum { EMPTY_RUN_BYTES = 64 };
    const MgbaCpu *cpu = tap->at.cpu;
    ArmCode code = {cpu->code, cpu->code_mask | 3};
    uint32_t end = gf_mgba_next_instruction(cpu) & ~3U;
    for (uint32_t at = end - EMPTY_RUN_BYTES; at != end + sizeof at; at += sizeof at)
        if (gf_arm_opcode(code, at, false))
            return;
    crash(GF_CRASH_BAD_JUMP, last_call(cpu));
}

void gf_mgba_hook_faults(void) {
    tap->at.cpu->branch = on_branch;
    tap->at.handlers->swi_thumb = on_thumb_swi;
    tap->at.handlers->swi_arm = on_arm_swi;
    tap->at.handlers->illegal = on_illegal;
    tap->at.handlers->unsupported = on_unsupported;
}
