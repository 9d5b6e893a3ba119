/* Chooses how a world's tiles take turns, and writes it as the C structures of stream_map.h. */
#include "stream.h"

#include <stb_ds.h>

enum {
    BLOCK_WORDS = STREAM_BLOCK_SIZE * STREAM_BLOCK_SIZE,
    POINTER_BYTES = 4,
    LINE_BYTES = 12,
    MAX_BLOCKS = 0x10000
};

typedef enum { RESIDENT, PLANNED, CACHED } Method;

static void free_lines(Lines *lines) {
    arrfree(lines->starts);
    arrfree(lines->positions);
    arrfree(lines->loads);
}

static void free_plan(Plan *plan) {
    arrfree(plan->slots);
    free_lines(&plan->columns);
    free_lines(&plan->rows);
    *plan = (Plan){0};
}

static size_t load_count(const Plan *plan) {
    return arrlenu(plan->columns.loads) + arrlenu(plan->rows.loads);
}

/* Of the plans that fit, the one with fewest loads is the quickest and takes least ROM. */
static bool find_plan(const Stream *stream, Plan *best) {
    bool (*const planners[])(const Stream *, Plan *) = {plan_by_position, plan_by_use};
    for (size_t i = 0; i < sizeof planners / sizeof *planners; i++) {
        Plan plan = {0};
        if (planners[i](stream, &plan)) {
            list_loads(stream, &plan);
            if (!best->slots || load_count(&plan) < load_count(best)) {
                Plan beaten = *best;
                *best = plan;
                plan = beaten;
            }
        }
        free_plan(&plan);
    }
    return best->slots != NULL;
}

static _Noreturn void refuse_window(const Stream *stream, const BusiestWindow *window) {
    const Options *options = &stream->world->options;
    const char *advice = options->first_tile + window->tiles <= MAX_TILES ? ", or raise --tiles" : "";
    if (arrlen(stream->bands) == 1)
        fail(options->input,
             "too many tiles on one screen: that at x %d, y %d has %d, and there is room for %d; repeat or "
             "flip more of them there%s",
             window->x * TILE_SIZE, window->y * TILE_SIZE, window->tiles, options->max_tiles, advice);
    fail(options->input,
         "too many tiles on one screen: its bands can bring %d together at y %d, and there is room for %d; "
         "band %d has most, with %d at x %d; repeat or flip more of them there%s",
         window->tiles, window->y * TILE_SIZE, options->max_tiles, window->band + 1, window->band_tiles,
         window->x * TILE_SIZE, advice);
}

static Method choose_method(const Stream *stream, const BusiestWindow *busiest, Plan *plan) {
    const World *world = stream->world;
    if (arrlen(world->tiles) <= world->options.max_tiles) {
        for (int i = 0; i < arrlen(stream->tiles); i++)
            arrput(plan->slots, stream->tiles[i]);
        plan->slot_count = (int)arrlen(world->tiles);
        return RESIDENT;
    }
    /* A tile that two bands use counts twice in the busiest window, so a plan may still fit. */
    bool fits = busiest->tiles <= world->options.max_tiles;
    if ((fits || arrlen(stream->bands) > 1) && find_plan(stream, plan))
        return PLANNED;
    if (!fits)
        refuse_window(stream, busiest);
    plan->slot_count = busiest->tiles;
    return CACHED;
}

/* These write an array named png_NAME, and give its size in bytes. */

static size_t write_words(FILE *out, const char *name, const char *suffix, const uint16_t *words,
                          size_t count) {
    fprintf(out, "static const uint16_t png_%s%s[] = {", name, suffix);
    for (size_t i = 0; i < count; i++)
        write_value(out, i, words[i]);
    fputs(count ? "\n};\n\n" : "0};\n\n", out);
    return count * sizeof *words;
}

typedef struct {
    struct {
        uint16_t words[BLOCK_WORDS];
    } key;
} Block;

