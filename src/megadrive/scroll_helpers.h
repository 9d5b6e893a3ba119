/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* What the insides of the scroller and the streamer share. A game does not include it. */
#ifndef SCROLL_HELPERS_H
#define SCROLL_HELPERS_H

#include "md_types.h"

#define SCROLLER_INLINE static inline __attribute__((always_inline))

/* These emit nothing. Left to itself, GCC trades the 68000's free (An)+ for offsets, and moves the loops'
 * pointers in and out of data registers, at a cost of hundreds of cycles a row. */
#ifdef __mc68000__
#define PINNED(name) __asm__(name)
#define IN_ADDRESS_REGISTER(value) __asm__ volatile("" : "+a"(value))
#define IN_DATA_REGISTER(value) __asm__ volatile("" : "+d"(value))
#else
#define PINNED(name)
#define IN_ADDRESS_REGISTER(value) (void)(value)
#define IN_DATA_REGISTER(value) (void)(value)
#endif

enum { PLANE_COLUMNS = 64, CELL_BYTES = 2, ROW_BYTES = PLANE_COLUMNS * CELL_BYTES };

typedef volatile union {
    uint16_t word;
    uint32_t pair;
} ControlPort;

/* Two words at once. A 68000 needs only an even address for that. */
typedef uint32_t __attribute__((may_alias, aligned(2))) WordPair;

/* A signed word of bytes is the one offset that a 68000 adds with no widening. */
SCROLLER_INLINE void *at_offset(const void *base, int16_t bytes) {
    IN_DATA_REGISTER(bytes);
    return (char *)base + bytes;
}

/* Finds a cell's entry in a streamed map's grid, in bytes: a block is 4 cells each way, and a pointer 4
 * bytes. */
SCROLLER_INLINE int16_t grid_offset(int16_t cell) {
    return cell & -4;
}

SCROLLER_INLINE int16_t smaller(int16_t a, int16_t b) {
    return a < b ? a : b;
}

SCROLLER_INLINE int16_t larger(int16_t a, int16_t b) {
    return a > b ? a : b;
}

/* The limit of a camera along an axis that wraps. */
#define NO_LIMIT 0xFFFFFFFF

static inline uint32_t limit_of(int wraps, uint16_t size, uint16_t view) {
    if (wraps)
        return NO_LIMIT;
    return size > view ? size - view : 0;
}

SCROLLER_INLINE int32_t stop_at_edges(int32_t camera, const uint32_t *limit) {
    if (__builtin_expect((uint32_t)camera <= *limit, 1))
        return camera;
    return camera < 0 ? 0 : (int32_t)*limit;
}

/* The remainder that is never negative, by 16-bit divisions, which are all that a 68000 has. */
static __attribute__((unused)) uint16_t wrap(int32_t value, uint16_t size) {
    uint32_t rest = value < 0 ? ~(uint32_t)value : (uint32_t)value;
    rest = (uint32_t)((uint16_t)(rest >> 16) % size) << 16 | (uint16_t)rest;
    __asm__("divu.w %1, %0" : "+d"(rest) : "d"(size) : "cc");
    return value < 0 ? size - 1 - (rest >> 16) : rest >> 16;
}

#endif
