/* Covers the foreground in a window with a few tight boxes. Each pixel of a box costs the engine time, and
 * each box costs a command, so a box is cut in two only where that leaves out enough that is clear. */
#include "art.h"

enum { PIXELS_WORTH_A_CUT = 150 };

static const LayerBox empty = {LAYERS_NOWHERE, 0, PAGE_WIDTH - 1, 0};

static int pixels_in(LayerBox box) {
    return box.top == LAYERS_NOWHERE ? 0 : (box.bottom - box.top + 1) * (box.right - box.left + 1);
}

static LayerBox tighten(const Picture *foreground, LayerBox box) {
    LayerBox tight = empty;
    for (int y = box.top; y <= box.bottom; y++) {
        for (int x = box.left; x <= box.right; x++) {
            if (foreground->pixels[y * PAGE_WIDTH + x] != CLEAR) {
                tight = (LayerBox){smaller(tight.top, y), y, smaller(tight.left, x), larger(tight.right, x)};
            }
        }
    }
    return tight;
}

typedef struct {
    int saved;
    LayerBox *box;
    LayerBox halves[2];
} Cut;

static void try_cut(Cut *best, const Picture *foreground, LayerBox *box, LayerBox first, LayerBox second) {
    Cut cut = {0, box, {tighten(foreground, first), tighten(foreground, second)}};
    cut.saved = pixels_in(*box) - pixels_in(cut.halves[0]) - pixels_in(cut.halves[1]);
    if (cut.saved > best->saved) {
        *best = cut;
    }
}

void cover_window(const Picture *foreground, int x, int y, LayerBox boxes[LAYERS_WINDOW_BOXES]) {
    for (int i = 0; i < LAYERS_WINDOW_BOXES; i++) {
        boxes[i] = empty;
    }
    boxes[0] = tighten(foreground, (LayerBox){y, smaller(y + LAYERS_WINDOW, SCREEN_HEIGHT) - 1, x,
                                              smaller(x + LAYERS_WINDOW, PAGE_WIDTH) - 1});
    for (int count = 1; count < LAYERS_WINDOW_BOXES; count++) {
        Cut best = {.saved = PIXELS_WORTH_A_CUT};
        for (LayerBox *box = boxes; box < boxes + count; box++) {
            for (int row = box->top; row < box->bottom; row++) {
                try_cut(&best, foreground, box, (LayerBox){box->top, row, box->left, box->right},
                        (LayerBox){row + 1, box->bottom, box->left, box->right});
            }
            for (int column = box->left; column < box->right; column++) {
                try_cut(&best, foreground, box, (LayerBox){box->top, box->bottom, box->left, column},
                        (LayerBox){box->top, box->bottom, column + 1, box->right});
            }
        }
        if (!best.box) {
            return;
        }
        *best.box = best.halves[0];
        boxes[count] = best.halves[1];
    }
}
