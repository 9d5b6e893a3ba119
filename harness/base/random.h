/* A seeded generator (SplitMix64) that gives the same numbers on every host. */
#pragma once

#include <stdint.h>

static inline uint64_t gf_random(uint64_t *state) {
    uint64_t mixed = *state += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
    return mixed ^ mixed >> 31;
}

/* From 0 to `count` - 1. */
static inline int gf_random_below(uint64_t *state, int count) {
    return (int)(gf_random(state) % (uint64_t)count);
}
