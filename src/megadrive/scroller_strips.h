/* The scroller's inner loops: from a map's blocks to the cells of one strip, in the plane's own order.
 *
 * A buffer is a ring as long as the plane, so that it goes out by DMA in one piece wherever the plane's seam
 * is. Blocks are copied whole and unrolled: a test for a part of one would cost more than the cells that it
 * saves. */
#ifndef SCROLLER_STRIPS_H
#define SCROLLER_STRIPS_H

#include "scroller.h"

#define SCROLLER_INLINE static inline __attribute__((always_inline))

/* These emit nothing. They hide a value from GCC, which otherwise trades the 68000's free (An)+ and its quick
 * register forms for offsets and constants: a fifth more cycles in these loops. */
#ifdef __mc68000__
#define IN_ADDRESS_REGISTER(value) __asm__ volatile("" : "+a"(value))
#define IN_DATA_REGISTER(value) __asm__ volatile("" : "+d"(value))
#else
#define IN_ADDRESS_REGISTER(value) (void)(value)
#define IN_DATA_REGISTER(value) (void)(value)
#endif

enum { BLOCK_CELLS = 4, PLANE_BLOCKS_ACROSS = SCROLLER_PLANE_COLUMNS / BLOCK_CELLS };

/* pairs + entry, without a trip through a data register. */
SCROLLER_INLINE const uint32_t *find_block(const uint32_t *pairs, int32_t entry) {
    IN_ADDRESS_REGISTER(entry);
    entry += entry;
    IN_ADDRESS_REGISTER(entry);
    entry += entry;
    IN_ADDRESS_REGISTER(entry);
    const uint32_t *block = (const uint32_t *)((const char *)pairs + entry);
    IN_ADDRESS_REGISTER(block);
    return block;
}

SCROLLER_INLINE void copy_pair(uint32_t **to, const uint32_t **from, uint32_t cell_base) {
    IN_DATA_REGISTER(cell_base);
    *(*to)++ = cell_base + *(*from)++;
    IN_ADDRESS_REGISTER(*from);
    IN_ADDRESS_REGISTER(*to);
}

/* Copies the upper or lower half (`pairs` is offset to it) of the screen's blocks in one row of the grid. */
SCROLLER_INLINE void copy_row(uint32_t *ring, int16_t plane_block, const int16_t *entries,
                              const uint32_t *pairs, uint32_t cell_base) {
    enum { ROW_PAIRS = SCROLLER_PLANE_COLUMNS / 2 };
    uint32_t *upper = ring + plane_block * 2, *lower = upper + ROW_PAIRS;
    IN_ADDRESS_REGISTER(lower);
    int16_t to_seam = PLANE_BLOCKS_ACROSS - plane_block;
    IN_DATA_REGISTER(to_seam);
#pragma GCC unroll 11
    for (int i = 0; i < SCROLL_BLOCKS_ACROSS; i++) {
        const uint32_t *block = find_block(pairs, *entries++);
        IN_ADDRESS_REGISTER(entries);
        copy_pair(&upper, &block, cell_base);
        copy_pair(&upper, &block, cell_base);
        copy_pair(&lower, &block, cell_base);
        copy_pair(&lower, &block, cell_base);
        if (i < SCROLL_BLOCKS_ACROSS - 1 && to_seam == i + 1) {
            upper -= ROW_PAIRS;
            lower -= ROW_PAIRS;
        }
    }
}

SCROLLER_INLINE void split_pair(uint16_t **left, uint16_t **right, uint32_t pair) {
    *(*right)++ = pair;
    pair = pair << 16 | pair >> 16;
    IN_DATA_REGISTER(pair);
    *(*left)++ = pair;
    IN_ADDRESS_REGISTER(*left);
    IN_ADDRESS_REGISTER(*right);
}

/* Copies the left or right half (`pairs` is offset to it) of a plane's height of blocks in one column. */
SCROLLER_INLINE void copy_column(uint16_t *ring, int16_t plane_block, const int16_t *const *rows,
                                 int16_t grid_column, const uint32_t *pairs, uint32_t cell_base) {
    uint16_t *left = ring + plane_block * BLOCK_CELLS, *right = left + SCROLLER_PLANE_ROWS;
    IN_ADDRESS_REGISTER(right);
    int16_t to_seam = SCROLL_BLOCKS_DOWN - plane_block;
    IN_DATA_REGISTER(to_seam);
#pragma GCC unroll 8
    for (int i = 0; i < SCROLL_BLOCKS_DOWN; i++) {
        const uint32_t *block = find_block(pairs, (*rows++)[grid_column]);
        IN_ADDRESS_REGISTER(rows);
        split_pair(&left, &right, block[0] + cell_base);
        split_pair(&left, &right, block[2] + cell_base);
        split_pair(&left, &right, block[4] + cell_base);
        split_pair(&left, &right, block[6] + cell_base);
        if (i < SCROLL_BLOCKS_DOWN - 1 && to_seam == i + 1) {
            left -= SCROLLER_PLANE_ROWS;
            right -= SCROLLER_PLANE_ROWS;
        }
    }
}

#endif
