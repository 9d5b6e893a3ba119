#include "emulator/gpgx/call.h"

#include <setjmp.h>
#include <string.h>

#include "console/megadrive/cartridge.h"
#include "console/megadrive/sound_chips.h"
#include "emulator/gpgx/emit.h"
#include "emulator/gpgx/faults.h"
#include "emulator/gpgx/hooks.h"
#include "emulator/gpgx/ports.h"
#include "emulator/gpgx/tap.h"

/* No code lies in the cartridge's header. */
enum { RETURN_ADDRESS = MEGADRIVE_HEADER_END - 2 };
/* The core's clock has 31 bits, and a transfer can add millions to it. */
enum { MOST_CYCLES = 250000000 };
/* No kind of transfer moves fewer in one vertical blank. */
enum { BYTES_IN_BLANK = 1024 };

static struct {
    GfRetro *retro;
    const uint8_t *clocks; /* the core's table, with those of each opcode */
    int32_t held_clock;    /* at which time stands for all but the 68000 */
    bool is_in_blank;
} calls;

void gf_gpgx_call_open(GfRetro *retro) {
    calls.retro = retro;
    calls.clocks = NULL;
}

void gf_gpgx_prepare_call(GfCall *call) {
    call->registers = gf_gpgx_read_registers(&gf_gpgx_cpu);
    call->registers.values[M68000_SP] = gf_gpgx_supervisor_sp(&gf_gpgx_cpu);
    call->registers.values[M68000_SR] = M68000_SR_SUPERVISOR | M68000_SR_INTERRUPT_MASK;
    call->return_address = RETURN_ADDRESS;
}

/* Devices. */

/* Between frames the core's VDP is still on its last line, where it cannot take a write. The start of a frame
   puts it in the blank, and runs a blank's worth of any transfer. It also changes the field of an interlaced
   picture, so starts come in pairs. Gives the clocks for which the transfer held the CPU. */
static int32_t start_blanks(int pairs) {
    int32_t held = 0;
    for (int i = 0; i < 2 * pairs; i++) {
        *gf_gpgx_cpu.clock = 0;
        gf_retro_run_until_input(calls.retro);
        held += *gf_gpgx_cpu.clock;
    }
    return held;
}

/* A switch of the display makes the core draw its last line again, so the screen is taken first. */
static void enter_blank(void) {
    gf_retro_screen(&calls.retro->emulator, &(GfError){0});
    start_blanks(1);
    calls.is_in_blank = true;
}

/* The core takes an interrupt inside the write that enables it, and unless that is a MOVE.L, it first runs
   the next instruction there. */
static unsigned access_without_interrupt(GpgxAccess access) {
    enum { MOVE_LONG = 0x2000 };
    GpgxControl *control = gf_gpgx_cpu.control, before = *control;
    control->interrupt_mask = M68000_SR_INTERRUPT_MASK;
    control->opcode = MOVE_LONG;
    unsigned value = gf_gpgx_access_unhooked(access);
    control->interrupt_mask = before.interrupt_mask;
    control->opcode = before.opcode;
    return value;
}

/* Since time stands, a device is made to seem done with its work: the VDP is read as at the end of the frame,
   and the YM2612 is never busy. */
static unsigned access_device(GpgxAccess access) {
    bool is_vdp = access.address >= VDP_PORTS && (access.address & VDP_PORT_MASK) < VDP_PSG_PORT;
    int32_t clock = *gf_gpgx_cpu.clock;
    if (is_vdp && !calls.is_in_blank)
        enter_blank();
    int32_t frame_end = gf_gpgx_trace.frame_lines * VDP_CLOCKS_PER_LINE;
    int32_t held_clock = is_vdp && !access.is_write ? frame_end : calls.held_clock;
    *gf_gpgx_cpu.clock = held_clock;
    unsigned value = access_without_interrupt(access);
    clock += *gf_gpgx_cpu.clock - held_clock;

    if (is_vdp && access.is_write && gf_gpgx_ports.started.kind != VDP_NO_DMA)
        clock += start_blanks((int)vdp_transfer_bytes(gf_gpgx_ports.started) / (2 * BYTES_IN_BLANK) + 1);
    *gf_gpgx_cpu.clock = clock;
    return md_is_fm_port(access.address) ? value & ~(FM_STATUS_BUSY << 8 | FM_STATUS_BUSY) : value;
}

/* The CPU. */

/* The core takes an interrupt inside the instruction that unmasks it. */
static void step(void) {
    GpgxControl *control = gf_gpgx_cpu.control;
    uint16_t opcode = control->opcode = gf_gpgx_read_word(gpgx_pc());
    gf_gpgx_cpu.registers->pc += 2;
    if (gf_m68000_is_privileged(opcode)) {
        uint32_t level = control->interrupt_level;
        control->interrupt_level = 0;
        gf_gpgx_cpu.handlers[opcode]();
        control->interrupt_level = level;
    } else {
        gf_gpgx_cpu.handlers[opcode]();
    }
    *gf_gpgx_cpu.clock += calls.clocks[opcode];
}

static void run(const GfCall *call) {
    /* The core jumps here from an access at an odd address. It sets the buffer anew for each scanline. */
    if (setjmp(gf_gpgx_cpu.address_error->trap) != 0) {
        gf_gpgx_report_address_error(gf_gpgx_accessing_instruction());
        return;
    }
    int32_t limit = (int32_t)GF_MIN(call->most_cycles, MOST_CYCLES) * VDP_CLOCKS_PER_CYCLE;
    while (gpgx_pc() != call->return_address && *gf_gpgx_cpu.clock < limit) {
        step();
        if (gf_gpgx_cpu.control->stopped || calls.retro->events.crashes)
            return;
    }
}

static GfCallResult conclude(const GfCall *call) {
    GfCallResult result = {.end = GF_CALL_ENDLESS,
                           .registers = gf_gpgx_read_registers(&gf_gpgx_cpu),
                           .cycles = *gf_gpgx_cpu.clock / VDP_CLOCKS_PER_CYCLE};
    if (calls.retro->events.crashes)
        result.end = GF_CALL_CRASHED;
    else if (gpgx_pc() == call->return_address)
        result.end = GF_CALL_RETURNED;
    return result;
}

bool gf_gpgx_call(const GfCall *call, GfCallResult *result, GfError *error) {
    if (!calls.clocks)
        calls.clocks = gf_gpgx_find_opcode_clocks(&calls.retro->core);
    if (!calls.clocks)
        return gf_error(error, "cannot call a function: the 68000's table of cycles was not found in this "
                               "build of Genesis Plus GX");
    GpgxSavedCpu game = gf_gpgx_save_cpu(&gf_gpgx_cpu);
    calls.held_clock = game.clock;
    calls.is_in_blank = false;
    *gf_gpgx_cpu.clock = 0;
    gf_gpgx_cpu.control->stopped = 0;
    gf_gpgx_cpu.control->run_mode = 0;
    gf_gpgx_write_registers(&gf_gpgx_cpu, &call->registers);

    gf_gpgx_tap_before_call();
    gf_gpgx_wrap_devices(access_device);
    run(call);
    gf_gpgx_wrap_devices(NULL);
    calls.retro->stop = (GfStop){0};
    gf_gpgx_tap_after_call();

    *result = conclude(call);
    gf_events_end_frame(&calls.retro->events);
    gf_gpgx_restore_cpu(&gf_gpgx_cpu, &game);
    return true;
}
