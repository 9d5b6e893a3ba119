/* The converter's steps, in the order that they run. One that cannot go on says why and ends the program. */
#ifndef WORLD_H
#define WORLD_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { TILE_SIZE = 8, TILE_PIXELS = 64, BLOCK_TILES = 4, LINE_COLOURS = 16, MAX_LINES = 4, MAX_TILES = 2048 };

enum { MAX_STREAMED_TILES = 65535 };

/* A colour is BBBGGGRRR, or CLEAR. */
enum { COLOURS = 512, CLEAR = COLOURS };

typedef struct {
    const char *input, *output, *name;
    int max_tiles, max_lines;
    int first_tile, first_line; /* added to every cell */
    int clear_colour;           /* drawn as transparent; CLEAR if there is none */
    bool flat, sort_colours;

    /* For a streamed map, `max_tiles` counts slots. */
    bool streamed, wraps_x, wraps_y;
    const char *bands; /* as it was typed; or NULL */
} Options;

typedef struct {
    uint8_t pixels[TILE_PIXELS];
} Tile;

/* A square of 8x8 pixels that the picture holds at least once. */
typedef struct {
    uint16_t pixels[TILE_PIXELS]; /* colours; or indexes, if the world keeps its palettes */
    int x, y;                     /* its first place */

    /* Set by keep_palettes or sort_palettes. */
    Tile drawn;
    int line;
    bool has_priority;

    /* Set by share_tiles. */
    int tile;
    uint16_t attributes; /* a cell, less its tile's index */
} Square;

/* The arrays are stb_ds's. */
typedef struct {
    Options options;
    int width, height; /* pixels */
    int columns, rows; /* squares; padded to whole blocks unless the map is flat */
    Square *squares;
    int *grid; /* indexes of squares, row after row */
    bool keeps_palettes;
    uint16_t palette[MAX_LINES][LINE_COLOURS];
    int lowest_line, line_count; /* the lines that are in use */
    Tile *tiles;
} World;

void read_picture(World *world);
void keep_palettes(World *world);
void sort_palettes(World *world);
void share_tiles(World *world);

/* Writes the world as C, and gives the size of its map in bytes, less tiles and colours. */
size_t write_source(const World *world, FILE *out);

/* The same as a StreamMap. Gives in `summary` how its tiles take turns. */
size_t write_stream(const World *world, FILE *out, char *summary, size_t summary_size);

/* Parts of both. A value is one of a list, by its index. */
void write_value(FILE *out, size_t index, int64_t value);
void write_art(const World *world, FILE *out, const char *header, const char *tile_attributes);
/* Appends a row to the grid, unless an earlier one is equal to it. Gives where it starts. */
size_t share_row(uint16_t **grid, const uint16_t *row);

static inline uint16_t console_colour(int red, int green, int blue) {
    return (uint16_t)((blue >> 5) << 6 | (green >> 5) << 3 | red >> 5);
}

/* Prints "png_to_map: PATH: message" and exits with status 1. */
_Noreturn void fail(const char *path, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
