/* Writes a world as the C structures of scroll_map.h. */
#include "world.h"

#include "scroll_map.h"

#include <stb_ds.h>
#include <stdlib.h>
#include <string.h>

/* A row's entries are words that count pairs. They are signed, as a 68000 widens a word by its sign
 * for free. */
enum { MAX_BLOCKS = 0x10000 / SCROLL_BLOCK_PAIRS, POINTER_BYTES = 4, VALUES_PER_LINE = 16 };

typedef struct {
    uint32_t pairs[SCROLL_BLOCK_PAIRS];
} Block;

typedef struct {
    Block key;
} BlockSet;

void write_value(FILE *out, size_t index, int64_t value) {
    fprintf(out, "%s%s0x%llX,", index % VALUES_PER_LINE ? "" : "\n    ", value < 0 ? "-" : "", llabs(value));
}

static uint16_t cell_at(const World *world, int column, int row) {
    const Square *square = &world->squares[world->grid[row * world->columns + column]];
    return square->attributes | (world->options.first_tile + square->tile);
}

void write_art(const World *world, FILE *out, const char *header, const char *tile_attributes) {
    fprintf(out, "/* Made by png_to_map. Change the picture, not this file. */\n#include \"%s\"\n\n", header);
    fprintf(out, "static const uint16_t png_tiles[]%s = {", tile_attributes);
    size_t count = 0;
    for (int tile = 0; tile < arrlen(world->tiles); tile++) {
        for (int i = 0; i < TILE_PIXELS; i += 4) {
            const uint8_t *four = world->tiles[tile].pixels + i;
            write_value(out, count++, four[0] << 12 | four[1] << 8 | four[2] << 4 | four[3]);
        }
    }
    fputs("\n};\n\nstatic const uint16_t png_colours[] = {", out);
    for (int i = 0; i < world->line_count * LINE_COLOURS; i++) {
        /* CRAM holds a colour as 0000BBB0GGG0RRR0. */
        int colour = world->palette[world->lowest_line + i / LINE_COLOURS][i % LINE_COLOURS];
        write_value(out, i, (colour >> 6) << 9 | (colour >> 3 & 7) << 5 | (colour & 7) << 1);
    }
    fputs("\n};\n\n", out);
}

static void begin_map(const World *world, FILE *out, const char *type) {
    fprintf(out, "\n};\n\nconst %s %s = {{png_tiles, png_colours, %d, %d, %d, %d}, ", type,
            world->options.name, (int)arrlen(world->tiles), world->line_count, world->options.first_tile,
            world->options.first_line + world->lowest_line);
}

static size_t write_flat(const World *world, FILE *out) {
    fputs("static const uint16_t png_cells[] = {", out);
    for (int i = 0; i < arrlen(world->grid); i++)
        write_value(out, i, cell_at(world, i % world->columns, i / world->columns));
    begin_map(world, out, "FlatMap");
    fprintf(out, "png_cells, %d, %d};\n", world->columns, world->rows);
    return arrlenu(world->grid) * sizeof(uint16_t);
}

/* Where the block with this top left cell starts among the pairs. stb_ds keeps keys in the order
 * they came. */
static uint16_t share_block(const World *world, BlockSet **blocks, int column, int row) {
    BlockSet block;
    for (int i = 0; i < SCROLL_BLOCK_PAIRS; i++) {
        int quarter = i / 2, x = column + quarter % 2 * 2, y = row + quarter / 2 * 2 + i % 2;
        block.key.pairs[i] = (uint32_t)cell_at(world, x, y) << 16 | cell_at(world, x + 1, y);
    }
    hmputs(*blocks, block);
    if (hmlen(*blocks) > MAX_BLOCKS)
        fail(world->options.input,
             "too many blocks: the 32x32 square at x %d, y %d is the first past the limit of %d different "
             "ones; repeat more of them, on the 32 pixel grid",
             column * TILE_SIZE, row * TILE_SIZE, MAX_BLOCKS);
    return (uint16_t)(hmgeti(*blocks, block.key) * SCROLL_BLOCK_PAIRS);
}

size_t share_row(uint16_t **grid, const uint16_t *row) {
    size_t length = arrlenu(row), start = 0;
    while (start < arrlenu(*grid) && memcmp(*grid + start, row, length * sizeof *row) != 0)
        start += length;
    if (start == arrlenu(*grid))
        memcpy(arraddnptr(*grid, length), row, length * sizeof *row);
    return start;
}

static size_t write_blocks(const World *world, FILE *out) {
    int across = world->columns / BLOCK_TILES, down = world->rows / BLOCK_TILES;
    BlockSet *blocks = NULL;
    uint16_t *grid = NULL, *row = NULL;
    size_t *starts = NULL;
    for (int y = 0; y < down + SCROLL_BLOCKS_DOWN - 1; y++) {
        arrfree(row);
        for (int x = 0; x < across + SCROLL_BLOCKS_ACROSS - 1; x++)
            arrput(row, share_block(world, &blocks, x % across * BLOCK_TILES, y % down * BLOCK_TILES));
        arrput(starts, share_row(&grid, row));
    }

    fputs("static const uint32_t png_pairs[] = {", out);
    for (size_t i = 0; i < hmlenu(blocks) * SCROLL_BLOCK_PAIRS; i++)
        write_value(out, i, blocks[i / SCROLL_BLOCK_PAIRS].key.pairs[i % SCROLL_BLOCK_PAIRS]);
    int middle = (int)hmlen(blocks) / 2 * SCROLL_BLOCK_PAIRS;
    fputs("\n};\n\nstatic const int16_t png_grid[] = {", out);
    for (size_t i = 0; i < arrlenu(grid); i++)
        write_value(out, i, grid[i] - middle);
    fputs("\n};\n\nstatic const int16_t *const png_rows[] = {", out);
    for (size_t i = 0; i < arrlenu(starts); i++)
        fprintf(out, "\n    png_grid + %zu,", starts[i]);
    begin_map(world, out, "ScrollMap");
    fprintf(out, "png_pairs + %d, png_rows, %d, %d};\n", middle, world->width, world->height);

    size_t bytes =
        hmlenu(blocks) * sizeof(Block) + arrlenu(grid) * sizeof *grid + arrlenu(starts) * POINTER_BYTES;
    hmfree(blocks);
    arrfree(grid);
    arrfree(row);
    arrfree(starts);
    return bytes;
}

size_t write_source(const World *world, FILE *out) {
    write_art(world, out, "scroll_map.h", "");
    return world->options.flat ? write_flat(world, out) : write_blocks(world, out);
}
