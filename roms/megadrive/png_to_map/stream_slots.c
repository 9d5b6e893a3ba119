/* Gives each cell a slot, so that no window holds two tiles in one. That is the colouring of a graph, so
 * these two ways may fail where a better would not. A cache then takes over. */
#include "stream.h"

#include <limits.h>
#include <stb_ds.h>
#include <stdlib.h>
#include <string.h>

enum { NO_SLOT = MAX_TILES };

typedef struct {
    int tile;
    int *cells; /* from the left */
    int *slots; /* that it was given */
} TileUse;

/* Cells of one tile that are to share a slot. */
typedef struct {
    bool taken[NO_SLOT + 1]; /* by another tile, within a window of any of them */
    int slot;                /* the first that is not */
    int *searched_to;        /* in each row of the world, the x from which no cell has been looked at */
} Group;

static int most_used_first(const void *first, const void *second) {
    const TileUse *a = first, *b = second;
    int difference = (int)(arrlen(b->cells) - arrlen(a->cells));
    return difference ? difference : a->tile - b->tile;
}

static TileUse *list_uses(const Stream *stream, int count) {
    TileUse *uses = allocate(count, sizeof *uses);
    for (int tile = 0; tile < count; tile++)
        uses[tile].tile = tile;
    for (int x = 0; x < stream->x.size; x++)
        for (int y = 0; y < stream->y.size; y++)
            arrput(uses[stream->tiles[cell_index(stream, x, y)]].cells, cell_index(stream, x, y));
    qsort(uses, count, sizeof *uses, most_used_first);
    return uses;
}

static void start_group(const Stream *stream, Group *group) {
    memset(group->taken, 0, sizeof group->taken);
    group->slot = 0;
    for (int y = 0; y < stream->y.size; y++)
        group->searched_to[y] = INT_MIN;
}

static void search_row(const Stream *stream, const Plan *plan, Group *group, int tile, int y, int from,
                       int to) {
    if (!stream->x.wraps) {
        from = larger(from, 0);
        to = smaller(to, stream->x.size);
    }
    const uint16_t *slots = plan->slots + cell_index(stream, 0, y),
                   *tiles = stream->tiles + cell_index(stream, 0, y);
    for (int x = larger(from, group->searched_to[y]); x < to; x++) {
        int at = wrapped(x, stream->x.size);
        if (tiles[at] != tile)
            group->taken[slots[at]] = true;
    }
    group->searched_to[y] = to;
}

/* Another band may be anywhere, so all of its row counts. */
static void add_to_group(const Stream *stream, const Plan *plan, Group *group, int cell) {
    int x = cell % stream->x.size, y = cell / stream->x.size, band = stream->band_of_row[y];
    int reach = stream->bands[band].columns - 1;
    for (int near = y + 1 - STREAM_WINDOW_ROWS; near < y + STREAM_WINDOW_ROWS; near++) {
        int row = wrapped(near, stream->y.size);
        if (row != near && !stream->y.wraps)
            continue;
        if (stream->band_of_row[row] == band) {
            if (group->searched_to[row] != INT_MAX)
                search_row(stream, plan, group, stream->tiles[cell], row, x - reach, x + reach + 1);
        } else if (group->searched_to[row] != INT_MAX) {
            group->searched_to[row] = INT_MIN;
            search_row(stream, plan, group, stream->tiles[cell], row, 0, stream->x.size);
            group->searched_to[row] = INT_MAX;
        }
    }
    while (group->slot < NO_SLOT && group->taken[group->slot])
        group->slot++;
}

static void give_slot(Plan *plan, TileUse *use, int from, int to, int slot) {
    for (int i = from; i < to; i++)
        plan->slots[use->cells[i]] = (uint16_t)slot;
    arrput(use->slots, slot);
    plan->slot_count = larger(plan->slot_count, slot + 1);
}

/* A tile keeps one slot for as far across the world as it can, since its blocks then stay alike. */
static bool place_tile(const Stream *stream, Plan *plan, Group *group, TileUse *use) {
    int count = (int)arrlen(use->cells);
    for (int first = 0, end = 0; first < count; first = end) {
        start_group(stream, group);
        int slot = NO_SLOT;
        for (; end < count; end++) {
            add_to_group(stream, plan, group, use->cells[end]);
            if (group->slot >= stream->world->options.max_tiles)
                break;
            slot = group->slot;
        }
        if (slot == NO_SLOT)
            return false;
        give_slot(plan, use, first, end, slot);
    }
    return true;
}

/* A tile with a slot of its own is never loaded again, so the slots left over go to the most used. */
static void use_spare_slots(const Stream *stream, Plan *plan, TileUse *uses, int count) {
    int sharers[MAX_TILES] = {0};
    for (int i = 0; i < count; i++)
        for (int s = 0; s < arrlen(uses[i].slots); s++)
            sharers[uses[i].slots[s]]++;
    for (int i = 0; i < count && plan->slot_count < stream->world->options.max_tiles; i++) {
        TileUse *use = &uses[i];
        if (arrlen(use->slots) == 1 && sharers[use->slots[0]] == 1)
            continue;
        for (int s = 0; s < arrlen(use->slots); s++)
            sharers[use->slots[s]]--;
        give_slot(plan, use, 0, (int)arrlen(use->cells), plan->slot_count);
    }
}

bool plan_by_use(const Stream *stream, Plan *plan) {
    int count = (int)arrlen(stream->world->tiles);
    TileUse *uses = list_uses(stream, count);
    Group group = {.searched_to = allocate(stream->y.size, sizeof(int))};
    for (int i = 0; i < arrlen(stream->tiles); i++)
        arrput(plan->slots, NO_SLOT);
    bool fits = true;
    for (int i = 0; i < count && fits; i++)
        fits = place_tile(stream, plan, &group, &uses[i]);
    if (fits)
        use_spare_slots(stream, plan, uses, count);

    for (int i = 0; i < count; i++) {
        arrfree(uses[i].cells);
        arrfree(uses[i].slots);
    }
    free(uses);
    free(group.searched_to);
    return fits;
}

/* Counts along an axis, and starts again no sooner than a window later. Round a world that wraps, the counts
 * must come out even, so they are longer. */
static int count_along(Axis axis, int window, int position) {
    if (!axis.wraps)
        return position % window;
    int counts = larger(axis.size / window, 1);
    int count = ((position + 1) * counts - 1) / axis.size;
    return position - count * axis.size / counts;
}

static int longest_count(Axis axis, int window) {
    int longest = 0;
    for (int position = 0; position < axis.size; position++)
        longest = larger(longest, count_along(axis, window, position) + 1);
    return longest;
}

bool plan_by_position(const Stream *stream, Plan *plan) {
    int across = longest_count(stream->x, stream->widest_window);
    plan->slot_count = across * longest_count(stream->y, STREAM_WINDOW_ROWS);
    if (plan->slot_count > stream->world->options.max_tiles)
        return false;
    for (int y = 0; y < stream->y.size; y++) {
        int first = count_along(stream->y, STREAM_WINDOW_ROWS, y) * across;
        for (int x = 0; x < stream->x.size; x++)
            arrput(plan->slots, (uint16_t)(first + count_along(stream->x, stream->widest_window, x)));
    }
    return true;
}
