/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* What the compositors share: where objects lie, and copies of rectangles. Private to the library.
 *
 * Arguments and results are globals, which SDCC reaches in half the time of a pointer's fields. Where there
 * must be a pointer it walks through its struct a byte at a time, and so stays in one register pair. */
#ifndef PLACEMENT_H
#define PLACEMENT_H

#include "layers.h"
#include "vdp.h"

#include <stdbool.h>

enum { LAST_X = SCREEN_WIDTH - 1, LAST_Y = SCREEN_HEIGHT - 1 };

#define LOW(word) (((uint8_t *)&(word))[0])
#define HIGH(word) (((uint8_t *)&(word))[1])

extern const uint8_t *const *layers_windows;
extern const uint8_t *layers_clearance;
extern uint8_t layers_margin;

/* How many stars each page holds. New art wipes them. */
extern uint8_t layers_star_counts[2];

/* In place of memset, because an MSXgl project's own string.h hides the standard one. */
void layers_zero(void *start, uint16_t size);

/* The next command, which keeps its rectangle after it has run. */
extern VdpCommand layers_command;

/* For what is then drawn again in that rectangle. */
extern VdpCommand layers_mend_command;

/* The part of an object that is on screen, and what leads from there to its image, modulo 256. */
extern LayerBox layers_box;
extern uint8_t layers_to_sheet_x, layers_to_sheet_y;

/* Sets those three, unless none of the object shows. */
typedef enum { PLACED_NOWHERE, PLACED_CLIPPED, PLACED_WHOLE } Placed;
Placed layers_place(const LayerObject *object);

/* The same for an image that lies wholly on screen, once layers_box has its top left corner. */
void layers_place_whole(const LayerImage *image);

/* Makes layers_box the command's rectangle. */
void layers_aim_at_box(void);

/* Run the command, to copy from the image that was last placed, or from the foreground. */
void layers_copy_image(uint8_t operation);
void layers_copy_foreground(uint8_t operation);

#endif
