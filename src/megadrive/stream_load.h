/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* Makes the loads of stream_map.h: on the host for a plan, and on the console for a cache. */
#ifndef STREAM_LOAD_H
#define STREAM_LOAD_H

#include "stream_map.h"
#include "vdp_ports.h"

/* The length's high byte stays at 0. */
enum { STREAM_LONGEST_LOAD = 0xFF / STREAM_TILE_WORDS };

/* The two words of MD_WRITE_VRAM for a tile's index, in the 16-bit shifts that a 68000 is quick at. */
static inline uint16_t stream_tile_address(uint16_t index) {
    return (uint16_t)(MD_WRITE_VRAM(0) >> 16) | ((uint16_t)(index << 5) & 0x3FFF);
}

static inline uint16_t stream_tile_mode(uint16_t index) {
    return index >> 9;
}

/* Copies `count` tiles from the map's `tile` to the tile `index` of video memory. */
static inline void stream_load_set(StreamLoad *load, uint16_t tile, uint16_t index, uint16_t count) {
    load->length = MD_REGISTER(MD_DMA_LENGTH_LOW, count * STREAM_TILE_WORDS);
    load->source_low = MD_REGISTER(MD_DMA_SOURCE_LOW, (uint8_t)(tile << 4));
    load->source_middle = MD_REGISTER(MD_DMA_SOURCE_MIDDLE, (uint8_t)(tile >> 4));
    load->source_high = MD_REGISTER(MD_DMA_SOURCE_HIGH, tile >> 12);
    load->address = stream_tile_address(index);
    load->mode = stream_tile_mode(index) | MD_START_DMA;
}

static inline uint16_t stream_load_tiles(const StreamLoad *load) {
    return (uint8_t)load->length / STREAM_TILE_WORDS;
}

#endif
