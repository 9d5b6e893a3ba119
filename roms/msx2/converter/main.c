#include "art.h"
#include "art_name.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_MARGIN = 8, MAX_MARGIN = 64 };

static const char usage[] =
    "usage: msx2_art [--or] [--margin PIXELS] NAME FOLDER FOREGROUND.png [--frames N] IMAGE.png...\n"
    "Writes FOLDER/NAME.c and NAME.h for layers.h. Transparent pixels are clear.\n"
    "  --or             order the palette so that layers_draw_or is right\n"
    "  --margin PIXELS  how far an object can move in two pictures and still take one command (8)\n"
    "  --frames N       the next file is N images side by side";

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

static int number(const char *flag, const char *text, int least, int most) {
    char *end = NULL;
    long value = text ? strtol(text, &end, 10) : 0;
    if (!text || end == text || *end || value < least || value > most) {
        fail("%s: give a number from %d to %d", flag, least, most);
    }
    return (int)value;
}

static void check_name(const char *name) {
    if (!art_is_c_name(name)) {
        fail("\"%s\" becomes a name in C: use letters, digits and _", name);
    }
}

static void load_foreground(Picture *picture, const char *path) {
    picture_load(picture, path);
    if (picture->width != PAGE_WIDTH || picture->height != SCREEN_HEIGHT) {
        fail("%s: the foreground is %dx%d; make it %dx%d", path, picture->width, picture->height, PAGE_WIDTH,
             SCREEN_HEIGHT);
    }
    for (int i = 0; i < PAGE_WIDTH * SCREEN_HEIGHT; i++) {
        if (picture->pixels[i] == CLEAR) {
            return;
        }
    }
    fail("%s: the foreground would hide everything; make its windows transparent", path);
}

static void add_images(Art *art, const char *path, int frames) {
    static Picture pictures[MAX_IMAGES];
    if (art->image_count + frames > MAX_IMAGES) {
        fail("%s: this makes more than %d images; use fewer", path, MAX_IMAGES);
    }
    Picture *picture = &pictures[art->image_count];
    picture_load(picture, path);
    if (picture->width % frames) {
        fail("%s: %d pixels do not divide into %d frames; make the frames equally wide", path, picture->width,
             frames);
    }
    for (int frame = 0; frame < frames; frame++) {
        art->images[art->image_count++] =
            (Image){.picture = picture, .frame = frame, .width = picture->width / frames};
    }
}

int main(int argc, char **argv) {
    static Art art = {.margin = DEFAULT_MARGIN};
    const char *folder = NULL;
    int frames = 1;
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i];
        if (!strcmp(word, "--help")) {
            puts(usage);
            return EXIT_SUCCESS;
        }
        if (!strcmp(word, "--or")) {
            art.for_or = true;
        } else if (!strcmp(word, "--margin")) {
            art.margin = number(word, argv[++i], 0, MAX_MARGIN);
        } else if (!strcmp(word, "--frames")) {
            frames = number(word, argv[++i], 1, MAX_IMAGES);
        } else if (!strncmp(word, "--", 2)) {
            fail("no option %s\n%s", word, usage);
        } else if (!art.name) {
            check_name(word);
            art.name = word;
        } else if (!folder) {
            folder = word;
        } else if (!art.foreground.path) {
            load_foreground(&art.foreground, word);
        } else {
            add_images(&art, word, frames);
            frames = 1;
        }
    }
    if (!art.image_count) {
        fail("%s", usage);
    }
    assign_palette(&art);
    lay_out_sheet(&art);
    write_sources(&art, folder);
    return EXIT_SUCCESS;
}
