/* The core's private renderer, as far as skipping needs it, and a stand-in for its drawing of the planes. */
#pragma once

#include "emulator/gpgx/variables.h"

typedef void (*GpgxDrawPlanes)(int line);

typedef struct {
    void *pixels;
    int bitmap_width, bitmap_height, pitch;
    int left, top; /* the borders */
    int width, height, last_width, last_height;
    int changes;
} GpgxPicture;

/* With this top every line lies above the bitmap, and the core converts no pixel of it. */
enum { GPGX_TOP_OF_NO_PICTURE = -256, GPGX_SIZE_HAS_CHANGED = 1 };

/* The core's variables. */
typedef struct {
    GpgxDrawPlanes *draw_planes;
    GpgxDrawPlanes draw_whole, draw_by_column; /* its values for the two kinds of vertical scroll */
    GpgxPicture *picture;
    uint8_t *line; /* the first pixel of the line that is being drawn; it has margins on both sides */
    const uint8_t *registers, *vram;
} GpgxRenderer;

/* For a survey's copy of the core, which it leaves unfit to run. It fills in all or nothing. */
void gf_gpgx_find_renderer(const GpgxRun *variables, void ***code_pointers, GpgxRenderer *found);

/* Does all that drawing the planes does to the sprites' collisions. */
void gf_gpgx_clear_for_sprites(const GpgxRenderer *renderer, int line);
