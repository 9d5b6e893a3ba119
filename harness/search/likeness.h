/* Rough measures of how two screens differ. */
#pragma once

#include "base/image.h"

typedef struct {
    double share; /* of the pixels, from 0 to 1; all of them if the sizes differ */
    GfRect bounds;
} GfChange;

GfChange gf_screens_change(const GfImage *a, const GfImage *b);
/* The share of one's rough colours that the other has too, which scrolling and movement hardly lower. */
double gf_screens_shared_colours(const GfImage *a, const GfImage *b);
/* How unlike they look from afar: 0 for the same, and at most 1. */
double gf_screens_distance(const GfImage *a, const GfImage *b);