static uint16_t share_block(const Stream *stream, Block **blocks, const uint16_t *words, int x, int y) {
    Block block;
    for (int i = 0; i < BLOCK_WORDS; i++)
        block.key.words[i] = words[cell_index(stream, x + i % STREAM_BLOCK_SIZE, y + i / STREAM_BLOCK_SIZE)];
    hmputs(*blocks, block);
    if (hmlen(*blocks) > MAX_BLOCKS)
        fail(stream->world->options.input,
             "too many blocks: the 32x32 square at x %d, y %d is the first past the limit of %d; "
             "split the world",
             x * TILE_SIZE, y * TILE_SIZE, MAX_BLOCKS);
    return (uint16_t)hmgeti(*blocks, block.key);
}

/* Along an axis that does not wrap, the last block is the last that is read. */
static int grid_blocks(Axis axis, int plane_blocks) {
    int blocks = (axis.size + STREAM_BLOCK_SIZE - 1) / STREAM_BLOCK_SIZE;
    return axis.wraps ? blocks + plane_blocks - 1 : blocks;
}

static size_t write_grid(const Stream *stream, FILE *out, const char *name, const uint16_t *words) {
    Block *blocks = NULL;
    uint16_t *grid = NULL, *row = NULL;
    size_t *starts = NULL;
    for (int y = 0; y < grid_blocks(stream->y, STREAM_BLOCKS_DOWN); y++) {
        arrfree(row);
        for (int x = 0; x < grid_blocks(stream->x, STREAM_BLOCKS_ACROSS); x++)
            arrput(row, share_block(stream, &blocks, words, x * STREAM_BLOCK_SIZE, y * STREAM_BLOCK_SIZE));
        arrput(starts, share_row(&grid, row));
    }

    size_t bytes = write_words(out, name, "_blocks", (const uint16_t *)blocks, hmlenu(blocks) * BLOCK_WORDS);
    fprintf(out, "static const uint16_t *const png_%s_grid[] = {", name);
    for (size_t i = 0; i < arrlenu(grid); i++)
        fprintf(out, "\n    png_%s_blocks + %d,", name, grid[i] * BLOCK_WORDS);
    fprintf(out, "\n};\n\nstatic const StreamGridRow png_%s[] = {", name);
    for (size_t i = 0; i < arrlenu(starts); i++)
        fprintf(out, "\n    png_%s_grid + %zu,", name, starts[i]);
    fputs("\n};\n\n", out);
    bytes += (arrlenu(grid) + arrlenu(starts)) * POINTER_BYTES;
    hmfree(blocks);
    arrfree(grid);
    arrfree(row);
    arrfree(starts);
    return bytes;
}

static size_t write_cells(const Stream *stream, const Plan *plan, FILE *out) {
    uint16_t *cells = NULL;
    for (int i = 0; i < arrlen(stream->tiles); i++) {
        int index = plan->slots ? stream->world->options.first_tile + plan->slots[i] : 0;
        arrput(cells, (uint16_t)(stream->attributes[i] | index));
    }
    size_t bytes = write_grid(stream, out, "cells", cells);
    arrfree(cells);
    return bytes;
}

static size_t write_first_numbers(const Stream *stream, const Plan *plan, FILE *out) {
    uint16_t numbers[MAX_TILES] = {0};
    for (int i = 0; i < arrlen(plan->slots); i++)
        numbers[plan->slots[i]] = stream->tiles[i];
    return write_words(out, "first_numbers", "", numbers, plan->slot_count);
}

static size_t write_lines(FILE *out, const char *name, const Lines *lines, int line_size) {
    size_t count = arrlenu(lines->loads), line_count = arrlenu(lines->starts) - 1;
    fprintf(out, "static const StreamLoad png_%s_loads[] = {", name);
    for (size_t i = 0; i < count; i++) {
        const StreamLoad *load = &lines->loads[i];
        fprintf(out, "\n    {0x%X,0x%X,0x%X,0x%X,0x%X,0x%X},", load->length, load->source_low,
                load->source_high, load->source_middle, load->address, load->mode);
    }
    fprintf(out, "%s};\n\nstatic const int16_t png_%s_positions[] = {", count ? "\n" : "{0}", name);
    for (size_t line = 0, i = 0; line < line_count; line++) {
        for (; i < lines->starts[line + 1]; i++)
            write_value(out, i + line, lines->positions[i]);
        write_value(out, i + line, STREAM_LINE_END);
    }
    fprintf(out, "\n};\n\nstatic const StreamLine png_%s_lines[] = {", name);
    for (size_t line = 0; line < line_count; line++) {
        size_t start = lines->starts[line];
        int loads = (int)(lines->starts[line + 1] - start);
        fprintf(out, "\n    {png_%s_positions + %zu, png_%s_loads + %zu, %d, %d},", name, start + line, name,
                start, loads, line_size - loads);
    }
    fputs("\n};\n\n", out);
    return count * sizeof *lines->loads + (count + line_count) * sizeof(int16_t) + line_count * LINE_BYTES;
}

