/* Holds poisoned runs against one true run, and stops each as soon as its outcome is known. */
#pragma once

#include "machine/unwritten/rerun.h"

/* Over the frames after `start`, up to the machine's own. Zero all that follows `skims`. */
typedef struct {
    GfMachine *machine;
    int start;
    bool hears, skims;    /* as in GfRerunDesc */
    GfRerun rerun;        /* it runs only as far as some poisoned run has had to */
    GfStretch *stretches; /* the true run's, as an stb_ds array */
} GfTrueRun;

typedef struct {
    enum {
        GF_POISON_SHOWS,     /* a picture or a sound differs, or the game crashes, by `frame` */
        GF_POISON_MAY_SHOW,  /* video memory does, in a run that skims; the picture may not */
        GF_POISON_MAY_SOUND, /* only what is written to a sound chip does, which may be silent */
        GF_POISON_FADES,     /* none does, and the console's state at the end is the true one */
        GF_POISON_LINGERS    /* none does, but one may yet */
    } effect;
    int frame;
} GfPoisonOutcome;

typedef struct {
    GfPoison poison;
    int last_frame;           /* it need not run past this */
    const GfCheckpoint *twin; /* as in GfRerunDesc */
    GfCheckpoint *new_twin;   /* if not NULL, it gets the run if the poison lingers and it can be parked */
} GfPoisonedRun;

bool gf_true_run_compare(GfTrueRun *true_run, GfPoisonedRun run, GfPoisonOutcome *outcome, GfError *error);
/* If the outcome is one that leaves a doubt, begins again, and compares pictures or samples from now on.
   Gives whether it has. */
bool gf_true_run_look_closer(GfTrueRun *true_run, GfPoisonOutcome outcome);
void gf_true_run_end(GfTrueRun *true_run);
