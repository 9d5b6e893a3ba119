/* DMA of each kind. Sound, a wave on each scanline and the sprites repeat by themselves; button A adds a fill
   to a frame. */
#include "probe.h"

#define SOUND_MIX IO16(0x82)
#define SOUND_POWER IO16(0x84)
#define FIFO_A IO32(0xA0)
#define DMA_AT_VBLANK (1U << 28)
#define DMA_FOR_FIFO (3U << 28)
#define DMA_DESTINATION_RELOADS (3U << 21)

enum { SOUND_ON = 0x80, FIFO_A_AT_FULL = 0x0306 };
enum { SAMPLES_IN_FRAME = 304, MIDDLE_LINE = 100 };

const uint32_t tiles[256] = {1};
const uint32_t song[0x4000] = {1};
const uint32_t sprites[0x4000] = {1};
uint16_t wave[SCREEN_HEIGHT + 1];
uint32_t buffer[100], zero;

PLANTED void start_dma(int channel, volatile void *to, const void *from, uint32_t control) {
    REG_DMACNT(channel) = 0;
    REG_DMASAD(channel) = (uint32_t)from;
    REG_DMADAD(channel) = (uint32_t)to;
    REG_DMACNT(channel) = DMA_ENABLE | control;
}

PLANTED void start_repeats(void) {
    SOUND_POWER = SOUND_ON;
    SOUND_MIX = FIFO_A_AT_FULL;
    start_dma(1, &FIFO_A, song, DMA_FOR_FIFO | DMA_REPEAT | DMA_WORDS | DMA_DESTINATION_FIXED);
    start_dma(2, OAM, sprites, DMA_AT_VBLANK | DMA_REPEAT | DMA_WORDS | DMA_DESTINATION_RELOADS | 16);
    REG_TMCNT_L(0) = 0x10000 - FRAME_CYCLES / SAMPLES_IN_FRAME;
    REG_TMCNT_H(0) = TIMER_ENABLE;
}

PLANTED void send_art(void) {
    start_dma(0, &REG_BGHOFS(0), wave, DMA_AT_HBLANK | DMA_REPEAT | DMA_DESTINATION_FIXED | 1);
    start_dma(3, VRAM + 0x1000, tiles + 16, DMA_WORDS | 128);
    if (keys_down() & KEY_A)
        start_dma(3, buffer + 1, &zero, DMA_WORDS | DMA_SOURCE_FIXED | 99);
}

PLANTED void split_screen(void) {
    while (REG_VCOUNT != MIDDLE_LINE) {
    }
    start_dma(3, PALETTE, tiles, 16);
}

int main(void) {
    REG_DISPCNT = 0;
    enable_interrupts(IRQ_VBLANK);
    start_repeats();
    for (;;) {
        bios_wait_for_vblank();
        send_art();
        split_screen();
    }
}
