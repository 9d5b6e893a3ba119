/* scroll_per_tile.bin: a 1024x224 world on plane B, a pixel a frame to the left or right, a column
 * every 8. */
#include "megadrive.h"
#include "tile_columns.h"

extern const FlatMap ridge;

/* Tile 0 stays blank, for the plane that is not used. */
enum { FIRST_TILE = 1 };

int16_t camera_x;

static TileColumns columns = {
    .map = &ridge,
    .plane_table = VRAM_PLANE_B,
    .hscroll_address = VRAM_HSCROLL + 2,
    .tile_base = FIRST_TILE,
};

static int16_t speed(uint16_t pad) {
#ifdef HASTY
    return pad & PAD_A ? 3 : 2;
#else
    (void)pad;
    return 1;
#endif
}

static NAMED_IN_PROFILES void update_camera(uint16_t pad) {
    tile_columns_scroll(&columns, pad_axis(pad, PAD_LEFT, PAD_RIGHT, speed(pad)));
    camera_x = columns.offset;
}

int main(void) {
    video_init();
    video_load(&ridge.art, FIRST_TILE);
    tile_columns_fill(&columns);
    video_show();
    for (;;) {
        update_camera(pad_read(0));
        wait_for_vblank();
    }
}
