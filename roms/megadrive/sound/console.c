#include "../../sound/scale.h"
#include "megadrive.h"

enum { FM = 1, PSG, DAC, PSG_BY_Z80 };

#define Z80_RAM ((volatile uint8_t *)0xA00000)
#define YM2612 ((volatile uint8_t *)0xA04000)
#define Z80_BUS (*(volatile uint16_t *)0xA11100)
#define Z80_RESET (*(volatile uint16_t *)0xA11200)
#define PSG_PORT (*(volatile uint8_t *)0xC00011)

enum { Z80_BIT = 0x100, YM_BUSY = 0x80, YM_KEYS = 0x28, YM_DAC_DATA = 0x2A, YM_DAC_ENABLE = 0x2B };
enum { FM_CHANNEL = 2, FM_BLOCK = 4, ALL_OPERATORS = 0xF0, PSG_TONE = 0x80, PSG_VOLUME = 0x90, PSG_OFF = 15 };
/* The Z80's program reads these bytes of its RAM. */
enum { DAC_DELAY = 0x100, PSG_COUNT = 0x101, DELAY_OF_1000_HERTZ = 131 };

#define FM_NUMBER(hertz) ROUND((hertz)*144 * (1 << 20) / 7670453 / (1 << (FM_BLOCK - 1)))
#define PSG_PERIOD(hertz) ROUND(3579545 / (32 * (hertz)))

/* It passes any bytes on to the PSG, and flips the DAC while it has a delay. */
static const uint8_t z80_program[] = {
    0x0E, 0x40,       /*       ld c,0x40 */
    0x21, 0x01, 0x01, /* loop: ld hl,PSG_COUNT */
    0x7E,             /*       ld a,(hl) */
    0xB7,             /*       or a */
    0x28, 0x0A,       /*       jr z,dac */
    0x47,             /*       ld b,a */
    0x36, 0x00,       /*       ld (hl),0 */
    0x23,             /* psg:  inc hl */
    0x7E,             /*       ld a,(hl) */
    0x32, 0x11, 0x7F, /*       ld (0x7F11),a */
    0x10, 0xF9,       /*       djnz psg */
    0x3A, 0x00, 0x01, /* dac:  ld a,(DAC_DELAY) */
    0xB7,             /*       or a */
    0x28, 0xE9,       /*       jr z,loop */
    0x47,             /*       ld b,a */
    0x79,             /*       ld a,c */
    0x2F,             /*       cpl */
    0x4F,             /*       ld c,a */
    0x32, 0x01, 0x40, /*       ld (0x4001),a */
    0x10, 0xFE,       /*       djnz $ */
    0x18, 0xDE,       /*       jr loop */
};

static void take_bus(void) {
    Z80_BUS = Z80_BIT;
    while (Z80_BUS & Z80_BIT) {
    }
}

/* It leaves the DAC's register selected, for the Z80. */
static void write_ym(uint8_t reg, uint8_t value) {
    take_bus();
    while (YM2612[0] & YM_BUSY) {
    }
    YM2612[0] = reg;
    YM2612[1] = value;
    while (YM2612[0] & YM_BUSY) {
    }
    YM2612[0] = YM_DAC_DATA;
    Z80_BUS = 0;
}

static void write_z80(uint16_t address, const uint8_t *bytes, uint16_t count) {
    take_bus();
    for (uint16_t i = 0; i < count; i++) {
        Z80_RAM[address + i] = bytes[i];
    }
    Z80_BUS = 0;
}

/* A sine: the last operator alone, at once at -6 dB, and at once silent again. */
static void set_instrument(void) {
    static const uint8_t settings[][2] = {{0x3C, 0x01}, {0x40, 0x7F}, {0x44, 0x7F}, {0x48, 0x7F},
                                          {0x4C, 0x08}, {0x5C, 0x1F}, {0x8C, 0x0F}, {0xB0, 0x07}};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        write_ym(settings[i][0] + FM_CHANNEL, settings[i][1]);
    }
}

void console_start(void) {
    Z80_BUS = Z80_BIT;
    Z80_RESET = Z80_BIT;
    take_bus();
    for (size_t i = 0; i < sizeof z80_program; i++) {
        Z80_RAM[i] = z80_program[i];
    }
    Z80_RAM[DAC_DELAY] = 0;
    Z80_RAM[PSG_COUNT] = 0;
    Z80_RESET = 0;
    Z80_BUS = 0;
    Z80_RESET = Z80_BIT;
    set_instrument();
    write_ym(YM_DAC_ENABLE, 0x80);
    video_init();
    /* Every cell shows the first tile, so this gives `goldframe init` a picture of dots. */
    video_write(MD_WRITE_CRAM(0), (const uint16_t[]){0x0400, 0x0EEE}, 2);
    video_write(MD_WRITE_VRAM(0), (const uint16_t[]){0x1111, 0x0000, 0x1111}, 3);
    video_show();
}

void console_wait(void) {
    wait_for_vblank();
}

/* `message` is a count, and then that many bytes. */
static void write_psg(uint8_t voice, const uint8_t *message) {
    if (voice == PSG_BY_Z80) {
        write_z80(PSG_COUNT, message, 1 + message[0]);
        return;
    }
    for (uint16_t i = 1; i <= message[0]; i++) {
        PSG_PORT = message[i];
    }
}

void console_note_on(uint8_t voice, uint8_t note) {
    static const uint16_t numbers[] = SCALE(FM_NUMBER), periods[] = SCALE(PSG_PERIOD);
    if (voice == FM) {
        write_ym(0xA4 + FM_CHANNEL, FM_BLOCK << 3 | numbers[note] >> 8);
        write_ym(0xA0 + FM_CHANNEL, numbers[note] & 0xFF);
        write_ym(YM_KEYS, ALL_OPERATORS | FM_CHANNEL);
    } else if (voice == DAC) {
        write_z80(DAC_DELAY, (const uint8_t[]){DELAY_OF_1000_HERTZ}, 1);
    } else if (voice == PSG || voice == PSG_BY_Z80) {
        write_psg(voice,
                  (const uint8_t[]){3, PSG_TONE | (periods[note] & 15), periods[note] >> 4, PSG_VOLUME | 3});
    }
}

void console_note_off(uint8_t voice) {
    if (voice == FM) {
        write_ym(YM_KEYS, FM_CHANNEL);
    } else if (voice == DAC) {
        write_z80(DAC_DELAY, (const uint8_t[]){0}, 1);
    } else if (voice == PSG || voice == PSG_BY_Z80) {
        write_psg(voice, (const uint8_t[]){1, PSG_VOLUME | PSG_OFF});
    }
}
