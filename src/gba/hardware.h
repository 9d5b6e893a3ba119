/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* The Game Boy Advance registers that the library and its ROMs use, under GBATEK's names. */
#ifndef GBA_HARDWARE_H
#define GBA_HARDWARE_H

#include <stdint.h>

/* 32-bit code in the one memory that can fetch it without waiting. Repeat it on the declaration. */
#define IWRAM_CODE __attribute__((section(".iwram"), target("arm"), long_call, noinline))
#define ALWAYS_INLINE static inline __attribute__((always_inline))
/* A variable in the 256 KiB of slow RAM. It is not initialised. */
#define EWRAM_DATA __attribute__((section(".sbss")))

enum { SCREEN_WIDTH = 240, SCREEN_HEIGHT = 160, FRAME_LINES = 228, FRAME_CYCLES = 280896 };

#define PALETTE ((volatile uint16_t *)0x05000000) /* 256 background colours, then 256 for sprites */
#define OBJ_PALETTE (PALETTE + 256)
#define VRAM ((volatile uint16_t *)0x06000000)
#define OAM ((volatile uint16_t *)0x07000000)
#define OBJ_VRAM ((void *)0x06010000) /* tiles of 32 bytes; the bitmap modes take the first 512 */
enum { OBJ_TILES = 1024, OAM_ENTRIES = 128, OAM_MATRICES = 32, OAM_ENTRY_HALFWORDS = 4 };
/* The three attributes of an entry. Positions wrap at their ranges. */
enum {
    OBJ_Y_RANGE = 256,
    OBJ_AFFINE = 1 << 8,
    OBJ_DOUBLE_SIZE = 1 << 9,
    OBJ_HIDDEN = 1 << 9,
    OBJ_WIDE = 1 << 14
};
enum { OBJ_X_RANGE = 512, OBJ_MATRIX_SHIFT = 9, OBJ_SIZE_SHIFT = 14 };
enum { OBJ_PRIORITY_SHIFT = 10, OBJ_PALETTE_SHIFT = 12 };
enum { PAGE_BYTES = 0xA000 }; /* from page 0 to page 1, in modes 4 and 5 */
#define RGB15(red, green, blue) ((red) | (green) << 5 | (blue) << 10)

#define IO16(offset) (*(volatile uint16_t *)(0x04000000 + (offset)))
#define IO32(offset) (*(volatile uint32_t *)(0x04000000 + (offset)))

#define REG_DISPCNT IO16(0x000) /* the mode is in bits 0 to 2 */
enum {
    DISPCNT_PAGE1 = 1 << 4,
    DISPCNT_OBJ_1D = 1 << 6,
    DISPCNT_BLANK = 1 << 7,
    DISPCNT_BG0 = 1 << 8,
    DISPCNT_BG1 = 1 << 9,
    DISPCNT_BG2 = 1 << 10,
    DISPCNT_BG3 = 1 << 11,
    DISPCNT_OBJ = 1 << 12,
};
#define REG_DISPSTAT IO16(0x004)
enum { DISPSTAT_IN_VBLANK = 1 << 0, DISPSTAT_VBLANK_IRQ = 1 << 3 };
#define REG_VCOUNT IO16(0x006)
#define REG_BGCNT(n) IO16(0x008 + 2 * (n))
enum { BGCNT_PRIORITY = 3 };
#define REG_BGHOFS(n) IO16(0x010 + 4 * (n))
#define REG_BGVOFS(n) IO16(0x012 + 4 * (n))

/* Screen pixel (x, y) shows the bitmap at (BG2X + PA x + PB y, BG2Y + PC x + PD y), all in 1/256 px. */
enum { AFFINE_ONE = 256 };
#define REG_BG2PA IO16(0x020)
#define REG_BG2PB IO16(0x022)
#define REG_BG2PC IO16(0x024)
#define REG_BG2PD IO16(0x026)
#define REG_BG2X IO32(0x028)
#define REG_BG2Y IO32(0x02C)

#define REG_DMASAD(n) IO32(0x0B0 + 12 * (n))
#define REG_DMADAD(n) IO32(0x0B4 + 12 * (n))
#define REG_DMACNT(n) IO32(0x0B8 + 12 * (n)) /* the count is in the low half */
#define DMA_DESTINATION_FIXED (2U << 21)
#define DMA_SOURCE_FIXED (2U << 23)
#define DMA_REPEAT (1U << 25)
#define DMA_WORDS (1U << 26)
#define DMA_AT_HBLANK (2U << 28)
#define DMA_ENABLE (1U << 31)

#define REG_TMCNT_L(n) IO16(0x100 + 4 * (n))
#define REG_TMCNT_H(n) IO16(0x102 + 4 * (n))
enum { TIMER_CASCADE = 1 << 2, TIMER_IRQ = 1 << 6, TIMER_ENABLE = 1 << 7 };

#define REG_KEYINPUT IO16(0x130) /* a bit is 0 while its key is down */
enum {
    KEY_A = 1 << 0,
    KEY_B = 1 << 1,
    KEY_SELECT = 1 << 2,
    KEY_START = 1 << 3,
    KEY_RIGHT = 1 << 4,
    KEY_LEFT = 1 << 5,
    KEY_UP = 1 << 6,
    KEY_DOWN = 1 << 7,
    KEY_R = 1 << 8,
    KEY_L = 1 << 9,
    KEY_ALL = 0x3FF,
};

#define REG_IE IO16(0x200)
#define REG_IF IO16(0x202)
#define REG_IME IO16(0x208)
enum { IRQ_VBLANK = 1 << 0 };
#define BIOS_IRQ_FLAGS (*(volatile uint16_t *)0x03007FF8)        /* what the BIOS's waits look at */
#define BIOS_IRQ_HANDLER (*(void (*volatile *)(void))0x03007FFC) /* must be ARM code */

#define REG_WAITCNT IO16(0x204)
enum { WAITCNT_FAST_ROM = 0x4317 }; /* 3 waits and then 1, with prefetch: what retail cartridges use */

/* Halts until the next vertical blank interrupt has been served. Thumb code only. */
static inline void bios_wait_for_vblank(void) {
    __asm__ volatile("swi 5" ::: "r0", "r1", "r2", "r3", "memory");
}

#endif
