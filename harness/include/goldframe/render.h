/* Checks for software renderers: how close a picture comes to a reference, and how many are really drawn. */
#pragma once

#include "golden.h"

/* The peak signal-to-noise ratio over red, green and blue, in dB; INFINITY for equal pictures. Clear pixels
   count as the colour beneath them. Of `tolerance`, which may be NULL, only the mask is used. */
GF_API bool gf_psnr(const GfImage *reference, const GfImage *image, const GfTolerance *tolerance,
                    double *decibels, GfError *error);

/* Fails below `least` dB, and leaves both pictures and their difference in the output folder, under `name`.
   A NULL image is the screen. `decibels` may be NULL. */
GF_API bool gf_check_psnr(GfChecks *checks, const char *name, const GfImage *reference, const GfImage *image,
                          const GfTolerance *tolerance, double least, double *decibels, GfError *error);

/* Each frame is rendered, moved or repeated. */
typedef struct {
    int frames;
    int rendered; /* a page or plane holds other pixels than before, where it is on the screen */
    int moved;    /* the screen changed with no such drawing: by scrolling, scaling, sprites or the palette */
    int repeated;
    /* New pictures as a player sees them: the rendered frames, and in tile modes the moved ones too, since
       moving things is how those draw. */
    int fresh;
    int longest_wait;       /* the most frames from one fresh picture to the next, or to either end */
    int longest_wait_frame; /* the last of them */
    double hertz;           /* the console's frames in a second */
} GfPictureCount;

typedef struct GfPictureCounter GfPictureCounter;

/* Counts the frames that run from now on. Fails where video memory cannot be read. */
GF_API GfPictureCounter *gf_picture_counter_start(GfMachine *machine, GfError *error);
/* Frees the counter, which must be done before its machine is closed. */
GF_API GfPictureCount gf_picture_counter_stop(GfPictureCounter *counter);
