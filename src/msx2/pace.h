/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* Game time from JIFFY, so that things move at one speed whatever the picture rate, at 50 Hz and at 60 Hz.
 * A tick is one frame of a 60 Hz machine. Multiply each speed by the ticks that have passed. */
#ifndef PACE_H
#define PACE_H

#include <stdint.h>

typedef struct {
    uint16_t jiffy;
    uint16_t spare_lines; /* time not yet given out as a tick */
} Pace;

/* Starts counting from now: call it after loading and after a pause. */
void pace_start(Pace *pace);

/* The ticks since the last call. Time past 180 frames is dropped. */
uint8_t pace_ticks(Pace *pace);

#endif
