/* Writes the look-up tables of tables.h as C. */
#include <math.h>
#include <stdio.h>

#include "projection.h"
#include "tables.h"
#include "terrain.h"

enum { DEPTH_PER_EXTRA_STEP = 64 };

/* Wrapped as the map is. */
static long offset(int direction, int depth) {
    long exact = lround(ldexp(direction * depth, TABLE_OFFSET_BITS - TABLE_DIRECTION_BITS));
    return exact & ((TERRAIN_SIZE << TABLE_OFFSET_BITS) - 1);
}

/* The loop drops the fraction of the camera's height, which is half a texel on average. */
static long rise(int height, int depth) {
    return lround((height - 0.5) * FOCAL_LENGTH / depth);
}

/* Returns the entries in a row. */
static int write_table(FILE *out, long (*entry)(int index, int depth)) {
    int depths = 0;
    fputs("{\n", out);
    for (int index = -TABLE_ROWS / 2; index < TABLE_ROWS / 2; index++) {
        fputc('{', out);
        depths = 0;
        for (int depth = NEAR_DEPTH; depth <= FAR_DEPTH; depth += 1 + depth / DEPTH_PER_EXTRA_STEP, depths++)
            fprintf(out, "%ld,", entry(index, depth));
        fputs("},\n", out);
    }
    fputs("},\n", out);
    return depths;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: make_tables OUT.c\n", stderr);
        return 2;
    }
    FILE *out = fopen(argv[1], "w");
    if (!out) {
        perror(argv[1]);
        return 1;
    }
    fputs("#include \"tables.h\"\nconst Tables voxel_tables = {\n", out);
    write_table(out, offset);
    int depths = write_table(out, rise);
    fprintf(out, "};\n_Static_assert(TABLE_DEPTHS == %d, \"set TABLE_DEPTHS to %d\");\n", depths, depths);
    if (ferror(out) | fclose(out)) {
        perror(argv[1]);
        return 1;
    }
    return 0;
}
