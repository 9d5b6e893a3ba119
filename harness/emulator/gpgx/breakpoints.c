#include "emulator/gpgx/breakpoints.h"

#include "emulator/gpgx/emit.h"
#include "emulator/gpgx/faults.h"
#include "emulator/gpgx/hooks.h"
#include "emulator/gpgx/stop.h"

/* After an access, an instruction fetches at most the two words of its destination. */
enum { NEXT_OPCODES = 3 };

GfTapBreakpoints gf_gpgx_breakpoints;

static struct {
    GpgxObserverId access_observer, code_observer;
    uint16_t *awaited_opcodes; /* an stb_ds array of those with which the next instruction may begin */
    uint64_t interrupted_at;
} hits;

/* Accesses. An instruction's last one looks like any other, so they are reported before the next. */

static void stop_awaiting(void) {
    while (arrlen(hits.awaited_opcodes))
        gf_gpgx_observe_opcode(hits.access_observer, arrpop(hits.awaited_opcodes), false);
    gf_gpgx_observe_every_opcode(hits.access_observer, false);
}

void gf_gpgx_breakpoints_report(void) {
    stop_awaiting();
    if (!gf_breakpoints_has_pending(&gf_gpgx_breakpoints))
        return;
    gf_events_flush(gf_gpgx_trace.events);
    gf_breakpoints_report(&gf_gpgx_breakpoints, gpgx_cycle_in_frame());
    gf_gpgx_stop_follow();
}

static void report_before_instruction(uint16_t opcode, uint32_t address) {
    (void)opcode, (void)address;
    gf_gpgx_pause();
    gf_gpgx_breakpoints_report();
    gf_gpgx_unpause();
}

static void before_interrupt(uint32_t vector) {
    (void)vector;
    gf_gpgx_breakpoints_report();
    hits.interrupted_at = gpgx_now();
}

static bool is_stacking_interrupt(void) {
    return hits.interrupted_at == gpgx_now();
}

static bool goes_straight_on(void) {
    uint16_t opcode = gf_gpgx_cpu.control->opcode;
    if (is_stacking_interrupt() || gf_gpgx_cpu.control->run_mode == GPGX_AFTER_ADDRESS_ERROR)
        return false;
    return gf_m68000_kind(opcode) == M68000_OTHER && !gf_m68000_may_trap(opcode) &&
           !gf_m68000_is_privileged(opcode) && !gpgx_is_illegal(opcode);
}

/* To observe every opcode takes as long as a frame. Code in RAM may be storing its own next opcode. */
static void await_next_instruction(const GfHit *access) {
    uint32_t pc = gpgx_pc();
    uint16_t distance = access->address + access->size - pc;
    bool may_change_code = pc >= MEGADRIVE_RAM_MIRRORS && distance <= 2 * NEXT_OPCODES + access->size;
    if (may_change_code || !goes_straight_on()) {
        gf_gpgx_observe_every_opcode(hits.access_observer, true);
        return;
    }
    for (int i = 0; i < NEXT_OPCODES; i++) {
        arrput(hits.awaited_opcodes, gf_gpgx_read_word(pc + 2 * i));
        gf_gpgx_observe_opcode(hits.access_observer, arrlast(hits.awaited_opcodes), true);
    }
}

static void note_with_old_bytes(GfHit *access) {
    for (uint32_t i = 0; i < access->size; i++)
        access->old[i] = gpgx_byte(&gf_gpgx_cpu, access->address + i);
    gf_breakpoints_note(&gf_gpgx_breakpoints, access);
}

void gf_gpgx_breakpoints_note(GfHit access) {
    if (!gf_breakpoints_has_access(&gf_gpgx_breakpoints, access.kind, access.address, access.size))
        return;
    access.instruction = is_stacking_interrupt() ? gpgx_pc() : gf_gpgx_accessing_instruction();
    note_with_old_bytes(&access);
    await_next_instruction(&access);
}

void gf_gpgx_breakpoints_note_z80(uint32_t address, uint32_t instruction) {
    note_with_old_bytes(&(GfHit){.kind = GF_HIT_STORE,
                                 .instruction = instruction,
                                 .cpu = MEGADRIVE_Z80,
                                 .agent = "the Z80",
                                 .address = address,
                                 .size = 1});
}

/* Code. */

static void reach(uint16_t opcode, uint32_t address) {
    (void)opcode;
    if (!gf_breakpoints_has_code(&gf_gpgx_breakpoints, address) || gf_gpgx_was_moved())
        return;
    gf_gpgx_pause();
    gf_breakpoints_reach(&gf_gpgx_breakpoints, address, gpgx_cycle_in_frame());
    gf_gpgx_unpause();
}

static void observe_code(void) {
    const uint32_t *code = gf_gpgx_breakpoints.code;
    for (ptrdiff_t i = 0; i < arrlen(code); i++)
        gf_gpgx_observe_opcode(hits.code_observer, gf_gpgx_read_word(code[i]), true);
}

/* Setting up. */

void gf_gpgx_breakpoints_open_accesses(void) {
    gf_gpgx_breakpoints = (GfTapBreakpoints){0};
    hits.interrupted_at = UINT64_MAX;
    hits.access_observer = gf_gpgx_subscribe((GpgxObserver){.before_instruction = report_before_instruction,
                                                            .before_interrupt = before_interrupt});
}

void gf_gpgx_breakpoints_open_code(void) {
    hits.code_observer =
        gf_gpgx_subscribe((GpgxObserver){.before_instruction = reach, .after_remap = observe_code});
}

void gf_gpgx_breakpoints_close(void) {
    gf_breakpoints_free(&gf_gpgx_breakpoints);
    arrfree(hits.awaited_opcodes);
}

static bool fold(void *user, uint32_t address, uint32_t *folded) {
    (void)user;
    *folded = MEGADRIVE_RAM + address % MEGADRIVE_RAM_SIZE;
    return (address & M68000_ADDRESS_MASK) >= MEGADRIVE_RAM_MIRRORS;
}

bool gf_gpgx_breakpoints_set(const GfBreakpoints *request, GfHitHook hook, void *user, GfError *error) {
    bool had_code = arrlen(gf_gpgx_breakpoints.code) > 0;
    if (!gf_breakpoints_set(&gf_gpgx_breakpoints, request, hook, user, fold, NULL, error))
        return false;
    gf_gpgx_observe_interrupts(hits.access_observer, request->store_count + request->load_count > 0);
    if (had_code)
        gf_gpgx_forget_opcodes(hits.code_observer);
    /* In RAM, any opcode may turn up at any time. The list is in order. */
    const uint32_t *code = gf_gpgx_breakpoints.code;
    gf_gpgx_observe_every_opcode(hits.code_observer, arrlen(code) && arrlast(code) >= MEGADRIVE_RAM_MIRRORS);
    observe_code();
    return true;
}

/* A reset or a loaded state may have brought other banks. */
void gf_gpgx_breakpoints_before_frame(void) {
    hits.interrupted_at = UINT64_MAX;
    observe_code();
}
