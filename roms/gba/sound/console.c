#include "../../sound/scale.h"
#include "hardware.h"

enum { SQUARE_1 = 1, SQUARE_2, WAVE, FIFO, NOISE };

#define SQUARE_1_VOLUME IO16(0x62)
#define SQUARE_1_PITCH IO16(0x64)
#define SQUARE_2_VOLUME IO16(0x68)
#define SQUARE_2_PITCH IO16(0x6C)
#define WAVE_CONTROL IO16(0x70)
#define WAVE_VOLUME IO16(0x72)
#define WAVE_PITCH IO16(0x74)
#define NOISE_VOLUME IO16(0x78)
#define NOISE_PITCH IO16(0x7C)
#define SOUND_SPEAKERS IO16(0x80)
#define SOUND_MIX IO16(0x82)
#define SOUND_POWER IO16(0x84)
#define WAVE_RAM(word) IO32(0x90 + 4 * (word))
#define FIFO_A IO32(0xA0)
#define TIMER_0 IO32(0x100)

enum { TRIGGER = 0x8000, USES_LENGTH = 0x4000, IS_ON = 0x80, SECOND_BANK = 0x40, HALF_DUTY = 0x80 };
enum { LOUDEST = 0xF000, FULL_WAVE = 0x2000, LENGTH_OF_8_FRAMES = 64 - 33, FULL_MIX = 0x0306 };
enum { DMA_FOR_FIFO = 3 << 28, TIMER_ON = 1 << 23, CYCLES_PER_SAMPLE = 1024, SAMPLE_WORDS = 1024 };

#define SQUARE_NUMBER(hertz) ROUND(2048 - 131072 / (hertz))
#define WAVE_NUMBER(hertz) ROUND(2048 - 65536 / (hertz))

static uint32_t samples[SAMPLE_WORDS];

IWRAM_CODE static void on_interrupt(void) {
    REG_IF = IRQ_VBLANK;
    BIOS_IRQ_FLAGS |= IRQ_VBLANK;
}

void console_start(void) {
    /* A square wave of 16 samples, so 1,024 Hz. */
    for (int i = 0; i < SAMPLE_WORDS; i++)
        samples[i] = i & 2 ? 0x40404040 : 0xC0C0C0C0;
    SOUND_POWER = IS_ON;
    SOUND_SPEAKERS = 0xFF77;
    SOUND_MIX = FULL_MIX;
    WAVE_CONTROL = SECOND_BANK;
    for (int word = 0; word < 4; word++)
        WAVE_RAM(word) = word < 2 ? 0xFFFFFFFF : 0;
    WAVE_CONTROL = 0;
    REG_DISPCNT = 0;
    PALETTE[0] = 0;
    BIOS_IRQ_HANDLER = on_interrupt;
    REG_DISPSTAT = DISPSTAT_VBLANK_IRQ;
    REG_IE = IRQ_VBLANK;
    REG_IME = 1;
}

void console_wait(void) {
    bios_wait_for_vblank();
}

static void play_samples(void) {
    REG_DMASAD(1) = (uint32_t)samples;
    REG_DMADAD(1) = (uint32_t)&FIFO_A;
    REG_DMACNT(1) = DMA_ENABLE | DMA_FOR_FIFO | DMA_REPEAT | DMA_WORDS | DMA_DESTINATION_FIXED;
    TIMER_0 = TIMER_ON | (0x10000 - CYCLES_PER_SAMPLE);
}

/* The second square and the noise end by their length counters. */
void console_note_on(uint8_t voice, uint8_t note) {
    static const uint16_t squares[] = SCALE(SQUARE_NUMBER), waves[] = SCALE(WAVE_NUMBER);
    if (voice == SQUARE_1) {
        SQUARE_1_VOLUME = LOUDEST | HALF_DUTY;
        SQUARE_1_PITCH = TRIGGER | squares[note];
    } else if (voice == SQUARE_2) {
        SQUARE_2_VOLUME = LOUDEST | HALF_DUTY | LENGTH_OF_8_FRAMES;
        SQUARE_2_PITCH = TRIGGER | USES_LENGTH | squares[note];
    } else if (voice == WAVE) {
        WAVE_CONTROL = IS_ON;
        WAVE_VOLUME = FULL_WAVE;
        WAVE_PITCH = TRIGGER | waves[note];
    } else if (voice == FIFO) {
        play_samples();
    } else if (voice == NOISE) {
        NOISE_VOLUME = LOUDEST | LENGTH_OF_8_FRAMES;
        NOISE_PITCH = TRIGGER | USES_LENGTH | note << 4 | 1;
    }
}

void console_note_off(uint8_t voice) {
    if (voice == SQUARE_1) {
        SQUARE_1_VOLUME = 0;
    } else if (voice == WAVE) {
        WAVE_CONTROL = 0;
    } else if (voice == FIFO) {
        TIMER_0 = 0;
        REG_DMACNT(1) = 0;
    }
}
