/* scroll.bin: a 16384x2048 world before a slower sky. The pad moves, A speeds up, and C jumps. */
#include "megadrive.h"
#include "panel.h"
#include "scroller.h"

extern const ScrollMap islands, dusk;

enum { SLOW = 2, FAST = 16, JUMP_DISTANCE = 5000, START_Y = 672 };

/* The world's top left corner on the screen. The world wraps sideways, so camera_x has no bounds. */
int32_t camera_x, camera_y = START_Y;

static Scroller foreground, background;

static void load_plane(Scroller *scroller, const ScrollMap *map, ScrollerPlane plane, uint16_t table) {
    ScrollerDesc desc = {.map = map,
                         .plane = plane,
                         .plane_table = table,
                         .hscroll_table = VRAM_HSCROLL,
                         .wrap = SCROLLER_WRAP_X};
    video_load(&map->art, 0);
    scroller_init(scroller, &desc, 0, 0);
}

static NAMED_IN_PROFILES void update_camera(uint16_t pad, uint16_t pressed) {
    int16_t speed = pad & PAD_A ? FAST : SLOW;
    camera_x += pad_axis(pad, PAD_LEFT, PAD_RIGHT, speed) + (pressed & PAD_C ? JUMP_DISTANCE : 0);
    scroller_move(&foreground, camera_x, camera_y + pad_axis(pad, PAD_UP, PAD_DOWN, speed));
    camera_y = foreground.y.camera;
    scroller_move(&background, camera_x >> 1, camera_y >> 3);
    panel_set(camera_x & (islands.width - 1), camera_y, scroller_last_column(&foreground));
}

static void flush_video(void) {
    scroller_flush(&foreground);
    scroller_flush(&background);
    panel_flush();
}

int main(void) {
    video_init();
    load_plane(&foreground, &islands, SCROLLER_PLANE_A, VRAM_PLANE_A);
    load_plane(&background, &dusk, SCROLLER_PLANE_B, VRAM_PLANE_B);
    panel_init();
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
