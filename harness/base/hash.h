/* FNV-1a: the same on every host, and no defence against someone who seeks a collision. */
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline uint64_t gf_hash(const void *bytes, size_t size) {
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3U;
    return hash;
}
