/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* What each page shows of each object, and a quick search for the objects in a rectangle. Private to the
 * library. A picture goes through the slots in order: those before the one in hand are new, the rest old. */
#ifndef SLOTS_H
#define SLOTS_H

#include "placement.h"

/* A slot is four pairs of bytes, this far apart, so that the search runs through a dense list. The first has
 * the low bytes of x and y, and the second their high bytes. The key is the image again, but NULL if there is
 * a high byte, so that one comparison finds the common case. */
enum {
    SLOT_SIZE = 2,
    SLOT_HIGH = SLOT_SIZE * LAYERS_MAX_OBJECTS,
    SLOT_IMAGE = 2 * SLOT_HIGH,
    SLOT_KEY = 3 * SLOT_HIGH
};

extern uint8_t *slot;
#define SLOT_POINTER(offset) (*(const LayerImage **)(slot + (offset)))

/* The largest size among the picture's images so far. */
extern uint8_t slots_reach_x, slots_reach_y;

/* Empties both pages. */
void slots_clear(void);

/* Starts on a picture of these objects in the hidden page, at the first slot. Returns how many slots the
 * page's last picture had. */
uint8_t slots_begin(const LayerObject *objects, uint8_t count);

void slots_rewind(void);

/* The slot as an object, good until the next call. */
const LayerObject *slot_read(void);
void slot_write(const LayerObject *object);
void slot_empty(void);

/* Takes an image's size into the reach. */
void slots_reach(const LayerImage *image);

/* Whether an object before the one in hand is so near the command's rectangle that it may overlap. The slot
 * in hand must overlap it, and be within the reach: that ends the search, with no count to keep. */
bool slots_near(void);

/* Once that is so, and layers_area is the rectangle: places the next object that does overlap, lowest first,
 * and aims the command at the overlap. Returns false when there are no more. */
bool slots_next_overlap(void);

#endif
