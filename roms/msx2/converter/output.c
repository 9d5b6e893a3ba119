#include "art.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { LINE_BYTES = PAGE_WIDTH / 2, MAX_NAME = 64 };

static void set_pixel(uint8_t *page, int x, int y, const uint8_t *indices, int color) {
    if (color != CLEAR) {
        page[y * LINE_BYTES + x / 2] |= indices[color] << (x & 1 ? 0 : 4);
    }
}

static void write_bytes(FILE *out, const uint8_t *bytes, int count) {
    for (int i = 0; i < count; i++) {
        fprintf(out, "%d,", bytes[i]);
    }
    fputc('\n', out);
}

static int run_at(const uint8_t *at, const uint8_t *end) {
    int length = 1;
    while (at + length < end && length < LAYERS_RUN - 1 && at[length] == at[0]) {
        length++;
    }
    return length;
}

static void write_packed(FILE *out, const char *name, const uint8_t *page, int lines) {
    enum { SHORTEST_RUN = 3 };
    fprintf(out, "static const uint8_t %s[] = {\n", name);
    for (const uint8_t *end = page + lines * LINE_BYTES; page < end;) {
        int length = run_at(page, end);
        if (length >= SHORTEST_RUN) {
            fprintf(out, "%d,%d,\n", LAYERS_RUN + length, *page);
        } else {
            while (page + length < end && length < LAYERS_RUN - 1 &&
                   run_at(page + length, end) < SHORTEST_RUN) {
                length++;
            }
            fprintf(out, "%d,", length);
            write_bytes(out, page, length);
        }
        page += length;
    }
    fputs("0};\n\n", out);
}

static void write_sheet(FILE *out, const Art *art) {
    uint8_t page[LINE_BYTES * PAGE_HEIGHT] = {0};
    for (const Image *image = art->images; image < art->images + art->image_count; image++) {
        for (int i = 0; i < 2 * image->width * image->picture->height; i++) {
            int parity = i & 1, x = i / 2 % image->width, y = i / 2 / image->width;
            set_pixel(page, image->at[parity].x + x, image->at[parity].y + y, art->palette.object_index,
                      image_pixel(image, x, y));
        }
    }
    write_packed(out, "sheet", page, art->sheet_height);
}

static void write_foreground(FILE *out, const Art *art) {
    uint8_t page[LINE_BYTES * SCREEN_HEIGHT] = {0};
    for (int i = 0; i < PAGE_WIDTH * SCREEN_HEIGHT; i++) {
        set_pixel(page, i % PAGE_WIDTH, i / PAGE_WIDTH, art->palette.foreground_index,
                  art->foreground.pixels[i]);
    }
    write_packed(out, "foreground", page, SCREEN_HEIGHT);
}

/* Writes a window's list into `list`, and returns its length. */
static int make_list(uint8_t *list, const Picture *foreground, int x, int y) {
    Patch patches[MAX_PATCHES];
    int count = cover_window(foreground, x, y, patches), length = 0;
    for (int i = 0; i < count; i++) {
        list[length++] = patches[i].solid ? LAYERS_SOLID : LAYERS_MASKED;
        memcpy(list + length, &patches[i].box, sizeof(LayerBox));
        length += sizeof(LayerBox);
    }
    list[length++] = LAYERS_LIST_END;
    return length;
}

static void write_windows(FILE *out, const Picture *foreground) {
    enum { COLUMNS = PAGE_WIDTH / LAYERS_CELL, ROWS = (SCREEN_HEIGHT + LAYERS_CELL - 1) / LAYERS_CELL };
    enum { LONGEST_LIST = MAX_PATCHES * (1 + sizeof(LayerBox)) + 1 };
    static uint8_t lists[ROWS * COLUMNS * LONGEST_LIST];
    int starts[ROWS * COLUMNS], used = 0;

    fputs("static const uint8_t lists[] = {\n", out);
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        uint8_t *list = lists + used;
        int length = make_list(list, foreground, i % COLUMNS * LAYERS_CELL, i / COLUMNS * LAYERS_CELL);
        /* Windows that hold the same part of the foreground share a list. */
        starts[i] = 0;
        while (memcmp(lists + starts[i], list, length) != 0) {
            starts[i]++;
        }
        if (starts[i] + length > used) {
            starts[i] = used;
            write_bytes(out, list, length);
            used += length;
        }
    }

    fputs("};\n\nstatic const uint8_t *const windows[] = {", out);
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        fprintf(out, "%s&lists[%d],", i % COLUMNS ? "" : "\n", starts[i]);
    }
    fputs("\n};\n\n", out);
}

