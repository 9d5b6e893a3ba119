#include "emulator/gpgx/crashes.h"

#include <glib.h>

#include "console/megadrive/cartridge.h"
#include "emulator/gpgx/emit.h"
#include "emulator/gpgx/faults.h"
#include "emulator/gpgx/hooks.h"

/* What empty memory reads as: ORI.B #0,D0. */
enum { EMPTY = 0x0000, EMPTY_RUN_BYTES = 16 };

static struct {
    GpgxObserverId observer;
    size_t rom_size;
    uint32_t start, fault_handler; /* from the vectors */
    uint32_t sp_before;            /* of the instruction that is running */
    bool was_supervisor;
    bool expects_start; /* the first instruction after a power-on or the reset button is still to come */
    bool has_started;   /* the game has since let the vertical blank in, so its start-up is over */
    bool is_fault_reported;
} crashes;

static void crash(GfFaultKind kind, uint32_t address) {
    gf_events_crash(gf_gpgx_trace.events, gf_gpgx_claim_time_in_frame(), kind, address);
}

static bool may_hold_code(uint32_t address) {
    return address >= MEGADRIVE_RAM_MIRRORS ||
           (address >= MEGADRIVE_HEADER_END && address < crashes.rom_size);
}

static bool is_empty(uint32_t address) {
    for (uint32_t offset = 0; offset < EMPTY_RUN_BYTES; offset += 2)
        if (gf_gpgx_read_word(address + offset) != EMPTY)
            return false;
    return true;
}

/* An address error runs no handler of the table, so it is noticed where the game's own handler begins. */
static void check_address_error(uint32_t address) {
    if (gf_gpgx_cpu.control->run_mode != GPGX_AFTER_ADDRESS_ERROR) {
        crashes.is_fault_reported = false;
        return;
    }
    if (address != crashes.fault_handler || crashes.is_fault_reported)
        return;
    crashes.is_fault_reported = true;
    M68000 cpu = gpgx_m68000();
    gf_gpgx_report_address_error(gf_m68000_faulting_instruction(&cpu));
}

/* The core runs code at odd addresses, where a 68000 would fault. */
static void check_opcode(uint16_t opcode, uint32_t address) {
    bool is_forbidden = !gf_gpgx_cpu.control->supervisor && gf_m68000_is_privileged(opcode);
    bool is_bad = gpgx_is_illegal(opcode) || is_forbidden;
    if (address % 2)
        crash(GF_CRASH_ADDRESS_ERROR, address);
    else if ((is_bad || opcode == EMPTY) && (!may_hold_code(address) || is_empty(address)))
        crash(GF_CRASH_BAD_JUMP, address);
    else if (is_bad)
        crash(GF_CRASH_ILLEGAL_INSTRUCTION, address);
}

static bool may_reload_sp(uint16_t opcode) {
    return opcode == M68000_LOAD_SP_SHORT || opcode == M68000_LOAD_SP_LONG;
}

/* A game restarts by its reset vector, or as SGDK does, by taking its first stack pointer again. */
static bool restarts_game(uint16_t opcode, uint32_t address) {
    if (address == crashes.start)
        return !crashes.expects_start;
    if (!crashes.has_started || !may_reload_sp(opcode))
        return false;
    M68000 cpu = gpgx_m68000();
    return gf_m68000_reloads_first_sp(&cpu, address);
}

static void check_reset(uint16_t opcode, uint32_t address) {
    if (restarts_game(opcode, address)) {
        crash(GF_CRASH_RESET, address);
        crashes.has_started = false;
    }
    if (address == crashes.start)
        crashes.expects_start = false;
}

static void before_instruction(uint16_t opcode, uint32_t address) {
    check_address_error(address);
    check_opcode(opcode, address);
    check_reset(opcode, address);
    crashes.was_supervisor = gf_gpgx_cpu.control->supervisor;
    crashes.sp_before = gf_gpgx_cpu.registers->sp;
}

static void report_trap(uint32_t address, const char *cause) {
    GfFault fault = {.kind = GF_CRASH_TRAP, .instruction = address};
    g_strlcpy(fault.detail, cause, sizeof fault.detail);
    gf_gpgx_report(&fault);
}

/* Other traps are the game's own business, unless their handler is one of those that only stop the machine.
 */
static void check_trap(uint16_t opcode, uint32_t address) {
    /* From user mode, an exception switches to the supervisor's stack. */
    bool has_trapped = crashes.was_supervisor
                           ? gf_gpgx_cpu.registers->sp == crashes.sp_before - M68000_EXCEPTION_FRAME
                           : gf_gpgx_cpu.control->supervisor != 0;
    if (!has_trapped || !gf_m68000_may_trap(opcode))
        return;
    M68000 cpu = gpgx_m68000();
    if (m68000_divides(opcode))
        report_trap(address, "a division by zero");
    else if (opcode == M68000_GCC_TRAP)
        report_trap(address, "which GCC puts for __builtin_trap() and after a null pointer's use");
    else if (gf_m68000_is_dead_end(&cpu, gpgx_pc()))
        crash(GF_CRASH_ILLEGAL_INSTRUCTION, address);
}

static bool is_always_observed(uint16_t opcode) {
    return gpgx_is_illegal(opcode) || opcode == EMPTY || may_reload_sp(opcode) ||
           gf_m68000_is_privileged(opcode) || gf_m68000_may_trap(opcode);
}

void gf_gpgx_crashes_open(size_t rom_size) {
    crashes.rom_size = rom_size;
    crashes.observer = gf_gpgx_subscribe(
        (GpgxObserver){.before_instruction = before_instruction, .after_instruction = check_trap});
    for (int opcode = 0; opcode < M68000_OPCODES; opcode++)
        if (is_always_observed(opcode))
            gf_gpgx_observe_opcode(crashes.observer, opcode, true);
}

void gf_gpgx_crashes_restart(void) {
    crashes.expects_start = gpgx_pc() == gpgx_read_address(M68000_VECTOR_RESET);
    crashes.has_started = gpgx_takes_interrupt(MEGADRIVE_VBLANK_LEVEL);
    /* A save state leaves this out, and the next address error would pass for a second one, which halts. */
    gf_gpgx_cpu.control->run_mode = 0;
    crashes.is_fault_reported = false;
}

/* A mapper may have changed the vectors, or the code that they lead to, since the last frame. */
void gf_gpgx_crashes_before_frame(void) {
    crashes.start = gpgx_read_address(M68000_VECTOR_RESET);
    crashes.fault_handler = gpgx_read_address(M68000_VECTOR_ADDRESS_ERROR);
    gf_gpgx_observe_opcode(crashes.observer, gf_gpgx_read_word(crashes.start), true);
    gf_gpgx_observe_opcode(crashes.observer, gf_gpgx_read_word(crashes.fault_handler), true);
}

/* For a CPU that has gone astray without meeting an observed opcode. A fault within a fault halts it. */
void gf_gpgx_crashes_after_frame(void) {
    uint32_t pc = gpgx_pc();
    if (pc % 2 || gf_gpgx_cpu.control->stopped & GPGX_HALTED)
        crash(GF_CRASH_ADDRESS_ERROR, pc);
    else if (pc >= MEGADRIVE_ROM_END && !may_hold_code(pc))
        crash(GF_CRASH_BAD_JUMP, pc);
    crashes.has_started |= gpgx_takes_interrupt(MEGADRIVE_VBLANK_LEVEL);
}
