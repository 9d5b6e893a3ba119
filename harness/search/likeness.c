#include "search/likeness.h"

#include "base/memory.h"
#include "check/diagnosis/difference.h"

enum { SHADES = 512, SAMPLES_ACROSS = 48 };

GfChange gf_screens_change(const GfImage *a, const GfImage *b) {
    if (a->width != b->width || a->height != b->height)
        return (GfChange){1, {0, 0, a->width, a->height}};
    if (gf_image_equal(a, b))
        return (GfChange){0};
    GfDifference difference = gf_difference(a, b, &(GfTolerance){0});
    gf_image_free(difference.marked);
    return (GfChange){(double)difference.count / (double)gf_image_area(a), difference.bounds};
}

static void count_shades(const GfImage *screen, double shares[SHADES]) {
    size_t area = gf_image_area(screen);
    for (size_t i = 0; i < area; i++) {
        uint32_t pixel = screen->pixels[i];
        shares[(pixel >> 21 & 7) << 6 | (pixel >> 13 & 7) << 3 | (pixel >> 5 & 7)]++;
    }
    for (int shade = 0; shade < SHADES; shade++)
        shares[shade] /= (double)area;
}

double gf_screens_shared_colours(const GfImage *a, const GfImage *b) {
    double of_a[SHADES] = {0}, of_b[SHADES] = {0}, shared = 0;
    count_shades(a, of_a);
    count_shades(b, of_b);
    for (int shade = 0; shade < SHADES; shade++)
        shared += GF_MIN(of_a[shade], of_b[shade]);
    return shared;
}

static uint32_t sample(const GfImage *screen, int column, int row) {
    return screen->pixels[row * screen->height / SAMPLES_ACROSS * screen->width +
                          column * screen->width / SAMPLES_ACROSS];
}

/* A fade's pictures would all count as unlike, so each sample counts by how far its colours are apart. */
double gf_screens_distance(const GfImage *a, const GfImage *b) {
    int sum = 0;
    for (int row = 0; row < SAMPLES_ACROSS; row++) {
        for (int column = 0; column < SAMPLES_ACROSS; column++) {
            uint32_t first = sample(a, column, row), second = sample(b, column, row);
            for (int shift = 0; shift < 24; shift += 8)
                sum += abs((int)(first >> shift & 0xFF) - (int)(second >> shift & 0xFF));
        }
    }
    return sum / (3.0 * 0xFF * SAMPLES_ACROSS * SAMPLES_ACROSS);
}
