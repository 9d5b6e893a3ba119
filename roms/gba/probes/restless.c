/* Keeps every device busy in ways that change with each tick, waits in every way, and mixes all that it can
   read of them into `digest`. A run that is a cycle off anywhere soon has another digest. */
#include "planted.h"

#define REG_SOUND(offset) IO16(0x060 + (offset))
#define REG_SOUNDCNT_H IO16(0x082)
#define REG_SOUNDCNT_X IO16(0x084)
#define REG_SOUNDBIAS IO16(0x088)
#define REG_WAVE_RAM(n) IO32(0x090 + 4 * (n))
#define FIFO(n) (0x040000A0 + 4 * (n))
#define DMA_TO_FIFO (DMA_ENABLE | 3U << 28 | DMA_WORDS | DMA_REPEAT)
#define DMA_AT_VBLANK (1U << 28)

enum { WORDS = 2048, SOUND_ON = 0x80, TRIGGER = 0x8000, HAS_LENGTH = 0x4000 };
enum { IRQ_VCOUNT = 1 << 2, IRQ_TIMER2 = 1 << 5, IRQ_DMA3 = 1 << 11, DISPSTAT_VCOUNT_IRQ = 1 << 5 };

typedef void (*Routine)(void);

/* look_alikes.S */
void jump_alike(uint32_t choice);
IWRAM_CODE void return_alike(uint32_t choice);

volatile uint32_t digest, ticks;
static uint32_t seed = 1;
static EWRAM_DATA uint32_t slow_ram[WORDS];
static uint32_t fast_ram[WORDS];

PLANTED uint32_t random_below(uint32_t power_of_two) {
    seed = seed * 1664525 + 1013904223;
    return seed >> 16 & (power_of_two - 1);
}

PLANTED void mix(uint32_t value) {
    digest = (digest << 5 | digest >> 27) + value + REG_TMCNT_L(3);
}

PLANTED void start_dma(int channel, const volatile void *from, uint32_t to, uint32_t control) {
    REG_DMACNT(channel) = 0;
    REG_DMASAD(channel) = (uint32_t)from;
    REG_DMADAD(channel) = to;
    REG_DMACNT(channel) = control;
}

PLANTED void play_samples(void) {
    REG_SOUNDCNT_H = (uint16_t)(0x000E | random_below(0x100) << 8);
    REG_SOUNDBIAS = (uint16_t)(0x200 | (random_below(8) == 0) << 14);
    for (int i = 0; i < 2; i++) {
        start_dma(1 + i, slow_ram, FIFO(i), DMA_TO_FIFO);
        REG_TMCNT_H(i) = 0;
        uint32_t is_slow = random_below(4) == 0;
        REG_TMCNT_L(i) = (uint16_t)(is_slow ? -8 - random_below(16) : -300 - random_below(1024));
        REG_TMCNT_H(i) = (uint16_t)(TIMER_ENABLE | is_slow);
    }
}

/* The wave RAM that a game reads is that of the other bank, as playing has left it. */
PLANTED void play_tones(void) {
    enum { SQUARE = 0x02, NOISE = 0x18, WAVE = 0x10 };
    REG_SOUND(SQUARE) = (uint16_t)(0xF000 | random_below(64));
    REG_SOUND(SQUARE + 2) = (uint16_t)(TRIGGER | HAS_LENGTH | random_below(2048));
    REG_SOUND(NOISE) = (uint16_t)(0xF000 | random_below(64));
    REG_SOUND(NOISE + 4) = (uint16_t)(TRIGGER | HAS_LENGTH | random_below(128));
    REG_WAVE_RAM(random_below(4)) = seed;
    REG_SOUND(WAVE) = (uint16_t)(0x80 | random_below(2) << 6);
    REG_SOUND(WAVE + 2) = (uint16_t)(0x2000 | 240 | random_below(16));
    REG_SOUND(WAVE + 4) = (uint16_t)(TRIGGER | HAS_LENGTH | 1024 | random_below(1024));
}

