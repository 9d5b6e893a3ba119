/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* The lens, in texels and pixels. Ground of height h at depth z tops out at this row of the screen:
 * horizon + (camera height - h) * FOCAL_LENGTH / z. It covers the pixels whose centres are not above that. */
#ifndef VOXEL_PROJECTION_H
#define VOXEL_PROJECTION_H

enum { FOCAL_LENGTH = 128, NEAR_DEPTH = 5, FAR_DEPTH = 512 };

#endif
