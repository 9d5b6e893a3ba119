/* Searching a sorted array. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/memory.h"

static inline size_t gf_count_up_to(const void *items, size_t count, size_t size, size_t offset,
                                    uint32_t key) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (*(const uint32_t *)((const char *)items + middle * size + offset) <= key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* How many items of an stb_ds array, which is sorted by a field, have at most `key` there. */
#define GF_COUNT_UP_TO(items, field, key) \
    gf_count_up_to(items, arrlenu(items), sizeof *(items), offsetof(__typeof__(*(items)), field), key)
