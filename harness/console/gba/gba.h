/* The GBA's memory map, clocks and registers, under GBATEK's names. In its GfVideo, `vram` is all 96 KiB,
   `registers` the I/O area, `palette` 512 colours and `extra` the OAM. */
#pragma once

#include "base/bytes.h"
#include "console/console.h"

extern const GfConsole gf_console_gba;

enum {
    GBA_BIOS = 0x00000000,
    GBA_EWRAM = 0x02000000,
    GBA_IWRAM = 0x03000000,
    GBA_IO = 0x04000000,
    GBA_PALETTE = 0x05000000,
    GBA_VRAM = 0x06000000,
    GBA_OAM = 0x07000000,
    GBA_ROM = 0x08000000,
    GBA_EEPROM = 0x0D000000,
    GBA_SRAM = 0x0E000000,
    GBA_BUS_END = 0x10000000,
    GBA_AREA_SIZE = 0x01000000, /* each chip repeats through its area */

    GBA_BIOS_SIZE = 0x4000,
    GBA_EWRAM_SIZE = 0x40000,
    GBA_IWRAM_SIZE = 0x8000,
    GBA_IO_SIZE = 0x400,
    GBA_PALETTE_SIZE = 0x400,
    GBA_VRAM_SIZE = 0x18000,
    GBA_OAM_SIZE = 0x400,
    GBA_ROM_SIZE = 0x02000000,
};

enum {
    GBA_WIDTH = 240,
    GBA_HEIGHT = 160,
    GBA_LINES = 228,
    GBA_LINE_CYCLES = 1232,
    GBA_DRAW_CYCLES = 1008, /* from a line's start to its horizontal blank */
    GBA_FRAME_CYCLES = GBA_LINES * GBA_LINE_CYCLES,
    GBA_CLOCK = 1 << 24,
};

/* Offsets into the cartridge's header. gbafix fills it in after linking, from the logo to the checksum. */
enum { GBA_HEADER_BRANCH = 3, GBA_HEADER_LOGO = 4, GBA_HEADER_FIXED = 0xB2, GBA_HEADER_SIZE = 0xC0 };
enum { GBA_HEADER_FIXED_VALUE = 0x96 };

/* Offsets into the I/O area. */
enum {
    GBA_DISPCNT = 0x000,
    GBA_DISPSTAT = 0x004,
    GBA_VCOUNT = 0x006,
    GBA_BG0CNT = 0x008,
    GBA_BG0HOFS = 0x010,
    GBA_BG0VOFS = 0x012,
    GBA_BG2PA = 0x020,
    GBA_BG2X = 0x028,
    GBA_BG2Y = 0x02C,
    GBA_WIN0H = 0x040,
    GBA_WIN0V = 0x044,
    GBA_WININ = 0x048,
    GBA_WINOUT = 0x04A,
    GBA_MOSAIC = 0x04C,
    GBA_BLDCNT = 0x050,
    GBA_BLDALPHA = 0x052,
    GBA_BLDY = 0x054,
    GBA_SOUND1CNT_L = 0x060,
    GBA_SOUND1CNT_X = 0x064,
    GBA_SOUND2CNT_H = 0x06C,
    GBA_SOUND3CNT_L = 0x070,
    GBA_SOUND3CNT_X = 0x074,
    GBA_SOUND4CNT_H = 0x07C,
    GBA_SOUNDCNT_L = 0x080,
    GBA_SOUNDCNT_H = 0x082,
    GBA_SOUNDCNT_X = 0x084,
    GBA_SOUNDBIAS = 0x088,
    GBA_WAVE_RAM = 0x090,
    GBA_FIFO_A = 0x0A0,
    GBA_FIFO_B = 0x0A4,
    GBA_DMA0SAD = 0x0B0,
    GBA_DMA0DAD = 0x0B4,
    GBA_DMA0CNT_L = 0x0B8,
    GBA_DMA0CNT_H = 0x0BA,
    GBA_TM0CNT_L = 0x100,
    GBA_TM0CNT_H = 0x102,
    GBA_TM1CNT_H = 0x106,
    GBA_KEYINPUT = 0x130,
    GBA_KEYCNT = 0x132,
    GBA_IE = 0x200,
    GBA_IF = 0x202,
    GBA_WAITCNT = 0x204,
    GBA_HALTCNT = 0x301,
};

