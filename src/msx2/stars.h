/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* Single pixels behind all else, for layers.h. The Z80 writes them, in a fraction of the time that an
 * object takes. A picture is: stars_erase(), one of the layers_draw calls, stars_draw(), layers_flip(). */
#ifndef STARS_H
#define STARS_H

#include <stdint.h>

enum { STARS_MAX = 64 };

typedef struct {
    uint8_t x, y;  /* y is below 212 */
    uint8_t color; /* 1 to 15 */
} Star;

/* Takes off the hidden page the stars that were drawn there. */
void stars_erase(void);

/* Waits for the engine, then draws each star, up to STARS_MAX, whose pixel is still colour 0. */
void stars_draw(const Star *stars, uint8_t count);

#endif
