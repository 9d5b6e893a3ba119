/* The V9938, and the TMS9918 within it: registers, screen modes and colours.

   In a GfVideo, `vram` is as the CPU addresses it in the present mode, and its size is a power of two.
   `registers` has GF_VDP_REGISTERS bytes. `palette` has 16 pairs of 0RRR0BBB and 00000GGG. */
#pragma once

#include "console/console.h"

enum { GF_VDP_REGISTERS = 64, GF_VDP_COLOURS = 16, GF_VDP_VRAM_SIZE = 0x20000, GF_VDP_PAGE_LINES = 256 };

enum {
    GF_VDP_DATA_PORT = 0x98,
    GF_VDP_CONTROL_PORT = 0x99,
    GF_VDP_PALETTE_PORT = 0x9A,
    GF_VDP_INDIRECT_PORT = 0x9B
};
/* In the second of two bytes for the control port. */
enum { GF_VDP_WRITES_REGISTER = 0x80, GF_VDP_REGISTER_NUMBER = 0x3F };

enum {
    GF_VDP_MODE0 = 0,
    GF_VDP_MODE1 = 1,
    GF_VDP_NAMES = 2,
    GF_VDP_COLOURS_LOW = 3,
    GF_VDP_PATTERNS = 4,
    GF_VDP_SPRITES_LOW = 5,
    GF_VDP_SPRITE_PATTERNS = 6,
    GF_VDP_BACKDROP = 7,
    GF_VDP_MODE2 = 8,
    GF_VDP_MODE3 = 9,
    GF_VDP_COLOURS_HIGH = 10,
    GF_VDP_SPRITES_HIGH = 11,
    GF_VDP_BLINK_COLOURS = 12,
    GF_VDP_BLINK_PERIODS = 13,
    GF_VDP_VRAM_BANK = 14,
    GF_VDP_STATUS_NUMBER = 15,
    GF_VDP_PALETTE_NUMBER = 16,
    GF_VDP_INDIRECT_NUMBER = 17,
    GF_VDP_ADJUST = 18,
    GF_VDP_SCROLL = 23,
    GF_VDP_MODE4 = 25, /* this and the next two are the V9958's */
    GF_VDP_SCROLL_COLUMNS = 26,
    GF_VDP_SCROLL_PIXELS = 27,
    GF_VDP_SOURCE_X = 32,
    GF_VDP_SOURCE_Y = 34,
    GF_VDP_TARGET_X = 36,
    GF_VDP_TARGET_Y = 38,
    GF_VDP_WIDTH = 40,
    GF_VDP_HEIGHT = 42,
    GF_VDP_ARGUMENT = 45,
    GF_VDP_COMMAND = 46
};

enum {
    GF_VDP_MODE1_DISPLAY = 0x40,
    GF_VDP_MODE1_LARGE_SPRITES = 0x02,
    GF_VDP_MODE1_MAGNIFY = 0x01,
    GF_VDP_MODE2_SOLID_ZERO = 0x20,
    GF_VDP_MODE2_NO_SPRITES = 0x02,
    GF_VDP_MODE3_212_LINES = 0x80,
    GF_VDP_MODE3_ALTERNATE_PAGES = 0x04,
    GF_VDP_MODE4_YJK = 0x08,
    GF_VDP_MODE4_MASK_LEFT = 0x02,
    GF_VDP_MODE4_TWO_PAGES = 0x01
};

typedef enum {
    GF_VDP_UNDEFINED, /* mode bits that the data book gives no meaning */
    GF_VDP_TEXT,
    GF_VDP_SHARED_COLOURS, /* eight patterns share two colours */
    GF_VDP_LINE_COLOURS,   /* each line of a pattern has two, and each third of the screen its patterns */
    GF_VDP_BLOCKS,
    GF_VDP_BITMAP
} GfVdpLayout;

typedef struct {
    const char *name; /* "screen 5" */
    GfVdpLayout layout;
    int width;       /* pixels */
    int pixel_bits;  /* of a bitmap */
    int sprite_mode; /* 1 or 2, or 0 for no sprites */
} GfVdpMode;

const GfVdpMode *gf_vdp_mode(const uint8_t *registers);
int gf_vdp_lines(const uint8_t *registers);
/* Whether it is in screen 10, 11 or 12, whose colours have five bits to a channel. */
bool gf_vdp_is_yjk(const uint8_t *registers);
/* Cuts the active area out of an emulator's frame, which has an even border all round. Its pixels may be
   doubled: without that it is `frame_width` by 240. The text modes start `text_border` pixels further right.
 */
enum { GF_VDP_TEXT_BORDER = 9 };
GfImage *gf_vdp_cut_picture(const GfImage *frame, int frame_width, int text_border, const uint8_t *registers);
/* The first line of such a frame that it takes. */
int gf_vdp_picture_top(const uint8_t *registers);

/* Of a bitmap mode. */
int gf_vdp_line_bytes(const GfVdpMode *mode);
/* Where the chip keeps a byte. Screens 7 and 8 have even addresses in one half of the memory, and odd ones in
   the other. */
size_t gf_vdp_chip_address(const GfVdpMode *mode, size_t address);
int gf_vdp_page_count(const GfVdpMode *mode);
/* -1 in a mode with no pages. */
int gf_vdp_shown_page(const uint8_t *registers);

/* A byte of a table. The chip ANDs the bits that the table's register and the index share, so `mask` has ones
   below the register's bits, and `index` above its own. */
static inline uint8_t gf_vdp_fetch(const GfVideo *video, uint32_t mask, uint32_t index) {
    return video->vram[mask & index & (video->vram_size - 1)];
}

/* Screen 8 has 256 fixed colours, and every other mode the palette's 16. */
int gf_vdp_colour_count(const GfVdpMode *mode);
uint32_t gf_vdp_colour(const GfVideo *video, const GfVdpMode *mode, int entry);
/* The backdrop's entry in column `x`: screen 6 alternates two. */
int gf_vdp_backdrop(const GfVideo *video, const GfVdpMode *mode, int x);
/* Whether colour 0 shows what lies behind it. */
bool gf_vdp_zero_is_clear(const GfVideo *video);
