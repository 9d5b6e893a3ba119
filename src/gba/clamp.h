/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
#ifndef VOXEL_CLAMP_H
#define VOXEL_CLAMP_H

#include <stdint.h>

static inline __attribute__((always_inline)) int32_t clamp(int32_t value, int32_t low, int32_t high) {
    return value < low ? low : value > high ? high : value;
}

#endif
