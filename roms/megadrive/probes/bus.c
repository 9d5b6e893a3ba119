/* DMA of each kind, a hold of the Z80's bus of a known length, and a Z80 driver whose cycles are known.
   Button A adds a fill and a copy to a frame. bus_z80.sym names the driver's code. */
#include "megadrive.h"

#define PLANTED __attribute__((noipa)) static
#define Z80_RAM ((volatile uint8_t *)0xA00000)
#define Z80_BUS (*(volatile uint16_t *)0xA11100)
#define Z80_RESET (*(volatile uint16_t *)0xA11200)

enum { Z80_LINE = 0x100, SOURCE_FILL = 0x80, SOURCE_COPY = 0xC0, COPY_COMMAND = 0xC0 };
enum { MIDDLE_LINE = 100, TILE_WORDS = 512, COLOURS = 64 };
enum { MAILBOX = 0x1001 }; /* the driver ignores it */

const uint16_t tiles[TILE_WORDS] = {1};
uint16_t colours[COLOURS], scroll[2];
volatile uint16_t restarts_z80, keeps_bus;

/* clang-format off */
static const uint8_t driver[] = {
    0x31, 0x00, 0x20,                   /* start: ld sp,0x2000 */
    0xED, 0x56, 0xFB,                   /*        im 1; ei */
    0x3A, 0x00, 0x10, 0xB7, 0x28, 0xFA, /* poll:  ld a,(0x1000); or a; jr z,poll */
    0xAF, 0x32, 0x00, 0x10,             /*        xor a; ld (0x1000),a */
    0xCD, 0x20, 0x00, 0x18, 0xF1,       /*        call mix; jr poll */
    [0x20] =
    0x06, 0x64, 0x10, 0xFE, 0xC9,       /* mix:   ld b,100; djnz $; ret */
    [0x38] =
    0xF5, 0xC5,                         /* vblank: push af; push bc */
    0x3E, 0x01, 0x32, 0x00, 0x10,       /*        ld a,1; ld (0x1000),a */
    0x06, 0x10, 0x10, 0xFE,             /*        ld b,16; djnz $, which outlasts the interrupt's line */
    0xC1, 0xF1, 0xFB, 0xC9,             /*        pop bc; pop af; ei; ret */
};
/* clang-format on */

static inline __attribute__((always_inline)) void take_bus(void) {
    Z80_BUS = Z80_LINE;
    while (Z80_BUS & Z80_LINE) {
    }
}

PLANTED void load_driver(void) {
    Z80_BUS = Z80_LINE;
    Z80_RESET = Z80_LINE;
    while (Z80_BUS & Z80_LINE) {
    }
    for (size_t i = 0; i < sizeof driver; i++)
        Z80_RAM[i] = driver[i];
    Z80_RESET = 0;
    Z80_BUS = 0;
    Z80_RESET = Z80_LINE;
}

/* From the first write to the second: 12 cycles, and 100 NOPs of 4. */
PLANTED void hold_bus(void) {
    __asm__ volatile("move.w #0x100,(%0)\n.rept 100\nnop\n.endr\nmove.w #0,(%0)"
                     :
                     : "a"(&Z80_BUS)
                     : "memory");
}

PLANTED void start_dma(uint32_t command, uint32_t source, uint16_t length) {
    MD_CONTROL = MD_REGISTER(MD_DMA_LENGTH_LOW, length & 0xFF);
    MD_CONTROL = MD_REGISTER(MD_DMA_LENGTH_HIGH, length >> 8);
    MD_CONTROL = MD_REGISTER(MD_DMA_SOURCE_LOW, source & 0xFF);
    MD_CONTROL = MD_REGISTER(MD_DMA_SOURCE_MIDDLE, source >> 8 & 0xFF);
    MD_CONTROL = MD_REGISTER(MD_DMA_SOURCE_HIGH, source >> 16);
    MD_CONTROL_LONG = command | MD_START_DMA;
}

static uint32_t source_of(const void *words) {
    return ((uint32_t)words & 0xFFFFFF) / 2;
}

static void wait_for_dma(void) {
    while (MD_CONTROL & MD_STATUS_DMA) {
    }
}

PLANTED void send_art(void) {
    start_dma(MD_WRITE_VRAM(0x2000), source_of(tiles + 32), 256);
    start_dma(MD_WRITE_CRAM(0), source_of(colours), COLOURS);
    wait_for_dma();
}

PLANTED void fill_and_copy(void) {
    start_dma(MD_WRITE_VRAM(0x4000), SOURCE_FILL << 16, 1000);
    MD_DATA = 0;
    wait_for_dma();
    start_dma(MD_ADDRESS(0x6000) | COPY_COMMAND, SOURCE_COPY << 16 | 0x2000, 100);
    wait_for_dma();
}

PLANTED void split_screen(void) {
    while (MD_HV_COUNTER >> 8 != MIDDLE_LINE) {
    }
    start_dma(MD_WRITE_VSRAM(0), source_of(scroll), 2);
    hold_bus();
    if (keeps_bus) {
        take_bus();
        Z80_RAM[MAILBOX] = 1;
    }
}

int main(void) {
    video_init();
    load_driver();
    video_show();
    for (;;) {
        wait_for_vblank();
        send_art();
        if (pad_read(0) & PAD_A)
            fill_and_copy();
        split_screen();
        if (restarts_z80)
            load_driver();
    }
}
