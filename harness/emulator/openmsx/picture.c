#include "emulator/openmsx/picture.h"

#include <limits.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/image.h"
#include "base/memory.h"

enum { SHOT_WIDTH = 320, SHOT_HEIGHT = 240, KNOWN_BITS = 10 };

int gf_openmsx_shot_width(const GfVideo *video) {
    return gf_vdp_mode(video->registers)->width > SHOT_WIDTH ? 2 * SHOT_WIDTH : SHOT_WIDTH;
}

static uint32_t level(uint32_t pixel, int shift) {
    return ((pixel >> shift & 0xFF) * 7 + 127) / 255;
}

/* The TMS9918's fixed colours are analogue. As in its views, the V9938's defaults stand in for them. */
static uint32_t msx1_colour(const GfVideo *video, uint32_t pixel) {
    static const uint32_t shown[GF_VDP_COLOURS] = {0x000000, 0x000000, 0x3EB849, 0x74D07D, 0x5955E0, 0x8076F1,
                                                   0xB95E51, 0x65DBEF, 0xDB6559, 0xFF897D, 0xCCC35E, 0xDED087,
                                                   0x3AA241, 0xB766B5, 0xCCCCCC, 0xFFFFFF};
    int nearest = 0, least = INT_MAX;
    for (int entry = 0; entry < GF_VDP_COLOURS; entry++) {
        int distance = 0;
        for (int shift = 0; shift < 24; shift += 8)
            distance += abs((int)(pixel >> shift & 0xFF) - (int)(shown[entry] >> shift & 0xFF));
        if (distance < least) {
            least = distance;
            nearest = entry;
        }
    }
    return gf_vdp_colour(video, gf_vdp_mode(video->registers), nearest);
}

static uint32_t console_colour(const GfVideo *video, GfOpenMsxChip chip, bool is_swapped, uint32_t pixel) {
    if (is_swapped)
        pixel = (pixel & 0xFF) << 16 | (pixel & 0xFF00) | (pixel >> 16 & 0xFF);
    if (gf_vdp_is_yjk(video->registers))
        return GF_OPAQUE | pixel;
    if (chip.is_msx1)
        return msx1_colour(video, pixel);
    return gf_colour(level(pixel, 16), level(pixel, 8), level(pixel, 0), 7);
}

GfImage *gf_openmsx_picture(const GfImage *shot, const GfVideo *video, GfOpenMsxChip chip, bool is_swapped,
                            GfError *error) {
    if (shot->width != gf_openmsx_shot_width(video) || shot->height % SHOT_HEIGHT != 0) {
        gf_error(
            error,
            "openMSX took a screenshot of %dx%d pixels, which goldframe does not know; use version 18 to 21",
            shot->width, shot->height);
        return NULL;
    }
    GfImage *picture = gf_vdp_cut_picture(shot, SHOT_WIDTH, chip.text_border, video->registers);
    /* A picture has few colours, so each is worked out once, as a rule. */
    struct {
        uint32_t pixel, colour;
    } known[1 << KNOWN_BITS];
    uint32_t black = console_colour(video, chip, is_swapped, 0);
    for (size_t i = 0; i < GF_COUNT(known); i++) {
        known[i].pixel = 0;
        known[i].colour = black;
    }
    for (uint32_t *pixel = picture->pixels, *end = pixel + gf_image_area(picture); pixel < end; pixel++) {
        uint32_t slot = *pixel * 0x9E3779B1U >> (32 - KNOWN_BITS);
        if (known[slot].pixel != *pixel) {
            known[slot].pixel = *pixel;
            known[slot].colour = console_colour(video, chip, is_swapped, *pixel);
        }
        *pixel = known[slot].colour;
    }
    return picture;
}
