/* The test ROMs' seeded random numbers. */
#ifndef RANDOM_BITS_H
#define RANDOM_BITS_H

#include <stdint.h>

static inline int32_t random_bits(int bits) {
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return (int32_t)(state >> (32 - bits));
}

#endif
