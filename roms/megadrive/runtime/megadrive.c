#include "megadrive.h"

#define PAD_DATA ((volatile uint16_t *)0xA10002)
#define PAD_DIRECTION ((volatile uint16_t *)0xA10008)

enum { PAD_SELECT_PIN = 0x40 };
enum { VRAM_WORDS = 0x8000, CRAM_WORDS = 64, VSRAM_WORDS = 40 };
enum { PALETTE_LINES = 4, LINE_COLOURS = 16 };
enum { MODE_2_BLANKED = MD_MODE_2_MEGA_DRIVE | MD_MODE_2_DMA };

volatile uint16_t vblank_count;

static void video_clear(uint32_t command, uint16_t words) {
    MD_CONTROL_LONG = command;
    for (uint16_t i = 0; i < words / 2; i++)
        MD_DATA_LONG = 0;
}

void video_init(void) {
    static const uint16_t registers[] = {
        MD_REGISTER(MD_MODE_1, MD_MODE_1_FULL_COLOUR),
        MD_REGISTER(MD_MODE_2, MODE_2_BLANKED),
        MD_REGISTER(MD_PLANE_A_TABLE, VRAM_PLANE_A >> 10),
        MD_REGISTER(MD_WINDOW_TABLE, VRAM_WINDOW >> 10),
        MD_REGISTER(MD_PLANE_B_TABLE, VRAM_PLANE_B >> 13),
        MD_REGISTER(MD_SPRITE_TABLE, VRAM_SPRITES >> 9),
        MD_REGISTER(MD_BACKDROP, 0),
        MD_REGISTER(MD_HBLANK_LINES, 0xFF),
        MD_REGISTER(MD_MODE_3, 0),
        MD_REGISTER(MD_MODE_4, MD_MODE_4_H40),
        MD_REGISTER(MD_HSCROLL_TABLE, VRAM_HSCROLL >> 10),
        MD_REGISTER(MD_INCREMENT, 2),
        MD_REGISTER(MD_PLANE_SIZE, MD_PLANE_SIZE_64X32),
        MD_REGISTER(MD_WINDOW_X, 0),
        MD_REGISTER(MD_WINDOW_Y, 0),
    };
    interrupts_off();
    /* Reading the status abandons a command that the reset button cut in half. */
    (void)MD_CONTROL;
    for (size_t i = 0; i < sizeof registers / sizeof *registers; i++)
        MD_CONTROL = registers[i];
    video_clear(MD_WRITE_VRAM(0), VRAM_WORDS);
    video_clear(MD_WRITE_CRAM(0), CRAM_WORDS);
    video_clear(MD_WRITE_VSRAM(0), VSRAM_WORDS);
}

void video_show(void) {
    MD_CONTROL = MD_REGISTER(MD_MODE_2, MODE_2_BLANKED | MD_MODE_2_VBLANK_INTERRUPT);
    interrupts_on();
    wait_for_vblank();
    MD_CONTROL = MD_REGISTER(MD_MODE_2, MODE_2_BLANKED | MD_MODE_2_VBLANK_INTERRUPT | MD_MODE_2_DISPLAY);
}

void video_write(uint32_t command, const uint16_t *words, uint16_t count) {
    MD_CONTROL = MD_REGISTER(MD_INCREMENT, 2);
    MD_CONTROL_LONG = command;
    while (count--)
        MD_DATA = *words++;
}

void video_load(const ScrollArt *art, uint16_t tile_base) {
    uint16_t tile = art->first_tile + tile_base % MD_CELL_FLIP_X;
    uint16_t line = art->first_palette + tile_base / MD_CELL_PALETTE(1) % PALETTE_LINES;
    video_write(MD_WRITE_VRAM(tile * TILE_BYTES), art->tiles, art->tile_count * (TILE_BYTES / 2));
    video_write(MD_WRITE_CRAM(line * LINE_COLOURS * 2), art->colours, art->palette_count * LINE_COLOURS);
}

void wait_for_vblank(void) {
    uint16_t seen = vblank_count;
    while (vblank_count == seen) {
    }
}

static uint16_t pad_half(uint16_t pad, uint16_t select) {
    PAD_DATA[pad] = select;
    /* The pad's multiplexer needs a moment to settle. Its buttons read 0 when down. */
    __asm__ volatile("nop\n\tnop");
    return ~PAD_DATA[pad];
}

uint16_t pad_read(uint16_t pad) {
    PAD_DIRECTION[pad] = PAD_SELECT_PIN;
    uint16_t a_and_start = pad_half(pad, 0) << 2 & (PAD_A | PAD_START);
    return a_and_start | (pad_half(pad, PAD_SELECT_PIN) & (PAD_A - 1));
}

void *memcpy(void *to, const void *from, size_t size) {
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)to)[i] = ((const uint8_t *)from)[i];
    return to;
}

void *memset(void *to, int byte, size_t size) {
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)to)[i] = byte;
    return to;
}
