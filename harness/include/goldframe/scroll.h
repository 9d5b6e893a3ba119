/* Checks and pictures for a tile plane that a game streams a larger world through. The check follows the Mega
   Drive's scrolling by row and line. Scrolling by column, changes in mid-frame and affine backgrounds are
   beyond them. */
#pragma once

#include "machine.h"

typedef struct {
    int32_t x, y;
} GfPoint;

/* Reads the world's pixel that the game wants at the screen's top left. */
typedef bool (*GfCamera)(GfMachine *machine, void *user, GfPoint *camera, GfError *error);

/* Reads the world's x that the game wants at the left of one line of the screen, counted from 0. */
typedef bool (*GfLineCamera)(GfMachine *machine, void *user, int line, int32_t *x, GfError *error);

/* The plane to watch, and how to tell where in the world it is. It may be a step behind the camera. */
typedef struct {
    const char *plane;
    GfCamera camera; /* NULL follows the plane's own scroll, which cannot tell a jump from a short move */
    void *user;
    const GfPoint *start; /* with no camera, about where the picture is now; default: the plane's scroll */
} GfScrollDesc;

typedef struct {
    GfScrollDesc scroll;
    const GfImage *world; /* repeats past its edges; must outlive the check */
    uint32_t transparent; /* an opaque colour of `world` that stands for clear; 0 if there is none */
    const GfRect *mask;   /* parts of the world to ignore, such as animated tiles */
    size_t mask_count;
    GfLineCamera line_x; /* takes `scroll.user`; NULL lets a line show any x that agrees with its scroll */
} GfScrollCheckDesc;

typedef struct GfScrollCheck GfScrollCheck;

/* From the next frame on, fails the run when the visible part of the plane is not the world at the camera.
   Colours are compared at the console's depth. Free the check before the machine is closed. */
GF_API GfScrollCheck *gf_scroll_check_start(GfMachine *machine, const GfScrollCheckDesc *desc,
                                            GfError *error);
/* Stops checking. Fails if no frame was checked. */
GF_API bool gf_scroll_check_finish(GfScrollCheck *check, GfError *error);
GF_API int gf_scroll_check_frames(const GfScrollCheck *check);
GF_API void gf_scroll_check_free(GfScrollCheck *check);

typedef struct GfStitch GfStitch;

/* From the next frame on, gathers the visible part of the plane into one picture of the world. Each pixel is
   kept as it first appeared, which is when streaming goes wrong. Free it before the machine is closed. */
GF_API GfStitch *gf_stitch_start(GfMachine *machine, const GfScrollDesc *desc, GfError *error);
/* Stops gathering, and gives the smallest picture that holds all that was shown; the rest of it is clear.
   `origin` gets where its top left lies in the world. The caller frees it. Fails if no frame ran. */
GF_API GfImage *gf_stitch_finish(GfStitch *stitch, GfPoint *origin, GfError *error);
GF_API void gf_stitch_free(GfStitch *stitch);

enum {
    GF_SHOW_VISIBLE = 1, /* outlines the part that the screen shows */
    GF_SHOW_WRITTEN = 2  /* tints the cells that the last frame changed; this costs a second run, on a copy */
};

/* A plane's view with GF_SHOW_ marks on it. The caller frees it. */
GF_API GfImage *gf_view_marked(GfMachine *machine, const char *plane, unsigned marks, GfError *error);
