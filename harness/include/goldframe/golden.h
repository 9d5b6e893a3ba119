/* Checks against stored pictures. A golden that is missing or differs gives GF_FAILED, and the test may go
   on; one that cannot be read gives GF_CANNOT_RUN. */
#pragma once

#include "checks.h"

/* How far a picture may stray. Zeroed, or NULL in its place, it must be exact. */
typedef struct {
    const GfRect *mask; /* areas to ignore */
    size_t mask_count;
    int max_pixels; /* that may differ outside them */
} GfTolerance;

/* Compares the picture, or the screen if it is NULL, with the golden of that name. A test that uses a name
   again expects the same picture again. */
GF_API bool gf_golden(GfChecks *checks, const char *name, const GfImage *image, const GfTolerance *tolerance,
                      GfError *error);
