/* The plane and the slots always hold a window of the world: in each band, the 41 or more columns from the
 * one under its camera, in the 29 rows from the one under the camera's y. A step moves the window by one
 * cell. A slot that it writes was last used by the picture that has just ended, so all is sent within the
 * blank. */
#include "streamer.h"

#include "streamer_queue.h"

enum { VIEW_HEIGHT = STREAMER_SCREEN_LINES, CELL_SIZE = 8, DEFAULT_FLUSH_CYCLES = 16000 };

/* What streamer_flush takes, rounded up. */
enum {
    FLUSH_CYCLES = 700,
    LINE_SCROLL_CYCLES = 1300,
    STRIP_CYCLES = 260,
    CELL_CYCLES = 60,
    BLOCK_STRIP_CYCLES = 1200,
    LOAD_RUN_CYCLES = 80,
    LOAD_CYCLES = 106,
    TILE_CYCLES = 78,
};

SCROLLER_INLINE void set_ready(Streamer *streamer, uint16_t ready) {
    __asm__ volatile("" ::: "memory");
    streamer->ready = ready;
    __asm__ volatile("" ::: "memory");
}

SCROLLER_INLINE int16_t wrap_cell(int16_t cell, int16_t size) {
    while (__builtin_expect((uint16_t)cell >= (uint16_t)size, 0))
        cell += cell < 0 ? size : -size;
    return cell;
}

/* Gives the 8 pixels that a camera takes of a longer way to its target, and leaves it the rest short. */
static __attribute__((noinline)) int16_t limit_step(Streamer *streamer, StreamerAxis *axis, int32_t distance,
                                                    int16_t size) {
    /* A game that wraps its own camera seems to cross the whole world the other way. */
    int32_t half = size * (CELL_SIZE / 2);
    if (axis->limit == NO_LIMIT && (distance > half || distance < -half))
        distance = wrap((uint32_t)distance + half, 2 * half) - half;
    int32_t step = distance > CELL_SIZE ? CELL_SIZE : distance;
    if (step < -CELL_SIZE)
        step = -CELL_SIZE;
    streamer->is_behind |= distance != step;
    axis->camera = (uint32_t)axis->camera - (distance - step);
    return step;
}

/* Moves a camera up to 8 pixels towards its target. Gives the cells that its window moves: -1, 0 or 1. */
SCROLLER_INLINE int16_t advance(Streamer *streamer, StreamerAxis *axis, int32_t target, const int16_t *size) {
    target = stop_at_edges(target, &axis->limit);
    int32_t distance = (uint32_t)target - (uint32_t)axis->camera;
    int16_t step = distance;
    axis->camera = target;
    if (__builtin_expect((uint32_t)distance + CELL_SIZE > 2 * CELL_SIZE, 0))
        step = limit_step(streamer, axis, distance, *size);
    uint16_t before = axis->plane;
    axis->plane += step;
    if (!((before ^ axis->plane) & CELL_SIZE))
        return 0;
    if (step < 0) {
        if (--axis->cell < 0)
            axis->cell += *size;
        return -1;
    }
    if (++axis->cell == *size)
        axis->cell = 0;
    return 1;
}

/* Queues the column that has come into a band's window, which has moved by `step`. */
static __attribute__((noinline)) void step_band_across(Streamer *streamer, const StreamBand *band,
                                                       const StreamerAxis *axis, int16_t step) {
    const StreamMap *map = streamer->map;
    int16_t y = streamer->y.cell, top = larger(y, band->top);
    int16_t count = smaller(y + STREAM_WINDOW_ROWS, band->bottom) - top;
    if (count <= 0)
        return;
    int16_t across = step > 0 ? band->columns - 1 : 0;
    StreamSpan span = {wrap_cell(axis->cell + across, map->columns), top, count, 0};
    uint16_t plane_x = axis->plane + across * CELL_SIZE, plane_y = streamer->y.plane + (top - y) * CELL_SIZE;
    if (map->cache) {
        StreamSpan entering = span, leaving = span;
        leaving.x = wrap_cell(axis->cell + (step > 0 ? -1 : band->columns), map->columns);
        tile_cache_release(map, &leaving);
        queue_cached_span(streamer, &entering, plane_x, plane_y);
        return;
    }
    queue_band_cells(streamer, &span, plane_x, plane_y);
    queue_planned_loads(streamer, map->column_loads, span.x, top, count, map->rows, 0);
}

/* The same in fewer cycles, for a map with one band and no cache. */
SCROLLER_INLINE void step_whole_across(Streamer *streamer, int16_t step) {
    const StreamMap *map = streamer->map;
    const StreamerAxis *axis = &streamer->bands[0].x;
    int16_t across = step > 0 ? STREAM_WINDOW_COLUMNS - 1 : 0;
    int16_t x = wrap_cell(axis->cell + across, map->columns);
    queue_column_cells(streamer, x, axis->plane + across * CELL_SIZE);
    queue_planned_loads(streamer, map->column_loads, x, streamer->y.cell, STREAM_WINDOW_ROWS, map->rows, 0);
}

