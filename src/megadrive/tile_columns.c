#include "tile_columns.h"

#include "vdp_ports.h"

enum { PLANE_COLUMNS = 64, TILE_SIZE = 8, CELL_BYTES = 2 };

static void write_column(TileColumns *columns, uint16_t column) {
    const FlatMap *map = columns->map;
    columns->column = column & (map->columns - 1);
    const uint16_t *cell = map->cells + columns->column;
    uint16_t address = columns->plane_table + column % PLANE_COLUMNS * CELL_BYTES;
    for (uint16_t row = 0; row < map->rows; row++) {
        MD_CONTROL_LONG = MD_WRITE_VRAM(address);
        MD_DATA = *cell + columns->tile_base;
        cell += map->columns;
        address += PLANE_COLUMNS * CELL_BYTES;
    }
}

void tile_columns_fill(TileColumns *columns) {
    for (int column = 0; column < PLANE_COLUMNS; column++)
        write_column(columns, column);
}

void tile_columns_scroll(TileColumns *columns, int16_t pixels) {
    columns->offset = (columns->offset + pixels) & (columns->map->columns * TILE_SIZE - 1);
    columns->count += pixels;
    if (columns->count >= TILE_SIZE || columns->count <= -TILE_SIZE)
        columns->count = 0;

    /* The column that has just left on the left makes room for the one a whole plane further on.
     * Going left there is no such slack: the column is written as its first pixel comes into view. */
    uint16_t leftmost = (uint16_t)columns->offset / TILE_SIZE;
    if (columns->count == 0)
        write_column(columns, leftmost + PLANE_COLUMNS - 1);
    else if (columns->count == -1)
        write_column(columns, leftmost);

    MD_CONTROL_LONG = MD_WRITE_VRAM(columns->hscroll_address);
    MD_DATA = -columns->offset;
}
