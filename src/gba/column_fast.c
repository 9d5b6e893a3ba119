/* The tuned inner loop. It must draw what column_fast_plain.c does, pixel for pixel.
 *
 * Nothing is projected. It follows the line of sight through the lowest undrawn pixel: a step adds the line's
 * slope to its height, and each pixel drawn tips it up by one row. Unrolled, every depth is a constant, so a
 * sample that shows nothing costs 9 to 13 cycles, a pixel 6. Build it with the flags in voxel.cmake. */
#include "bands.h"
#include "column.h"

_Static_assert(VOXEL_UNIT == 2 * FOCAL_LENGTH, "a slope of half a row gains one unit of height in a texel");

/* Hides a value's history from GCC, which would else work out each unrolled value afresh, and spill. */
#define KEEP(value) __asm__ volatile("" : "+r"(value))
#define RARELY(condition) __builtin_expect(condition, 0)

typedef struct {
    Place inverse; /* the place with its bits inverted: see fetch */
    int32_t sight; /* the line of sight's height there, less one unit */
    int32_t slope; /* in half rows above the horizon */
    int32_t top;   /* the slope at which the column is full */
    uint8_t *pixel;
    Strides strides;
    bool hurry;        /* always a constant */
    uintptr_t address; /* of the last sample */
    int32_t hop;
    uint32_t row_mask, column_mask;
} March;

ALWAYS_INLINE void choose_map(March *march, const Ray *ray, bool far) {
    uint32_t size = far ? TERRAIN_FAR_SIZE : TERRAIN_SIZE;
    march->column_mask = (size - 1) * sizeof(uint16_t);
    KEEP(march->column_mask);
    march->row_mask = (uintptr_t)(far ? ray->terrain.far : ray->terrain.near) | march->column_mask * size;
    KEEP(march->row_mask);
}

/* Reads at address + offset, and moves the address there for nothing. GCC will not choose this form. */
ALWAYS_INLINE int32_t read_on(uintptr_t *address, int32_t offset) {
    int32_t texel;
    __asm__("ldrh %0, [%1, %2]!" : "=&r"(texel), "+&r"(*address) : "r"(offset));
    return texel;
}

/* Shifting the inverse and inverting it again fills the top bits with ones. So one BIC both cuts out the row
 * and adds the map's address, which is in the mask; that is why maps are aligned to their size. */
ALWAYS_INLINE int32_t fetch(const March *march, Place inverse, bool far, uintptr_t *address) {
    int bits = TERRAIN_BITS - far;
    *address = march->row_mask & ~(inverse >> (31 - 2 * bits));
    return read_on(address, (int32_t)(march->column_mask & ~(inverse >> (PLACE_Y_SHIFT - 1 - bits))));
}

/* Far away the colour can stay on as a fraction of the height; the converter allows for it. */
ALWAYS_INLINE int32_t ground(int32_t texel, bool far) {
    return far ? texel : texel_height(texel) * VOXEL_UNIT;
}

/* Draws one pixel. True if the line of sight now clears that height. */
ALWAYS_INLINE bool plot(March *march, int32_t texel, int32_t height, int depth) {
    *march->pixel = (uint8_t)texel;
    march->pixel += COLUMN_STRIDE;
    march->slope += 2;
    march->sight += 2 * depth;
    KEEP(march->pixel);
    KEEP(march->slope);
    KEEP(march->sight);
    return march->sight >= height;
}

/* Draws until the line of sight clears the ground. False if the column is full. */
ALWAYS_INLINE bool climb(March *march, int32_t texel, int32_t height, int depth) {
#define PLOT plot(march, texel, height, depth)
    _Static_assert(COLUMN_OVERSHOOT >= 3, "the top is checked only every fourth pixel");
    do {
        if (RARELY(march->slope >= march->top))
            return false;
    } while (!(PLOT || PLOT || PLOT || PLOT)); // NOLINT(misc-redundant-expression)
    return true;
#undef PLOT
}

