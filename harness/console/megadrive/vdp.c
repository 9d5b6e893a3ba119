#include "console/megadrive/vdp.h"

#include "base/bytes.h"
#include "base/image.h"

enum { CELL_INDEX = 0x07FF, CELL_FLIP_X = 0x0800, CELL_FLIP_Y = 0x1000, CELL_PRIORITY = 0x8000 };
enum { CELL_PALETTE_SHIFT = 13, TILE_ROW_BYTES = 4 };

int gf_md_active_lines(const GfVideo *video) {
    uint8_t mode = video->registers[VDP_MODE_2];
    if (!(mode & VDP_MODE_2_MODE_5))
        return 192;
    return mode & VDP_MODE_2_240_LINES ? 240 : 224;
}

static uint32_t shaded(uint32_t level, VdpShade shade) {
    if (shade == VDP_NORMAL)
        return level * 2;
    return shade == VDP_SHADOW ? level : level + VDP_TOP_LEVEL / 2;
}

uint32_t gf_md_colour(const GfVideo *video, int entry, VdpShade shade) {
    uint32_t word = gf_be16(video->palette + entry * 2);
    uint32_t mask = video->registers[VDP_MODE_1] & VDP_MODE_1_FULL_COLOUR ? 7 : 1;
    return gf_colour(shaded(word >> 1 & mask, shade), shaded(word >> 5 & mask, shade),
                     shaded(word >> 9 & mask, shade), VDP_TOP_LEVEL);
}

uint16_t gf_md_word(const GfVideo *video, uint32_t address) {
    return gf_be16(video->vram + (address & (VDP_VRAM_SIZE - 2)));
}

GfTile gf_md_cell(uint16_t entry) {
    return (GfTile){.index = entry & CELL_INDEX,
                    .palette = entry >> CELL_PALETTE_SHIFT & 3,
                    .flip_x = entry & CELL_FLIP_X,
                    .flip_y = entry & CELL_FLIP_Y,
                    .priority = entry & CELL_PRIORITY,
                    .raw = entry};
}

/* Eight pixels of 4 bits, the leftmost highest. */
static uint32_t cell_row(const GfVideo *video, GfTile cell, int y) {
    int height = vdp_cell_height(video), row = cell.index * height + (cell.flip_y ? height - 1 - y : y);
    uint32_t pixels = gf_be32(video->vram + row * TILE_ROW_BYTES % VDP_VRAM_SIZE);
    if (!cell.flip_x)
        return pixels;
    pixels = __builtin_bswap32(pixels);
    return (pixels & 0x0F0F0F0F) << 4 | (pixels >> 4 & 0x0F0F0F0F);
}

void gf_md_cell_pixels(const GfVideo *video, GfTile cell, int x, int y, int count, VdpPixel *pixels) {
    uint32_t row = cell_row(video, cell, y) << x * 4;
    for (int i = 0; i < count; i++, row <<= 4)
        pixels[i] = (VdpPixel){.colour = cell.palette * VDP_LINE_COLOURS + (row >> 28),
                               .priority = cell.priority,
                               .tile = cell.index,
                               .sprite = -1};
}

void gf_md_draw_cell(const GfVideo *video, GfTile cell, const uint32_t *colours, GfImage *image, int column,
                     int row) {
    int height = vdp_cell_height(video);
    const uint32_t *line = colours + cell.palette * VDP_LINE_COLOURS;
    uint32_t *out = image->pixels + row * height * image->width + column * 8;
    for (int y = 0; y < height; y++, out += image->width) {
        uint32_t pixels = cell_row(video, cell, y);
#pragma GCC unroll 8
        for (int x = 0; x < 8; x++)
            out[x] = line[pixels << x * 4 >> 28];
    }
}
