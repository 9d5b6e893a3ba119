/* A frame that the player has marked as a golden. */
#pragma once

#include "machine/machine.h"

#define GF_MARK_NAME "frame_%d"

typedef struct {
    int frame;
    GfImage *picture;
} GfMark;
