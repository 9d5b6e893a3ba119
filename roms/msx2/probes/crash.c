/* A square that the first joystick moves, with a slow frame and each kind of crash behind buttons:
 *   right+a+b      a slow frame, in slow_work
 *   left+up+a      a jump to nothing
 *   left+down+b    a reset
 *   right+up+b     a halt with interrupts off
 *   right+down+a   a call of panic, which waits for ever
 *   left+up+b      a call of BASIC, which C-BIOS lacks
 * It prints "ready" once, and "fire" whenever A goes down. */
#include "vdp.h"

static __sfr __at(0x2E) debug_mode_port;
static __sfr __at(0x2F) debug_data_port;
static __sfr __at(0xA0) psg_select_port;
static __sfr __at(0xA1) psg_write_port;
static __sfr __at(0xA2) psg_read_port;

enum { UP = 1, DOWN = 2, LEFT = 4, RIGHT = 8, A = 16, B = 32 };
enum { PSG_JOYSTICK = 14, PSG_CONTROL = 15, PSG_FIRST_PORT = 0x8F, PSG_SECOND_PORT = 0xCF };
enum { DEBUG_TEXT = 0x23, SQUARE = 16, SKY = 4, WHITE = 15 };
#define UNUSED_ROM 0xB000

uint8_t pad, second_pad;
uint8_t player_x = 120, player_y = 80;
uint16_t ticks;
static VdpCommand command = {.operation = VDP_HMMV};

static void print(const char *text) {
    debug_mode_port = DEBUG_TEXT;
    while (*text) {
        debug_data_port = *text++;
    }
}

static uint8_t read_joystick(uint8_t control) {
    __asm__("di");
    psg_select_port = PSG_CONTROL;
    psg_write_port = control;
    psg_select_port = PSG_JOYSTICK;
    uint8_t held = ~psg_read_port & 0x3F;
    __asm__("ei");
    return held;
}

static void fill(uint8_t x, uint8_t y, uint16_t width, uint8_t height, uint8_t color) {
    command.x = x;
    command.y = y;
    command.width = width;
    command.height = height;
    command.color = color << 4 | color;
    vdp_run(&command);
}

void slow_work(void) {
    for (volatile uint16_t i = 0; i < 1000; i++) {
    }
}

void panic(void) {
    print("panic\n");
    for (;;) {
        vdp_wait_blank();
    }
}

void jump_to_nothing(void) {
    ((void (*)(void))UNUSED_ROM)();
    ticks = 0; /* keeps the call from becoming a jump */
}

void restart(void) {
    __asm__("rst 0");
}

void hang(void) {
    __asm__("di\nhalt");
}

void call_basic(void) {
    __asm__("call 0x0159");
}

void update(void) {
    if (pad == (RIGHT | A | B)) {
        slow_work();
    } else if (pad == (LEFT | UP | A)) {
        jump_to_nothing();
    } else if (pad == (LEFT | DOWN | B)) {
        restart();
    } else if (pad == (RIGHT | UP | B)) {
        hang();
    } else if (pad == (RIGHT | DOWN | A)) {
        panic();
    } else if (pad == (LEFT | UP | B)) {
        call_basic();
    }
    ticks++;
}

void move_player(void) {
    fill(player_x, player_y, SQUARE, SQUARE, SKY);
    if (pad & LEFT && player_x > 0) {
        player_x -= 2;
    }
    if (pad & RIGHT && player_x < SCREEN_WIDTH - SQUARE) {
        player_x += 2;
    }
    if (pad & UP && player_y > 0) {
        player_y -= 2;
    }
    if (pad & DOWN && player_y < 160) {
        player_y += 2;
    }
    fill(player_x, player_y, SQUARE, SQUARE, WHITE);
}

void main(void) {
    static const uint16_t palette[16] = {0x000, 0x111, 0x611, 0x733, 0x114, 0x327, 0x151, 0x627,
                                         0x171, 0x373, 0x661, 0x664, 0x411, 0x265, 0x555, 0x777};
    vdp_set_screen5();
    vdp_set_palette(palette);
    fill(0, 0, SCREEN_WIDTH, SCREEN_HEIGHT, SKY);
    for (uint8_t color = 0; color < 16; color++) {
        fill(color * SQUARE, 180, SQUARE, 32, color);
    }
    vdp_enable_display();
    print("ready\n");
    for (;;) {
        vdp_wait_blank();
        uint8_t before = pad;
        pad = read_joystick(PSG_FIRST_PORT);
        second_pad = read_joystick(PSG_SECOND_PORT);
        if (pad & ~before & A) {
            print("fire");
        }
        move_player();
        update();
    }
}
