/* scroll.bin: a 16384x2048 world in front of a slower sky. The pad moves the camera, A speeds it up, and C
 * jumps. */
#include "megadrive.h"
#include "panel.h"
#include "scroller.h"

extern const ScrollMap islands, dusk;

enum { SLOW = 2, FAST = 16, JUMP_DISTANCE = 5000, START_Y = 672 };

/* The world's top left corner on the screen. The world wraps sideways, so camera_x has no bounds. */
int32_t camera_x, camera_y = START_Y;

static Scroller foreground, background;

static void load_plane(Scroller *scroller, ScrollerDesc desc) {
    desc.hscroll_table = VRAM_HSCROLL;
    desc.wrap = SCROLLER_WRAP_X;
    video_load(&desc.map->art, desc.tile_base);
    scroller_init(scroller, &desc, 0, 0);
}

static void load_level(void) {
    uint16_t dusk_tile = islands.art.tile_count, panel_tile = dusk_tile + dusk.art.tile_count;
    load_plane(&foreground,
               (ScrollerDesc){.map = &islands, .plane = SCROLLER_PLANE_A, .plane_table = VRAM_PLANE_A});
    load_plane(&background, (ScrollerDesc){.map = &dusk,
                                           .plane = SCROLLER_PLANE_B,
                                           .plane_table = VRAM_PLANE_B,
                                           .tile_base = MD_CELL_PALETTE(1) | dusk_tile});
    panel_init(MD_CELL_PALETTE(2) | panel_tile);
}

static NAMED_IN_PROFILES void update_camera(uint16_t pad, uint16_t pressed) {
    int16_t speed = pad & PAD_A ? FAST : SLOW;
    camera_x += pad_axis(pad, PAD_LEFT, PAD_RIGHT, speed) + (pressed & PAD_C ? JUMP_DISTANCE : 0);
    scroller_move(&foreground, camera_x, camera_y + pad_axis(pad, PAD_UP, PAD_DOWN, speed));
    camera_y = foreground.y.camera;
    scroller_move(&background, camera_x >> 1, camera_y >> 3);
    panel_set(camera_x & (islands.width - 1), camera_y, foreground.column);
}

static void flush_video(void) {
    scroller_flush(&foreground);
    scroller_flush(&background);
    panel_flush();
}

int main(void) {
    video_init();
    load_level();
    update_camera(0, 0);
    flush_video();
    video_show();
    for (uint16_t before = 0;;) {
        uint16_t pad = pad_read(0);
        update_camera(pad, pad & ~before);
        before = pad;
        wait_for_vblank();
        flush_video();
    }
}
