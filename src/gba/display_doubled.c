/* 120 columns, drawn straight into a mode 4 page: video memory copies a stored byte to its neighbour, which
 * doubles each pixel for nothing. */
#include "column_pair.h"
#include "screen.h"

enum { COLUMN_BITS = 1, COLUMNS = SCREEN_WIDTH >> COLUMN_BITS, FRAMES = 1 };

static Ray ray;
/* The rows of ground in each column of each page, so that only the skyline's change needs clearing. */
static uint8_t skylines[2][COLUMNS];

void voxel_init(const VoxelTerrain *terrain) {
    ray.terrain = *terrain;
    screen_init(&(ScreenDesc){.mode = 4, .min_frames = FRAMES}, terrain);
    screen_turn_over();
}

IWRAM_CODE static void draw_columns(uint8_t *bottom, uint8_t *skyline, Probe *probes) {
    RaySweep sweep = ray_aim(&ray, ray.camera.yaw, COLUMNS, COLUMNS);
    ScreenPace pace = screen_pace(FRAMES);
    bool may_merge = voxel_columns_may_merge;
    for (int x = 0; x < COLUMNS; x += 2) {
        bool merged = may_merge && screen_is_late(pace, x, COLUMNS);
        column_pair_draw(&ray, sweep, &probes, x, merged, bottom + (x << COLUMN_BITS), 1 << COLUMN_BITS,
                         skyline + x);
    }
}

void voxel_render(const VoxelCamera *camera) {
    ray.camera = *camera;
    int page = screen_begin(camera->horizon);
    draw_columns(screen_page(page), skylines[page], screen_probes(camera, COLUMN_BITS));
}
