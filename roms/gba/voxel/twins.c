/* A test ROM: draws seeded random columns with the tuned loop and with its plain twin, and counts those that
 * differ. Cameras go wherever voxel.h allows, underground too. */
#include "column.h"
#include "random_bits.h"

#ifdef TWINS_OF_TABLES
#include "table_walk.h"

static void fill_rows(void *column, int from, int to, uint8_t colour) {
    for (int row = from; row < to; row++)
        ((uint8_t *)column)[row * COLUMN_STRIDE] = colour;
}

static int draw_plainly(const Ray *ray, uint8_t *pixel) {
    TableEye eye = table_eye(ray);
    return table_walk(&eye, ray, 1, fill_rows, pixel);
}
#else
#include "bands.h"

static int draw_plainly(const Ray *ray, uint8_t *pixel) {
    return voxel_column_plain(ray, pixel, FAR_DEPTH + 1);
}
#endif

extern const VoxelTerrain island;

volatile uint32_t columns, mismatches, full_columns, empty_columns;

enum { GUARD_ROW = SCREEN_HEIGHT + COLUMN_OVERSHOOT, ROWS = GUARD_ROW + 1 };
/* The tuned loop draws in column 0 and the plain one in column 1. */
EWRAM_DATA static uint8_t canvas[ROWS][COLUMN_STRIDE];

static void aim_anywhere(Ray *ray) {
    VoxelCamera *camera = &ray->camera;
    camera->x = random_bits(20) - (1 << 19);
    camera->y = random_bits(20) - (1 << 19);
    int ground =
        texel_height(island.near[terrain_index(camera->x >> VOXEL_UNIT_BITS, camera->y >> VOXEL_UNIT_BITS)]);
    camera->height = random_bits(2) ? ground * VOXEL_UNIT + random_bits(14) : random_bits(17);
    camera->horizon = (int16_t)(random_bits(2) ? random_bits(7) : random_bits(9) - SCREEN_HEIGHT);
    RaySweep sweep = ray_aim(ray, (uint16_t)random_bits(16), SCREEN_WIDTH, SCREEN_WIDTH);
    int32_t column = random_bits(7);
    ray_next(ray, (RaySweep){sweep.dx * column, sweep.dy * column});
}

int main(void) {
    REG_WAITCNT = WAITCNT_FAST_ROM;
    for (Ray ray = {.terrain = island};; columns++) {
        for (int row = 0; row < ROWS; row++)
            canvas[row][0] = canvas[row][1] = 0;
        aim_anywhere(&ray);
        int rows = voxel_column(&ray, &canvas[0][0]);
        bool same = rows == draw_plainly(&ray, &canvas[0][1]) && canvas[GUARD_ROW][0] == 0;
        for (int row = 0; row < SCREEN_HEIGHT; row++)
            same &= canvas[row][0] == canvas[row][1];
        mismatches += !same;
        full_columns += rows == SCREEN_HEIGHT;
        empty_columns += rows == 0;
    }
}
