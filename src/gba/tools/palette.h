/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* Chooses the colours of the ground, or of a sprite. */
#ifndef VOXEL_TOOLS_PALETTE_H
#define VOXEL_TOOLS_PALETTE_H

#include "map.h"

enum { PALETTE_SIZE = 256, RGB15_COLOURS = 1 << 15 };

typedef struct {
    uint16_t colours[PALETTE_SIZE];
    int count, size;                /* the entries that it has, and may have */
    uint8_t nearest[RGB15_COLOURS]; /* the entry for each RGB15 colour; never 0 */
    int distance[RGB15_COLOURS];    /* to that entry, squared */
} Palette;

uint16_t rgb15(Rgb colour);

/* Entry 0 is that colour, which nothing is matched to: the sky, or a sprite's clear pixels. */
void palette_init(Palette *palette, Rgb first, int size);

/* Adds entries, where they save the most error, until these colours are all exact or it is full. */
void palette_fit(Palette *palette, const Rgb *colours, int count);

#endif
