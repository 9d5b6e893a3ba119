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

/* Runs until the view ("screen" if NULL) shows the golden, for at most `max_frames`; it looks before it runs.
   A new golden is the picture at that limit, so wait for one that stays. */
GF_API bool gf_wait_for_golden(GfChecks *checks, const char *name, const char *view, int max_frames,
                               const GfTolerance *tolerance, GfError *error);

/* Runs whatever frames the test likes. Returns false, with `error` filled in, to give up. */
typedef bool (*GfScene)(GfMachine *machine, void *user, GfError *error);

/* One golden for every frame that the scene runs, up to 2^26 pixels in all. The tolerance is for each frame,
   and a failure names the first that differs. */
GF_API bool gf_golden_sequence(GfChecks *checks, const char *name, const char *view, GfScene scene,
                               void *user, const GfTolerance *tolerance, GfError *error);
