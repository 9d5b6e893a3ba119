/* The SCC needs the KonamiSCC mapper, and MSX-MUSIC its extension. */
#include "../../sound/scale.h"

enum { PSG = 1, SCC, MUSIC };

static __sfr __at(0xA0) psg_address_port;
static __sfr __at(0xA1) psg_write_port;
static __sfr __at(0x7C) music_address_port;
static __sfr __at(0x7D) music_write_port;

#define SCC_SWITCH (*(volatile uint8_t *)0x9000)
#define SCC_REGISTERS ((volatile uint8_t *)0x9800)

enum { PSG_MIXER = 7, PSG_VOLUME = 8, PSG_ONLY_TONE_A = 0xBE, PSG_LEVEL = 13 };
enum { SCC_ON = 0x3F, SCC_WAVE_SIZE = 32, SCC_PERIOD = 0x80, SCC_VOLUME = 0x8A, SCC_ENABLE = 0x8F };
enum { MUSIC_NUMBER = 0x10, MUSIC_KEY = 0x20, MUSIC_VOLUME = 0x30, KEY_DOWN = 0x10, FLUTE = 4, BLOCK = 4 };

#define PSG_PERIOD_OF(hertz) ROUND(1789772.5 / (16 * (hertz)))
#define SCC_PERIOD_OF(hertz) ROUND(3579545.0 / (32 * (hertz)) - 1)
#define MUSIC_NUMBER_OF(hertz) ROUND((hertz)*72 * 262144.0 / 3579545 / (1 << (BLOCK - 1)))

/* The BIOS's interrupt reads the joystick through the same ports. */
static void write_psg(uint8_t reg, uint8_t value) {
    __asm__("di");
    psg_address_port = reg;
    psg_write_port = value;
    __asm__("ei");
}

/* The chip needs 12 cycles after an address, and 84 after a value. */
static void write_music(uint8_t reg, uint8_t value) {
    music_address_port = reg;
    __asm__("push af\npop af");
    music_write_port = value;
    __asm__("ex (sp),hl\nex (sp),hl\nex (sp),hl\nex (sp),hl");
}

void console_start(void) {
    write_psg(PSG_MIXER, PSG_ONLY_TONE_A);
}

void console_wait(void) {
    __asm__("halt");
}

static void play_scc(uint16_t period) {
    SCC_SWITCH = SCC_ON;
    for (uint8_t i = 0; i < SCC_WAVE_SIZE; i++) {
        SCC_REGISTERS[i] = i < SCC_WAVE_SIZE / 2 ? 0x7F : 0x80;
    }
    SCC_REGISTERS[SCC_PERIOD] = period & 0xFF;
    SCC_REGISTERS[SCC_PERIOD + 1] = period >> 8;
    SCC_REGISTERS[SCC_VOLUME] = 15;
    SCC_REGISTERS[SCC_ENABLE] = 1;
}

void console_note_on(uint8_t voice, uint8_t note) {
    static const uint16_t psg_periods[] = SCALE(PSG_PERIOD_OF), scc_periods[] = SCALE(SCC_PERIOD_OF),
                          numbers[] = SCALE(MUSIC_NUMBER_OF);
    if (voice == PSG) {
        write_psg(0, psg_periods[note] & 0xFF);
        write_psg(1, psg_periods[note] >> 8);
        write_psg(PSG_VOLUME, PSG_LEVEL);
    } else if (voice == SCC) {
        play_scc(scc_periods[note]);
    } else if (voice == MUSIC) {
        write_music(MUSIC_VOLUME, FLUTE << 4);
        write_music(MUSIC_NUMBER, numbers[note] & 0xFF);
        write_music(MUSIC_KEY, KEY_DOWN | BLOCK << 1 | numbers[note] >> 8);
    }
}

void console_note_off(uint8_t voice) {
    if (voice == PSG) {
        write_psg(PSG_VOLUME, 0);
    } else if (voice == SCC) {
        SCC_REGISTERS[SCC_ENABLE] = 0;
    } else if (voice == MUSIC) {
        write_music(MUSIC_KEY, 0);
    }
}
