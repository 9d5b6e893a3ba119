/* Voxel Space by tables, still as Thumb code in ROM. */
#include "column.h"
#include "table_walk.h"

ALWAYS_INLINE void put_index(const Ray *ray, void *column, int row, uint8_t colour) {
    (void)ray;
    ((uint8_t *)column)[row * COLUMN_STRIDE] = colour;
}

const bool voxel_columns_may_merge = false;

int voxel_column(const Ray *ray, uint8_t *pixel) {
    return table_walk(ray, 1, put_index, pixel);
}
