#include "console/msx/sprites.h"

enum { SPRITES = 32, MOST_ON_A_LINE = 8, EARLY_CLOCK_SHIFT = 32 };
enum { ATTRIBUTE_Y, ATTRIBUTE_X, ATTRIBUTE_PATTERN, ATTRIBUTE_COLOUR, ATTRIBUTE_SIZE };
enum { COLOUR_EARLY_CLOCK = 0x80, COLOUR_COMBINES = 0x40, COLOUR_ENTRY = 0x0F };

/* The part of a sprite that lies on a line. */
typedef struct {
    int x;
    uint16_t bits; /* the leftmost pixel is the highest */
    GfSpritePixel pixel;
    bool combines; /* its colour is ORed with the sprite's before it */
} Strip;

static uint8_t read_table(const GfVideo *video, int sprite_mode, int offset) {
    const uint8_t *registers = video->registers;
    uint32_t mask = registers[GF_VDP_SPRITES_HIGH] << 15 | registers[GF_VDP_SPRITES_LOW] << 7 | 0x7F;
    return gf_vdp_fetch(video, mask, ~0U << (sprite_mode == 1 ? 7 : 10) | offset);
}

/* In mode 2 the table starts with a colour for each line of each sprite. */
static uint8_t read_attribute(const GfVideo *video, int sprite_mode, int sprite, int field) {
    return read_table(video, sprite_mode,
                      (sprite_mode == 1 ? 0 : SPRITES * 16) + sprite * ATTRIBUTE_SIZE + field);
}

static uint8_t read_pattern(const GfVideo *video, int offset) {
    return gf_vdp_fetch(video, ~0U, video->registers[GF_VDP_SPRITE_PATTERNS] << 11 | offset);
}

static int find_strips(const GfVideo *video, int sprite_mode, int y, Strip *strips) {
    int magnify = video->registers[GF_VDP_MODE1] & GF_VDP_MODE1_MAGNIFY;
    bool large = video->registers[GF_VDP_MODE1] & GF_VDP_MODE1_LARGE_SPRITES;
    int end_mark = sprite_mode == 1 ? 208 : 216, most = sprite_mode == 1 ? 4 : MOST_ON_A_LINE, count = 0;
    for (int sprite = 0; sprite < SPRITES && count < most; sprite++) {
        int top = read_attribute(video, sprite_mode, sprite, ATTRIBUTE_Y);
        if (top == end_mark)
            break;
        /* A sprite starts on the line after its y. */
        int row = (uint8_t)(y + video->registers[GF_VDP_SCROLL] - top - 1) >> magnify;
        if (row >= (large ? 16 : 8))
            continue;
        int pattern = read_attribute(video, sprite_mode, sprite, ATTRIBUTE_PATTERN) & (large ? ~3 : ~0);
        int colour = sprite_mode == 1 ? read_attribute(video, sprite_mode, sprite, ATTRIBUTE_COLOUR)
                                      : read_table(video, sprite_mode, sprite * 16 + row);
        int x = read_attribute(video, sprite_mode, sprite, ATTRIBUTE_X);
        int right_half = large ? read_pattern(video, pattern * 8 + 16 + row) : 0;
        strips[count++] = (Strip){
            .x = colour & COLOUR_EARLY_CLOCK ? x - EARLY_CLOCK_SHIFT : x,
            .bits = (uint16_t)(read_pattern(video, pattern * 8 + row) << 8 | right_half),
            .pixel = {(int8_t)sprite, (uint8_t)pattern, colour & COLOUR_ENTRY},
            .combines = sprite_mode == 2 && colour & COLOUR_COMBINES,
        };
    }
    return count;
}

static bool covers(const Strip *strip, int x, int magnify) {
    unsigned column = (unsigned)(x - strip->x) >> magnify;
    return column < 16 && strip->bits << column & 0x8000;
}

void gf_vdp_sprite_line(const GfVideo *video, int y, GfSpritePixel line[GF_VDP_SPRITE_COLUMNS]) {
    int sprite_mode = gf_vdp_mode(video->registers)->sprite_mode;
    bool shown = sprite_mode && !(video->registers[GF_VDP_MODE2] & GF_VDP_MODE2_NO_SPRITES);
    Strip strips[MOST_ON_A_LINE];
    int count = shown ? find_strips(video, sprite_mode, y, strips) : 0, first = 0;
    while (first < count && strips[first].combines)
        first++;

    int magnify = video->registers[GF_VDP_MODE1] & GF_VDP_MODE1_MAGNIFY;
    for (int x = 0; x < GF_VDP_SPRITE_COLUMNS; x++) {
        line[x] = (GfSpritePixel){.sprite = -1};
        for (int i = first; i < count && line[x].sprite < 0; i++) {
            if (!covers(&strips[i], x, magnify) || (!strips[i].pixel.colour && gf_vdp_zero_is_clear(video)))
                continue;
            line[x] = strips[i].pixel;
            for (int next = i + 1; next < count && strips[next].combines; next++)
                if (covers(&strips[next], x, magnify))
                    line[x].colour |= strips[next].pixel.colour;
        }
    }
}
