/* Turns a height picture and a colour picture into an assembler file that defines a VoxelTerrain. */
#include <stdio.h>

#include "clamp.h"
#include "palette.h"

enum { FAR_TEXELS = TERRAIN_FAR_SIZE * TERRAIN_FAR_SIZE, VALUES_PER_LINE = 32 };

static Map map;
static Palette palette;
static Rgb far_colours[FAR_TEXELS];
static uint16_t near_texels[MAP_TEXELS], far_texels[FAR_TEXELS];

/* The mean of the 4x4 texels about a far texel: roughly the ground that one long step stands for. */
static Rgb blurred_colour(int far_x, int far_y) {
    enum { SIDE = 4, AREA = SIDE * SIDE };
    int red = AREA / 2, green = AREA / 2, blue = AREA / 2;
    for (int i = 0; i < AREA; i++) {
        Rgb colour = map.colour[terrain_index(2 * far_x - 1 + i % SIDE, 2 * far_y - 1 + i / SIDE)];
        red += colour.red;
        green += colour.green;
        blue += colour.blue;
    }
    return (Rgb){(uint8_t)(red / AREA), (uint8_t)(green / AREA), (uint8_t)(blue / AREA)};
}

/* The highest ground in a square of `side` texels about a far texel. */
static int peak_height(int far_x, int far_y, int side) {
    int left = 2 * far_x + 1 - side / 2, top = 2 * far_y + 1 - side / 2, peak = 0;
    for (int i = 0; i < side * side; i++) {
        int height = map.height[terrain_index(left + i % side, top + i / side)];
        if (height > peak)
            peak = height;
    }
    return peak;
}

/* Long steps stride over peaks and lower the skyline. This mix of the peaks nearby puts it back best.
 * It counts 1/256 of a texel. */
static int far_height(int far_x, int far_y) {
    return (peak_height(far_x, far_y, 2) + 3 * peak_height(far_x, far_y, 4)) * 256 / 4;
}

static void make_texels(Rgb sky) {
    for (int i = 0; i < FAR_TEXELS; i++)
        far_colours[i] = blurred_colour(i % TERRAIN_FAR_SIZE, i / TERRAIN_FAR_SIZE);
    palette_init(&palette, sky, PALETTE_SIZE);
    palette_fit(&palette, map.colour, MAP_TEXELS);
    palette_fit(&palette, far_colours, FAR_TEXELS);

    for (int i = 0; i < MAP_TEXELS; i++)
        near_texels[i] = (uint16_t)(map.height[i] << 8 | palette.nearest[rgb15(map.colour[i])]);
    for (int i = 0; i < FAR_TEXELS; i++) {
        /* The fast loop reads a far texel's colour as a fraction of its height, so round to suit. */
        int colour = palette.nearest[rgb15(far_colours[i])];
        int height = (far_height(i % TERRAIN_FAR_SIZE, i / TERRAIN_FAR_SIZE) - colour + 128) / 256;
        far_texels[i] = (uint16_t)(clamp(height, 0, UINT8_MAX) << 8 | colour);
    }
}

static void write_values(FILE *out, const uint16_t *values, int count) {
    for (int i = 0; i < count; i++)
        fprintf(out, i % VALUES_PER_LINE ? ",%u" : "\n.hword %u", values[i]);
    fputc('\n', out);
}

/* The array is aligned to its size, with `margin` values of its other end on each side. */
static void write_array(FILE *out, const char *name, const char *part, const uint16_t *values, int count,
                        int margin) {
    int bytes = count * (int)sizeof *values;
    fprintf(out, ".balign %d\n", bytes);
    if (margin)
        fprintf(out, ".space %d", bytes - margin * (int)sizeof *values);
    write_values(out, values + count - margin, margin);
    fprintf(out, ".type %s_%s, %%object\n.size %s_%s, %d\n%s_%s:", name, part, name, part, bytes, name, part);
    write_values(out, values, count);
    write_values(out, values, margin);
}

static void write_terrain(FILE *out, const char *name) {
    fprintf(out, ".section .rodata.%s, \"a\"\n.balign 4\n.global %s\n.type %s, %%object\n", name, name, name);
    fprintf(out, "%s: .word %s_near, %s_far, %s_palette\n.size %s, . - %s\n", name, name, name, name, name,
            name);
    write_array(out, name, "palette", palette.colours, PALETTE_SIZE, 0);
    /* In .rodata their alignment would push all of it to the next 2 MiB. */
    fputs(".section .voxel_far, \"a\"\n", out);
    write_array(out, name, "far", far_texels, FAR_TEXELS, TERRAIN_FAR_MARGIN * TERRAIN_FAR_SIZE);
    fputs(".section .voxel_near, \"a\"\n", out);
    write_array(out, name, "near", near_texels, MAP_TEXELS, 0);
}

int main(int argc, char **argv) {
    if (argc != 6) {
        fputs("usage: make_terrain C_NAME HEIGHT.png COLOUR.png SKY_RRGGBB OUT.s\n", stderr);
        return 2;
    }
    Rgb sky;
    if (!rgb_parse(&sky, argv[4]) || !map_load(&map, argv[2], argv[3]))
        return 1;
    make_texels(sky);
    FILE *out = fopen(argv[5], "w");
    if (out)
        write_terrain(out, argv[1]);
    if (!out || (ferror(out) | fclose(out))) {
        perror(argv[5]);
        return 1;
    }
    return 0;
}
