/* Lists the tiles that a column or row may bring into view, by sweeping every window across the world both
 * ways. The console then needs no record of what its slots hold. */
#include "stream.h"

#include "stream_load.h"

#include <limits.h>
#include <stb_ds.h>
#include <stdlib.h>

enum { MAY_MISS_IN_COLUMN = 1, MAY_MISS_IN_ROW = 2 };

/* A load does not cross a multiple of either, so that no byte of its source or command carries if it is cut.
 */
enum { SOURCE_PAGE_TILES = STREAM_TILES_ALIGNMENT / 2 / STREAM_TILE_WORDS, COMMAND_PAGE_TILES = 512 };

typedef struct {
    const Stream *stream;
    const Plan *plan;
    bool is_shared[MAX_TILES]; /* a slot that has one tile keeps it from the start */
    uint8_t *marks;            /* of each cell */
} Marker;

/* A window's way across one band. It meets `lines`, which are rows or columns, and holds a part of each. */
typedef struct {
    bool meets_rows;
    Axis axis;
    int window;
    int first_line, end_line;
    int from, to;
} Sweep;

static void find_shared_slots(Marker *marker) {
    int holder[MAX_TILES] = {0}; /* a tile's number and 1 */
    for (int cell = 0; cell < arrlen(marker->stream->tiles); cell++) {
        int slot = marker->plan->slots[cell], tile = marker->stream->tiles[cell] + 1;
        marker->is_shared[slot] |= holder[slot] && holder[slot] != tile;
        holder[slot] = tile;
    }
}

/* A tile is sure to be there if the window held it in the same slot a step ago. */
static void sweep_one_way(Marker *marker, const Sweep *sweep, bool forwards) {
    const Stream *stream = marker->stream;
    int seen_at[MAX_TILES], held[MAX_TILES] = {0};
    for (int slot = 0; slot < MAX_TILES; slot++)
        seen_at[slot] = INT_MIN;
    for (int step = sweep->axis.wraps ? -sweep->window : 0; step < sweep->end_line - sweep->first_line;
         step++) {
        int line = forwards ? sweep->first_line + step : sweep->end_line - 1 - step;
        int lines_behind = forwards ? line : sweep->axis.size - 1 - line;
        bool can_enter = sweep->axis.wraps ? step >= 0 : lines_behind >= sweep->window;
        for (int at = sweep->from; at < sweep->to; at++) {
            int cell = sweep->meets_rows ? cell_index(stream, at, line) : cell_index(stream, line, at);
            int slot = marker->plan->slots[cell];
            bool is_there = held[slot] == stream->tiles[cell] && seen_at[slot] >= step - sweep->window;
            if (can_enter && !is_there && marker->is_shared[slot])
                marker->marks[cell] |= sweep->meets_rows ? MAY_MISS_IN_ROW : MAY_MISS_IN_COLUMN;
            held[slot] = stream->tiles[cell];
            seen_at[slot] = step;
        }
    }
}

static void sweep_both_ways(Marker *marker, Sweep sweep) {
    if (sweep.from >= sweep.to)
        return;
    sweep_one_way(marker, &sweep, true);
    sweep_one_way(marker, &sweep, false);
}

static void mark_band(Marker *marker, const StreamBand *band) {
    const Stream *stream = marker->stream;
    for (int y = 0; y < window_places(stream->y, STREAM_WINDOW_ROWS); y++)
        sweep_both_ways(marker, (Sweep){false, stream->x, band->columns, 0, stream->x.size,
                                        larger(y, band->top), smaller(y + STREAM_WINDOW_ROWS, band->bottom)});
    for (int x = 0; x < window_places(stream->x, band->columns); x++)
        sweep_both_ways(marker, (Sweep){true, stream->y, STREAM_WINDOW_ROWS, band->top,
                                        smaller(band->bottom, stream->y.size), x, x + band->columns});
}

/* How many cells of a row, from this one, one load can serve. */
static int run_length(const Marker *marker, int cell, int cells_left) {
    const uint16_t *tiles = marker->stream->tiles + cell, *slots = marker->plan->slots + cell;
    int index = marker->stream->world->options.first_tile + slots[0];
    int most = smaller(SOURCE_PAGE_TILES - tiles[0] % SOURCE_PAGE_TILES,
                       COMMAND_PAGE_TILES - index % COMMAND_PAGE_TILES);
    most = smaller(most, smaller(cells_left, STREAM_LONGEST_LOAD));
    int length = 1;
    while (length < most && marker->marks[cell + length] & MAY_MISS_IN_ROW &&
           tiles[length] == tiles[0] + length && slots[length] == slots[0] + length)
        length++;
    return length;
}

static void list_lines(const Marker *marker, bool of_rows, Lines *lines) {
    const Stream *stream = marker->stream;
    int line_count = of_rows ? stream->y.size : stream->x.size,
        size = of_rows ? stream->x.size : stream->y.size;
    for (int line = 0; line < line_count; line++) {
        arrput(lines->starts, (uint32_t)arrlen(lines->loads));
        for (int at = 0, length; at < size; at += length) {
            int cell = of_rows ? cell_index(stream, at, line) : cell_index(stream, line, at);
            length = 1;
            if (!(marker->marks[cell] & (of_rows ? MAY_MISS_IN_ROW : MAY_MISS_IN_COLUMN)))
                continue;
            if (of_rows)
                length = run_length(marker, cell, size - at);
            arrput(lines->positions, (uint16_t)at);
            stream_load_set(arraddnptr(lines->loads, 1), stream->tiles[cell],
                            stream->world->options.first_tile + marker->plan->slots[cell], length);
        }
    }
    arrput(lines->starts, (uint32_t)arrlen(lines->loads));
}

void list_loads(const Stream *stream, Plan *plan) {
    Marker marker = {.stream = stream, .plan = plan, .marks = allocate(arrlenu(stream->tiles), 1)};
    find_shared_slots(&marker);
    for (int band = 0; band < arrlen(stream->bands); band++)
        mark_band(&marker, &stream->bands[band]);
    list_lines(&marker, false, &plan->columns);
    list_lines(&marker, true, &plan->rows);
    free(marker.marks);
}
