/* Turns a picture with clear surroundings into a C file that defines a VoxelSprite. */
#include <stdio.h>

#include "art_name.h"
#include "art_png.h"
#include "palette.h"
#include "sprite.h"

enum { MAX_SIDE = 1024, RGBA = 4, TILE_TEXELS = SPRITE_TILE_SIDE * SPRITE_TILE_SIDE };

typedef struct {
    Rgb colour;
    bool opaque;
} Texel;

static Texel texels[SPRITE_TILES * TILE_TEXELS]; /* in the order of the tiles' pixels */
static Palette palette;

static int square_side(const ArtPng *png) {
    return png->width > png->height ? png->width : png->height;
}

/* A picture that is not square stands in the middle of the bottom edge of one. NULL for a clear pixel. */
static const uint8_t *square_pixel(const ArtPng *png, int x, int y) {
    x -= (square_side(png) - png->width) / 2;
    y -= square_side(png) - png->height;
    if (x < 0 || x >= png->width || y < 0)
        return NULL;
    const uint8_t *pixel = png->bytes + ((size_t)y * png->width + x) * RGBA;
    return pixel[RGBA - 1] >= ART_OPAQUE_FROM ? pixel : NULL;
}

/* A texel of a copy `size` wide: the mean of the opaque pixels under it, if they are half or more. */
static Texel scaled_texel(const ArtPng *png, int size, int u, int v) {
    int side = square_side(png), span = (side + size - 1) / size;
    int red = 0, green = 0, blue = 0, opaque = 0;
    for (int i = 0; i < span * span; i++) {
        int x = (2 * (u * span + i % span) + 1) * side / (2 * size * span);
        int y = (2 * (v * span + i / span) + 1) * side / (2 * size * span);
        const uint8_t *pixel = square_pixel(png, x, y);
        if (!pixel)
            continue;
        red += pixel[0];
        green += pixel[1];
        blue += pixel[2];
        opaque++;
    }
    if (opaque == 0 || 2 * opaque < span * span)
        return (Texel){0};
    return (Texel){{(uint8_t)(red / opaque), (uint8_t)(green / opaque), (uint8_t)(blue / opaque)}, true};
}

/* Returns how many of the level's texels are opaque, having added their colours to the palette. */
static int make_level(const ArtPng *png, int level) {
    static Rgb colours[SPRITE_TILES * TILE_TEXELS];
    int across = 1 << level, opaque = 0;
    for (int i = 0; i < sprite_level_tiles(level) * TILE_TEXELS; i++) {
        int tile = i / TILE_TEXELS;
        int u = tile % across * SPRITE_TILE_SIDE + i % SPRITE_TILE_SIDE;
        int v = tile / across * SPRITE_TILE_SIDE + i % TILE_TEXELS / SPRITE_TILE_SIDE;
        Texel texel = scaled_texel(png, across * SPRITE_TILE_SIDE, u, v);
        texels[sprite_first_tile(level) * TILE_TEXELS + i] = texel;
        if (texel.opaque)
            colours[opaque++] = texel.colour;
    }
    palette_fit(&palette, colours, opaque);
    return opaque;
}

/* The largest comes first, so that the artist's own colours come before the blends of the smaller ones. */
static const char *make_levels(const ArtPng *png) {
    palette_init(&palette, (Rgb){0}, SPRITE_COLOURS);
    if (make_level(png, SPRITE_LEVELS - 1) == 0)
        return "nothing of it is opaque at 64x64; draw the object larger, on a clear background";
    for (int level = SPRITE_LEVELS - 2; level >= 0; level--)
        make_level(png, level);
    return NULL;
}

static const char *read_picture(const char *path) {
    ArtPng png = {0};
    const char *fault = art_png_open(&png, path);
    if (!fault && square_side(&png) > MAX_SIDE)
        fault = "it is over the limit of 1024 a side; scale it down to 64x64";
    if (!fault)
        fault = art_png_decode(&png, RGBA);
    if (!fault)
        fault = make_levels(&png);
    art_png_close(&png);
    return fault;
}

static void write_sprite(FILE *out, const char *name) {
    fprintf(out, "#include \"sprite.h\"\n\nconst VoxelSprite %s = {\n{", name);
    for (int i = 0; i < SPRITE_COLOURS; i++)
        fprintf(out, "0x%04x,", palette.colours[i]);
    fputs("},\n{\n", out);
    const Texel *texel = texels;
    for (int tile = 0; tile < SPRITE_TILES; tile++) {
        fputs("{{", out);
        for (int row = 0; row < SPRITE_TILE_SIDE; row++) {
            unsigned bits = 0;
            for (int x = 0; x < SPRITE_TILE_SIDE; x++, texel++)
                bits |= (texel->opaque ? palette.nearest[rgb15(texel->colour)] : 0U) << 4 * x;
            fprintf(out, "0x%08x,", bits);
        }
        fputs("}},\n", out);
    }
    fputs("}};\n", out);
}

int main(int argc, char **argv) {
    if (argc != 4 || !art_is_c_name(argv[1])) {
        fputs("usage: make_sprite C_NAME PICTURE.png OUT.c\n", stderr);
        return 2;
    }
    const char *fault = read_picture(argv[2]);
    if (fault) {
        fprintf(stderr, "%s: %s\n", argv[2], fault);
        return 1;
    }
    FILE *out = fopen(argv[3], "w");
    if (out)
        write_sprite(out, argv[1]);
    if (!out || (ferror(out) | fclose(out))) {
        perror(argv[3]);
        return 1;
    }
    return 0;
}
