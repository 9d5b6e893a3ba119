/* Unaligned integers in either byte order. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

static inline uint16_t gf_le16(const uint8_t *bytes) {
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

static inline uint32_t gf_le32(const uint8_t *bytes) {
    return gf_le16(bytes) | (uint32_t)gf_le16(bytes + 2) << 16;
}

static inline uint16_t gf_be16(const uint8_t *bytes) {
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static inline uint32_t gf_be32(const uint8_t *bytes) {
    return (uint32_t)gf_be16(bytes) << 16 | gf_be16(bytes + 2);
}

/* Of up to 8 bytes. */
static inline uint64_t gf_number_in(const uint8_t *bytes, uint32_t size, bool big_endian) {
    uint64_t number = 0;
    for (uint32_t i = 0; i < size; i++)
        number = number << 8 | bytes[big_endian ? i : size - 1 - i];
    return number;
}

static inline void gf_put_number(uint8_t *bytes, uint32_t size, bool big_endian, uint64_t number) {
    for (uint32_t i = 0; i < size; i++, number >>= 8)
        bytes[big_endian ? size - 1 - i : i] = (uint8_t)number;
}
