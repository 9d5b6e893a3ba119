/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* The fast compositor's general cases. Private to the library. */
#ifndef REPAINT_H
#define REPAINT_H

#include "mend.h"

/* The object in hand. */
extern const LayerObject *repaint_object;

/* Brings the object up to date, whatever has happened to it. */
void repaint_any(void);

/* Draws what the slot in hand holds, over nothing but its own place. */
void repaint_slot(void);

/* Takes off the page what the slot in hand holds, and empties it. */
void repaint_erase(void);

/* Draws every object over the page, and the foreground over each. */
void repaint_all(const LayerObject *objects, uint8_t count);

#endif
