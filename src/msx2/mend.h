/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* Puts back what an HMMM has wiped: other objects, and the foreground. Private to the library. */
#ifndef MEND_H
#define MEND_H

#include "slots.h"

/* How many more overlaps of two objects this picture may mend. */
extern uint8_t mend_overlaps_left;

/* Follows an HMMM of the image in the slot in hand, and draws what else belongs in its rectangle. */
void mend_after_image(void);

/* The same after an HMMM of the foreground over that slot's place. Empties the slot. */
void mend_after_erase(void);

/* Draws the foreground over the rectangle of layers_command, which is whole bytes. */
void mend_foreground(void);

#endif