/* The window's part of the row that lies `down` below the camera's. Gives the camera of its band. */
SCROLLER_INLINE const StreamerAxis *find_row(const Streamer *streamer, int16_t down, StreamSpan *span) {
    const StreamBand *band = streamer->map->bands;
    const StreamerBand *state = streamer->bands;
    int16_t y = wrap_cell(streamer->y.cell + down, streamer->map->rows);
    while (y >= band->bottom) {
        band++;
        state++;
    }
    *span = (StreamSpan){state->x.cell, y, band->columns, 1};
    return &state->x;
}

SCROLLER_INLINE void queue_planned_row(Streamer *streamer, const StreamSpan *span, uint16_t plane_x,
                                       int16_t down) {
    queue_row_cells(streamer, span, plane_x, streamer->y.plane + down * CELL_SIZE);
    queue_planned_loads(streamer, streamer->map->row_loads, span->y, span->x, span->count,
                        streamer->map->columns, 1);
}

/* Queues the row that has come into the window, which has moved by `step`. */
static __attribute__((noinline)) void step_band_down(Streamer *streamer, int16_t step) {
    int16_t down = step > 0 ? STREAM_WINDOW_ROWS - 1 : 0;
    StreamSpan span, leaving;
    const StreamerAxis *axis = find_row(streamer, down, &span);
    if (!streamer->map->cache) {
        queue_planned_row(streamer, &span, axis->plane, down);
        return;
    }
    find_row(streamer, step > 0 ? -1 : STREAM_WINDOW_ROWS, &leaving);
    tile_cache_release(streamer->map, &leaving);
    queue_cached_span(streamer, &span, axis->plane, streamer->y.plane + down * CELL_SIZE);
}

SCROLLER_INLINE void step_whole_down(Streamer *streamer, int16_t step) {
    const StreamerAxis *axis = &streamer->bands[0].x;
    int16_t down = step > 0 ? STREAM_WINDOW_ROWS - 1 : 0;
    StreamSpan span = {axis->cell, wrap_cell(streamer->y.cell + down, streamer->map->rows),
                       STREAM_WINDOW_COLUMNS, 1};
    queue_planned_row(streamer, &span, axis->plane, down);
}

SCROLLER_INLINE void move_across(Streamer *streamer, const StreamBand *band, StreamerAxis *axis, int32_t x) {
    int16_t step = advance(streamer, axis, x, &streamer->map->columns);
    if (step)
        step_band_across(streamer, band, axis, step);
}

static void move_down(Streamer *streamer, int32_t y) {
    int16_t step = advance(streamer, &streamer->y, y, &streamer->map->rows);
    if (step)
        step_band_down(streamer, step);
}

static __attribute__((noinline)) void move_bands(Streamer *streamer, const int32_t *x, int32_t y) {
    if (streamer->map->cache)
        tile_cache_empty_queue(streamer->map->cache);
    const StreamBand *band = streamer->map->bands;
    StreamerBand *state = streamer->bands;
    for (uint16_t left = streamer->map->band_count; left; left--)
        move_across(streamer, band++, &state++->x, *x++);
    move_down(streamer, y);
}

SCROLLER_INLINE void move_whole(Streamer *streamer, int32_t x, int32_t y) {
    int16_t step = advance(streamer, &streamer->bands[0].x, x, &streamer->map->columns);
    if (step)
        step_whole_across(streamer, step);
    step = advance(streamer, &streamer->y, y, &streamer->map->rows);
    if (step)
        step_whole_down(streamer, step);
}

/* The cycles that are left for the flush, after what is queued. */
static int32_t spare_cycles(const Streamer *streamer) {
    int32_t cycles = FLUSH_CYCLES + (streamer->by_line ? LINE_SCROLL_CYCLES : 0);
    for (const StreamerStrip *strip = streamer->strips; strip < streamer->strips_end; strip++) {
        if (strip->kind == STREAMER_ROW || strip->kind == STREAMER_COLUMN)
            cycles += BLOCK_STRIP_CYCLES;
        else
            cycles += (uint16_t)(STRIP_CYCLES + strip->count * CELL_CYCLES);
    }
    for (const StreamerLoads *run = streamer->loads; run < streamer->loads_end; run++) {
        uint16_t words = 0;
        const StreamLoad *load = run->first;
        for (uint16_t left = run->count; left; left--)
            words += (uint8_t)load++->length;
        cycles +=
            (uint16_t)(LOAD_RUN_CYCLES + run->count * LOAD_CYCLES + words / STREAM_TILE_WORDS * TILE_CYCLES);
    }
    return streamer->flush_cycles - cycles;
}

