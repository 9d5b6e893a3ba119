#include "../../faults.h"
#include "hardware.h"

enum { COLUMNS = 32, ROWS = 32, MAP_BLOCK = 8, MAP_BLOCK_WORDS = 0x400, BGCNT_MAP_SHIFT = 8 };
enum {
    SPRITE_TILE_WORDS = 0x8000,
    SPRITE_PALETTE = 256,
    SPRITES = 128,
    SPRITE_WORDS = 4,
    SPRITE_HIDDEN = 1 << 9
};

#define MAP (VRAM + MAP_BLOCK * MAP_BLOCK_WORDS)
#define BLEMISH_CELL MAP[BLEMISH_ROW * COLUMNS + BLEMISH_COLUMN]

static void load_tiles(volatile uint16_t *words) {
    for (int tile = 0; tile < TILES; tile++)
        for (int y = 0; y < 8; y++)
            for (int left = 0; left < 8; left += 4) {
                uint16_t word = 0;
                for (int x = 0; x < 4; x++)
                    word |= tile_pixel(tile, left + x, y) << 4 * x;
                *words++ = word;
            }
}

static void wait_for_vblank(void) {
    while (REG_VCOUNT == SCREEN_HEIGHT) {
    }
    while (REG_VCOUNT != SCREEN_HEIGHT) {
    }
}

static void show_faults(uint16_t covered_tile) {
    PALETTE[FLOOR] = RGB15(0, 0, 9);
    PALETTE[WALL] = tint ? RGB15(31, 0, 0) : RGB15(0, 31, 0);
    PALETTE[BLOCK] = PALETTE[SPRITE_PALETTE + BLOCK] = RGB15(31, 31, 31);
    PALETTE[SPRITE_PALETTE + FIGURE] = RGB15(31, 31, 0);
    OAM[0] = (uint8_t)(SPRITE_Y - shift);
    OAM[1] = SPRITE_X;
    OAM[2] = costume ? BLOCK_TILE : FIGURE_TILE;
    REG_BGVOFS(0) = shift + slip;
    BLEMISH_CELL = blemish ? BLOCK_TILE : covered_tile;
}

int main(void) {
    load_tiles(VRAM);
    load_tiles(VRAM + SPRITE_TILE_WORDS);
    for (int sprite = 0; sprite < SPRITES; sprite++)
        OAM[sprite * SPRITE_WORDS] = SPRITE_HIDDEN;
    REG_BGCNT(0) = MAP_BLOCK << BGCNT_MAP_SHIFT;
    REG_DISPCNT = DISPCNT_BG0 | DISPCNT_OBJ | DISPCNT_OBJ_1D;
    for (;;) {
        start_maze();
        for (int cell = 0; cell < COLUMNS * ROWS; cell++)
            MAP[cell] = next_tile();
        uint16_t covered_tile = BLEMISH_CELL;
        for (uint8_t drawn = maze; drawn == maze; shift += drift) {
            wait_for_vblank();
            show_faults(covered_tile);
            ready = READY;
        }
    }
}