static void write_clearance(FILE *out, const Picture *foreground) {
    /* A pixel's clear square is one larger than the smallest of those right of it and under it. */
    static uint8_t side[PAGE_HEIGHT][PAGE_WIDTH + 1];
    memset(side, UINT8_MAX, sizeof side);
    for (int y = SCREEN_HEIGHT - 1; y >= 0; y--) {
        for (int x = PAGE_WIDTH - 1; x >= 0; x--) {
            int next = smaller(side[y + 1][x + 1], smaller(side[y][x + 1], side[y + 1][x]));
            side[y][x] = foreground->pixels[y * PAGE_WIDTH + x] == CLEAR ? smaller(next + 1, UINT8_MAX) : 0;
        }
    }
    fputs("static const uint8_t clearance[] = {\n", out);
    for (int y = 0; y < SCREEN_HEIGHT; y += LAYERS_FINE_CELL) {
        for (int x = 0; x < PAGE_WIDTH; x += LAYERS_FINE_CELL) {
            /* Rectangles start at an even x. */
            int least = UINT8_MAX;
            for (int i = 0; i < LAYERS_FINE_CELL * LAYERS_FINE_CELL; i += 2) {
                least = smaller(least, side[y + i / LAYERS_FINE_CELL][x + i % LAYERS_FINE_CELL]);
            }
            fprintf(out, "%d,", least);
        }
        fputc('\n', out);
    }
    fputs("};\n\n", out);
}

static void write_data(FILE *out, const Art *art) {
    fprintf(out, "#include \"%s.h\"\n\n", art->name);
    write_sheet(out, art);
    write_foreground(out, art);
    write_windows(out, &art->foreground);
    write_clearance(out, &art->foreground);

    fprintf(out, "const LayerArt %s = {{", art->name);
    for (int i = 0; i < PALETTE_SIZE; i++) {
        int color = art->palette.colors[i] == CLEAR ? 0 : art->palette.colors[i];
        fprintf(out, "0x%d%d%d,", color >> 3 & 7, color >> 6, color & 7);
    }
    fprintf(out, "}, sheet, foreground, windows, clearance, %d};\n\n", art->margin);

    fprintf(out, "const LayerImage %s_images[] = {\n", art->name);
    for (const Image *image = art->images; image < art->images + art->image_count; image++) {
        fprintf(out, "{%d, %d, {{%d, %d}, {%d, %d}}},\n", image->width, image->picture->height,
                image->at[0].x, image->at[0].y, image->at[1].x, image->at[1].y);
    }
    fputs("};\n", out);
}

/* A file's name, less folder and extension, in capitals and with `_` for what C would not take. */
static void to_constant(char *constant, const char *path) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path, *dot = strrchr(name, '.');
    int length = smaller(dot ? (int)(dot - name) : (int)strlen(name), MAX_NAME - 1);
    for (int i = 0; i < length; i++) {
        constant[i] = isalnum((unsigned char)name[i]) ? toupper((unsigned char)name[i]) : '_';
    }
    constant[length] = '\0';
}

static void write_header(FILE *out, const Art *art) {
    char prefix[MAX_NAME], names[MAX_IMAGES][MAX_NAME];
    to_constant(prefix, art->name);
    fputs("#pragma once\n\n#include \"layers.h\"\n\n", out);
    fprintf(out, "extern const LayerArt %s;\nextern const LayerImage %s_images[%d];\n\n", art->name,
            art->name, art->image_count);

    fputs("/* Each file's first frame among the images. */\nenum {\n", out);
    for (int i = 0; i < art->image_count; i++) {
        const char *path = art->images[i].picture->path;
        to_constant(names[i], path);
        if (art->images[i].frame > 0) {
            continue;
        }
        for (int other = 0; other < i; other++) {
            if (!strcmp(names[other], names[i])) {
                fail("%s: %s also gives the name %s_%s; rename one of them", path,
                     art->images[other].picture->path, prefix, names[i]);
            }
        }
        fprintf(out, "    %s_%s = %d,\n", prefix, names[i], i);
    }
    fputs("};\n\n/* The index of each colour, by its red, green and blue from 0 to 7. */\nenum {\n", out);
    for (int color = 0; color < COLOR_COUNT; color++) {
        int index = art->palette.object_index[color];
        index = index ? index : art->palette.foreground_index[color];
        if (index) {
            fprintf(out, "    %s_RGB_%03o = %d,\n", prefix, color, index);
        }
    }
    fprintf(out, "    %s_BACKGROUND_INDEX = 0\n};\n", prefix);
}

static void write_file(const Art *art, const char *folder, char extension,
                       void (*write)(FILE *, const Art *)) {
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%s.%c", folder, art->name, extension);
    FILE *out = fopen(path, "w");
    if (out) {
        fputs("/* Made by msx2_art from PNG files. Change those, not this. */\n", out);
        write(out, art);
    }
    if (!out || ferror(out) || fclose(out)) {
        fail("%s: %s; name a folder that can be written", path, strerror(errno));
    }
}

void write_sources(const Art *art, const char *folder) {
    write_file(art, folder, 'h', write_header);
    write_file(art, folder, 'c', write_data);
}
