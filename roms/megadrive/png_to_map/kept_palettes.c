/* Keeps the palette lines, indexes and priority of an indexed picture, as SGDK's rescomp reads them. */
#include "world.h"

#include <stb_ds.h>

enum { COLOUR_BITS = 0x0F, LINE_BITS = 0x30, PRIORITY_BIT = 0x80 };

static int line_of(int index) {
    return (index & LINE_BITS) / LINE_COLOURS;
}

static void check_agrees(const World *world, const Square *square, int first, int pixel) {
    int index = square->pixels[first], differ = index ^ square->pixels[pixel];
    if (differ & (LINE_BITS | PRIORITY_BIT))
        fail(world->options.input,
             "the tile at x %d, y %d mixes %s: it has index %d, and index %d at x %d, y %d; draw it from one "
             "line of 16 colours, or let --sort-colours make the lines",
             square->x, square->y, differ & LINE_BITS ? "palette lines" : "priorities", index,
             square->pixels[pixel], square->x + pixel % TILE_SIZE, square->y + pixel / TILE_SIZE);
}

/* The pixels that show decide a square's line and priority. Gives whether it has any. */
static bool read_square(const World *world, Square *square) {
    int first = -1;
    for (int i = 0; i < TILE_PIXELS; i++) {
        square->drawn.pixels[i] = square->pixels[i] & COLOUR_BITS;
        if (!square->drawn.pixels[i])
            continue;
        if (first < 0)
            first = i;
        check_agrees(world, square, first, i);
    }
    /* A clear tile's priority still counts in shadow and highlight mode. */
    int index = square->pixels[first < 0 ? 0 : first];
    square->line = line_of(index);
    square->has_priority = index & PRIORITY_BIT;
    return first >= 0;
}

static void check_lines(const World *world, const Square *highest) {
    const Options *options = &world->options;
    if (options->first_line + highest->line >= MAX_LINES)
        fail(options->input,
             "the tile at x %d, y %d is drawn in palette line %d, which --first-palette %d moves past the "
             "last",
             highest->x, highest->y, highest->line, options->first_line);
    if (world->line_count > options->max_lines)
        fail(options->input,
             "too many colours: the tile at x %d, y %d is drawn in palette line %d, and others in line %d; "
             "raise --palettes, or let --sort-colours make the lines",
             highest->x, highest->y, highest->line, world->lowest_line);
}

void keep_palettes(World *world) {
    const Square *lowest = NULL, *highest = NULL;
    for (int i = 0; i < arrlen(world->squares); i++) {
        Square *square = &world->squares[i];
        if (!read_square(world, square))
            continue;
        if (!lowest || square->line < lowest->line)
            lowest = square;
        if (!highest || square->line > highest->line)
            highest = square;
    }
    world->line_count = 1;
    if (!lowest || !highest)
        return;
    world->lowest_line = lowest->line;
    world->line_count = highest->line - lowest->line + 1;
    check_lines(world, highest);
}
