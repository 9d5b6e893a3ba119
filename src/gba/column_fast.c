/* The tuned inner loop. It must draw what column_fast_plain.c does, pixel for pixel.
 *
 * Nothing is projected. It follows the line of sight through the lowest undrawn pixel: a step adds the line's
 * slope to its height, and each pixel drawn tips it up by one row. Unrolled, every depth is a constant, so a
 * sample that shows nothing costs 12 cycles and a pixel 6. Build it with the flags in voxel.cmake. */
#include "bands.h"
#include "column.h"

_Static_assert(VOXEL_UNIT == 2 * FOCAL_LENGTH, "a slope of half a row gains one unit of height in a texel");

/* Hides a value's history from GCC, which would else work out each of the unrolled values afresh, and spill.
 */
#define KEEP(value) __asm__ volatile("" : "+r"(value))
#define RARELY(condition) __builtin_expect(condition, 0)

typedef struct {
    Place inverse; /* the place with its bits inverted: see fetch */
    int32_t sight; /* the line of sight's height there, less one unit */
    int32_t slope; /* in half rows above the horizon */
    int32_t top;   /* the slope at which the column is full */
    uint8_t *pixel;
    Strides strides;
    int hurry;
    uint32_t row_mask, column_mask;
} March;

ALWAYS_INLINE void choose_map(March *march, const Ray *ray, bool far) {
    uint32_t size = far ? TERRAIN_FAR_SIZE : TERRAIN_SIZE;
    march->column_mask = (size - 1) * sizeof(uint16_t);
    KEEP(march->column_mask);
    march->row_mask = (uintptr_t)(far ? ray->terrain.far : ray->terrain.near) | march->column_mask * size;
    KEEP(march->row_mask);
}

/* Shifting the inverse and inverting it again fills the top bits with ones. So one BIC both cuts out the row
 * and adds the map's address, which is in the mask; that is why maps are aligned to their size. */
ALWAYS_INLINE uint32_t fetch(const March *march, Place inverse, bool far) {
    int bits = TERRAIN_BITS - far;
    uint32_t row = march->row_mask & ~(inverse >> (31 - 2 * bits));
    uint32_t column = march->column_mask & ~(inverse >> (PLACE_Y_SHIFT - 1 - bits));
    return *(const uint16_t *)(row + column);
}

/* Far away the colour can stay on as a fraction of the height; the converter allows for it. */
ALWAYS_INLINE int32_t ground(uint32_t texel, bool far) {
    return far ? (int32_t)texel : texel_height(texel) * VOXEL_UNIT;
}

/* Draws one pixel. True if the line of sight now clears that height. */
ALWAYS_INLINE bool plot(March *march, uint32_t *texel, int32_t height, bool far, int depth) {
    KEEP(*texel);
    *march->pixel = (uint8_t)*texel;
    march->pixel += COLUMN_STRIDE;
    march->slope += 2;
    march->sight += 2 * depth;
    KEEP(march->pixel);
    KEEP(march->slope);
    KEEP(march->sight);
    return march->sight >= (far ? (int32_t)*texel : height); /* the same value, but no copy of it */
}

/* Draws until the line of sight clears the ground. False if the column is full. */
ALWAYS_INLINE bool climb(March *march, uint32_t texel, int32_t height, bool far, int depth) {
#define PLOT plot(march, &texel, height, far, depth)
    _Static_assert(COLUMN_OVERSHOOT >= 4, "the top is checked only every fifth pixel");
    do {
        if (RARELY(march->slope >= march->top))
            return false;
    } while (!(PLOT || PLOT || PLOT || PLOT || PLOT)); // NOLINT(misc-redundant-expression)
    return true;
#undef PLOT
}

/* Goes back over the step that ended at `depth`, and takes the samples inside it. */
ALWAYS_INLINE bool split(March *march, const Band *band, int depth) {
    int part = band->step / band->parts;
#pragma GCC unroll 4
    for (int back = band->step - part; back > 0; back -= part) {
        KEEP(march->slope);
        uint32_t texel = fetch(march, march->inverse + strides_over(march->strides, back), band->far);
        int32_t height = ground(texel, band->far);
        march->sight -= march->slope * back;
        if (march->sight < height && !climb(march, texel, height, band->far, depth - back))
            return false;
        KEEP(march->slope);
        march->sight += march->slope * back;
    }
    return true;
}

ALWAYS_INLINE bool sample(March *march, const Band *band, int depth) {
    KEEP(march->slope);
    KEEP(march->strides.four);
    march->inverse -= strides_over(march->strides, band->step);
    march->sight += march->slope * band->step;
    KEEP(march->inverse);
    uint32_t texel = fetch(march, march->inverse, band->far);
    int32_t height = ground(texel, band->far);
    /* Unsigned, or GCC would compare the two and subtract them as well. */
    int32_t clearance = (int32_t)((uint32_t)march->sight - (uint32_t)height);
    if (!RARELY(clearance < 0))
        return true;
    if (band->parts > 1 && RARELY(clearance < -2 * depth * (TALL_ROWS - 1))) {
        KEEP(march->hurry);
        if (!RARELY(march->hurry) && !split(march, band, depth))
            return false;
        if (RARELY(march->sight >= height))
            return true;
    }
    return climb(march, texel, height, band->far, depth);
}

IWRAM_CODE int voxel_column(const Ray *ray, uint8_t *pixel) {
    March march = {
        .strides = strides_of(ray), .top = 2 * ray->camera.horizon + 1, .pixel = pixel, .hurry = ray->hurry};
    march.inverse = ~(place_of(&ray->camera) + strides_over(march.strides, START_DEPTH));
    march.slope = march.top - 2 * SCREEN_HEIGHT;
    march.sight = ray->camera.height - 1 + march.slope * START_DEPTH;
#pragma GCC unroll 8
    for (int i = 0; i < BANDS; i++) {
        const Band *band = &bands[i];
        if (i == 0 || band->far != band[-1].far)
            choose_map(&march, ray, band->far);
#pragma GCC unroll 64
        for (int depth = (i ? band[-1].end : START_DEPTH) + band->step; depth <= band->end;
             depth += band->step)
            if (!sample(&march, band, depth))
                return SCREEN_HEIGHT;
    }
    return march.slope >= march.top ? SCREEN_HEIGHT : SCREEN_HEIGHT - ((march.top - march.slope) >> 1);
}
