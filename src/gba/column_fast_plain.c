/* What column_fast.c draws, said plainly: the same samples, each projected with a divide. */
#include "bands.h"
#include "column.h"

typedef struct {
    int top; /* the rows that it would cover, from the bottom; it may be off the screen */
    uint8_t colour;
} Sample;

static int32_t divide_down(int32_t value, int32_t by) {
    return value / by - (value % by < 0);
}

static Sample take(const Ray *ray, const Band *band, Place place, int hops, int depth) {
    int32_t x = (uint16_t)place >> PLACE_BITS, y = (int32_t)(place >> (PLACE_Y_SHIFT + PLACE_BITS));
    uint16_t texel = band->far
                         ? ray->terrain.far[y / 2 * TERRAIN_FAR_SIZE + x / 2 + hops * band_hop(ray, band)]
                         : ray->terrain.near[terrain_index(x, y)];
    int32_t height = band->far ? texel : texel_height(texel) * VOXEL_UNIT;
    int32_t rise = divide_down((height - ray->camera.height) * FOCAL_LENGTH, depth);
    return (Sample){SCREEN_HEIGHT - ray->camera.horizon + round_off(rise, VOXEL_UNIT_BITS), (uint8_t)texel};
}

static int draw(uint8_t *pixel, int rows, Sample sample) {
    for (; rows < sample.top && rows < SCREEN_HEIGHT; rows++)
        pixel[rows * COLUMN_STRIDE] = sample.colour;
    return rows;
}

int voxel_column_plain(const Ray *ray, uint8_t *pixel, int limit) {
    Strides strides = strides_of(ray);
    Place place = place_of(&ray->camera) + strides_over(strides, START_DEPTH);
    int depth = START_DEPTH, place_depth = START_DEPTH, rows = 0;
    for (const Band *band = bands; band < bands + BANDS; band++) {
        int part = band->step / band->parts;
        for (int hops = 0; depth < band->end; hops = (hops + 1) % band->group) {
            depth += band->step;
            if (depth >= limit)
                return rows;
            if (hops == 0) {
                place += strides_over(strides, depth - place_depth);
                place_depth = depth;
            }
            Sample sample = take(ray, band, place, hops, depth);
            bool splits = sample.top - rows >= band->tall;
            for (int inside = depth - band->step + part; splits && inside < depth; inside += part) {
                Place there = place + strides_over(strides, inside - place_depth);
                rows = draw(pixel, rows, take(ray, band, there, 0, inside));
            }
            rows = draw(pixel, rows, sample);
        }
    }
    return rows;
}
