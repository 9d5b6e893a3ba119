/* The Mega Drive's video chip in its own mode, 5. In a GfVideo, `vram` is 64 KiB, `palette` 64 words
   (0000BBB0GGG0RRR0), `extra` the 40 words of vertical scroll and then the cache of sprites, and `registers`
   the 24 registers and then VDP_FIELD. */
#pragma once

#include "console/console.h"

enum { VDP_VRAM_SIZE = 0x10000, VDP_COLOURS = 64, VDP_SCROLL_WORDS = 40, VDP_LINE_COLOURS = 16 };
enum { VDP_WIDEST = 320 };

/* The chip keeps its own copy of the first two words of each sprite: its top, size and link. Only a write to
   the sprite table changes the copy, so it differs from VRAM after the table is moved. */
enum { VDP_SPRITES_IN_TABLE = 80, VDP_SPRITE_BYTES = 8, VDP_CACHED_WORDS = 2 };
enum { VDP_EXTRA_WORDS = VDP_SCROLL_WORDS + VDP_SPRITES_IN_TABLE * VDP_CACHED_WORDS };

/* The master clock runs at 7 times the 68000's rate. */
enum { VDP_CLOCKS_PER_CYCLE = 7, VDP_CLOCKS_PER_LINE = 3420, VDP_NTSC_LINES = 262, VDP_PAL_LINES = 313 };

enum {
    VDP_MODE_1 = 0,
    VDP_MODE_2 = 1,
    VDP_PLANE_A_TABLE = 2,
    VDP_WINDOW_TABLE = 3,
    VDP_PLANE_B_TABLE = 4,
    VDP_SPRITE_TABLE = 5,
    VDP_BACKDROP = 7,
    VDP_MODE_3 = 11,
    VDP_MODE_4 = 12,
    VDP_HSCROLL_TABLE = 13,
    VDP_INCREMENT = 15,
    VDP_PLANE_SIZE = 16,
    VDP_WINDOW_X = 17,
    VDP_WINDOW_Y = 18,
    VDP_DMA_LENGTH_LOW = 19,
    VDP_DMA_LENGTH_HIGH = 20,
    VDP_DMA_SOURCE_LOW = 21,
    VDP_DMA_SOURCE_HIGH = 23,
    VDP_REGISTERS_IN_MODE_4 = 11,
    VDP_REGISTERS = 24,
    VDP_FIELD = VDP_REGISTERS /* 1 while an interlaced picture shows its odd lines */
};

enum { VDP_MODE_1_FULL_COLOUR = 0x04, VDP_MODE_1_HIDE_LEFT_COLUMN = 0x20 };
enum {
    VDP_MODE_2_MODE_5 = 0x04,
    VDP_MODE_2_240_LINES = 0x08,
    VDP_MODE_2_DMA = 0x10,
    VDP_MODE_2_DISPLAY = 0x40,
    VDP_MODE_2_128_KIB = 0x80
};
enum { VDP_MODE_3_HSCROLL = 0x03, VDP_MODE_3_VSCROLL_BY_COLUMN = 0x04 };
enum { VDP_MODE_4_H40 = 0x01, VDP_MODE_4_DOUBLE_LINES = 0x06, VDP_MODE_4_SHADOW_HIGHLIGHT = 0x08 };
enum { VDP_STATUS_VBLANK = 0x08, VDP_STATUS_ODD_FIELD = 0x10, VDP_STATUS_VBLANK_PENDING = 0x80 };

/* The ports repeat through their 64 KiB. */
enum {
    VDP_PORTS = 0xC00000,
    VDP_PORT_MASK = 0x1C,
    VDP_DATA_PORT = 0,
    VDP_CONTROL_PORT = 4,
    VDP_COUNTER_PORT = 8,
    VDP_PSG_PORT = 0x10
};

typedef enum { VDP_PLANE_A, VDP_PLANE_B, VDP_WINDOW, VDP_SPRITES, VDP_TILES, VDP_PALETTE } VdpView;
typedef enum { VDP_SHADOW, VDP_NORMAL, VDP_HIGHLIGHT } VdpShade;

/* A channel has 15 levels: the palette's 8 are the even ones, and shadow and highlight lie between. */
enum { VDP_TOP_LEVEL = 14 };

/* A pixel of one layer. */
typedef struct {
    uint8_t colour; /* the palette entry; the first of each line of 16 is clear */
    bool priority;
    int16_t tile;
    int16_t x, y;   /* in the plane, or for a sprite on the screen */
    int16_t sprite; /* or -1 */
} VdpPixel;

