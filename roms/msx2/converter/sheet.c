/* Places two copies of each image in page 2, tallest first, each at the highest place that is free. */
#include "art.h"

#include <stdlib.h>

/* The library keeps a command's width in a byte. */
enum { MAX_COMMAND_WIDTH = PAGE_WIDTH - 2 };

static int taller_first(const void *a, const void *b) {
    const Image *first = *(Image *const *)a, *second = *(Image *const *)b;
    int difference = second->picture->height - first->picture->height;
    return difference ? difference : (int)(first - second);
}

/* `skyline` holds, for each column, the first line under the images placed so far. */
static void place(Art *art, Image *image, int parity, int *skyline) {
    /* HMMM rounds out to whole bytes, which can take one pixel more at each side. */
    int side = art->margin + 1, height = image->picture->height;
    int best_x = 0, best_y = PAGE_HEIGHT;
    for (int x = side + ((side ^ parity) & 1); x + image->width + side <= MAX_COMMAND_WIDTH; x += 2) {
        int y = 0;
        for (int column = x - side; column < x + image->width + side; column++) {
            y = larger(y, skyline[column]);
        }
        if (y + art->margin < best_y) {
            best_x = x;
            best_y = y + art->margin;
        }
    }
    int end = best_y + height + art->margin;
    if (end > PAGE_HEIGHT || height + art->margin > SCREEN_HEIGHT) {
        fail("%s: no room for this %dx%d image in page 2, which holds each image twice with a margin of %d; "
             "use fewer or smaller images, or a smaller --margin",
             image->picture->path, image->width, height, art->margin);
    }
    image->at[parity].x = best_x;
    image->at[parity].y = best_y;
    for (int column = best_x; column < best_x + image->width; column++) {
        skyline[column] = best_y + height;
    }
    art->sheet_height = larger(art->sheet_height, end);
}

void lay_out_sheet(Art *art) {
    Image *order[MAX_IMAGES];
    for (int i = 0; i < art->image_count; i++) {
        order[i] = &art->images[i];
    }
    qsort(order, art->image_count, sizeof order[0], taller_first);

    int skyline[PAGE_WIDTH] = {0};
    for (int i = 0; i < art->image_count; i++) {
        place(art, order[i], 0, skyline);
        place(art, order[i], 1, skyline);
    }
}
