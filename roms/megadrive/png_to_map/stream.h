/* The steps that make a streamed map, in the order that they run. Positions and sizes are in cells. */
#ifndef STREAM_H
#define STREAM_H

#include "world.h"

#include "stream_map.h"

typedef struct {
    int size;
    bool wraps;
} Axis;

/* The loads of all the columns, or all the rows. `starts` has each one's first, and then the end of the last.
 */
typedef struct {
    uint32_t *starts;
    uint16_t *positions;
    StreamLoad *loads;
} Lines;

/* Any two cells that one window can hold have the same tile or different slots. */
typedef struct {
    uint16_t *slots; /* of each cell */
    int slot_count;
    Lines columns, rows;
} Plan;

/* The arrays are stb_ds's. Those of cells go row after row. */
typedef struct {
    const World *world;
    Axis x, y;
    StreamBand *bands;
    int widest_window;
    int *band_of_row;
    uint16_t *tiles, *attributes; /* of each cell */
} Stream;

/* The window that has most tiles. With bands, it is the sum of each one's most. */
typedef struct {
    int tiles;
    int x, y; /* x is that of the band with most */
    int band, band_tiles;
} BusiestWindow;

Stream lay_out_stream(const World *world);
BusiestWindow find_busiest_window(const Stream *stream);

/* Each gives a plan with no lines yet, or false if the slots are too few. */
bool plan_by_use(const Stream *stream, Plan *plan);
bool plan_by_position(const Stream *stream, Plan *plan);

void list_loads(const Stream *stream, Plan *plan);

/* How many places a window can take along an axis. */
static inline int window_places(Axis axis, int window) {
    return axis.wraps ? axis.size : axis.size - window + 1;
}

static inline int wrapped(int position, int size) {
    return position >= 0 && position < size ? position : (position % size + size) % size;
}

static inline int cell_index(const Stream *stream, int x, int y) {
    return wrapped(y, stream->y.size) * stream->x.size + wrapped(x, stream->x.size);
}

static inline int smaller(int a, int b) {
    return a < b ? a : b;
}

static inline int larger(int a, int b) {
    return a > b ? a : b;
}

/* An array of zeros, for free(). */
void *allocate(size_t count, size_t size);

#endif
