#include "palette.h"

#include <string.h>

enum { CHANNEL_BITS = 5, CHANNEL_MAX = 31, FARTHEST = 3 * CHANNEL_MAX * CHANNEL_MAX };

static int narrow(int channel) {
    return (channel * CHANNEL_MAX + UINT8_MAX / 2) / UINT8_MAX;
}

uint16_t rgb15(Rgb colour) {
    return (uint16_t)(narrow(colour.red) | narrow(colour.green) << CHANNEL_BITS |
                      narrow(colour.blue) << 2 * CHANNEL_BITS);
}

void palette_init(Palette *palette, Rgb first, int size) {
    memset(palette, 0, sizeof *palette);
    palette->size = size;
    palette->colours[palette->count++] = rgb15(first);
    for (int colour = 0; colour < RGB15_COLOURS; colour++)
        palette->distance[colour] = FARTHEST + 1;
}

static void palette_add(Palette *palette, int entry) {
    for (int colour = 0; colour < RGB15_COLOURS; colour++) {
        int distance = 0;
        for (int shift = 0; shift < 3 * CHANNEL_BITS; shift += CHANNEL_BITS) {
            int gap = (colour >> shift & CHANNEL_MAX) - (entry >> shift & CHANNEL_MAX);
            distance += gap * gap;
        }
        if (distance < palette->distance[colour]) {
            palette->distance[colour] = distance;
            palette->nearest[colour] = (uint8_t)palette->count;
        }
    }
    palette->colours[palette->count++] = (uint16_t)entry;
}

void palette_fit(Palette *palette, const Rgb *colours, int count) {
    int uses[RGB15_COLOURS] = {0};
    for (int i = 0; i < count; i++)
        uses[rgb15(colours[i])]++;
    while (palette->count < palette->size) {
        int worst = 0;
        int64_t worst_error = 0;
        for (int colour = 0; colour < RGB15_COLOURS; colour++) {
            int64_t error = (int64_t)uses[colour] * palette->distance[colour];
            if (error > worst_error) {
                worst = colour;
                worst_error = error;
            }
        }
        if (worst_error == 0)
            return;
        palette_add(palette, worst);
    }
}
