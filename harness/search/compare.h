/* Plays the same input on two machines, in step, each in a process of its own. */
#pragma once

#include "machine/machine.h"

enum { GF_OLD, GF_NEW, GF_SIDES };

typedef struct {
    /* Runs in the side's own process. */
    GfMachine *(*open)(int side, void *user, GfError *error);
    void *user;
    int from, frames;         /* the first frame that is compared and measured, and the last */
    const char *const *views; /* NULL-ended; with none, every view of the console */
    const char *out_dir; /* gets <view>.old.png, .new.png and .diff.png of each view's first difference */
} GfCompareDesc;

/* Gives:
   "differences": [{"view", "frame", "pixels", "x", "y", "width", "height"}], the first of each view, in
   order; "stopped": [old, new], each null or the message of the crash that ended the comparison; "frames":
   the last frame that was compared; "cycles": [old, new], each {"error"}, or {"lag_frames", "functions":
   {name: {"calls", "total", "max"}}}, where "(frame)" stands for the frames' busy cycles. */
json_t *gf_compare(const GfCompareDesc *desc, GfError *error);
