/* Crashes and watches. The guard stands in for the opcodes that no healthy game runs, for the few that only
   the supervisor may or that can trap, and for those at the addresses that matter. */
#include <string.h>

#include "base/memory.h"
#include "tap_parts.h"

/* What empty memory reads as: ORI.B #0,D0. */
enum { EMPTY = 0x0000, EMPTY_RUN_BYTES = 16 };
/* MOVEA.L from a short or a long address into the stack pointer. */
enum { LOAD_SP_SHORT = 0x2E78, LOAD_SP_LONG = 0x2E79 };
/* An address error stacks the access, its address, the opcode, the status and a PC within the instruction. */
enum { FAULT_OPCODE = 6, FAULT_PC = 10, LONGEST_INSTRUCTION = 10 };

static struct {
    bool always[M68000_OPCODES], watched[M68000_OPCODES];
    bool watches_ram;   /* where any opcode may turn up at any time */
    bool expects_start; /* the first instruction after a power-on or the reset button is still to come */
    bool has_started;   /* the game has since let the vertical blank in, so its start-up is over */
    bool fault_reported;
    uint32_t start, fault_handler;
} guard;

static uint32_t vector(uint32_t address) {
    return gpgx_long(&gf_gpgx.cpu, address) & MEGADRIVE_ADDRESS_MASK;
}

static bool is_illegal(uint16_t opcode) {
    return opcode >> 12 == 0xA || opcode >> 12 == 0xF ||
           gf_gpgx.original[opcode] == gf_gpgx.original[M68000_ILLEGAL];
}

static void crash(GfCrashKind kind, uint32_t at) {
    gf_events_crash(gf_gpgx.events, gpgx_now_in_frame(), kind, at);
}

static bool may_hold_code(uint32_t address) {
    return address >= MEGADRIVE_RAM_MIRRORS ||
           (address >= MEGADRIVE_HEADER_END && address < gf_gpgx.rom->size);
}

static bool is_empty(uint32_t address) {
    for (uint32_t offset = 0; offset < EMPTY_RUN_BYTES; offset += 2)
        if (gf_gpgx_tap_word(address + offset) != EMPTY)
            return false;
    return true;
}

/* The core runs code at odd addresses, where a 68000 would fault. */
static void check_opcode(uint16_t opcode, uint32_t at) {
    bool is_bad = is_illegal(opcode) || (!gf_gpgx.cpu.control->supervisor && gf_m68000_is_privileged(opcode));
    if (at % 2)
        crash(GF_CRASH_ADDRESS_ERROR, at);
    else if ((is_bad || opcode == EMPTY) && (!may_hold_code(at) || is_empty(at)))
        crash(GF_CRASH_BAD_JUMP, at);
    else if (is_bad)
        crash(GF_CRASH_ILLEGAL_INSTRUCTION, at);
}

/* A game restarts by its reset vector, or as SGDK does, by taking its first stack pointer again. */
static void check_reset(uint16_t opcode, uint32_t at) {
    bool reloads_sp = (opcode == LOAD_SP_SHORT && gf_gpgx_tap_word(at + 2) == 0) ||
                      (opcode == LOAD_SP_LONG && gpgx_long(&gf_gpgx.cpu, at + 2) == 0);
    if (at == guard.start ? !guard.expects_start : reloads_sp && guard.has_started) {
        crash(GF_CRASH_RESET, at);
        guard.has_started = false;
    }
    guard.expects_start = false;
}

static uint32_t faulting_instruction(void) {
    uint32_t sp = gf_gpgx.cpu.registers->sp, after = vector(sp + FAULT_PC);
    for (uint32_t length = 2; length <= LONGEST_INSTRUCTION; length += 2)
        if (gf_gpgx_tap_word(after - length) == gf_gpgx_tap_word(sp + FAULT_OPCODE))
            return after - length;
    return after;
}

/* A trap is the game's own business, unless its handler is one of those that only stop the machine. */
static void check_trap(uint32_t at, uint32_t sp_before) {
    M68000 cpu = {.word = gf_gpgx_tap_word};
    if (gf_gpgx.cpu.registers->sp == sp_before - M68000_EXCEPTION_FRAME &&
        gf_m68000_is_dead_end(&cpu, gpgx_pc()))
        crash(GF_CRASH_ILLEGAL_INSTRUCTION, at);
}