/* Maps that are lent the same tiles are never shown together, so a game's levels can share one cache. The
 * linker makes one of the common symbols that have the same name. */
static void write_cache(const Options *options, FILE *out) {
    fprintf(out, "#define png_cache tile_cache_at_%d\n", options->first_tile);
    fprintf(out, "#define png_cache_slots tile_cache_at_%d_of_%d\n", options->first_tile, options->max_tiles);
    fputs("__attribute__((common)) TileCache png_cache;\n", out);
    fprintf(out, "__attribute__((common)) TileSlot png_cache_slots[%d];\n\n", options->max_tiles);
}

static void write_map(const Stream *stream, Method method, int slot_count, FILE *out) {
    const World *world = stream->world;
    if (method == CACHED)
        write_cache(&world->options, out);
    fputs("static const StreamBand png_bands[] = {", out);
    for (const StreamBand *band = stream->bands; band < stream->bands + arrlen(stream->bands); band++)
        fprintf(out, "\n    {%d, %d, %d},", band->top, band->bottom, band->columns);
    fprintf(out, "\n};\n\nconst StreamMap %s = {\n", world->options.name);
    fprintf(out, "    .colours = png_colours, .palette_count = %d, .first_palette = %d,\n", world->line_count,
            world->options.first_line + world->lowest_line);
    fprintf(out, "    .first_tile = %d, .slot_count = %d,\n", world->options.first_tile, slot_count);
    fprintf(out, "    .width = %d, .height = %d, .columns = %d, .rows = %d, .wraps_x = %d, .wraps_y = %d,\n",
            world->width, world->height, stream->x.size, stream->y.size, stream->x.wraps, stream->y.wraps);
    fprintf(out, "    .band_count = %d, .bands = png_bands, .tiles = png_tiles, .cells = png_cells,\n",
            (int)arrlen(stream->bands));
    if (method != RESIDENT)
        fputs("    .tile_numbers = png_tile_numbers,\n", out);
    if (method == PLANNED)
        fputs("    .column_loads = png_column_lines, .row_loads = png_row_lines,\n", out);
    if (method == CACHED)
        fputs("    .cache = &png_cache, .cache_slots = png_cache_slots,\n};\n", out);
    else
        fputs("    .first_numbers = png_first_numbers,\n};\n", out);
}

size_t write_stream(const World *world, FILE *out, char *summary, size_t summary_size) {
    static const char *const method_names[] = {"resident", "planned", "cached"};
    Stream stream = lay_out_stream(world);
    BusiestWindow busiest = find_busiest_window(&stream);
    Plan plan = {0};
    Method method = choose_method(&stream, &busiest, &plan);
    snprintf(summary, summary_size, " %s in %d slots, up to %d on a screen", method_names[method],
             plan.slot_count, smaller(busiest.tiles, plan.slot_count));

    write_art(world, out, method == CACHED ? "tile_cache.h" : "stream_map.h",
              " __attribute__((aligned(STREAM_TILES_ALIGNMENT)))");
    size_t bytes = write_cells(&stream, &plan, out);
    if (method != RESIDENT)
        bytes += write_grid(&stream, out, "tile_numbers", stream.tiles);
    if (method != CACHED)
        bytes += write_first_numbers(&stream, &plan, out);
    if (method == PLANNED) {
        bytes += write_lines(out, "column", &plan.columns, stream.y.size);
        bytes += write_lines(out, "row", &plan.rows, stream.x.size);
    }
    write_map(&stream, method, plan.slot_count, out);

    free_plan(&plan);
    arrfree(stream.bands);
    arrfree(stream.band_of_row);
    arrfree(stream.tiles);
    arrfree(stream.attributes);
    return bytes;
}
