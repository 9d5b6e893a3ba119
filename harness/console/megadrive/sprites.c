#include "console/megadrive/vdp.h"

#include "base/bytes.h"
#include "base/memory.h"

enum { SCREEN_ORIGIN = 128, TILE_COUNT = 0x800 };

typedef struct {
    int number, link;
    int x, y; /* from the screen's top left */
    int columns, rows;
    GfTile first;
} Sprite;

uint16_t gf_md_sprite_entry(const GfVideo *video, int number) {
    uint32_t table = video->registers[VDP_SPRITE_TABLE] << 9 & (vdp_is_h40(video) ? 0xFC00 : 0xFE00);
    return table + number * VDP_SPRITE_BYTES;
}

static Sprite sprite_at(const GfVideo *video, int number) {
    uint32_t entry = gf_md_sprite_entry(video, number);
    const uint8_t *cached = video->extra + vdp_cached_sprite(number);
    int scale = vdp_cell_height(video) / 8, shape = gf_be16(cached + 2);
    return (Sprite){.number = number,
                    .link = shape & 0x7F,
                    .x = gf_md_word(video, entry + 6) % 512 - SCREEN_ORIGIN,
                    .y = gf_be16(cached) % (512 * scale) - SCREEN_ORIGIN * scale,
                    .columns = (shape >> 10 & 3) + 1,
                    .rows = (shape >> 8 & 3) + 1,
                    .first = gf_md_cell(gf_md_word(video, entry + 4))};
}

/* Draws the leftmost `width` pixels, behind the sprites that came before. A sprite's tiles run downwards. */
static void draw(const GfVideo *video, const Sprite *sprite, int line, int width, VdpPixel *pixels) {
    int height = vdp_cell_height(video), y = vdp_source_line(video, line) - sprite->y;
    int row = sprite->first.flip_y ? sprite->rows - 1 - y / height : y / height;
    for (int x = GF_MAX(0, -sprite->x); x < width && sprite->x + x < vdp_width(video); x++) {
        GfTile cell = sprite->first;
        int column = cell.flip_x ? sprite->columns - 1 - x / 8 : x / 8;
        cell.index = (cell.index + column * sprite->rows + row) % TILE_COUNT;
        VdpPixel pixel;
        gf_md_cell_pixels(video, cell, x % 8, y % height, 1, &pixel);
        pixel.x = sprite->x + x;
        pixel.y = line;
        pixel.sprite = sprite->number;
        if (vdp_is_opaque(pixel) && !vdp_is_opaque(pixels[pixel.x]))
            pixels[pixel.x] = pixel;
    }
}

/* The sprites in the order of their links. A chain that goes round ends after as many as the table has. */
typedef struct {
    Sprite sprites[VDP_SPRITES_IN_TABLE];
    int count;
} Chain;

static void follow_links(const GfVideo *video, Chain *chain) {
    int table_size = vdp_width(video) / 4, number = 0;
    chain->count = 0;
    do {
        chain->sprites[chain->count] = sprite_at(video, number);
        number = chain->sprites[chain->count++].link;
    } while (chain->count < table_size && number != 0 && number < table_size);
}

/* Whether any of the sprite lies on screen, leaving out its leftmost `skipped` pixels. */
static bool rest_is_on_screen(const GfVideo *video, const Sprite *sprite, int skipped) {
    return GF_MAX(sprite->x + skipped, 0) < GF_MIN(sprite->x + sprite->columns * 8, vdp_width(video));
}

/* Draws into `pixels` unless that is NULL. Says whether the line's limits kept anything off the screen. */
static bool scan_line(const GfVideo *video, const Chain *chain, int line, VdpPixel *pixels,
                      bool *overflowed) {
    /* The limits grow with the line: 20 sprites and 320 pixels in H40. */
    int sprites_left = vdp_width(video) / 16, pixels_left = vdp_width(video),
        y = vdp_source_line(video, line);
    /* A sprite at x = 0 hides those after it, unless it comes first and the line above had time to spare. */
    bool may_mask = *overflowed, masked = false, drops = false;
    for (const Sprite *sprite = chain->sprites; sprite < chain->sprites + chain->count; sprite++) {
        if (y < sprite->y || y >= sprite->y + sprite->rows * vdp_cell_height(video))
            continue;
        if (sprite->x != -SCREEN_ORIGIN)
            may_mask = true;
        else if (may_mask)
            masked = true;
        int width = sprites_left > 0 ? GF_MIN(sprite->columns * 8, pixels_left) : 0;
        if (pixels && !masked)
            draw(video, sprite, line, width, pixels);
        drops |= !masked && rest_is_on_screen(video, sprite, width);
        sprites_left--;
        pixels_left -= width;
    }
    *overflowed = pixels_left == 0;
    return drops;
}

void gf_md_sprite_line(const GfVideo *video, int line, VdpPixel *pixels, bool *overflowed) {
    for (int x = 0; x < vdp_width(video); x++)
        pixels[x] = (VdpPixel){0};
    Chain chain;
    follow_links(video, &chain);
    scan_line(video, &chain, line, pixels, overflowed);
}

int gf_md_sprites_dropped(const GfVideo *video, int *first_line) {
    uint8_t drawing = VDP_MODE_2_DISPLAY | VDP_MODE_2_MODE_5;
    if ((video->registers[VDP_MODE_2] & drawing) != drawing)
        return 0;
    Chain chain;
    follow_links(video, &chain);
    int lines = 0;
    bool overflowed = false;
    for (int line = 0; line < gf_md_active_lines(video); line++) {
        if (!scan_line(video, &chain, line, NULL, &overflowed))
            continue;
        if (lines == 0)
            *first_line = line;
        lines++;
    }
    return lines;
}
