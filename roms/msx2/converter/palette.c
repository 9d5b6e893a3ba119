/* Gives each colour its index. Index 0 is left for what is clear.
 *
 * For OR, each foreground index OR each object index must show that foreground colour, so a foreground colour
 * may take several entries. The search tries every assignment: when it fails, there is none. */
#include "art.h"

#include <string.h>

typedef enum { IN_FOREGROUND = 1, IN_OBJECTS = 2 } Use;

typedef struct {
    int colors[PALETTE_SIZE - 1];
    int count;
    uint8_t uses[COLOR_COUNT];
} Census;

/* An index to find. A colour that both layers use has two. */
typedef struct {
    int color;
    Use layer;
    int index;
} Choice;

typedef struct {
    Choice choices[2 * PALETTE_SIZE];
    int count;
    const Census *census;
} Search;

static void count_colors(Census *census, const Picture *picture, Use use) {
    for (int i = 0; i < picture->width * picture->height; i++) {
        int color = picture->pixels[i];
        if (color == CLEAR) {
            continue;
        }
        if (!census->uses[color]) {
            if (census->count == PALETTE_SIZE - 1) {
                fail("%s: the pixel at (%d, %d) brings a 16th colour (RGB %03o), and screen 5 has 15 besides "
                     "the background; use fewer",
                     picture->path, i % picture->width, i / picture->width, color);
            }
            census->colors[census->count++] = color;
        }
        census->uses[color] |= use;
    }
}

static bool claim(int *colors, int index, int color) {
    if (colors[index] == CLEAR) {
        colors[index] = color;
    }
    return colors[index] == color;
}

/* Finds the indices from choice `next` on. The foreground's choices come first. */
static bool solve(Search *search, int next, int *colors) {
    if (next == search->count) {
        return true;
    }
    Choice *choice = &search->choices[next];
    int first = 1;
    if (next > 0) {
        /* Colours that could swap roles are tried in one order only. */
        const Choice *last = choice - 1;
        const uint8_t *uses = search->census->uses;
        bool chosen_by_foreground = choice->layer == IN_OBJECTS && uses[choice->color] != IN_OBJECTS;
        if (last->layer == choice->layer && uses[last->color] == uses[choice->color] &&
            !chosen_by_foreground) {
            first = last->index + 1;
        }
    }
    for (choice->index = first; choice->index < PALETTE_SIZE; choice->index++) {
        int trial[PALETTE_SIZE];
        memcpy(trial, colors, sizeof trial);
        bool fits = claim(trial, choice->index, choice->color);
        for (const Choice *over = search->choices; fits && choice->layer != over->layer; over++) {
            fits = claim(trial, over->index | choice->index, over->color);
        }
        if (fits && solve(search, next + 1, trial)) {
            memcpy(colors, trial, sizeof trial);
            return true;
        }
    }
    return false;
}

static void add_choices(Search *search, Use layer, int uses) {
    for (int i = 0; i < search->census->count; i++) {
        int color = search->census->colors[i];
        if (search->census->uses[color] == uses) {
            search->choices[search->count++] = (Choice){color, layer, 0};
        }
    }
}

static void assign_for_or(Art *art, const Census *census) {
    Search search = {.census = census};
    add_choices(&search, IN_FOREGROUND, IN_FOREGROUND);
    add_choices(&search, IN_FOREGROUND, IN_FOREGROUND | IN_OBJECTS);
    int in_foreground = search.count;
    add_choices(&search, IN_OBJECTS, IN_OBJECTS);
    int only_in_objects = search.count - in_foreground;
    add_choices(&search, IN_OBJECTS, IN_FOREGROUND | IN_OBJECTS);
    int all = search.count;

    Palette *palette = &art->palette;
    if (!solve(&search, 0, palette->colors)) {
        int empty[PALETTE_SIZE];
        do {
            search.count--;
            memcpy(empty, palette->colors, sizeof empty);
        } while (!solve(&search, 0, empty));
        fail("%s: no palette makes OR right, because each foreground colour needs an entry for every object "
             "colour under it: with %d in the foreground there is room for %d in the objects, which have "
             "%d (%d of them not in the foreground); use fewer colours, or leave out --or and call "
             "layers_draw",
             art->foreground.path, in_foreground, search.count - in_foreground, all - in_foreground,
             only_in_objects);
    }
    for (const Choice *choice = search.choices; choice < search.choices + all; choice++) {
        uint8_t *indices = choice->layer == IN_FOREGROUND ? palette->foreground_index : palette->object_index;
        indices[choice->color] = choice->index;
    }
}

void assign_palette(Art *art) {
    Census census = {0};
    count_colors(&census, &art->foreground, IN_FOREGROUND);
    for (int i = 0; i < art->image_count; i++) {
        count_colors(&census, art->images[i].picture, IN_OBJECTS);
    }

    Palette *palette = &art->palette;
    for (int i = 0; i < PALETTE_SIZE; i++) {
        palette->colors[i] = CLEAR;
    }
    if (art->for_or) {
        assign_for_or(art, &census);
        return;
    }
    for (int i = 0; i < census.count; i++) {
        int color = census.colors[i];
        palette->colors[i + 1] = color;
        palette->foreground_index[color] = palette->object_index[color] = i + 1;
    }
}
