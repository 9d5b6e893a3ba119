/* Gives each square a cell. Squares that are equal but for a flip or their palette line share a tile. */
#include "world.h"

#include "vdp_ports.h"

#include <stb_ds.h>

static Tile indexed(const World *world, const Square *square) {
    Tile tile = {0};
    for (int i = 0; i < TILE_PIXELS; i++) {
        if (square->pixels[i] == CLEAR)
            continue;
        do
            tile.pixels[i]++;
        while (world->palette[square->line][tile.pixels[i]] != square->pixels[i]);
    }
    return tile;
}

static Tile flipped(const Tile *tile, int flips) {
    int mirror =
        (flips & MD_CELL_FLIP_X ? TILE_SIZE - 1 : 0) | (flips & MD_CELL_FLIP_Y ? TILE_PIXELS - TILE_SIZE : 0);
    Tile result;
    for (int i = 0; i < TILE_PIXELS; i++)
        result.pixels[i] = tile->pixels[i ^ mirror];
    return result;
}

void share_tiles(World *world) {
    static const int flips[] = {MD_CELL_FLIP_X | MD_CELL_FLIP_Y, MD_CELL_FLIP_Y, MD_CELL_FLIP_X, 0};
    struct {
        Tile key;
        int value;
    } *cells = NULL;
    for (int i = 0; i < arrlen(world->squares); i++) {
        Square *square = &world->squares[i];
        Tile tile = indexed(world, square);
        if (hmgeti(cells, tile) < 0) {
            int index = (int)arrlen(world->tiles);
            if (index == world->options.max_tiles)
                fail(
                    world->options.input,
                    "too many tiles: the one at x %d, y %d is the first past the limit of %d; repeat or flip "
                    "more of them, on the 8 pixel grid%s",
                    square->x, square->y, index,
                    world->options.first_tile + index < MAX_TILES ? ", or raise --tiles" : "");
            arrput(world->tiles, tile);
            /* The unflipped one comes last, so that it wins for a symmetric tile. */
            for (size_t f = 0; f < sizeof flips / sizeof *flips; f++) {
                Tile variant = flipped(&tile, flips[f]);
                hmput(cells, variant, (world->options.first_tile + index) | flips[f]);
            }
        }
        square->cell =
            (uint16_t)(hmget(cells, tile) | MD_CELL_PALETTE(world->options.first_line + square->line));
    }
    hmfree(cells);
}
