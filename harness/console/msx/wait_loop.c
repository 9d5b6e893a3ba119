#include "console/msx/wait_loop.h"

#include "console/msx/vdp.h"

enum { STATUS0_BLANK = 0x80, STATUS2_BLANK = 0x40 };

/* What a loop does with the VDP's control port. Each member may be GF_Z80_UNKNOWN. */
typedef struct {
    int last_written;
    int selected; /* the status register that it has selected */
    int polled;   /* the one that was selected when it read the status */
} ControlPort;

/* A port in register C is taken for the VDP's unless it is known to be another. */
static bool read_port(void *user, int port) {
    ControlPort *control = user;
    control->polled = control->selected;
    return port == GF_Z80_UNKNOWN || port == GF_VDP_CONTROL_PORT;
}

static bool write_port(void *user, int port, int value) {
    ControlPort *control = user;
    if (value == (GF_VDP_WRITES_REGISTER | GF_VDP_STATUS_NUMBER))
        control->selected = control->last_written;
    control->last_written = value;
    return port == GF_VDP_CONTROL_PORT;
}

static bool is_blank_bit(uint8_t bits, int status_register) {
    if (bits == STATUS0_BLANK)
        return status_register == GF_Z80_UNKNOWN || status_register == 0;
    if (bits == STATUS2_BLANK)
        return status_register == GF_Z80_UNKNOWN || status_register == 2;
    return false;
}

bool gf_msx_find_wait_loop(const GfZ80Memory *memory, uint16_t address, GfWaitLoop *loop) {
    ControlPort control = {GF_Z80_UNKNOWN, GF_Z80_UNKNOWN, GF_Z80_UNKNOWN};
    if (!gf_z80_read_loop(memory, &(GfZ80Ports){read_port, write_port, &control}, address, &loop->code))
        return false;
    uint8_t tested = loop->code.tested_status;
    GfLoopTurn turn = loop->code.turn;
    turn.polls_blank = is_blank_bit(tested, control.polled);
    turn.polls_device = tested && !turn.polls_blank;
    loop->needs_status_0 = tested == STATUS0_BLANK && control.polled == GF_Z80_UNKNOWN;
    loop->needs_interrupts = gf_loop_kind(turn) != GF_LOOP_WAITS;
    turn.takes_interrupts = true;
    return gf_loop_kind(turn) == GF_LOOP_WAITS;
}

static uint8_t peek_code(void *user, uint16_t address) {
    const GfCode *code = user;
    return address - code->address < code->size ? code->bytes[address - code->address] : 0;
}

bool gf_msx_is_wait_loop(GfCode code, uint32_t head_pointer, uint32_t tail) {
    (void)head_pointer;
    GfWaitLoop loop;
    if (!gf_msx_find_wait_loop(&(GfZ80Memory){peek_code, &code}, (uint16_t)tail, &loop))
        return false;
    /* Which status register is selected, only a run can tell. */
    return !loop.needs_status_0;
}