void gf_gpgx_guard(void) {
    uint16_t opcode = gf_gpgx.cpu.control->opcode;
    uint32_t at = (gpgx_pc() - 2) & MEGADRIVE_ADDRESS_MASK;
    gf_gpgx_ports_cpu_runs();
    if (gf_events_maybe_watched(gf_gpgx.events, at))
        gf_events_arrive(gf_gpgx.events, gpgx_now_in_frame(), at);
    if (gf_gpgx.cpu.control->run_mode != GPGX_AFTER_ADDRESS_ERROR) {
        guard.fault_reported = false;
    } else if (at == guard.fault_handler && !guard.fault_reported) {
        guard.fault_reported = true;
        crash(GF_CRASH_ADDRESS_ERROR, faulting_instruction());
    }
    check_opcode(opcode, at);
    check_reset(opcode, at);
    uint32_t sp = gf_gpgx.cpu.registers->sp;
    gf_gpgx_flow_handler(opcode)();
    if (gf_m68000_may_trap(opcode))
        check_trap(at, sp);
}

bool gf_gpgx_is_guarded(uint16_t opcode) {
    return guard.always[opcode] || guard.watched[opcode] || guard.watches_ram;
}

void gf_gpgx_guard_open(void) {
    memset(&guard, 0, sizeof guard);
    for (int opcode = 0; opcode < M68000_OPCODES; opcode++) {
        guard.always[opcode] = is_illegal(opcode) || opcode == EMPTY || opcode == LOAD_SP_SHORT ||
                               opcode == LOAD_SP_LONG || gf_m68000_is_privileged(opcode) ||
                               gf_m68000_may_trap(opcode);
        if (guard.always[opcode])
            gf_gpgx.cpu.handlers[opcode] = gf_gpgx_guard;
    }
}

void gf_gpgx_guard_restart(void) {
    guard.expects_start = gpgx_pc() == vector(M68000_VECTOR_RESET);
    guard.has_started = gpgx_takes_vblank();
    /* A save state leaves this out, and the next address error would pass for a second one, which halts. */
    gf_gpgx.cpu.control->run_mode = 0;
    guard.fault_reported = false;
}

void gf_gpgx_tap_watch(const uint32_t *addresses, size_t count) {
    gf_events_watch(gf_gpgx.events, addresses, count);
    bool watched_ram = guard.watches_ram;
    guard.watches_ram = false;
    for (size_t i = 0; i < count; i++)
        guard.watches_ram |= addresses[i] >= MEGADRIVE_RAM_MIRRORS;
    for (int opcode = 0; opcode < M68000_OPCODES; opcode++)
        if (guard.watched[opcode] || guard.watches_ram != watched_ram) {
            guard.watched[opcode] = false;
            gf_gpgx_install(opcode);
        }
}

static void watch(uint32_t address) {
    uint16_t opcode = gf_gpgx_tap_word(address);
    guard.watched[opcode] = true;
    gf_gpgx.cpu.handlers[opcode] = gf_gpgx_guard;
}

/* A mapper may have put other code at any of the addresses. */
void gf_gpgx_guard_before_frame(void) {
    watch(guard.start = vector(M68000_VECTOR_RESET));
    watch(guard.fault_handler = vector(M68000_VECTOR_ADDRESS_ERROR));
    for (ptrdiff_t i = 0; i < arrlen(gf_gpgx.events->watches); i++)
        watch(gf_gpgx.events->watches[i].address);
}

/* For a CPU that has gone astray without meeting a guarded opcode. A fault within a fault halts it. */
void gf_gpgx_guard_after_frame(void) {
    uint32_t pc = gpgx_pc();
    if (pc % 2 || gf_gpgx.cpu.control->stopped & GPGX_HALTED)
        crash(GF_CRASH_ADDRESS_ERROR, pc);
    else if (pc >= MEGADRIVE_ROM_END && !may_hold_code(pc))
        crash(GF_CRASH_BAD_JUMP, pc);
    guard.has_started |= gpgx_takes_vblank();
}