/* The most that a column or row of so many cells can add to the flush. */
static uint16_t most_cycles(const StreamMap *map, uint16_t cells) {
    uint16_t cycles = 2 * STRIP_CYCLES + cells * CELL_CYCLES;
    return map->tile_numbers ? cycles + LOAD_RUN_CYCLES + cells * (LOAD_CYCLES + TILE_CYCLES) : cycles;
}

/* Gives each camera a second step, if the flush has time for the worst that it could bring. */
static __attribute__((noinline)) void catch_up(Streamer *streamer, const int32_t *x, int32_t y) {
    const StreamMap *map = streamer->map;
    int32_t spare = spare_cycles(streamer);
    int16_t top = streamer->y.cell, widest = 0;
    for (uint16_t i = 0; i < map->band_count; i++) {
        const StreamBand *band = &map->bands[i];
        StreamerAxis *axis = &streamer->bands[i].x;
        widest = larger(widest, band->columns);
        int16_t rows = smaller(top + STREAM_WINDOW_ROWS, band->bottom) - larger(top, band->top);
        uint16_t cycles = rows > 0 ? most_cycles(map, rows) : 0;
        if (cycles && cycles > spare)
            continue;
        int16_t cell = axis->cell;
        move_across(streamer, band, axis, x[i]);
        if (axis->cell != cell)
            spare -= cycles;
    }
    if (streamer->y.camera == stop_at_edges(y, &streamer->y.limit))
        return;
    if (most_cycles(map, widest) <= spare || most_cycles(map, widest) <= spare_cycles(streamer))
        move_down(streamer, y);
}

SCROLLER_INLINE uint16_t *shift_lines(uint16_t *line, int16_t count, uint16_t scroll, const uint8_t *shifts) {
    for (int16_t left = count; --left != -1;) {
        IN_DATA_REGISTER(left);
        *line++ = scroll - *shifts++;
    }
    return line;
}

/* Only the screen's first and last bands can have lines left over from whole rows. */
SCROLLER_INLINE uint16_t *fill_lines(uint16_t *line, uint16_t count, uint16_t scroll) {
    for (int16_t left = count % CELL_SIZE; --left != -1;) {
        IN_DATA_REGISTER(left);
        IN_ADDRESS_REGISTER(line);
        *line++ = scroll;
    }
    uint32_t pair = (uint32_t)scroll << 16 | scroll;
    WordPair *pairs = (WordPair *)line;
    for (int16_t left = count / CELL_SIZE; --left != -1;) {
        IN_DATA_REGISTER(left);
#pragma GCC unroll 4
        for (int i = 0; i < CELL_SIZE / 2; i++) {
            IN_ADDRESS_REGISTER(pairs);
            *pairs++ = pair;
        }
    }
    return (uint16_t *)pairs;
}

static __attribute__((noinline)) void scroll_lines(Streamer *streamer) {
    const StreamBand *band = streamer->map->bands;
    const StreamerBand *state = streamer->bands;
    for (; band->bottom <= streamer->y.cell; band++)
        state++;
    uint16_t *line = streamer->line_scroll;
    uint16_t above =
        (streamer->y.cell - band->top) * CELL_SIZE + streamer->y.plane % CELL_SIZE; /* the screen */
    for (uint16_t left = VIEW_HEIGHT; left; band++, state++, above = 0) {
        uint16_t count = (band->bottom - band->top) * CELL_SIZE - above;
        if (count > left || band->bottom == STREAM_NO_BOTTOM)
            count = left;
        left -= count;
        if (state->shifts)
            line = shift_lines(line, count, -state->x.plane, state->shifts + above);
        else
            line = fill_lines(line, count, -state->x.plane);
    }
}

void streamer_move(Streamer *streamer, const int32_t *x, int32_t y) {
    if (streamer->ready)
        return;
    empty_queue(streamer);
    streamer->is_behind = 0;
    if (streamer->is_whole)
        move_whole(streamer, *x, y);
    else
        move_bands(streamer, x, y);
    if (streamer->is_behind)
        catch_up(streamer, x, y);
    if (streamer->by_line)
        scroll_lines(streamer);
    set_ready(streamer, 1);
}

static void place_axis(StreamerAxis *axis, int32_t camera, int16_t size) {
    axis->camera = stop_at_edges(camera, &axis->limit);
    axis->plane = axis->limit == NO_LIMIT ? wrap(axis->camera, size * CELL_SIZE) : axis->camera;
    axis->cell = axis->plane / CELL_SIZE;
}

