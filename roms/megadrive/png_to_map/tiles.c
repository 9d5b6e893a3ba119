/* Gives each square a tile. Squares that are equal but for a flip or their palette line share a tile. */
#include "world.h"

#include "vdp_ports.h"

#include <stb_ds.h>

static Tile flipped(const Tile *tile, int flips) {
    int mirror =
        (flips & MD_CELL_FLIP_X ? TILE_SIZE - 1 : 0) | (flips & MD_CELL_FLIP_Y ? TILE_PIXELS - TILE_SIZE : 0);
    Tile result;
    for (int i = 0; i < TILE_PIXELS; i++)
        result.pixels[i] = tile->pixels[i ^ mirror];
    return result;
}

static void check_room(const World *world, const Square *square) {
    const Options *options = &world->options;
    int count = (int)arrlen(world->tiles);
    if (count < (options->streamed ? MAX_STREAMED_TILES : options->max_tiles))
        return;
    bool can_raise = !options->streamed && options->first_tile + count < MAX_TILES;
    bool can_stream = !options->streamed && !options->flat;
    fail(options->input,
         "too many tiles: the one at x %d, y %d is the first past the limit of %d; repeat or flip more of "
         "them, on the 8 pixel grid%s%s",
         square->x, square->y, count, can_raise ? ", or raise --tiles" : "",
         can_stream ? ", or --stream them" : "");
}

void share_tiles(World *world) {
    static const int flips[] = {MD_CELL_FLIP_X | MD_CELL_FLIP_Y, MD_CELL_FLIP_Y, MD_CELL_FLIP_X, 0};
    struct {
        Tile key;
        int tile, flips;
    } *known = NULL, entry;
    for (int i = 0; i < arrlen(world->squares); i++) {
        Square *square = &world->squares[i];
        if (hmgeti(known, square->drawn) < 0) {
            check_room(world, square);
            entry.tile = (int)arrlen(world->tiles);
            arrput(world->tiles, square->drawn);
            /* The unflipped one comes last, so that it wins for a symmetric tile. */
            for (size_t f = 0; f < sizeof flips / sizeof *flips; f++) {
                entry.key = flipped(&square->drawn, flips[f]);
                entry.flips = flips[f];
                hmputs(known, entry);
            }
        }
        entry = hmgets(known, square->drawn);
        int line = (world->options.first_line + square->line) % MAX_LINES; /* a clear tile may name any */
        square->tile = entry.tile;
        square->attributes =
            entry.flips | MD_CELL_PALETTE(line) | (square->has_priority ? MD_CELL_PRIORITY : 0);
    }
    hmfree(known);
}
