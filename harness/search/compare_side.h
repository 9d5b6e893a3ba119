/* One of a comparison's two machines, in a process of its own, and the messages to and from it. */
#pragma once

#include "machine/machine.h"
#include "report/comparison.h"

typedef struct {
    GfMachineDesc machines[GF_SIDES];
    const char *input, *replay; /* those of the flags; either may be NULL */
    bool counts_ticks;          /* and not frames, here and in `input` */
    int from, last;             /* the first that is compared and measured, and the last */
    /* NULL-ended, and GF_SOUND_VIEW may be among them. With none, the sound and every view of the console. */
    const char *const *views;
    const char *out_dir; /* gets <view>.old.png, .new.png and .diff.png of each view's first difference */
} GfCompareDesc;

static inline bool gf_compare_names_views(const GfCompareDesc *desc) {
    return desc->views && *desc->views;
}

static inline bool gf_compare_wants_sound(const GfCompareDesc *desc) {
    return !gf_compare_names_views(desc) || gf_index_of(desc->views, GF_SOUND_VIEW) >= 0;
}

/* Names are a console's own, which lie at the same address in each process. */
typedef struct {
    enum { GF_SIDE_STEP, GF_SIDE_HASH_VIEWS, GF_SIDE_SAVE_VIEW, GF_SIDE_FINISH } action;
    bool hashes_video;  /* after the step: a frame, or a tick */
    const char **views; /* an stb_ds array: those to hash, or the one to save */
} GfSideRequest;

typedef struct {
    uint64_t hash;
    char *why_missing; /* NULL if the view could be drawn, which depends on the video mode */
} GfViewHash;

/* Each action fills in its own part, and leaves the rest zero. */
typedef struct {
    const GfConsole *console; /* in the first answer, which needs no request */
    char *crash;              /* the message, if the frame or the run ended in one */
    char *hazards;            /* their list, or NULL */
    int frame;
    bool has_video_hash;
    uint64_t video_hash;
    GfViewHash *views; /* an stb_ds array, in the order of the request */
    GfSideCycles cycles;
    char *score;       /* as a golden's text, or NULL */
    char *why_unheard; /* NULL, unless a score was wanted and there is none */
} GfSideAnswer;

typedef struct {
    GfChild child;
    GfSideAnswer answer; /* the latest */
} GfSide;

/* The side opens its machine, runs up to the first frame or tick, and answers. */
bool gf_side_start(GfSide *side, const GfCompareDesc *desc, int which, GfError *error);
/* Sending does not wait, so that both sides work at once. */
void gf_side_send(const GfSide *side, const GfSideRequest *request);
bool gf_side_receive(GfSide *side, GfError *error);
/* It need not have started. */
void gf_side_close(GfSide *side);

/* Where a view's picture goes; `which` is GF_OLD, GF_NEW, or GF_SIDES for their difference. To free. */
char *gf_compare_picture_path(const GfCompareDesc *desc, const char *view, int which);
