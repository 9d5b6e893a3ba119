/* Lays a world out in bands, and counts the tiles of every window that a camera can show. */
#include "stream.h"

#include <ctype.h>
#include <stb_ds.h>
#include <stdlib.h>

enum { BLOCK_PIXELS = BLOCK_TILES * TILE_SIZE, LARGEST_NUMBER = 32768 };

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        fail("--stream", "out of memory");
    return memory;
}

static _Noreturn void refuse_bands(const char *list) {
    fail("--bands", "\"%s\" is not a list such as 32,8x4,64+16: a height, +spread and xcount for each", list);
}

static int read_number(const char *list, const char **text) {
    char *end;
    long number = strtol(*text, &end, 10);
    if (!isdigit((unsigned char)**text) || number > LARGEST_NUMBER)
        refuse_bands(list);
    *text = end;
    return (int)number;
}

static int read_marked_number(const char *list, const char **text, char mark, int otherwise) {
    if (**text != mark)
        return otherwise;
    ++*text;
    return read_number(list, text);
}

static int bands_bottom(const Stream *stream) {
    return arrlen(stream->bands) ? arrlast(stream->bands).bottom : 0;
}

static void add_band(Stream *stream, int height, int spread) {
    const World *world = stream->world;
    int top = bands_bottom(stream);
    if (height == 0 || height % TILE_SIZE)
        fail("--bands", "a band's height must be a multiple of 8 pixels, and not %d", height);
    if (spread > STREAM_MAX_SPREAD || spread % TILE_SIZE)
        fail("--bands", "a spread must be a multiple of 8 pixels up to %d, and not %d", STREAM_MAX_SPREAD,
             spread);
    if (top * TILE_SIZE + height >= world->height + TILE_SIZE)
        fail("--bands", "band %d ends at y %d, and the picture at %d", (int)arrlen(stream->bands) + 1,
             top * TILE_SIZE + height, world->height);
    if (arrlen(stream->bands) == STREAM_MAX_BANDS)
        fail("--bands", "a map can have %d, with the one that takes the rest of the picture",
             STREAM_MAX_BANDS);
    StreamBand band = {(int16_t)top, (int16_t)(top + height / TILE_SIZE),
                       (int16_t)(STREAM_WINDOW_COLUMNS + spread / TILE_SIZE)};
    arrput(stream->bands, band);
    stream->widest_window = larger(stream->widest_window, band.columns);
}

static void read_bands(Stream *stream, const char *list) {
    const char *text = list;
    do {
        int height = read_number(list, &text);
        int spread = read_marked_number(list, &text, '+', 0);
        int count = read_marked_number(list, &text, 'x', 1);
        if (count == 0 || (*text && *text != ','))
            refuse_bands(list);
        for (int i = 0; i < count; i++)
            add_band(stream, height, spread);
    } while (*text++);
}

static int cells_in(int pixels) {
    return (pixels + TILE_SIZE - 1) / TILE_SIZE;
}

/* A camera at the far edge of a world has a last cell in its window that it does not show. */
static Axis lay_out_axis(const World *world, int pixels, int window, bool wraps) {
    if (wraps && pixels % BLOCK_PIXELS)
        fail(world->options.input, "%dx%d cannot wrap: it must be a multiple of %d pixels that way",
             world->width, world->height, BLOCK_PIXELS);
    return (Axis){wraps ? cells_in(pixels) : larger(pixels / TILE_SIZE + 1, window), wraps};
}

/* Where the picture is smaller than the screen it repeats, as in a ScrollMap. Cells that never show copy the
 * last that does, so they bring no new tiles. */
static int picture_cell(int cell, int pixels, int window) {
    int cells = cells_in(pixels);
    return smaller(cell, larger(cells, window - 1) - 1) % cells;
}

Stream lay_out_stream(const World *world) {
    const Options *options = &world->options;
    Stream stream = {.world = world};
    if (options->bands)
        read_bands(&stream, options->bands);
    if (bands_bottom(&stream) < cells_in(world->height))
        add_band(&stream, (cells_in(world->height) - bands_bottom(&stream)) * TILE_SIZE, 0);
    arrlast(stream.bands).bottom = STREAM_NO_BOTTOM;

    stream.x = lay_out_axis(world, world->width, stream.widest_window, options->wraps_x);
    stream.y = lay_out_axis(world, world->height, STREAM_WINDOW_ROWS, options->wraps_y);
    for (int y = 0, band = 0; y < stream.y.size; y++) {
        if (y == stream.bands[band].bottom)
            band++;
        arrput(stream.band_of_row, band);
        int row = picture_cell(y, world->height, STREAM_WINDOW_ROWS);
        for (int x = 0; x < stream.x.size; x++) {
            int column = picture_cell(x, world->width, stream.widest_window);
            const Square *square = &world->squares[world->grid[row * world->columns + column]];
            arrput(stream.tiles, (uint16_t)square->tile);
            arrput(stream.attributes, square->attributes);
        }
    }
    return stream;
}

typedef struct {
    int *users; /* of each tile */
    int tiles;
} Census;

static void count_column(const Stream *stream, Census *census, int x, int top, int bottom, int change) {
    for (int y = top; y < bottom; y++) {
        int *users = &census->users[stream->tiles[cell_index(stream, x, y)]];
        census->tiles -= *users > 0;
        *users += change;
        census->tiles += *users > 0;
    }
}

/* Slides a band's window across the world, and adds its most tiles to `window`. Leaves the census empty. */
static void add_busiest_part(const Stream *stream, Census *census, int band, BusiestWindow *window) {
    int columns = stream->bands[band].columns, places = window_places(stream->x, columns), most = 0,
        most_x = 0;
    int top = larger(window->y, stream->bands[band].top);
    int bottom = smaller(window->y + STREAM_WINDOW_ROWS, stream->bands[band].bottom);
    if (top >= bottom)
        return;
    for (int x = 1 - columns; x < places + columns - 1; x++) {
        if (x < places)
            count_column(stream, census, x + columns - 1, top, bottom, 1);
        if (x < 0)
            continue;
        if (census->tiles > most) {
            most = census->tiles;
            most_x = x;
        }
        count_column(stream, census, x, top, bottom, -1);
    }
    window->tiles += most;
    if (most > window->band_tiles) {
        window->band = band;
        window->band_tiles = most;
        window->x = most_x;
    }
}

BusiestWindow find_busiest_window(const Stream *stream) {
    Census census = {.users = allocate(MAX_STREAMED_TILES, sizeof(int))};
    BusiestWindow busiest = {0};
    for (int y = 0; y < window_places(stream->y, STREAM_WINDOW_ROWS); y++) {
        BusiestWindow window = {.y = y};
        for (int band = 0; band < arrlen(stream->bands); band++)
            add_busiest_part(stream, &census, band, &window);
        if (window.tiles > busiest.tiles)
            busiest = window;
    }
    free(census.users);
    return busiest;
}
