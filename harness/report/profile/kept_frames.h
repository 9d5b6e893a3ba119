/* The frames whose picture, calls and lines the profile page shows. A short profile keeps them all; a long
   one keeps its slowest frames and ticks, and an even sample, to stay small. */
#pragma once

#include "machine/profiling.h"

typedef struct {
    int frame;
    uint64_t weight; /* the console's cycles for the frame, or for its tick if that goes on past it */
    GfSlice *slices, *sections, *z80_slices;
    GfBlock *blocks;
    GfImage *screen;  /* until it is certain to be kept, and becomes `picture` */
    uint8_t *picture; /* a PNG */
    size_t picture_size;
} GfKeptFrame;

typedef struct GfKeptFrames GfKeptFrames;

/* Takes pictures from the machine until it is freed. `frames` is how many will be measured. */
GfKeptFrames *gf_kept_frames_new(GfMachine *machine, int frames);
void gf_kept_frames_free(GfKeptFrames *kept);
/* Takes the last frame of `figures`. */
void gf_kept_frames_add(GfKeptFrames *kept, const GfFigures *figures, const GfFrameDetail *detail);
/* Before the same frame of the main CPU. */
void gf_kept_frames_add_z80(GfKeptFrames *kept, const GfFrameDetail *detail);
/* After the last frame. Gives an stb_ds array in no order, which lasts as long as `kept`. */
const GfKeptFrame *gf_kept_frames_finish(GfKeptFrames *kept, const GfFigures *figures);
