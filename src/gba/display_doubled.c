/* 120 columns, drawn straight into a mode 4 page: video memory copies a stored byte to its neighbour, which
 * doubles each pixel for nothing. */
#include "column.h"
#include "screen.h"

enum { COLUMNS = SCREEN_WIDTH / 2, FRAMES = 1, LATE_CHECK_COLUMNS = 4 };

static Ray ray;
/* The rows of ground in each column of each page, so that only the skyline's change needs clearing. */
static uint8_t skylines[2][COLUMNS];

void voxel_init(const VoxelTerrain *terrain) {
    ray.terrain = *terrain;
    screen_init(&(ScreenDesc){.mode = 4, .min_frames = FRAMES}, terrain);
    screen_turn_over();
}

IWRAM_CODE static void draw_columns(uint8_t *bottom, uint8_t *skyline) {
    RaySweep sweep = ray_aim(&ray, ray.camera.yaw, COLUMNS, COLUMNS);
    for (int first = 0; first < COLUMNS; first += LATE_CHECK_COLUMNS) {
        ray.hurry = screen_is_late(FRAMES, first, COLUMNS);
#pragma GCC unroll LATE_CHECK_COLUMNS
        for (int i = 0; i < LATE_CHECK_COLUMNS; i++, bottom += 2, skyline++) {
            int rows = voxel_column(&ray, bottom);
            if (rows < *skyline)
                column_trim(bottom, *skyline, rows);
            *skyline = (uint8_t)rows;
            ray_next(&ray, sweep);
        }
    }
}

void voxel_render(const VoxelCamera *camera) {
    ray.camera = *camera;
    int page = screen_begin(camera->horizon);
    draw_columns(screen_page(page), skylines[page]);
}
