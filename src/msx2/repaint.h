/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* The fast compositor's general cases. Private to the library. */
#ifndef REPAINT_H
#define REPAINT_H

#include "slots.h"

/* The object in hand. */
extern const LayerObject *repaint_object;

/* Whether this picture lists the rectangles that it writes. An object that stood still is then drawn again
 * only where it meets them. A picture keeps the list if the last one had a use for it. */
extern bool repaint_lists_damage;

/* How many more overlaps of two objects this picture may mend. */
extern uint8_t repaint_overlaps_left;

void repaint_begin(uint8_t count);

/* Brings the object up to date, whatever has happened to it. */
void repaint_any(void);

/* Takes off the page what the slot in hand holds. */
void repaint_erase(void);

/* Draws every object over the page, and the foreground over each. */
void repaint_all(const LayerObject *objects, uint8_t count);

/* These follow the HMMM of the object in hand. The second is for when slots_near() has said yes. */
void repaint_note_damage(void);
void repaint_overlaps(void);

#endif
