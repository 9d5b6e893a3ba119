/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* The projection of single points, for voxel_project and the objects. */
#ifndef VOXEL_VIEW_H
#define VOXEL_VIEW_H

#include "ray.h"

typedef struct {
    const VoxelCamera *camera;
    int32_t forward_x, forward_y; /* with SINE_BITS of fraction */
} View;

__attribute__((long_call)) View view_of(const VoxelCamera *camera);

/* As voxel_project, but it is also false for a point that is more than `margin` outside the sides of the
 * view. */
__attribute__((long_call)) bool view_project(const View *view, int32_t x, int32_t y, int32_t height,
                                             int32_t margin, VoxelPoint *point);

/* The quotient must be below 2^17. It takes a quarter of the time of libgcc's, which runs from ROM. */
__attribute__((long_call)) uint32_t view_divide(uint32_t value, uint32_t by);

#endif
