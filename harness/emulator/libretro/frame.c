#include "emulator/libretro/frame.h"

#include <string.h>

#include "base/memory.h"

void gf_frame_take(GfFrame *frame, const void *pixels, int width, int height, size_t pitch, bool copy) {
    if (!pixels || pixels == RETRO_HW_FRAME_BUFFER_VALID || width < 1 || height < 1)
        return;
    if (copy) {
        /* The last row need not be as long as the pitch. */
        size_t size =
            (height - 1) * pitch + (size_t)width * (frame->format == RETRO_PIXEL_FORMAT_XRGB8888 ? 4 : 2);
        arrsetlen(frame->copy, size);
        pixels = memcpy(frame->copy, pixels, size);
    }
    frame->pixels = pixels;
    frame->width = width;
    frame->height = height;
    frame->pitch = pitch;
    frame->converted = false;
}

static uint32_t widen_pixel(uint16_t pixel, enum retro_pixel_format format, GfColourOf colour) {
    if (format == RETRO_PIXEL_FORMAT_0RGB1555)
        return colour ? colour((pixel & 0x7FE0) << 1 | (pixel & 31))
                      : gf_colour(pixel >> 10 & 31, pixel >> 5 & 31, pixel & 31, 31);
    if (colour)
        return colour(pixel);
    return GF_OPAQUE | gf_widen(pixel >> 11, 31) << 16 | gf_widen(pixel >> 5 & 63, 63) << 8 |
           gf_widen(pixel & 31, 31);
}

static void convert_row(GfFrame *frame, int y, GfColourOf colour) {
    const void *row = frame->pixels + y * frame->pitch;
    int width = frame->width;
    uint32_t *out = &frame->image->pixels[y * width];
    if (frame->format == RETRO_PIXEL_FORMAT_XRGB8888) {
        for (int x = 0; x < width; x++)
            out[x] = ((const uint32_t *)row)[x] | GF_OPAQUE;
        return;
    }
    for (int x = 0; x < width; x++) {
        uint16_t pixel = ((const uint16_t *)row)[x];
        if (!frame->colours[pixel])
            frame->colours[pixel] = widen_pixel(pixel, frame->format, colour);
        out[x] = frame->colours[pixel];
    }
}

const GfImage *gf_frame_image(GfFrame *frame, GfColourOf colour) {
    if (!frame->pixels)
        return NULL;
    if (frame->converted)
        return frame->image;
    if (!frame->image || frame->image->width != frame->width || frame->image->height != frame->height) {
        gf_image_free(frame->image);
        frame->image = gf_image_new(frame->width, frame->height);
    }
    if (!frame->colours)
        frame->colours = gf_alloc(UINT16_MAX + 1, sizeof *frame->colours);
    for (int y = 0; y < frame->height; y++)
        convert_row(frame, y, colour);
    frame->converted = true;
    return frame->image;
}

void gf_frame_free(GfFrame *frame) {
    arrfree(frame->copy);
    free(frame->colours);
    gf_image_free(frame->image);
}
