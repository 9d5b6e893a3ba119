/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* The inner loop by look-up, with no multiply or divide, for the two versions that use the tables. */
#ifndef VOXEL_TABLE_WALK_H
#define VOXEL_TABLE_WALK_H

#include "ray.h"
#include "tables.h"

/* A camera, in the tables' terms. */
typedef struct {
    uint32_t x, y;                       /* as offsets are */
    const int16_t (*rises)[TABLE_WIDTH]; /* by the ground's height */
    int horizon;                         /* in rows from the bottom */
    const uint16_t *map;
} TableEye;

ALWAYS_INLINE const uint16_t *table_offsets(int32_t direction) {
    return voxel_tables.offset[TABLE_ROWS / 2 + round_off(direction, RAY_BITS - TABLE_DIRECTION_BITS)];
}

ALWAYS_INLINE uint32_t table_place(int32_t position) {
    return (uint32_t)position >> (VOXEL_UNIT_BITS - TABLE_OFFSET_BITS) &
           ((TERRAIN_SIZE << TABLE_OFFSET_BITS) - 1);
}

ALWAYS_INLINE TableEye table_eye(const Ray *ray) {
    const VoxelCamera *camera = &ray->camera;
    return (TableEye){.x = table_place(camera->x),
                      .y = table_place(camera->y),
                      .rises = &voxel_tables.rise[TABLE_ROWS / 2 - (camera->height >> VOXEL_UNIT_BITS)],
                      .horizon = SCREEN_HEIGHT - camera->horizon,
                      .map = ray->terrain.near};
}

/* Draws the rows from `from` up to but not including `to`, counted from the bottom. */
typedef void FillRows(void *column, int from, int to, uint8_t colour);

/* Samples every `step`th depth, and leaves as soon as the column is full. Returns the rows covered. */
ALWAYS_INLINE int table_walk(const TableEye *eye, const Ray *ray, int step, FillRows *fill, void *column) {
    const uint16_t *along_x = table_offsets(ray->dx), *along_y = table_offsets(ray->dy);
    int rows = 0;
    for (int depth = 0; depth < TABLE_DEPTHS; depth += step) {
        uint16_t texel = eye->map[terrain_index((int32_t)(eye->x + along_x[depth]) >> TABLE_OFFSET_BITS,
                                                (int32_t)(eye->y + along_y[depth]) >> TABLE_OFFSET_BITS)];
        int top = eye->horizon + eye->rises[texel_height(texel)][depth];
        if (top <= rows)
            continue;
        if (top > SCREEN_HEIGHT)
            top = SCREEN_HEIGHT;
        fill(column, rows, top, (uint8_t)texel);
        rows = top;
        if (rows == SCREEN_HEIGHT)
            break;
    }
    return rows;
}

#endif
