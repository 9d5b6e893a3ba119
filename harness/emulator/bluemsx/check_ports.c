#include "emulator/bluemsx/check_ports.h"

#include "console/msx/faults.h"
#include "console/msx/msx.h"
#include "emulator/bluemsx/hooks.h"
#include "emulator/bluemsx/machine.h"
#include "emulator/bluemsx/sound.h"

enum { PSG_MIXER = 7, PSG_PORT_A_OUTPUT = 0x40 };
enum { PPI_CONTROL_PORT = 0xAB, PPI_SETS_MODE = 0x80, PPI_STROBED_MODES = 0x64 };
enum { MODE_1_HANDLER = 0x38, HALT = 0x76, VDP_PORTS = 4, CONTROL = GF_VDP_CONTROL_PORT - GF_VDP_DATA_PORT };

/* The last interrupt, until the code that it broke into uses the video chip again. */
typedef struct {
    enum { OVER, IN_HANDLER, RESUMED } stage;
    uint16_t resume_at, sp;
    uint32_t states[VDP_PORTS];   /* of each port, when it came */
    uint32_t culprits[VDP_PORTS]; /* the handler's first instruction to change each state, or 0 */
} Interrupt;

static struct {
    bool has_bad_bits[GF_MSX_BAD_BITS];
    uint32_t last_vram_access; /* on the core's clock */
    uint16_t mode_2_handler;   /* 0 until the game has one */
    Interrupt interrupt;
} checks;

static void check_psg(BlueAccess *write) {
    if (gf_bluemsx_sound.ports.psg_register == PSG_MIXER && write->value & PSG_PORT_A_OUTPUT)
        gf_bluemsx_report(gf_msx_bad_psg_directions(gf_bluemsx_current_instruction()));
}

static void check_ppi(BlueAccess *write) {
    if (write->value & PPI_SETS_MODE && write->value & PPI_STROBED_MODES)
        gf_bluemsx_report(gf_msx_bad_ppi_mode(gf_bluemsx_current_instruction()));
}

static void check_bad_bits(void) {
    for (int i = 0; i < GF_MSX_BAD_BITS; i++) {
        const GfMsxBadBits *bits = &gf_msx_bad_bits[i];
        bool is_set = gf_bluemsx.layout.vdp->registers[bits->number] & bits->mask;
        if (is_set && !checks.has_bad_bits[i])
            gf_bluemsx_report(gf_msx_bad_register(gf_bluemsx_current_instruction(), bits));
        checks.has_bad_bits[i] = is_set;
    }
}

/* The cycles that a V9938 may need for an access while it draws. With no sprites to fetch, it keeps up with
   any instruction, but in the text modes. */
static uint32_t cycles_for_access(const uint8_t *registers) {
    enum { IN_TEXT = 20, WITH_SPRITES = 15 };
    if (!(registers[GF_VDP_MODE1] & GF_VDP_MODE1_DISPLAY))
        return 0;
    if (gf_vdp_mode(registers)->layout == GF_VDP_TEXT)
        return IN_TEXT;
    return registers[GF_VDP_MODE2] & GF_VDP_MODE2_NO_SPRITES ? 0 : WITH_SPRITES;
}

static bool is_drawing(const uint8_t *registers) {
    int lines = gf_console_msx.timing[gf_bluemsx.retro->run.region].lines;
    uint64_t line = (gf_bluemsx_now() - gf_bluemsx.frame_start) / GF_MSX_LINE_CYCLES;
    return line >= (uint64_t)(lines - gf_vdp_lines(registers));
}

/* The core itself serves every access at once. */
static void check_speed(void) {
    enum { LONGEST_WAIT = 20 };
    uint32_t now = gf_bluemsx.layout.cpu->time,
             cycles = (now - checks.last_vram_access) / BLUE_TICKS_PER_CYCLE;
    checks.last_vram_access = now;
    const uint8_t *registers = gf_bluemsx.layout.vdp->registers;
    if (cycles < LONGEST_WAIT && cycles < cycles_for_access(registers) && is_drawing(registers))
        gf_bluemsx_report(gf_msx_too_fast_access(gf_bluemsx_current_instruction()));
}

/* What decides where a port's next byte goes. */
static uint32_t state_of(int port) {
    const BlueVdp *vdp = gf_bluemsx.layout.vdp;
    const uint32_t states[VDP_PORTS] = {(uint32_t)vdp->registers[GF_VDP_VRAM_BANK] << 14 | vdp->address,
                                        vdp->control_latched, vdp->registers[GF_VDP_PALETTE_NUMBER],
                                        vdp->registers[GF_VDP_INDIRECT_NUMBER]};
    return states[port];
}