enum {
    GBA_DISPCNT_MODE = 7,
    GBA_DISPCNT_PAGE1 = 1 << 4,
    GBA_DISPCNT_HBLANK_FREE = 1 << 5,
    GBA_DISPCNT_OBJ_1D = 1 << 6,
    GBA_DISPCNT_BLANK = 1 << 7,
    GBA_DISPCNT_BG0 = 1 << 8,
    GBA_DISPCNT_BG2 = 1 << 10,
    GBA_DISPCNT_OBJ = 1 << 12,
    GBA_DISPCNT_WIN0 = 1 << 13,
    GBA_DISPCNT_OBJ_WINDOW = 1 << 15,
    GBA_DISPSTAT_IN_HBLANK = 1 << 1,
};

enum {
    GBA_DMA_CHANNELS = 4,
    GBA_DMA_STRIDE = 12, /* from one channel's registers to the next's */
    GBA_DMA_DESTINATION_STEP = 3 << 5,
    GBA_DMA_DESTINATION_DOWN = 1 << 5,
    GBA_DMA_DESTINATION_FIXED = 2 << 5,
    GBA_DMA_SOURCE_STEP = 3 << 7,
    GBA_DMA_SOURCE_FIXED = 2 << 7,
    GBA_DMA_REPEAT = 1 << 9,
    GBA_DMA_WORDS = 1 << 10,
    GBA_DMA_ON_REQUEST = 1 << 11,
    GBA_DMA_TIMING = 3 << 12,
    GBA_DMA_AT_VBLANK = 1 << 12,
    GBA_DMA_AT_HBLANK = 2 << 12,
    GBA_DMA_SPECIAL = 3 << 12, /* for a sound FIFO on channels 1 and 2 */
    GBA_DMA_ENABLE = 1 << 15,
};

/* The start of the area that holds an address, such as GBA_VRAM. */
static inline uint32_t gf_gba_area(uint32_t address) {
    return address & -(uint32_t)GBA_AREA_SIZE;
}

/* VRAM repeats every 128 KiB, within which its last 32 KiB come twice. */
static inline uint32_t gf_gba_vram_offset(uint32_t address) {
    uint32_t offset = address % 0x20000;
    return offset < GBA_VRAM_SIZE ? offset : offset - 0x8000;
}

static inline unsigned gf_gba_dma_control(const uint8_t *io, unsigned channel) {
    return gf_le16(io + GBA_DMA0CNT_H + channel * GBA_DMA_STRIDE);
}

static inline bool gf_gba_dma_feeds_sound(unsigned channel, unsigned control) {
    return (channel == 1 || channel == 2) && (control & GBA_DMA_TIMING) == GBA_DMA_SPECIAL;
}

/* False while DISPCNT blanks the screen or turns off BG2, which is the bitmap. */
static inline bool gf_gba_bitmap_is_on(unsigned dispcnt) {
    return !(dispcnt & GBA_DISPCNT_BLANK) && dispcnt & GBA_DISPCNT_BG2;
}

/* Where the sprites' part of VRAM begins. From mode 3 up, pages take the first half of their tiles; so it is
   in modes 6 and 7 too, which show no background. */
static inline uint32_t gf_gba_sprite_vram(unsigned dispcnt) {
    return (dispcnt & GBA_DISPCNT_MODE) >= 3 ? 0x14000 : 0x10000;
}

/* The bitmap page that DISPCNT shows, or -1 in a tile mode. */
int gf_gba_shown_page(unsigned dispcnt);
/* The bitmap page that holds this byte of VRAM, or -1. */
int gf_gba_page_at(unsigned dispcnt, uint32_t offset);

extern const GfHarmlessHazard gf_gba_harmless_hazards[];
extern const GfTrialRom gf_gba_trial;
