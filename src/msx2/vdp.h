/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* The V9938: its ports, registers and command engine. Calls nothing in the BIOS.
 * Every function that uses the control port turns interrupts off for a moment, and leaves them on. */
#ifndef VDP_H
#define VDP_H

#include <stdint.h>

static __sfr __at(0x98) vdp_data_port;
static __sfr __at(0x99) vdp_control_port;
static __sfr __at(0x9A) vdp_palette_port;

/* The BIOS adds one to this at each vertical blank. */
#define JIFFY (*(volatile uint16_t *)0xFC9E)

/* The BIOS's copy of register 9, which says whether the machine runs at 50 Hz. */
#define RG9SAV (*(const uint8_t *)0xFFE8)

enum {
    VDP_R_MODE0 = 0,
    VDP_R_MODE1 = 1,
    VDP_R_NAME_TABLE = 2,
    VDP_R_BACKDROP = 7,
    VDP_R_MODE2 = 8,
    VDP_R_MODE3 = 9,
    VDP_R_VRAM_BANK = 14,
    VDP_R_STATUS = 15,
    VDP_R_PALETTE = 16,
    VDP_R_INDIRECT = 17,
    VDP_R_COMMAND = 32
};

enum {
    VDP_MODE0_GRAPHIC4 = 0x06,
    VDP_MODE1_DISPLAY = 0x40,
    VDP_MODE1_BLANK_INTERRUPT = 0x20,
    VDP_MODE2_64K_CHIPS = 0x08,
    VDP_MODE2_NO_SPRITES = 0x02,
    VDP_MODE3_212_LINES = 0x80,
    VDP_MODE3_50HZ = 0x02,
    VDP_STATUS2_IN_BLANK = 0x40,
    VDP_STATUS2_BUSY = 0x01
};

/* H commands move whole bytes, two pixels of screen 5. L commands and PSET move pixels, with an operator. */
enum {
    VDP_POINT = 0x40,
    VDP_PSET = 0x50,
    VDP_LMMV = 0x80,
    VDP_LMMM = 0x90,
    VDP_HMMV = 0xC0,
    VDP_HMMM = 0xD0
};
enum { VDP_IMP = 0x00, VDP_OR = 0x02, VDP_TIMP = 0x08 };

enum { SCREEN_WIDTH = 256, SCREEN_HEIGHT = 212 };

/* Registers 32 to 46 in screen 5, where the ninth and tenth bits of y are the page. */
typedef struct {
    uint16_t source_x;
    uint8_t source_y, source_page;
    uint16_t x;
    uint8_t y, page;
    uint16_t width, height;
    uint8_t color, argument, operation;
} VdpCommand;

void vdp_set_register(uint8_t index, uint8_t value);

/* Status register 0 to 9. Reading 0 takes the blank's interrupt away from the BIOS. */
uint8_t vdp_status(uint8_t index);

/* Screen 5, 212 lines, page 0, no sprites, at the BIOS's 50 or 60 Hz, with the display still off. */
void vdp_set_screen5(void);
void vdp_enable_display(void);

/* Takes effect at once, even in the middle of the screen. */
void vdp_show_page(uint8_t page);

/* 16 colours, each 0x0GRB with 3 bits to a channel. */
void vdp_set_palette(const uint16_t *colors);

/* A place in video memory, as the ports take it. A bank is 16 KB, half a page of screen 5. */
typedef struct {
    uint8_t bank, low, high; /* `high` has VDP_WRITE added, unless the place is to be read */
} VdpAddress;

enum { VDP_WRITE = 0x40 };

/* Points vdp_data_port there. */
void vdp_seek(const VdpAddress *address);

/* Waits for the engine to end its last command, starts this one, and returns while it runs. */
void vdp_run(const VdpCommand *command);
void vdp_wait_engine(void);

/* Halts until the next vertical blank has begun. */
void vdp_wait_blank(void);

#endif