static void end_interrupt(BlueAccess *fetch) {
    (void)fetch;
    Interrupt *interrupt = &checks.interrupt;
    if (interrupt->stage != IN_HANDLER || gf_bluemsx.layout.cpu->registers.sp != interrupt->sp)
        return;
    interrupt->stage = RESUMED;
    /* A handler may put a pointer back. */
    for (int port = 0; port < VDP_PORTS; port++)
        if (state_of(port) == interrupt->states[port])
            interrupt->culprits[port] = 0;
}

static void begin_interrupt(BlueAccess *fetch) {
    (void)fetch;
    const BlueRegisters *registers = &gf_bluemsx.layout.cpu->registers;
    Interrupt *interrupt = &checks.interrupt;
    uint16_t resume_at = gf_z80_peek_word(&gf_bluemsx.memory, registers->sp);
    /* Code that halts means its handler to run. A handler that calls the BIOS's is no new interrupt. */
    bool is_in_handler = interrupt->stage == IN_HANDLER && registers->sp < interrupt->sp &&
                         gf_z80_peek_word(&gf_bluemsx.memory, interrupt->sp - 2) == interrupt->resume_at;
    if (is_in_handler)
        return;
    *interrupt = (Interrupt){OVER, resume_at, (uint16_t)(registers->sp + 2), {0}, {0}};
    if (gf_z80_peek(&gf_bluemsx.memory, resume_at - 1) == HALT)
        return;
    interrupt->stage = IN_HANDLER;
    for (int port = 0; port < VDP_PORTS; port++)
        interrupt->states[port] = state_of(port);
    gf_bluemsx_await_fetch(resume_at, end_interrupt);
}

static void check_race(const BlueAccess *access) {
    Interrupt *interrupt = &checks.interrupt;
    if (interrupt->stage == IN_HANDLER) {
        for (int port = 0; port < VDP_PORTS; port++)
            if (!interrupt->culprits[port] && state_of(port) != interrupt->states[port])
                interrupt->culprits[port] = gf_bluemsx_current_instruction();
        return;
    }
    int port = access->address - GF_VDP_DATA_PORT;
    if (port == CONTROL && access->kind == BLUE_PORT_READ)
        return;
    interrupt->stage = OVER;
    if (interrupt->culprits[port])
        gf_bluemsx_report(gf_msx_address_race(gf_bluemsx_current_instruction(), access->address,
                                              interrupt->culprits[port]));
}

static void check_video_port(BlueAccess *access) {
    if (access->address == GF_VDP_DATA_PORT)
        check_speed();
    else if (access->kind == BLUE_PORT_WRITTEN)
        check_bad_bits();
    if (checks.interrupt.stage != OVER)
        check_race(access);
}

static void begin_mode_2_interrupt(BlueAccess *fetch) {
    if (gf_bluemsx.layout.cpu->registers.interrupt_mode == 2)
        begin_interrupt(fetch);
}

void gf_bluemsx_port_checks_open(void) {
    checks = (typeof(checks)){0};
    gf_bluemsx_subscribe_access(BLUE_PORT_WRITE, GF_MSX_PSG_WRITE_PORT, GF_MSX_PSG_WRITE_PORT, check_psg);
    gf_bluemsx_subscribe_access(BLUE_PORT_WRITE, PPI_CONTROL_PORT, PPI_CONTROL_PORT, check_ppi);
    gf_bluemsx_subscribe_access(BLUE_PORT_WRITTEN, GF_VDP_DATA_PORT, GF_VDP_INDIRECT_PORT, check_video_port);
    gf_bluemsx_subscribe_access(BLUE_PORT_READ, GF_VDP_DATA_PORT, GF_VDP_CONTROL_PORT, check_video_port);
    gf_bluemsx_subscribe_access(BLUE_FETCH, MODE_1_HANDLER, MODE_1_HANDLER, begin_interrupt);
}

void gf_bluemsx_port_checks_restart(void) {
    checks.interrupt.stage = OVER;
    for (int i = 0; i < GF_MSX_BAD_BITS; i++)
        checks.has_bad_bits[i] =
            gf_bluemsx.layout.vdp->registers[gf_msx_bad_bits[i].number] & gf_msx_bad_bits[i].mask;
}

void gf_bluemsx_port_checks_after_frame(void) {
    const BlueRegisters *registers = &gf_bluemsx.layout.cpu->registers;
    if (registers->interrupt_mode != 2)
        return;
    uint16_t handler = gf_z80_peek_word(&gf_bluemsx.memory, (uint16_t)(registers->i << 8 | 0xFF));
    if (handler == checks.mode_2_handler)
        return;
    checks.mode_2_handler = handler;
    gf_bluemsx_unsubscribe_access(begin_mode_2_interrupt);
    gf_bluemsx_subscribe_access(BLUE_FETCH, handler, handler, begin_mode_2_interrupt);
}
