/* Voxel Space as it is first written: every depth, two multiplies and a divide for each, run from ROM. */
#include "column.h"

const bool voxel_columns_may_merge = false;

int voxel_column(const Ray *ray, uint8_t *pixel) {
    const VoxelCamera *camera = &ray->camera;
    int rows = 0;
    for (int z = NEAR_DEPTH; z <= FAR_DEPTH; z++) {
        int32_t x = camera->x + (ray->dx * z >> (RAY_BITS - VOXEL_UNIT_BITS));
        int32_t y = camera->y + (ray->dy * z >> (RAY_BITS - VOXEL_UNIT_BITS));
        uint16_t texel = ray->terrain.near[terrain_index(x >> VOXEL_UNIT_BITS, y >> VOXEL_UNIT_BITS)];
        int32_t rise = (texel_height(texel) * VOXEL_UNIT - camera->height) * FOCAL_LENGTH / z;
        int top = SCREEN_HEIGHT - camera->horizon + ((rise + VOXEL_UNIT / 2) >> VOXEL_UNIT_BITS);
        for (; rows < top && rows < SCREEN_HEIGHT; rows++)
            pixel[rows * COLUMN_STRIDE] = (uint8_t)texel;
    }
    return rows;
}