/* A word for the control port that sets a register has its number above the value. */
static inline bool vdp_sets_register(uint16_t word) {
    return word >> 14 == 2;
}

static inline int vdp_register_number(uint16_t word) {
    return word >> 8 & 0x1F;
}

/* Where in VRAM a line's horizontal scroll of plane A or B lies. */
static inline int vdp_hscroll_address(const uint8_t *registers, int plane, int line) {
    static const int line_masks[] = {0x00, 0x07, 0xF8, 0xFF};
    int entry = line & line_masks[registers[VDP_MODE_3] & VDP_MODE_3_HSCROLL];
    return (registers[VDP_HSCROLL_TABLE] & 0x3F) << 10 | entry * 4 | plane * 2;
}

/* Where a sprite's cached words lie in a GfVideo's `extra`. */
static inline int vdp_cached_sprite(int number) {
    return 2 * (VDP_SCROLL_WORDS + number * VDP_CACHED_WORDS);
}

static inline bool vdp_is_opaque(VdpPixel pixel) {
    return pixel.colour % VDP_LINE_COLOURS != 0;
}

static inline bool vdp_is_h40(const GfVideo *video) {
    return video->registers[VDP_MODE_4] & VDP_MODE_4_H40;
}

static inline int vdp_width(const GfVideo *video) {
    return vdp_is_h40(video) ? VDP_WIDEST : 256;
}

/* Whether planes have twice the lines, of which each frame shows every other one. */
static inline bool vdp_doubles_lines(const GfVideo *video) {
    return (video->registers[VDP_MODE_4] & VDP_MODE_4_DOUBLE_LINES) == VDP_MODE_4_DOUBLE_LINES;
}

static inline int vdp_cell_height(const GfVideo *video) {
    return vdp_doubles_lines(video) ? 16 : 8;
}

/* The line of the planes, before scrolling, that a line of the screen shows. */
static inline int vdp_source_line(const GfVideo *video, int line) {
    return vdp_doubles_lines(video) ? line * 2 + video->registers[VDP_FIELD] : line;
}

static inline int vdp_backdrop(const GfVideo *video) {
    return video->registers[VDP_BACKDROP] % VDP_COLOURS;
}

/* The names of the views, in the order of VdpView. */
extern const char *const gf_md_views[];

int gf_md_active_lines(const GfVideo *video);
uint32_t gf_md_colour(const GfVideo *video, int entry, VdpShade shade);
uint16_t gf_md_word(const GfVideo *video, uint32_t address);
/* What an entry of a name table, or a sprite's attribute word, says. */
GfTile gf_md_cell(uint16_t entry);
/* The pixels of a cell from (x, y) to the right, flips included. The caller fills in their `x` and `y`. */
void gf_md_cell_pixels(const GfVideo *video, GfTile cell, int x, int y, int count, VdpPixel *pixels);
/* Draws a cell at a column and row of a picture. `colours` has one for each entry of the palette. */
void gf_md_draw_cell(const GfVideo *video, GfTile cell, const uint32_t *colours, GfImage *image, int column,
                     int row);

/* Under scrolling by line or column, the scroll is that of the top left pixel. */
GfPlane gf_md_plane(const GfVideo *video, int plane);
int gf_md_line_scroll(const GfVideo *video, int plane, int line);
GfTile gf_md_tile(const GfVideo *video, int plane, int column, int row);
/* One line of the screen, as plane B draws it, or plane A with the window. `from_window` says which of
   those two drew each pixel. */
void gf_md_plane_line(const GfVideo *video, int plane, int line, VdpPixel *pixels, bool *from_window);

/* Where a sprite lies in VRAM. */
uint16_t gf_md_sprite_entry(const GfVideo *video, int number);
/* One line of sprites, within the chip's limits. Lines go from the top, and `overflowed`, false at first,
   carries between them. */
void gf_md_sprite_line(const GfVideo *video, int line, VdpPixel *pixels, bool *overflowed);

/* For GfConsole. */
GfImage *gf_md_view(const GfVideo *video, int view, GfError *error);
bool gf_md_layout(const GfVideo *video, int plane, GfPlane *layout, GfError *error);
GfImage *gf_md_compose(const GfVideo *video, GfOrigin **origins);
int gf_md_sprites_dropped(const GfVideo *video, int *first_line);
