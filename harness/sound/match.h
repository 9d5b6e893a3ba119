/* Finds where two scores differ in ways that a listener would notice, and a rebuild would not bring about. */
#pragma once

#include "sound/score.h"

enum { GF_DEFAULT_DRIFT = 2, GF_MOST_DRIFT = 60 };

/* Of two in one frame, the earlier kind here is the likelier cause of the other. */
typedef enum {
    GF_NOTE_LOST,
    GF_NOTE_ADDED,
    GF_NOTE_PITCH,
    GF_NOTE_INSTRUMENT,
    GF_NOTE_VOLUME,
    GF_NOTE_SLUR,
    GF_NOTE_LENGTH,
    GF_NOTE_FADE,
    GF_SAMPLES_QUIETER,
    GF_SAMPLES_LOUDER
} GfSoundDifferenceKind;

typedef struct {
    GfSoundDifferenceKind kind;
    int channel;
    int frame;                            /* in which it can first be heard */
    const GfScoreNote *expected, *actual; /* in the scores; either may be NULL */

    /* Of samples: the last frame of the stretch, and the band that differs most in it. */
    int last, band, decibels;
    bool is_against_silence; /* the quieter score has no sound there */
} GfSoundDifference;

/* An stb_ds array in the order of frames, for the frames that both scores have. A note may begin and end
   `drift` frames early or late. */
GfSoundDifference *gf_match_scores(const GfScore *expected, const GfScore *actual, int drift);
/* Each end of a score forgives what drift could take out of it. With fewer frames than this, nothing would be
   left between them. */
int gf_fewest_frames_to_match(const GfScore *score, int drift);
/* Whether all that it has would be forgiven if it were lost, so that as a golden it would check no sound. */
bool gf_silence_would_match(const GfScore *score, int drift);
/* By how many frames, more than `drift`, most of the notes come late, or if negative early; else 0. */
int gf_find_delay(const GfScore *expected, const GfScore *actual, int drift);
