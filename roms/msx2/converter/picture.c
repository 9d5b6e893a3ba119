#include "art.h"

#include <stb_image.h>
#include <stdlib.h>

enum { MAX_SIDE = 8192, OPAQUE_FROM = 128 };

static int three_bits(int channel) {
    return (channel * 7 + 127) / 255;
}

void picture_load(Picture *picture, const char *path) {
    int width, height;
    if (stbi_info(path, &width, &height, NULL) && (width > MAX_SIDE || height > PAGE_HEIGHT)) {
        fail("%s: %dx%d pixels cannot fit in a page of video memory; make it smaller", path, width, height);
    }
    uint8_t *rgba = stbi_load(path, &width, &height, NULL, 4);
    if (!rgba) {
        fail("%s: %s; give the path of a PNG file", path, stbi_failure_reason());
    }
    *picture = (Picture){path, width, height, malloc(sizeof(int16_t) * width * height)};
    if (!picture->pixels) {
        fail("%s: out of memory", path);
    }
    for (int i = 0; i < width * height; i++) {
        const uint8_t *pixel = &rgba[4 * i];
        int color = three_bits(pixel[0]) << 6 | three_bits(pixel[1]) << 3 | three_bits(pixel[2]);
        picture->pixels[i] = pixel[3] >= OPAQUE_FROM ? color : CLEAR;
    }
    stbi_image_free(rgba);
}
