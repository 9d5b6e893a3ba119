/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* Reads a streamed map cell by cell, for jumps and for the cache. */
#ifndef STREAM_SPAN_H
#define STREAM_SPAN_H

#include "stream_map.h"

/* Part of a row or column of the world. It may run on past the world's edge, where that wraps. */
typedef struct {
    int16_t x, y, count;
    uint16_t is_row;
} StreamSpan;

typedef struct {
    uint16_t words[STREAM_BLOCKS_ACROSS * STREAM_BLOCK_SIZE];
} StreamSpanBuffer;

/* Copies the span out of one of the map's grids, in whole blocks, which are quicker. Gives its first word. */
const uint16_t *stream_span_read(const StreamGridRow *grid, const StreamSpan *span, StreamSpanBuffer *buffer);

#endif
