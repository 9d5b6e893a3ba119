#include "../../faults.h"
#include "vdp.h"

enum { COLUMNS = 32, ROWS = 32, TILE_PAGE = 1, VDP_R_SCROLL = 23 };
enum { NAVY = 0x002, GREEN = 0x700, RED = 0x070, WHITE = 0x777 };

static uint16_t palette[16] = {0, NAVY, GREEN, WHITE};
static VdpCommand copy = {.source_page = TILE_PAGE, .width = 8, .height = 8, .operation = VDP_HMMM};
static uint8_t covered_tile; /* what the blemish hides */

static void load_tiles(void) {
    for (uint8_t y = 0; y < 8; y++) {
        VdpAddress row = {TILE_PAGE * 2, (y & 1) << 7, y >> 1 | VDP_WRITE}; /* a row is 128 bytes */
        vdp_seek(&row);
        for (uint8_t x = 0; x < TILES * 8; x += 2) {
            vdp_data_port = tile_pixel(x / 8, x % 8, y) << 4 | tile_pixel(x / 8, x % 8 + 1, y);
        }
    }
}

static void put_tile(uint8_t tile, uint8_t column, uint8_t row) {
    copy.source_x = tile * 8;
    copy.x = column * 8;
    copy.y = row * 8;
    vdp_run(&copy);
}

static void draw_maze(void) {
    start_maze();
    for (uint8_t row = 0; row < ROWS; row++) {
        for (uint8_t column = 0; column < COLUMNS; column++) {
            uint8_t tile = next_tile();
            put_tile(tile, column, row);
            if (row == BLEMISH_ROW && column == BLEMISH_COLUMN) {
                covered_tile = tile;
            }
        }
    }
}

static void show_faults(void) {
    palette[WALL] = tint ? RED : GREEN;
    vdp_set_register(VDP_R_SCROLL, shift + slip);
    vdp_set_palette(palette);
    put_tile(blemish ? BLOCK_TILE : covered_tile, BLEMISH_COLUMN, BLEMISH_ROW);
}

void main(void) {
    vdp_set_screen5();
    load_tiles();
    vdp_enable_display();
    for (;;) {
        draw_maze();
        for (uint8_t drawn = maze; drawn == maze; shift += drift) {
            vdp_wait_blank();
            show_faults();
            ready = READY;
        }
    }
}
