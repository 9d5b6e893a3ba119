#include "map.h"

#include <errno.h>
#include <math.h>
#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint8_t *bytes;
    int width, height, channels;
} Picture;

static bool picture_load(Picture *picture, const char *path, int channels) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        fprintf(stderr, "%s: %s\n", path, strerror(errno));
        return false;
    }
    picture->channels = channels;
    bool known = stbi_info_from_file(file, &picture->width, &picture->height, NULL);
    if (known && (picture->width > MAP_MAX_SIDE || picture->height > MAP_MAX_SIDE)) {
        fprintf(stderr, "%s: %dx%d is over the limit of %d a side; scale it down to %dx%d\n", path,
                picture->width, picture->height, MAP_MAX_SIDE, TERRAIN_SIZE, TERRAIN_SIZE);
    } else {
        int stored_channels;
        picture->bytes =
            stbi_load_from_file(file, &picture->width, &picture->height, &stored_channels, channels);
        if (!picture->bytes)
            fprintf(stderr, "%s: cannot be read as a picture (%s); save it as PNG\n", path,
                    stbi_failure_reason());
    }
    fclose(file);
    return picture->bytes;
}

static double picture_at(const Picture *picture, int x, int y, int channel) {
    size_t pixel = (size_t)(y % picture->height) * picture->width + x % picture->width;
    return picture->bytes[pixel * picture->channels + channel];
}

/* Interpolates across the edges too, so that a stretched picture still wraps. */
static uint8_t picture_sample(const Picture *picture, int x, int y, int channel) {
    if (TERRAIN_SIZE % picture->width == 0 && TERRAIN_SIZE % picture->height == 0)
        return (uint8_t)picture_at(picture, x, y, channel);
    double u = (double)x * picture->width / TERRAIN_SIZE, v = (double)y * picture->height / TERRAIN_SIZE;
    double sum = 0;
    for (int row = (int)v; row <= (int)v + 1; row++)
        for (int column = (int)u; column <= (int)u + 1; column++)
            sum += (1 - fabs(u - column)) * (1 - fabs(v - row)) * picture_at(picture, column, row, channel);
    return (uint8_t)lround(sum);
}

bool map_load(Map *map, const char *height_path, const char *colour_path) {
    Picture heights = {0}, colours = {0};
    bool ok = picture_load(&heights, height_path, 1) && picture_load(&colours, colour_path, 3);
    if (ok && (heights.width != colours.width || heights.height != colours.height)) {
        fprintf(stderr, "%s: it is %dx%d but %s is %dx%d; give both one size\n", colour_path, colours.width,
                colours.height, height_path, heights.width, heights.height);
        ok = false;
    }
    for (int i = 0; ok && i < MAP_TEXELS; i++) {
        int x = i % TERRAIN_SIZE, y = i / TERRAIN_SIZE;
        map->height[i] = picture_sample(&heights, x, y, 0);
        map->colour[i] = (Rgb){picture_sample(&colours, x, y, 0), picture_sample(&colours, x, y, 1),
                               picture_sample(&colours, x, y, 2)};
    }
    stbi_image_free(heights.bytes);
    stbi_image_free(colours.bytes);
    return ok;
}

bool rgb_parse(Rgb *colour, const char *text) {
    enum { DIGITS = 6 };
    const char *digits = text + (*text == '#');
    if (strlen(digits) != DIGITS || strspn(digits, "0123456789abcdefABCDEF") != DIGITS) {
        fprintf(stderr, "\"%s\" is not a colour; write it as RRGGBB, such as 8cbdff\n", text);
        return false;
    }
    unsigned long value = strtoul(digits, NULL, 16);
    *colour = (Rgb){(uint8_t)(value >> 16), (uint8_t)(value >> 8), (uint8_t)value};
    return true;
}
