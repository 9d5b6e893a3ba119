/* scroll_probe.gba: streams world.png, 128 columns of one colour each, through background 1. Right moves the
 * camera 3 px a frame. While A is held no column is written: a planted fault for the scroll check. */
#include "hardware.h"

enum { WORLD_COLUMNS = 128, PLANE_CELLS = 32, TILE_WORDS = 32, SPEED = 3 };
enum { MAP_BLOCK = 8, BLOCK_WORDS = 1024, BGCNT_256_COLOURS = 1 << 7, BGCNT_MAP_SHIFT = 8 };

volatile int32_t camera_x;

static void write_column(int column) {
    for (int row = 0; row < PLANE_CELLS; row++)
        VRAM[MAP_BLOCK * BLOCK_WORDS + row * PLANE_CELLS + column % PLANE_CELLS] = column % WORLD_COLUMNS;
}

static void wait_for_vblank(void) {
    while (REG_DISPSTAT & DISPSTAT_IN_VBLANK) {
    }
    while (!(REG_DISPSTAT & DISPSTAT_IN_VBLANK)) {
    }
}

int main(void) {
    for (int column = 0; column < WORLD_COLUMNS; column++) {
        PALETTE[column + 1] = RGB15(column % 32, column / 32 * 8, 31 - column % 32);
        for (int i = 0; i < TILE_WORDS; i++)
            VRAM[column * TILE_WORDS + i] = (column + 1) << 8 | (column + 1);
    }
    for (int column = 0; column < PLANE_CELLS; column++)
        write_column(column);
    REG_BGCNT(1) = MAP_BLOCK << BGCNT_MAP_SHIFT | BGCNT_256_COLOURS;
    REG_DISPCNT = DISPCNT_BG1;

    for (;;) {
        uint16_t keys = ~REG_KEYINPUT;
        if (keys & KEY_RIGHT)
            camera_x += SPEED;
        wait_for_vblank();
        if (!(keys & KEY_A))
            write_column((camera_x + SCREEN_WIDTH) / 8);
        REG_BGHOFS(1) = camera_x;
    }
}
