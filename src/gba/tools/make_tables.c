/* Writes the look-up tables of tables.h as C. */
#include <math.h>
#include <stdio.h>

#include "projection.h"
#include "tables.h"

enum { DEPTH_PER_EXTRA_STEP = 64 };

static void write_row(FILE *out, int depth) {
    fputs("{{", out);
    for (int direction = -TABLE_WIDTH / 2; direction < TABLE_WIDTH / 2; direction++)
        fprintf(out, "%u,",
                (uint16_t)lround(ldexp(direction * depth, TABLE_OFFSET_BITS - TABLE_DIRECTION_BITS)));
    fputs("},\n{", out);
    /* The loop drops the fraction of the camera's height, which is half a texel on average. */
    for (int height = -TABLE_WIDTH / 2; height < TABLE_WIDTH / 2; height++)
        fprintf(out, "%ld,", lround((height - 0.5) * FOCAL_LENGTH / depth));
    fputs("}},\n", out);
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
    fputs("#include \"tables.h\"\nconst TableRow voxel_tables[] = {\n", out);
    int rows = 0;
    for (int depth = NEAR_DEPTH; depth <= FAR_DEPTH; depth += 1 + depth / DEPTH_PER_EXTRA_STEP, rows++)
        write_row(out, depth);
    fprintf(out, "};\n_Static_assert(TABLE_DEPTHS == %d, \"set TABLE_DEPTHS to %d\");\n", rows, rows);
    if (ferror(out) | fclose(out)) {
        perror(argv[1]);
        return 1;
    }
    return 0;
}
