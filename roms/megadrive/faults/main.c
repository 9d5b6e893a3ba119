#include "../../faults.h"
#include "megadrive.h"

enum { COLUMNS = 64, ROWS = 32, SPRITE_ORIGIN = 128 };
enum { NAVY = 0x0400, GREEN = 0x00E0, RED = 0x000E, WHITE = 0x0EEE, YELLOW = 0x00EE };

static uint16_t covered_tile; /* what the blemish hides */

static void load_tiles(void) {
    MD_CONTROL_LONG = MD_WRITE_VRAM(0);
    for (int tile = 0; tile < TILES; tile++)
        for (int y = 0; y < 8; y++) {
            uint32_t row = 0;
            for (int x = 0; x < 8; x++)
                row = row << 4 | tile_pixel(tile, x, y);
            MD_DATA_LONG = row;
        }
}

static void draw_maze(void) {
    start_maze();
    MD_CONTROL_LONG = MD_WRITE_VRAM(VRAM_PLANE_A);
    for (int cell = 0; cell < COLUMNS * ROWS; cell++) {
        uint16_t tile = next_tile();
        MD_DATA = tile;
        if (cell == BLEMISH_ROW * COLUMNS + BLEMISH_COLUMN)
            covered_tile = tile;
    }
}

static void show_faults(void) {
    uint16_t palette[] = {0, NAVY, tint ? RED : GREEN, WHITE, YELLOW};
    uint16_t sprite[] = {SPRITE_ORIGIN + SPRITE_Y - shift, 0, costume ? BLOCK_TILE : FIGURE_TILE,
                         SPRITE_ORIGIN + SPRITE_X};
    uint16_t scroll = shift + slip, cell = blemish ? BLOCK_TILE : covered_tile;
    video_write(MD_WRITE_CRAM(0), palette, sizeof palette / sizeof *palette);
    video_write(MD_WRITE_VRAM(VRAM_SPRITES), sprite, sizeof sprite / sizeof *sprite);
    video_write(MD_WRITE_VSRAM(0), &scroll, 1);
    video_write(MD_WRITE_VRAM(VRAM_PLANE_A + (BLEMISH_ROW * COLUMNS + BLEMISH_COLUMN) * 2), &cell, 1);
}

int main(void) {
    video_init();
    load_tiles();
    video_show();
    for (;;) {
        draw_maze();
        for (uint8_t drawn = maze; drawn == maze; shift += drift) {
            wait_for_vblank();
            show_faults();
            ready = READY;
        }
    }
}
