/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* The VDP's ports, registers and commands. The names keep clear of SGDK's, so both can share a file. */
#ifndef VDP_PORTS_H
#define VDP_PORTS_H

#include "md_types.h"

#define MD_DATA (*(volatile uint16_t *)0xC00000)
#define MD_DATA_LONG (*(volatile uint32_t *)0xC00000)
#define MD_CONTROL (*(volatile uint16_t *)0xC00004) /* reads as the status */
#define MD_CONTROL_LONG (*(volatile uint32_t *)0xC00004)
#define MD_HV_COUNTER (*(volatile uint16_t *)0xC00008)

enum {
    MD_MODE_1 = 0,
    MD_MODE_2 = 1,
    MD_PLANE_A_TABLE = 2,
    MD_WINDOW_TABLE = 3,
    MD_PLANE_B_TABLE = 4,
    MD_SPRITE_TABLE = 5,
    MD_BACKDROP = 7,
    MD_HBLANK_LINES = 10,
    MD_MODE_3 = 11,
    MD_MODE_4 = 12,
    MD_HSCROLL_TABLE = 13,
    MD_INCREMENT = 15,
    MD_PLANE_SIZE = 16,
    MD_WINDOW_X = 17,
    MD_WINDOW_Y = 18,
    MD_DMA_LENGTH_LOW = 19,
    MD_DMA_LENGTH_HIGH = 20,
    MD_DMA_SOURCE_LOW = 21,
    MD_DMA_SOURCE_MIDDLE = 22,
    MD_DMA_SOURCE_HIGH = 23,
};

enum { MD_MODE_1_FULL_COLOUR = 0x04, MD_MODE_1_HBLANK_INTERRUPT = 0x10 };
enum {
    MD_MODE_2_MEGA_DRIVE = 0x04,
    MD_MODE_2_240_LINES = 0x08,
    MD_MODE_2_DMA = 0x10,
    MD_MODE_2_VBLANK_INTERRUPT = 0x20,
    MD_MODE_2_DISPLAY = 0x40,
};
enum {
    MD_MODE_3_HSCROLL_BY_CELL = 0x02,
    MD_MODE_3_HSCROLL_BY_LINE = 0x03,
    MD_MODE_3_VSCROLL_BY_COLUMN = 0x04
};
enum { MD_MODE_4_SHADOW_HIGHLIGHT = 0x08, MD_MODE_4_H40 = 0x81 };
enum { MD_PLANE_SIZE_64X32 = 0x01 };
enum { MD_STATUS_PAL = 0x01, MD_STATUS_DMA = 0x02, MD_STATUS_HBLANK = 0x04, MD_STATUS_VBLANK = 0x08 };

/* A cell of a plane: these bits, a palette line and a tile's index. */
enum { MD_CELL_FLIP_X = 0x0800, MD_CELL_FLIP_Y = 0x1000, MD_CELL_PRIORITY = 0x8000 };
#define MD_CELL_PALETTE(line) ((line) << 13)

/* The word for MD_CONTROL that sets a register. */
#define MD_REGISTER(index, value) ((uint16_t)(0x8000 | (index) << 8 | (value)))

/* Longs for MD_CONTROL_LONG that aim MD_DATA at a byte address. With MD_START_DMA, they start a transfer. */
#define MD_ADDRESS(address) (((uint32_t)(address)&0x3FFF) << 16 | (uint32_t)(address) >> 14)
#define MD_WRITE_VRAM(address) (0x40000000UL | MD_ADDRESS(address))
#define MD_WRITE_CRAM(address) (0xC0000000UL | MD_ADDRESS(address))
#define MD_WRITE_VSRAM(address) (0x40000010UL | MD_ADDRESS(address))
#define MD_START_DMA 0x80UL

#endif
