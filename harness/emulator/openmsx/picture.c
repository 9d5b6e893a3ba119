#include "emulator/openmsx/picture.h"

#include <limits.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/image.h"

enum { SHOT_WIDTH = 320, SHOT_HEIGHT = 240 };

bool gf_openmsx_needs_wide_shot(const GfVideo *video) {
    return gf_vdp_mode(video->registers)->width > SHOT_WIDTH;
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

GfImage *gf_openmsx_picture(const GfImage *shot, const GfVideo *video, GfOpenMsxChip chip, GfError *error) {
    int scale = gf_openmsx_needs_wide_shot(video) ? 2 : 1;
    if (shot->width != SHOT_WIDTH * scale || shot->height != SHOT_HEIGHT * scale) {
        gf_error(
            error,
            "openMSX took a screenshot of %dx%d pixels, which goldframe does not know; use version 18 to 21",
            shot->width, shot->height);
        return NULL;
    }
    GfImage *picture = gf_vdp_cut_picture(shot, SHOT_WIDTH, chip.text_border, video->registers);
    if (gf_vdp_is_yjk(video->registers))
        return picture;
    for (uint32_t *pixel = picture->pixels; pixel < picture->pixels + gf_image_area(picture); pixel++)
        *pixel = chip.is_msx1 ? msx1_colour(video, *pixel)
                              : gf_colour(level(*pixel, 16), level(*pixel, 8), level(*pixel, 0), 7);
    return picture;
}