static void write_row(Streamer *streamer, int16_t down) {
    StreamSpan span;
    const StreamerAxis *axis = find_row(streamer, down, &span);
    uint16_t plane_y = streamer->y.plane + down * CELL_SIZE;
    empty_queue(streamer);
    if (streamer->map->cache) {
        tile_cache_empty_queue(streamer->map->cache);
        queue_cached_span(streamer, &span, axis->plane, plane_y);
    } else {
        queue_row_cells(streamer, &span, axis->plane, plane_y);
    }
    set_ready(streamer, 1);
    streamer_flush(streamer);
}

static void write_tile(const StreamMap *map, uint16_t tile, uint16_t index) {
    const WordPair *pairs = (const WordPair *)(map->tiles + (uint32_t)tile * STREAM_TILE_WORDS);
    MD_CONTROL_LONG = (uint32_t)stream_tile_address(index) << 16 | stream_tile_mode(index);
#pragma GCC unroll 8
    for (int i = 0; i < STREAM_TILE_WORDS / 2; i++)
        MD_DATA_LONG = *pairs++;
}

/* A plan's lists hold only what a step can miss, so a jump looks at each cell. */
static void write_planned_tiles(const Streamer *streamer) {
    enum { INDEXES = MD_CELL_FLIP_X };
    const StreamMap *map = streamer->map;
    volatile uint8_t written[INDEXES / 8]; /* volatile keeps GCC from calling memset, which SGDK changes */
    for (int i = 0; i < INDEXES / 8; i++)
        written[i] = 0;
    for (int down = 0; down < STREAM_WINDOW_ROWS; down++) {
        StreamSpan span;
        StreamSpanBuffer cell_buffer, tile_buffer;
        find_row(streamer, down, &span);
        const uint16_t *cells = stream_span_read(map->cells, &span, &cell_buffer);
        const uint16_t *tiles = stream_span_read(map->tile_numbers, &span, &tile_buffer);
        for (int16_t i = 0; i < span.count; i++) {
            uint16_t index = cells[i] % INDEXES;
            if (written[index / 8] & 1 << index % 8)
                continue;
            written[index / 8] |= 1 << index % 8;
            write_tile(map, tiles[i], index);
        }
    }
}

void streamer_jump(Streamer *streamer, const int32_t *x, int32_t y) {
    const StreamMap *map = streamer->map;
    set_ready(streamer, 0);
    place_axis(&streamer->y, y, map->rows);
    for (uint16_t i = 0; i < map->band_count; i++)
        place_axis(&streamer->bands[i].x, x[i], map->columns);
    if (streamer->by_line)
        scroll_lines(streamer);
    if (map->cache)
        tile_cache_reset(map);
    for (int down = 0; down < STREAM_WINDOW_ROWS; down++)
        write_row(streamer, down);
    if (map->tile_numbers && !map->cache)
        write_planned_tiles(streamer);
}

void streamer_init(Streamer *streamer, const StreamerDesc *desc, const int32_t *x, int32_t y) {
    const StreamMap *map = desc->map;
    set_ready(streamer, 0);
    streamer->map = map;
    int has_parallax = map->band_count > 1 || map->bands->columns > STREAM_WINDOW_COLUMNS;
    streamer->by_line = desc->by_line || has_parallax;
    streamer->is_whole = !has_parallax && !map->cache;
    streamer->flush_cycles = desc->flush_cycles ? desc->flush_cycles : DEFAULT_FLUSH_CYCLES;
    streamer->y.limit = limit_of(map->wraps_y, map->height, VIEW_HEIGHT);
    for (uint16_t i = 0; i < map->band_count; i++) {
        streamer->bands[i].x.limit =
            limit_of(map->wraps_x, map->width, (map->bands[i].columns - 1) * CELL_SIZE);
        streamer->bands[i].shifts = 0;
    }

    /* Both scroll tables hold plane A's word, then plane B's. */
    uint16_t scroll_offset = desc->plane == SCROLLER_PLANE_A ? 0 : 2;
    streamer->plane_address = MD_WRITE_VRAM(desc->plane_table) >> 16;
    streamer->plane_mode = MD_WRITE_VRAM(desc->plane_table) & 0xFFFF;
    streamer->hscroll_command = MD_WRITE_VRAM(desc->hscroll_table + scroll_offset);
    streamer->vscroll_command = MD_WRITE_VSRAM(scroll_offset);
    uint32_t word_address = (uint32_t)map->tiles >> 1;
    streamer->tiles_middle = word_address >> 8 & 0xFF;
    streamer->tiles_high = word_address >> 16;

    MD_CONTROL = MD_REGISTER(MD_INCREMENT, CELL_BYTES);
    for (uint16_t slot = 0; map->first_numbers && slot < map->slot_count; slot++)
        write_tile(map, map->first_numbers[slot], map->first_tile + slot);
    streamer_jump(streamer, x, y);
}
