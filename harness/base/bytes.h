/* Unaligned integers in either byte order. */
#pragma once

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
