/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* What each page shows of each object, and a quick search for the objects in a rectangle. Private to the
 * library. */
#ifndef SLOTS_H
#define SLOTS_H

#include "placement.h"

/* A slot is five pairs of bytes, this far apart, so that the search runs through a dense list. The first has
 * the low bytes of y and x, and SLOT_HIGH their high bytes. The key is the image again if the object is
 * wholly on screen and not resting, so that one comparison finds the common case. */
enum {
    SLOT_SIZE = 2,
    SLOT_KEY = SLOT_SIZE * (LAYERS_MAX_OBJECTS + 1),
    SLOT_HIGH = 2 * SLOT_KEY,
    SLOT_IMAGE = 3 * SLOT_KEY,
    SLOT_RESTING = 4 * SLOT_KEY,
    SLOTS_BYTES = 5 * SLOT_KEY
};

/* The other keys. No image lies in the BIOS's first 256 bytes, and a hidden object's NULL must not match. The
 * second is for a resting slot with no high bytes. */
enum { KEY_NONE = 1, KEY_RESTING = 2 };

/* The slot in hand. */
extern uint8_t *slot;
#define SLOT_POINTER(offset) (*(const LayerImage **)(slot + (offset)))

/* The picture's slots lie between these two: one that only ends searches, and the first that neither this
 * picture nor the page's last one uses. */
extern uint8_t *slots_stop, *slots_end;

/* How many slots of the two pages rest. */
extern uint8_t slots_resting;

/* Empties both pages. */
void slots_clear(void);

/* Starts on a picture of so many objects in the hidden page. */
void slots_begin(uint8_t count);

/* Ends the picture. */
void slots_finish(void);

/* Does layers_place() for what a slot holds. */
bool slot_place(const uint8_t *which);

/* Whether the slot in hand holds just this. */
bool slot_holds(const LayerObject *object);

/* Puts an object that shows into the slot in hand, with what layers_place() said of it. */
void slot_write(const LayerObject *object, Placed placed);

/* Leaves the corner, at which a search still ends. */
void slot_empty(void);

/* Marks the slot in hand as resting, or as no longer so, which must come before it is written or emptied.
 * Both change layers_box. */
void slot_rest(void);
void slot_wake(void);

/* Whether any slot of the two pages rests in or near the lines of the command's rectangle. */
bool slots_rest_near(void);

/* A search goes from the top down, and gives each slot that is so near the command's rectangle that it may
 * overlap. It keeps no count. This starts one, which ends by giving the slot in hand: that must overlap the
 * rectangle. */
const uint8_t *slots_search_higher(void);

/* After that, this starts on the slots under the one in hand. It ends by giving slots_stop. */
const uint8_t *slots_search_lower(void);

/* Goes on from the slot that was last given. */
const uint8_t *slots_search(const uint8_t *last);

/* A page has fewer than 128 slots, so the low bytes of their addresses differ. */
#define SAME_SLOT(a, b) ((uint8_t)(uint16_t)(a) == (uint8_t)(uint16_t)(b))

#endif
