/* Neither hash is a defence against someone who seeks a collision. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/random.h"

/* FNV-1a: the same on every host. */
static inline uint64_t gf_hash(const void *bytes, size_t size) {
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3U;
    return hash;
}

/* Adds bytes to a hash, eight at a time: for large data, and never to be stored: it depends on byte order. */
static inline uint64_t gf_hash_more(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        if (size - at >= sizeof word)
            memcpy(&word, (const uint8_t *)bytes + at, sizeof word);
        else
            memcpy(&word, (const uint8_t *)bytes + at, size - at);
        /* The costly mixing waits for no earlier word, so the processor does several at once. */
        hash = ((hash << 1 | hash >> 63) ^ gf_random(&word)) * 0x100000001B3U;
    }
    return hash;
}
