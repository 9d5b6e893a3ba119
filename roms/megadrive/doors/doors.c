/* Four doors in a row, each opened by its own buttons within a second of the last, and a crash behind them.
   Random input next to never gets through; a search that keeps its progress does. Before them lies a loading
   screen, which down+start brings back. */
#include "megadrive.h"

enum { OPEN_FRAMES = 60, LOADING_TURNS = 200000, PIXEL_FRAME = 30, TILE_STRIPES = 1, TILE_DOT = 2 };

#ifdef CHANGED
enum { IDLE_TURNS = 20, HAS_DOT = 1 };
#else
enum { IDLE_TURNS = 10, HAS_DOT = 0 };
#endif

uint16_t doors_open, frames_left, ticks;

static void spin(uint32_t turns) {
    while (turns--)
        __asm__ volatile("nop");
}

static void put_word(uint32_t command, uint16_t word) {
    video_write(command, &word, 1);
}

NAMED_IN_PROFILES static void load_level(void) {
    put_word(MD_WRITE_VRAM(VRAM_PLANE_B), 0);
    spin(LOADING_TURNS);
    put_word(MD_WRITE_VRAM(VRAM_PLANE_B), TILE_STRIPES);
}

NAMED_IN_PROFILES static void think(void) {
    spin(IDLE_TURNS);
}

NAMED_IN_PROFILES static void open_door(uint16_t door) {
    doors_open = door;
    frames_left = OPEN_FRAMES;
}

NAMED_IN_PROFILES static void try_doors(uint16_t buttons) {
    if (doors_open == 0 && buttons == (PAD_UP | PAD_A))
        open_door(1);
    else if (doors_open == 1 && buttons == (PAD_LEFT | PAD_B))
        open_door(2);
    else if (doors_open == 2 && buttons == (PAD_DOWN | PAD_C))
        open_door(3);
    else if (doors_open == 3 && buttons == (PAD_RIGHT | PAD_A))
        __asm__ volatile("illegal");
    else if (frames_left && --frames_left == 0)
        doors_open = 0;
}

int main(void) {
    video_init();
    put_word(MD_WRITE_CRAM(2), 0x0EEE);
    put_word(MD_WRITE_VRAM(TILE_STRIPES * TILE_BYTES), 0x1010);
    put_word(MD_WRITE_VRAM(TILE_DOT * TILE_BYTES), 0x1000);
    video_show();
    load_level();
    for (;;) {
        wait_for_vblank();
        uint16_t buttons = pad_read(0);
        if (++ticks == PIXEL_FRAME)
            put_word(MD_WRITE_VRAM(VRAM_PLANE_B + 2), HAS_DOT * TILE_DOT);
        if (buttons == (PAD_START | PAD_DOWN))
            load_level();
        try_doors(buttons);
        think();
    }
}
