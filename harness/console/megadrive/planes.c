/* Planes A and B, and the window. */
#include "console/megadrive/vdp.h"

#include "base/bytes.h"
#include "base/memory.h"

/* The chip fetches cells two at a time, and windows and column scrolling go by the same strips. */
enum { STRIP = 16 };
enum { TABLE_BYTES = 0x2000, SIZE_FORBIDDEN = 2, WINDOW_ROWS = 32 };
enum { WINDOW_POSITION = 0x1F, WINDOW_FAR_SIDE = 0x80 };

static int width_code(const GfVideo *video) {
    return video->registers[VDP_PLANE_SIZE] & 3;
}

static int height_code(const GfVideo *video) {
    return video->registers[VDP_PLANE_SIZE] >> 4 & 3;
}

static int columns(const GfVideo *video, int plane) {
    static const int by_code[] = {32, 64, 32, 128};
    if (plane == VDP_WINDOW)
        return vdp_is_h40(video) ? 64 : 32;
    return by_code[width_code(video)];
}

/* A table too large for its 8 KiB repeats. */
static int rows(const GfVideo *video, int plane) {
    static const int by_code[] = {32, 64, 128, 128};
    if (plane == VDP_WINDOW)
        return WINDOW_ROWS;
    return GF_MIN(by_code[height_code(video)], TABLE_BYTES / 2 / columns(video, plane));
}

static uint32_t table(const GfVideo *video, int plane) {
    if (plane == VDP_WINDOW)
        return video->registers[VDP_WINDOW_TABLE] << 10 & (vdp_is_h40(video) ? 0xF000 : 0xF800);
    if (plane == VDP_PLANE_A)
        return video->registers[VDP_PLANE_A_TABLE] << 10 & 0xE000;
    return video->registers[VDP_PLANE_B_TABLE] << 13 & 0xE000;
}

GfTile gf_md_tile(const GfVideo *video, int plane, int column, int row) {
    /* The sizes that Sega forbids show the first row throughout, or each 32 rows twice. */
    if (plane != VDP_WINDOW && width_code(video) == SIZE_FORBIDDEN)
        row = row / 64 % 2;
    else if (plane != VDP_WINDOW && height_code(video) == SIZE_FORBIDDEN)
        row &= ~32;
    uint32_t offset = (row * columns(video, plane) + column) * 2 % TABLE_BYTES;
    return gf_md_cell(gf_md_word(video, table(video, plane) + offset));
}

/* From (x, y) of the plane to the end of that cell, but no more than `most`. Gives their count. */
static int plane_pixels(const GfVideo *video, int plane, int x, int y, int most, VdpPixel *pixels) {
    int height = vdp_cell_height(video);
    x &= columns(video, plane) * 8 - 1;
    y &= rows(video, plane) * height - 1;
    int count = GF_MIN(8 - x % 8, most);
    gf_md_cell_pixels(video, gf_md_tile(video, plane, x / 8, y / height), x % 8, y % height, count, pixels);
    for (int i = 0; i < count; i++) {
        pixels[i].x = x + i;
        pixels[i].y = y;
    }
    return count;
}

/* How far the line is moved to the right. */
static int line_shift(const GfVideo *video, int plane, int line) {
    return gf_md_word(video, vdp_hscroll_address(video->registers, plane, line)) & 0x3FF;
}

static int scroll_word(const GfVideo *video, int index) {
    return gf_be16(video->extra + index * 2);
}

/* Strip -1 is the part of one that a fine horizontal scroll brings in at the left. It has no entry. */
static int strip_scroll(const GfVideo *video, int plane, int strip) {
    if (!(video->registers[VDP_MODE_3] & VDP_MODE_3_VSCROLL_BY_COLUMN))
        return scroll_word(video, plane);
    if (strip >= 0)
        return scroll_word(video, strip * 2 + plane);
    if (!vdp_is_h40(video))
        return 0;
    return scroll_word(video, VDP_SCROLL_WORDS - 2) & scroll_word(video, VDP_SCROLL_WORDS - 1);
}

int gf_md_line_scroll(const GfVideo *video, int plane, int line) {
    return plane == VDP_WINDOW ? 0 : -line_shift(video, plane, line) & (columns(video, plane) * 8 - 1);
}

GfPlane gf_md_plane(const GfVideo *video, int plane) {
    GfPlane layout = {.columns = columns(video, plane),
                      .rows = rows(video, plane),
                      .cell_width = 8,
                      .cell_height = vdp_cell_height(video)};
    if (plane != VDP_WINDOW) {
        layout.scroll_x = gf_md_line_scroll(video, plane, 0);
        layout.scroll_y = strip_scroll(video, plane, 0) & (layout.rows * layout.cell_height - 1);
    }
    return layout;
}

/* The pixels of a line that the window leaves to plane A. */
static void beside_window(const GfVideo *video, int line, int *left, int *right) {
    uint8_t across = video->registers[VDP_WINDOW_X], down = video->registers[VDP_WINDOW_Y];
    int edge = GF_MIN((across & WINDOW_POSITION) * STRIP, vdp_width(video));
    if ((line >= (down & WINDOW_POSITION) * 8) == !!(down & WINDOW_FAR_SIDE))
        *right = 0;
    else if (across & WINDOW_FAR_SIDE)
        *right = edge;
    else
        *left = edge;
}

void gf_md_plane_line(const GfVideo *video, int plane, int line, VdpPixel *pixels, bool *from_window) {
    int left = 0, right = vdp_width(video);
    if (plane == VDP_PLANE_A)
        beside_window(video, line, &left, &right);
    int shift = line_shift(video, plane, line), fine = shift % STRIP, y = vdp_source_line(video, line);
    for (int x = 0; x < vdp_width(video); x++)
        from_window[x] = x < left || x >= right;
    for (int x = 0; x < vdp_width(video);) {
        int most = STRIP - x % STRIP; /* a window may begin there */
        if (from_window[x]) {
            x += plane_pixels(video, VDP_WINDOW, x, y, most, pixels + x);
            continue;
        }
        bool is_partial = x - left < fine;
        int scroll = strip_scroll(video, plane, is_partial ? -1 : (x - fine) / STRIP);
        /* The chip has no time to fetch the partial strip to the right of a window, and shows the next. */
        int late = is_partial && left > 0 ? STRIP : 0;
        x += plane_pixels(video, plane, x - shift + late, y + scroll, most, pixels + x);
    }
}
