/* Measuring a profile's frames again, in a second run, for what is too dear to follow in every profile. */
#pragma once

#include "machine/profiling.h"

/* The lists are stb_ds arrays to free. */
typedef struct {
    GfBlock *blocks;
    GfBlock *earlier_blocks; /* of the few frames before it, together */
    int earlier_frames;
} GfFrameBlocks;

/* Empty if the frame cannot be played again. */
GfFrameBlocks gf_profile_blocks_of_frame(const GfProfile *profile, int frame);

/* Calls `take` with each function and section, as it comes out when polls are excused. */
void gf_profile_excuse_polls(const GfProfile *profile, void (*take)(void *user, const GfFunction *function),
                             void *user);
