/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* The scroller's inner loops: from a map's blocks to the cells of one strip. Blocks are copied whole and
 * unrolled, as a test for a part of one would cost more than the cells that it saves. */
#ifndef SCROLLER_STRIPS_H
#define SCROLLER_STRIPS_H

#include "scroll_helpers.h"
#include "scroller.h"

enum { BLOCK_CELLS = 4 /* each way */, QUARTER_CELLS = 4 };

/* One half of a pair. */
typedef uint16_t __attribute__((may_alias)) Cell;

/* pairs + entry. Written in C, it goes through a data register and back, for 16 cycles more a block. */
SCROLLER_INLINE const void *find_block(uint32_t pairs, int16_t entry) {
    register int32_t address PINNED("a0") = entry;
    __asm__("adda.l %0, %0\n\tadda.l %0, %0\n\tadda.l %1, %0" : "+&a"(address) : "r"(pairs));
    return (const void *)address;
}

/* Copies the upper or lower half (`pairs` is offset to it) of the screen's blocks in one row of the grid. */
SCROLLER_INLINE void copy_row(uint32_t *cells, const int16_t *entries, uint32_t pairs, uint32_t cell_base) {
    register const int16_t *entry PINNED("a3") = entries;
    register uint32_t *upper PINNED("a1") = cells;
    register uint32_t *lower PINNED("a4") = cells + SCROLLER_ROW_CELLS / 2;
    IN_ADDRESS_REGISTER(upper);
    IN_ADDRESS_REGISTER(lower);
#pragma GCC unroll 11
    for (int i = 0; i < SCROLL_BLOCKS_ACROSS; i++) {
        IN_ADDRESS_REGISTER(entry);
        register const uint32_t *block PINNED("a0") = find_block(pairs, *entry++);
#pragma GCC unroll 4
        for (int pair = 0; pair < SCROLL_BLOCK_PAIRS / 2; pair++) {
            IN_ADDRESS_REGISTER(block);
            if (pair % 2 == 0)
                *upper++ = *block++ + cell_base;
            else
                *lower++ = *block++ + cell_base;
            IN_ADDRESS_REGISTER(upper);
            IN_ADDRESS_REGISTER(lower);
        }
    }
}

/* Copies the left or right half (`pairs` is offset to it) of the block `offset` bytes into each of
 * the rows. */
SCROLLER_INLINE void copy_column(uint16_t *cells, const int16_t *const *rows, int16_t offset, uint32_t pairs,
                                 uint16_t cell_base) {
    register const int16_t *const *row PINNED("a3") = rows;
    register uint16_t *left PINNED("a1") = cells;
    register uint16_t *right PINNED("a4") = cells + SCROLLER_PLANE_ROWS;
#pragma GCC unroll 8
    for (int i = 0; i < SCROLL_BLOCKS_DOWN; i++) {
        IN_ADDRESS_REGISTER(row);
        register const Cell *cell PINNED("a0") =
            find_block(pairs, *(const int16_t *)((const char *)*row++ + offset));
#pragma GCC unroll 4
        for (int line = 0; line < BLOCK_CELLS; line++) {
            if (line == BLOCK_CELLS / 2)
                cell += QUARTER_CELLS;
            IN_ADDRESS_REGISTER(cell);
            IN_ADDRESS_REGISTER(left);
            *left++ = *cell++ + cell_base;
            IN_ADDRESS_REGISTER(cell);
            IN_ADDRESS_REGISTER(right);
            *right++ = *cell++ + cell_base;
        }
    }
}

#endif
