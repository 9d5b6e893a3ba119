/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* How the fast loop tells an object what ground lies in front of it. */
#ifndef VOXEL_GROUND_PROBE_H
#define VOXEL_GROUND_PROBE_H

#include "hardware.h"

/* Asks, in each of a run of columns, how many rows the loop had drawn after some of its samples. */
typedef struct Probe {
    struct Probe *next;  /* a list is in order of `first`, and ends with one at PROBE_END */
    uint8_t *rows;       /* the answers, from column `first` to `last` */
    uint8_t first, last; /* even and odd, since columns are drawn in pairs */
    uint8_t samples;
} Probe;

enum { PROBE_END = UINT8_MAX };

/* The answer of a pair's left column holds for both, unless the right one is drawn by itself. */
ALWAYS_INLINE void probe_answer(const Probe *probe, int column, int rows) {
    int index = column - probe->first;
    probe->rows[index] = probe->rows[index | 1] = (uint8_t)rows;
}

/* Takes the probes that end in this column out of a list. */
ALWAYS_INLINE void probes_drop_ended(Probe **link, int column) {
    for (Probe *probe = *link; probe->first <= column; probe = probe->next) {
        if (probe->last == column)
            *link = probe->next;
        else
            link = &probe->next;
    }
}

/* How many of the loop's samples are nearer than that depth, in whole texels from NEAR_DEPTH.
 * Only column_fast.c has it, and only if VOXEL_OBJECTS is defined. */
__attribute__((long_call)) int voxel_objects_samples_before(int depth);

#endif
