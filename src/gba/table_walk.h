/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* The inner loop by look-up, with no multiply or divide, for the two versions that use the tables. */
#ifndef VOXEL_TABLE_WALK_H
#define VOXEL_TABLE_WALK_H

#include "ray.h"
#include "tables.h"

typedef void PutPixel(const Ray *ray, void *column, int row, uint8_t colour);

/* Samples every `step`th depth and hands `put` each pixel, counting rows from the bottom. It leaves as soon
 * as the column is full. Returns the rows covered. */
ALWAYS_INLINE int table_walk(const Ray *ray, int step, PutPixel *put, void *column) {
    const VoxelCamera *camera = &ray->camera;
    const uint16_t *map = ray->terrain.near;
    int32_t x = camera->x >> (VOXEL_UNIT_BITS - TABLE_OFFSET_BITS);
    int32_t y = camera->y >> (VOXEL_UNIT_BITS - TABLE_OFFSET_BITS);
    int along_x = TABLE_WIDTH / 2 + round_off(ray->dx, RAY_BITS - TABLE_DIRECTION_BITS);
    int along_y = TABLE_WIDTH / 2 + round_off(ray->dy, RAY_BITS - TABLE_DIRECTION_BITS);
    int eye = TABLE_WIDTH / 2 - (camera->height >> VOXEL_UNIT_BITS);
    int horizon = SCREEN_HEIGHT - camera->horizon;
    int rows = 0;
    for (int depth = 0; depth < TABLE_DEPTHS; depth += step) {
        const TableRow *table = &voxel_tables[depth];
        uint16_t texel = map[terrain_index((x + table->offset[along_x]) >> TABLE_OFFSET_BITS,
                                           (y + table->offset[along_y]) >> TABLE_OFFSET_BITS)];
        for (int top = horizon + table->rise[eye + texel_height(texel)]; rows < top;) {
            put(ray, column, rows, (uint8_t)texel);
            if (++rows == SCREEN_HEIGHT)
                return rows;
        }
    }
    return rows;
}

#endif
