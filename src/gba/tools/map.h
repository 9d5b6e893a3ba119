/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* A user's picture as a map of the library's size. */
#ifndef VOXEL_TOOLS_MAP_H
#define VOXEL_TOOLS_MAP_H

#include <stdbool.h>

#include "terrain.h"

enum { MAP_TEXELS = TERRAIN_SIZE * TERRAIN_SIZE, MAP_MAX_SIDE = 8192 };

typedef struct {
    uint8_t red, green, blue;
} Rgb;

typedef struct {
    uint8_t height[MAP_TEXELS];
    Rgb colour[MAP_TEXELS];
} Map;

/* Reads two PNG files of one size. Those whose sides divide the map's are repeated, and others are stretched.
 * On failure it says why on stderr. */
bool map_load(Map *map, const char *height_path, const char *colour_path);

/* Reads RRGGBB, with or without a # before it. On failure it says why on stderr. */
bool rgb_parse(Rgb *colour, const char *text);

#endif
