/* scroller_rig.bin: the scroller with its camera in a test's hands. Plane A stops at the world's edges, and
 * plane B wraps both ways. The world is random cells, so a wrong one shows, and is no whole number of planes
 * in size. */
#include "megadrive.h"
#include "scroller.h"

extern const ScrollMap patchwork;

#ifdef WITH_TILE_BASE
enum { TILE_BASE = MD_CELL_PALETTE(1) | 100 };
#else
enum { TILE_BASE = 0 };
#endif

enum { MOVE_STOPPING = 1, MOVE_WRAPPING = 2 };

/* Tests write these. With a detour, each frame has a move to that far off the camera before the real one. */
volatile int32_t camera_x, camera_y, detour_x, detour_y;
volatile uint16_t moving = MOVE_STOPPING | MOVE_WRAPPING;

/* When set, the moves wait for this line, so that the vertical interrupt can break into them. */
volatile uint16_t late_line;

static Scroller stopping, wrapping;

INTERRUPT void vblank_handler(void) {
    scroller_flush(&stopping);
    scroller_flush(&wrapping);
    vblank_count++;
}

static void move_to(int32_t x, int32_t y) {
    if (moving & MOVE_STOPPING)
        scroller_move(&stopping, x, y);
    if (moving & MOVE_WRAPPING)
        scroller_move(&wrapping, x, y);
}

int main(void) {
    video_init();
    video_load(&patchwork.art, TILE_BASE);
    ScrollerDesc desc = {.map = &patchwork,
                         .plane = SCROLLER_PLANE_A,
                         .plane_table = VRAM_PLANE_A,
                         .hscroll_table = VRAM_HSCROLL,
                         .tile_base = TILE_BASE};
    scroller_init(&stopping, &desc, 0, 0);
    desc.plane = SCROLLER_PLANE_B;
    desc.plane_table = VRAM_PLANE_B;
    desc.wrap = SCROLLER_WRAP_X | SCROLLER_WRAP_Y;
    scroller_init(&wrapping, &desc, 0, 0);
    video_show();
    for (;;) {
        while (late_line && MD_HV_COUNTER >> 8 != late_line) {
        }
        if (detour_x || detour_y)
            move_to(camera_x + detour_x, camera_y + detour_y);
        move_to(camera_x, camera_y);
        wait_for_vblank();
    }
}
