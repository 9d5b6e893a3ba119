/* The core's private YM2612, and a stand-in for its synthesis, which takes a fifth of the core's time. A game
   can see nothing of the chip but its timers, so the stand-in runs only those. */
#pragma once

#include "emulator/gpgx/variables.h"

typedef void (*GpgxFmWrite)(unsigned clock, unsigned port, unsigned data);
typedef void (*GpgxFmSynthesise)(int *stereo, int samples);
typedef struct GpgxFmTimers GpgxFmTimers;

/* The core's variables. */
typedef struct {
    GpgxFmWrite *write;           /* serves both CPUs */
    GpgxFmSynthesise *synthesise; /* set only if the stand-in has proved itself */
    GpgxFmTimers *timers;
} GpgxFm;

/* For a survey's copy of the core, which it leaves unfit to run. */
void gf_gpgx_find_fm(const GpgxRun *variables, void ***code_pointers, GpgxFm *found);

void gf_gpgx_fm_open(GpgxFm found);
/* Before each frame. While it is skipped the chip is silent, and its phases and envelopes stand still. */
void gf_gpgx_fm_skip(bool skips);