/* Goes back over the step that ended at `depth`, and takes the samples inside it. */
ALWAYS_INLINE bool split(March *march, const Band *band, int depth, int place_depth) {
    int part = band->step / band_parts(band, march->hurry);
#pragma GCC unroll 4
    for (int back = band->step - part; back > 0; back -= part) {
        KEEP(march->slope);
        Place inverse = march->inverse - strides_over(march->strides, depth - back - place_depth);
        uintptr_t address;
        int32_t texel = fetch(march, inverse, band->far, &address);
        int32_t height = ground(texel, band->far);
        march->sight -= march->slope * back;
        if (march->sight < height && !climb(march, texel, height, depth - back))
            return false;
        KEEP(march->slope);
        march->sight += march->slope * back;
    }
    return true;
}

/* `place_depth` follows how deep the place lies, which hops leave behind. It is always a constant. */
ALWAYS_INLINE bool sample(March *march, const Band *band, int depth, int *place_depth, bool hops) {
    bool splits = band_parts(band, march->hurry) > 1;
    KEEP(march->slope);
    KEEP(march->strides.four);
    march->sight += march->slope * band->step;
    int32_t texel;
    if (hops) {
        texel = read_on(&march->address, march->hop);
    } else {
        march->inverse -= strides_over(march->strides, depth - *place_depth);
        *place_depth = depth;
        KEEP(march->inverse);
        texel = fetch(march, march->inverse, band->far, &march->address);
    }
    int32_t height = ground(texel, band->far);
    /* Unsigned, or GCC would compare the two and subtract them as well. */
    int32_t clearance = (int32_t)((uint32_t)march->sight - (uint32_t)height);
    if (!RARELY(splits ? clearance < 0 : march->sight < height))
        return true;
    if (splits && RARELY(clearance < -2 * depth * (TALL_ROWS - 1))) {
        if (!split(march, band, depth, *place_depth))
            return false;
        if (RARELY(march->sight >= height))
            return true;
    }
    return climb(march, texel, height, depth);
}

ALWAYS_INLINE int march_column(const Ray *ray, uint8_t *pixel, bool hurry) {
    const Ray *volatile parked = ray; /* seldom needed, so it should not hold a register */
    March march = {
        .strides = strides_of(ray), .top = 2 * ray->camera.horizon + 1, .pixel = pixel, .hurry = hurry};
    march.inverse = ~(place_of(&ray->camera) + strides_over(march.strides, START_DEPTH));
    march.slope = march.top - 2 * SCREEN_HEIGHT;
    march.sight = ray->camera.height - 1 + march.slope * START_DEPTH;
    int depth = START_DEPTH, place_depth = START_DEPTH;
#pragma GCC unroll 8
    for (int i = 0; i < BANDS; i++) {
        const Band *band = &bands[i];
        if (i == 0 || band->far != band[-1].far)
            choose_map(&march, i ? parked : ray, band->far);
        if (band->group > 1) {
            march.hop = band_hop(parked, band) * (int32_t)sizeof(uint16_t);
            KEEP(march.hop);
        }
        int samples = (band->end - (i ? band[-1].end : START_DEPTH)) / band->step;
#pragma GCC unroll 64
        for (int n = 0; n < samples; n++) {
            depth += band->step;
            if (!sample(&march, band, depth, &place_depth, n % band->group))
                return SCREEN_HEIGHT;
        }
    }
    return march.slope >= march.top ? SCREEN_HEIGHT : SCREEN_HEIGHT - ((march.top - march.slope) >> 1);
}

/* Hurried columns have a copy of their own, which does not look for steps that it may not split. */
IWRAM_CODE int voxel_column(const Ray *ray, uint8_t *pixel) {
    return SPLITS && !ray->hurry ? march_column(ray, pixel, false) : march_column(ray, pixel, true);
}