/* With any steps and width, and some long enough to span the frame's end. */
PLANTED void transfer(void) {
    const uint32_t *const sources[] = {slow_ram, fast_ram, (const uint32_t *)0x08000000, slow_ram};
    const uint32_t destinations[] = {(uint32_t)slow_ram, (uint32_t)fast_ram, (uint32_t)VRAM, (uint32_t)VRAM};
    uint32_t steps = random_below(2) << 21 | (random_below(4) == 0) << 24;
    uint32_t control = DMA_ENABLE | steps | random_below(2) << 26 | random_below(2) << 30;
    start_dma(3, sources[random_below(4)], destinations[random_below(4)] + sizeof fast_ram / 2,
              control | (random_below(4) ? 0 : DMA_AT_VBLANK) | (1 + random_below(WORDS / 2)));
}

PLANTED void change_colours_by_line(void) {
    uint32_t control = DMA_ENABLE | DMA_AT_HBLANK | DMA_REPEAT | 3U << 21 | (1 + random_below(8));
    start_dma(0, fast_ram, (uint32_t)PALETTE, random_below(2) ? control : 0);
}

PLANTED void change_interrupts(void) {
    REG_DISPSTAT =
        (uint16_t)(DISPSTAT_VBLANK_IRQ | DISPSTAT_HBLANK_IRQ | DISPSTAT_VCOUNT_IRQ | random_below(128) << 8);
    REG_TMCNT_H(2) = 0;
    REG_TMCNT_L(2) = (uint16_t)(-2000 - random_below(8192));
    REG_TMCNT_H(2) = TIMER_ENABLE | TIMER_IRQ;
    REG_IE = (uint16_t)(IRQ_VBLANK | (seed >> 16 & (IRQ_VCOUNT | IRQ_TIMER2 | IRQ_DMA3)) |
                        (random_below(4) ? 0 : IRQ_HBLANK));
    REG_WAITCNT = random_below(2) ? WAITCNT_FAST_ROM : 0;
}

/* The renderer keeps the bitmap's position from line to line, and a mosaic the lines before. */
PLANTED void change_picture_midway(void) {
    REG_DISPCNT = (uint16_t)(DISPCNT_BG2 | (3 + random_below(2)));
    REG_BGCNT(2) = (uint16_t)(random_below(2) << 6);
    IO16(0x04C) = (uint16_t)random_below(64);
    for (uint32_t line = 1 + random_below(128); REG_VCOUNT < line || REG_VCOUNT >= SCREEN_HEIGHT;) {
    }
    REG_BG2X = random_below(4096);
    REG_BG2PB = (uint16_t)random_below(64);
}

/* For a test to call. */
PLANTED uint32_t copy_and_sum(void) {
    dma_copy(fast_ram, slow_ram, 64);
    while (REG_DMACNT(3) & DMA_ENABLE) {
    }
    uint32_t sum = 0;
    for (int i = 0; i < 64; i++)
        sum += fast_ram[i];
    return sum;
}

PLANTED uint32_t time_a_spin(void) {
    uint32_t before = REG_TMCNT_L(3);
    spin(100000);
    return REG_TMCNT_L(3) - before;
}

PLANTED void print_long_warning(void) {
    for (int i = 0; i < 255; i++)
        ((volatile char *)0x04FFF600)[i] = 'w';
    IO16(0xFFF700) = 0x102;
}

static const Routine changes[] = {play_samples,           play_tones,        transfer,
                                  change_colours_by_line, change_interrupts, change_picture_midway,
                                  play_samples,           transfer};
static const Routine waits[] = {wait_in_bios, wait_by_halts, wait_by_vcount, wait_by_dispstat,
                                wait_by_if,   wait_by_flag,  wait_by_call,   wait_in_arm};
/* So that the linker keeps them. */
const volatile Routine callable[] = {(Routine)copy_and_sum, (Routine)time_a_spin, print_long_warning};

int main(void) {
    (void)callable[0];
    print("restless");
    for (int i = 0; i < WORDS; i++)
        slow_ram[i] = (uint32_t)i * 0x01234567;
    REG_SOUNDCNT_X = SOUND_ON;
    REG_TMCNT_H(3) = TIMER_ENABLE;
    enable_interrupts(IRQ_VBLANK);
    for (;; ticks++) {
        for (int i = 0; i < 2; i++)
            changes[random_below(8)]();
        mix(REG_SOUNDCNT_X + REG_WAVE_RAM(0) + REG_TMCNT_L(0) + REG_TMCNT_L(1) + keys_down());
        jump_alike(ticks % 4);
        return_alike(ticks % 4);
        uint32_t wait = random_below(8);
        waits[wait]();
        mix(wait);
    }
}
