/* Voxel Space by tables, still as Thumb code in ROM. It must draw what table_walk does, pixel for pixel.
 *
 * Each read of the cartridge also empties its prefetch buffer, and costs as much as five instructions. So a
 * ray's two rows of the x table come to the stack by DMA, and the two depths in each of their words are moved
 * and wrapped together. Build it with the flags in voxel.cmake. */
#include "column.h"
#include "copy_dma.h"
#include "table_walk.h"

/* Holds a value in one of the eight registers that Thumb code can compute with. */
#define KEEP(value) __asm__ volatile("" : "+l"(value))

enum { BOTH_HALVES = 0x10001, HALF_BITS = 16, PAIRS = TABLE_DEPTHS / 2 };
/* These take a whole x, down, and a whole y, up, to their bytes in the map. */
enum { COLUMN_SHIFT = TABLE_OFFSET_BITS - 1, ROW_SHIFT = TERRAIN_BITS - COLUMN_SHIFT };
_Static_assert(TABLE_DEPTHS % 2 == 0, "depths are taken in pairs");

const bool voxel_columns_may_merge = false;

typedef struct {
    uintptr_t map;
    uintptr_t rises; /* at the next depth, for ground of height 0 */
    int risen;       /* the rows drawn so far, counted from the horizon */
    uint8_t *pixel;
} Walk;

ALWAYS_INLINE void plot(Walk *walk, uint32_t texel) {
    /* In C, GCC would first cut the texel down to its low byte. */
    __asm__ volatile("strb %0, [%1]" : : "l"(texel), "l"(walk->pixel) : "memory");
    walk->pixel += COLUMN_STRIDE;
    walk->risen++;
    KEEP(walk->risen);
}

/* Takes the texel so many bytes into the map. False if the column is full, which it is at the rise `*top`. */
ALWAYS_INLINE bool sample(Walk *walk, uint32_t offset, const volatile int *top) {
    KEEP(walk->map);
    uint32_t texel = *(const uint16_t *)(walk->map + offset);
    int rise = *(const int16_t *)(walk->rises + texel_height(texel) * sizeof *voxel_tables.rise);
    walk->rises += sizeof(int16_t);
    KEEP(walk->rises);
    if (rise <= walk->risen)
        return true;
    if (__builtin_expect(rise >= *top, false)) {
        while (walk->risen < *top)
            plot(walk, texel);
        return false;
    }
    do
        plot(walk, texel);
    while (walk->risen < rise);
    return true;
}

/* Takes two depths, whose coordinates are the halves of `xs` and `ys`, without their fractions. */
ALWAYS_INLINE bool sample_pair(Walk *walk, uint32_t xs, uint32_t ys, const volatile int *top) {
    KEEP(xs);
    KEEP(ys);
    uint32_t second = (ys >> HALF_BITS << ROW_SHIFT) + (xs >> (HALF_BITS + COLUMN_SHIFT));
    KEEP(second);
    xs <<= HALF_BITS;
    ys <<= HALF_BITS;
    KEEP(ys);
    uint32_t first = (ys >> (HALF_BITS - ROW_SHIFT)) + (xs >> (HALF_BITS + COLUMN_SHIFT));
    KEEP(first);
    return sample(walk, first, top) && sample(walk, second, top);
}

int voxel_column(const Ray *ray, uint8_t *pixel) {
    TableEye eye = table_eye(ray);
    Walk walk = {(uintptr_t)eye.map, (uintptr_t)eye.rises, -eye.horizon, pixel};
    /* Volatile, so that they stay on the stack, which costs little to read, and leave the registers free. */
    volatile uint32_t along_x[PAIRS], along_y[PAIRS];
    volatile uint32_t x = eye.x * BOTH_HALVES, y = eye.y * BOTH_HALVES;
    volatile uint32_t whole = ((TERRAIN_SIZE - 1) << TABLE_OFFSET_BITS) * BOTH_HALVES;
    volatile int top = SCREEN_HEIGHT - eye.horizon;
    dma_copy(along_x, table_offsets(ray->dx), DMA_WORDS | PAIRS);
    dma_copy(along_y, table_offsets(ray->dy), DMA_WORDS | PAIRS);
#pragma GCC unroll PAIRS
    for (int i = 0; i < PAIRS; i++) {
        uint32_t xs = along_x[i] + x;
        KEEP(xs);
        uint32_t ys = along_y[i] + y;
        KEEP(ys);
        uint32_t mask = whole;
        if (!sample_pair(&walk, xs & mask, ys & mask, &top))
            return SCREEN_HEIGHT;
    }
    return SCREEN_HEIGHT - (top - walk.risen);
}
