#include "game.h"

static __sfr __at(0xA0) psg_register_port;
static __sfr __at(0xA1) psg_write_port;
static __sfr __at(0xA2) psg_read_port;
static __sfr __at(0xA9) keyboard_columns_port;
static __sfr __at(0xAA) keyboard_row_port;

enum { PSG_JOYSTICK = 14, PSG_JOYSTICK_SELECT = 15, SECOND_JOYSTICK = 0x40, TRIGGERS_AS_INPUTS = 0x03 };
enum { ROW_BITS = 0x0F, CURSOR_ROW = 8 };
enum { KEY_SPACE = 0x01, KEY_LEFT = 0x10, KEY_UP = 0x20, KEY_DOWN = 0x40, KEY_RIGHT = 0x80 };

/* The BIOS counts this down on each interrupt, and at zero scans the whole keyboard, for 5,600 cycles. */
#define SCNCNT (*(volatile uint8_t *)0xF3F6)

uint8_t controls_read(void) {
    SCNCNT = UINT8_MAX;

    /* The BIOS's interrupt handler selects other rows and registers. A pressed key reads as 0. */
    __asm__("di");
    keyboard_row_port = (keyboard_row_port & ~ROW_BITS) | CURSOR_ROW;
    uint8_t keys = ~keyboard_columns_port;
    psg_register_port = PSG_JOYSTICK_SELECT;
    psg_write_port = (psg_read_port & ~SECOND_JOYSTICK) | TRIGGERS_AS_INPUTS;
    psg_register_port = PSG_JOYSTICK;
    uint8_t controls = ~psg_read_port & (UP | DOWN | LEFT | RIGHT | FIRE);
    __asm__("ei");

    if (keys & KEY_UP) {
        controls |= UP;
    }
    if (keys & KEY_DOWN) {
        controls |= DOWN;
    }
    if (keys & KEY_LEFT) {
        controls |= LEFT;
    }
    if (keys & KEY_RIGHT) {
        controls |= RIGHT;
    }
    if (keys & KEY_SPACE) {
        controls |= FIRE;
    }
    return controls;
}
