/* Packs the squares' colours into palette lines. The best packing is a hard problem; this one grows a line at
 * a time around the colours that appear together, which finds the lines that an artist drew with. */
#include "world.h"

#include <stb_ds.h>

enum { SET_WORDS = COLOURS / 64, USABLE = LINE_COLOURS - 1, NO_LINE = -1 };

typedef struct {
    uint64_t bits[SET_WORDS];
} ColourSet;

static int count_outside(const ColourSet *set, const ColourSet *other) {
    int count = 0;
    for (int i = 0; i < SET_WORDS; i++)
        count += __builtin_popcountll(set->bits[i] & ~other->bits[i]);
    return count;
}

static int count(const ColourSet *set) {
    return count_outside(set, &(ColourSet){0});
}

static ColourSet colours_of(const World *world, const Square *square) {
    ColourSet set = {0};
    for (int i = 0; i < TILE_PIXELS; i++) {
        if (square->pixels[i] != CLEAR)
            set.bits[square->pixels[i] / 64] |= 1ULL << square->pixels[i] % 64;
    }
    if (count(&set) > USABLE)
        fail(world->options.input,
             "the tile at x %d, y %d has %d colours, and a tile can have %d; remove some, or name the "
             "background's with --transparent",
             square->x, square->y, count(&set), USABLE);
    return set;
}

/* Gives the line every square that it covers, and picks the square to widen it for: of those that still fit,
 * the one that shares most colours with it, and then the one with most colours. NULL if none fits. */
static const ColourSet *claim_and_pick(World *world, const ColourSet *sets, const ColourSet *line) {
    const ColourSet *best = NULL;
    int best_score = 0, room = USABLE - count(line);
    for (int i = 0; i < arrlen(world->squares); i++) {
        if (world->squares[i].line != NO_LINE)
            continue;
        int added = count_outside(&sets[i], line);
        int score = (count(&sets[i]) - added) * LINE_COLOURS + added;
        if (added == 0) {
            world->squares[i].line = world->line_count;
        } else if (added <= room && score > best_score) {
            best = &sets[i];
            best_score = score;
        }
    }
    return best;
}

static void add_line(World *world, const ColourSet *sets) {
    ColourSet line = {0};
    for (const ColourSet *next; (next = claim_and_pick(world, sets, &line));) {
        for (int i = 0; i < SET_WORDS; i++)
            line.bits[i] |= next->bits[i];
    }
    uint16_t *entries = world->palette[world->line_count++];
    int used = 1;
    for (int colour = 0; colour < COLOURS; colour++) {
        if (line.bits[colour / 64] >> colour % 64 & 1)
            entries[used++] = (uint16_t)colour;
    }
}

static void draw_in_line(const World *world, Square *square) {
    for (int i = 0; i < TILE_PIXELS; i++) {
        if (square->pixels[i] == CLEAR)
            continue;
        do
            square->drawn.pixels[i]++;
        while (world->palette[square->line][square->drawn.pixels[i]] != square->pixels[i]);
    }
}

void sort_palettes(World *world) {
    ColourSet *sets = NULL;
    for (int i = 0; i < arrlen(world->squares); i++) {
        arrput(sets, colours_of(world, &world->squares[i]));
        world->squares[i].line = NO_LINE;
    }
    for (int i = 0; i < arrlen(world->squares); i++) {
        Square *square = &world->squares[i];
        while (square->line == NO_LINE) {
            if (world->line_count == world->options.max_lines)
                fail(world->options.input,
                     "too many colours: those of the tile at x %d, y %d do not fit in %d palette line%s of "
                     "%d; draw it with colours that its neighbours use%s",
                     square->x, square->y, world->line_count, world->line_count == 1 ? "" : "s", USABLE,
                     world->options.first_line + world->line_count < MAX_LINES ? ", or raise --palettes"
                                                                               : "");
            add_line(world, sets);
        }
        draw_in_line(world, square);
    }
    arrfree(sets);
}
