/* Covers the foreground with tight boxes. Each pixel of a box costs the engine time, and each box costs a
 * command, so a box is cut in two only where that leaves out enough that is clear, or frees a solid part for
 * the quick command. */
#include "art.h"

#include <stdlib.h>

/* In Z80 cycles. */
enum { COMMAND_COST = 1000, LMMM_PIXEL_COST = 23, HMMM_PIXEL_COST = 8 };

/* The side of a rectangle that is mended, as for a 16x16 object on the move. */
enum { TYPICAL_SIDE = 18 };

static const Patch nothing = {{UINT8_MAX, 0, UINT8_MAX, 0}, false};

static bool is_empty(Patch patch) {
    return patch.box.top > patch.box.bottom;
}

static Patch tighten(const Picture *foreground, LayerBox box) {
    LayerBox tight = nothing.box;
    int opaque = 0;
    for (int y = box.top; y <= box.bottom; y++) {
        for (int x = box.left; x <= box.right; x++) {
            if (foreground->pixels[y * PAGE_WIDTH + x] != CLEAR) {
                tight = (LayerBox){smaller(tight.top, y), y, smaller(tight.left, x), larger(tight.right, x)};
                opaque++;
            }
        }
    }
    int pixels = (tight.bottom - tight.top + 1) * (tight.right - tight.left + 1);
    return (Patch){tight, opaque == pixels && tight.left % 2 == 0 && tight.right % 2 == 1};
}

/* The cycles that a patch takes, summed over every place of a typical rectangle. */
static int cost(Patch patch) {
    if (is_empty(patch)) {
        return 0;
    }
    int width = patch.box.right - patch.box.left + 1, height = patch.box.bottom - patch.box.top + 1;
    int places_that_meet_it = (width + TYPICAL_SIDE - 1) * (height + TYPICAL_SIDE - 1);
    int pixels_copied = width * height * TYPICAL_SIDE * TYPICAL_SIDE;
    return places_that_meet_it * COMMAND_COST +
           pixels_copied * (patch.solid ? HMMM_PIXEL_COST : LMMM_PIXEL_COST);
}

typedef struct {
    int cost;
    Patch halves[2];
} Cut;

static void try_cut(Cut *best, const Picture *foreground, LayerBox first, LayerBox second) {
    Cut cut = {0, {tighten(foreground, first), tighten(foreground, second)}};
    cut.cost = cost(cut.halves[0]) + cost(cut.halves[1]);
    if (cut.cost < best->cost) {
        *best = cut;
    }
}

/* Replaces a patch with the first half of its best cut, and gives the second; or gives nothing. */
static Patch cut_off(const Picture *foreground, Patch *patch) {
    LayerBox box = patch->box;
    Cut best = {cost(*patch), {*patch, nothing}};
    for (int row = box.top; row < box.bottom; row++) {
        try_cut(&best, foreground, (LayerBox){box.top, row, box.left, box.right},
                (LayerBox){row + 1, box.bottom, box.left, box.right});
    }
    for (int column = box.left; column < box.right; column++) {
        try_cut(&best, foreground, (LayerBox){box.top, box.bottom, box.left, column},
                (LayerBox){box.top, box.bottom, column + 1, box.right});
    }
    *patch = best.halves[0];
    return best.halves[1];
}

static int smaller_first(const void *a, const void *b) {
    const Patch *first = a, *second = b;
    if (cost(*first) != cost(*second)) {
        return cost(*first) - cost(*second);
    }
    return (first->box.top - second->box.top) * PAGE_WIDTH + first->box.left - second->box.left;
}

int cover_window(const Picture *foreground, int x, int y, Patch patches[MAX_PATCHES]) {
    patches[0] = tighten(foreground, (LayerBox){y, smaller(y + LAYERS_WINDOW, SCREEN_HEIGHT) - 1, x,
                                                smaller(x + LAYERS_WINDOW, PAGE_WIDTH) - 1});
    int count = is_empty(patches[0]) ? 0 : 1;
    for (int done = 0; done < count && count < MAX_PATCHES;) {
        Patch half = cut_off(foreground, &patches[done]);
        if (is_empty(half)) {
            done++;
        } else {
            patches[count++] = half;
        }
    }
    /* The Z80 plans the next object during the last command, so that one should be the longest. */
    qsort(patches, count, sizeof patches[0], smaller_first);
    return count;
}
