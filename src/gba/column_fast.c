/* The tuned inner loop. It must draw what column_fast_plain.c does, pixel for pixel.
 *
 * Nothing is projected. It follows the line of sight through the lowest undrawn pixel: a step adds the line's
 * slope to its height, and each pixel drawn tips it up by one row. Unrolled, every depth is a constant, so a
 * sample that shows nothing costs 12 to 16 cycles, a pixel 5. Build it with the flags in voxel.cmake. */
#include <stddef.h>

#include "bands.h"
#include "column.h"

_Static_assert(VOXEL_UNIT == 2 * FOCAL_LENGTH, "a slope of half a row gains one unit of height in a texel");

/* Hides a value's history from GCC, which would else work out each unrolled value afresh, and spill. */
#define KEEP(value) __asm__ volatile("" : "+r"(value))
#define RARELY(condition) __builtin_expect(condition, 0)

#ifdef VOXEL_OBJECTS
enum { PROBES = true };
#else
enum { PROBES = false };
#endif
enum { NOT_REACHED = 0 }; /* in place of a slope, which is always odd */

typedef struct {
    Place inverse; /* the place with its bits inverted: see fetch */
    int32_t sight; /* the line of sight's height there, less one unit; during a climb, above the ground */
    int32_t slope; /* in half rows above the horizon */
    int32_t top;   /* the slope at which the column is full */
    uint8_t *pixel;
    Strides strides;
    uintptr_t address; /* of the last sample */
    int32_t hop;
    uint32_t row_mask, column_mask;
    volatile int32_t *slopes; /* before each sample, for the probes; on the stack, so it takes no register */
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
    __asm__("ldrh %0, [%1, %2]!" : "=r"(texel), "+r"(*address) : "r"(offset));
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

/* Draws one pixel. True if the line of sight now clears the ground. */
ALWAYS_INLINE bool plot(March *march, int32_t texel, int depth) {
    /* In C, GCC would first cut the texel down to its low byte. */
    __asm__ volatile("strb %1, [%0], %2" : "+r"(march->pixel) : "r"(texel), "i"(COLUMN_STRIDE));
    march->slope += 2;
    KEEP(march->slope);
    KEEP(march->sight);
    march->sight += 2 * depth;
    return march->sight >= 0;
}

/* Draws until the line of sight clears the ground, `unroll` pixels to a turn. False if the column is full. */
ALWAYS_INLINE bool climb(March *march, int32_t texel, int depth, int unroll) {
    _Static_assert(COLUMN_OVERSHOOT >= 3, "the top may be checked only every fourth pixel");
/* Taking the loop for a long one, GCC would put its check at the end, and jump there to start. */
#define PLOT(n) (unroll >= (n) && __builtin_expect_with_probability(plot(march, texel, depth), true, 0.3))
    do {
        if (RARELY(march->slope >= march->top))
            return false;
    } while (!(PLOT(1) || PLOT(2) || PLOT(3) || PLOT(4)));
    return true;
#undef PLOT
}

/* Measures the line of sight from the ground, so that a climb's adds also compare. True if it is below. */
ALWAYS_INLINE bool is_under(March *march, int32_t height) {
    /* Unsigned, or GCC would compare the two and subtract them as well. */
    march->sight = (int32_t)((uint32_t)march->sight - (uint32_t)height);
    return march->sight < 0;
}

/* Goes back over the step that ended at `depth`, and takes the samples inside it. */
ALWAYS_INLINE bool split(March *march, const Band *band, int depth, int place_depth) {
    int part = band->step / band->parts;
    KEEP(march->slope);
    march->sight -= march->slope * (band->step - part);
#pragma GCC unroll 4
    for (int inside = depth - band->step + part; inside < depth; inside += part) {
        Place inverse = march->inverse - strides_over(march->strides, inside - place_depth);
        uintptr_t address;
        int32_t texel = fetch(march, inverse, band->far, &address);
        int32_t height = ground(texel, band->far);
        KEEP(march->sight);
        if (is_under(march, height) && !climb(march, texel, inside, band->part_unroll))
            return false;
        KEEP(march->sight);
        KEEP(march->slope);
        march->sight += height + march->slope * part;
    }
    return true;
}

/* Draws a sample that is above the line of sight. False if the column is full. */
ALWAYS_INLINE bool draw(March *march, const Band *band, int32_t texel, int depth, int place_depth) {
    if (band->parts > 1 && RARELY(march->sight < -2 * depth * (band->tall - 1))) {
        KEEP(march->sight);
        march->sight += ground(texel, band->far);
        if (!split(march, band, depth, place_depth))
            return false;
        KEEP(march->sight);
        if (RARELY(!is_under(march, ground(texel, band->far))))
            return true;
    }
    return climb(march, texel, depth, band->unroll);
}

/* `place_depth` follows how deep the place lies, which hops leave behind. It is always a constant. */
ALWAYS_INLINE bool sample(March *march, const Band *band, int depth, int *place_depth, bool hops) {
    KEEP(march->slope);
    KEEP(march->strides.four);
    if (PROBES)
        *march->slopes++ = march->slope;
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
    KEEP(march->sight);
    if (RARELY(is_under(march, height)) && !draw(march, band, texel, depth, *place_depth))
        return false;
    KEEP(march->sight);
    march->sight += height;
    return true;
}

ALWAYS_INLINE int rows_drawn(int32_t slope, int32_t top) {
    return slope >= top ? SCREEN_HEIGHT : SCREEN_HEIGHT - ((top - slope) >> 1);
}

ALWAYS_INLINE int32_t top_slope(const Ray *ray) {
    return 2 * ray->camera.horizon + 1;
}

__attribute__((error("SAMPLES in bands.h is not the sum of the bands' steps"))) void wrong_sample_count(void);

ALWAYS_INLINE int march_column(const Ray *ray, const Ray *volatile *parked, uint8_t *pixel,
                               volatile int32_t *slopes) {
    March march = {.strides = strides_of(ray), .top = top_slope(ray), .pixel = pixel, .slopes = slopes};
    march.inverse = ~(place_of(&ray->camera) + strides_over(march.strides, START_DEPTH));
    march.slope = march.top - 2 * SCREEN_HEIGHT;
    march.sight = ray->camera.height - 1 + march.slope * START_DEPTH;
    int depth = START_DEPTH, place_depth = START_DEPTH, all_samples = 0;
#pragma GCC unroll 8
    for (int i = 0; i < BANDS; i++) {
        const Band *band = &bands[i];
        if (i == 0 || band->far != band[-1].far)
            choose_map(&march, i ? *parked : ray, band->far);
        if (band->group > 1) {
            march.hop = band_hop(*parked, band) * (int32_t)sizeof(uint16_t);
            KEEP(march.hop);
        }
        int samples = (band->end - (i ? band[-1].end : START_DEPTH)) / band->step;
        all_samples += samples;
#pragma GCC unroll 64
        for (int n = 0; n < samples; n++) {
            depth += band->step;
            if (!sample(&march, band, depth, &place_depth, n % band->group))
                return SCREEN_HEIGHT;
        }
    }
    if (__builtin_constant_p(all_samples) && all_samples != SAMPLES)
        wrong_sample_count();
    return rows_drawn(march.slope, march.top);
}

/* A march that ends early leaves the later slopes as they were, so those that probes read are marked. */
ALWAYS_INLINE void mark_probes(const Ray *ray, volatile int32_t *slopes) {
    int column = ray->column;
    for (const Probe *probe = ray->probes; probe->first <= column; probe = probe->next)
        slopes[probe->samples] = NOT_REACHED;
}

ALWAYS_INLINE void answer_probes(const Ray *ray, const volatile int32_t *slopes, int rows) {
    int column = ray->column;
    int32_t top = top_slope(ray);
    for (const Probe *probe = ray->probes; probe->first <= column; probe = probe->next) {
        int32_t slope = slopes[probe->samples];
        probe_answer(probe, column, slope == NOT_REACHED ? rows : rows_drawn(slope, top));
    }
}

const bool voxel_columns_may_merge = KEEPS_PACE;

IWRAM_CODE int voxel_column(const Ray *ray, uint8_t *pixel) {
    const Ray *volatile parked = ray; /* seldom needed, so it should not hold a register */
    volatile int32_t slopes[SAMPLES + 1];
    if (PROBES && RARELY(ray->probes != NULL))
        mark_probes(ray, slopes);
    int rows = march_column(ray, &parked, pixel, slopes);
    __asm__ volatile("" ::: "memory"); /* stands for the stores in plot */
    ray = parked;
    if (PROBES && RARELY(ray->probes != NULL))
        answer_probes(ray, slopes, rows);
    return rows;
}

#ifdef VOXEL_OBJECTS
IWRAM_CODE int voxel_objects_samples_before(int depth) {
    int samples = 0, start = START_DEPTH;
#pragma GCC unroll 8
    for (int i = 0; i < BANDS; i++) {
        if (depth <= bands[i].end)
            return samples + (int)((unsigned)(depth - 1 - start) / (unsigned)bands[i].step);
        samples += (bands[i].end - start) / bands[i].step;
        start = bands[i].end;
    }
    return samples;
}
#endif
