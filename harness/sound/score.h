/* What a game played in some frames: each channel's notes, or the loudness of its samples. Frames count from
   1, and volumes are in whole decibels from the channel's loudest. */
#pragma once

#include <glib.h>

#include "sound/channels.h"

/* Pitches are in cents, on MIDI's scale: A4, of 440 Hz, is 6900. */
enum { GF_NO_PITCH = 0, GF_SEMITONE = 100, GF_OCTAVE = 1200, GF_HIGHEST_PITCH = 17 * GF_OCTAVE };
enum { GF_SILENT_DECIBELS = -60 };

typedef struct {
    int first, last; /* `first` is 0 if it was sounding already */
    int pitch;       /* as it began */
    int loudest, softest;
    bool is_slurred; /* the note before changed its pitch, with no new attack */
    char instrument[GF_INSTRUMENT_SIZE];
} GfScoreNote;

/* Octaves, from the one around GF_LOWEST_BAND_HERTZ up. */
enum { GF_BANDS = 6, GF_LOWEST_BAND_HERTZ = 125, GF_BLOCK_FRAMES = 3 };

/* The samples of GF_BLOCK_FRAMES frames, or at the end of fewer. */
typedef struct {
    int first;
    int decibels[GF_BANDS]; /* none is below GF_SILENT_DECIBELS */
} GfScoreBlock;

/* Both are stb_ds arrays, in the order of their first frames. Silent blocks are left out. */
typedef struct {
    GfScoreNote *notes;
    GfScoreBlock *blocks;
} GfPart;

typedef struct {
    int frames;
    GfPart parts[GF_CHANNEL_COUNT];
} GfScore;

/* Frees its parts, and zeroes it. */
void gf_score_clear(GfScore *score);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GfScore, gf_score_clear)
bool gf_part_is_silent(const GfPart *part);
bool gf_score_is_silent(const GfScore *score);
/* Of its loudest band. */
int gf_block_decibels(const GfScoreBlock *block);

static inline int gf_note_length(const GfScoreNote *note) {
    return note->last - note->first + 1;
}

/* GF_NO_PITCH for one too low to hear. */
int gf_pitch_of(double hertz);
double gf_pitch_hertz(int pitch);
int gf_nearest_semitone(int pitch);

typedef struct {
    char text[16];
} GfPitchName;

/* The nearest semitone, as "C#5", or "-" for no pitch. */
GfPitchName gf_semitone_name(int pitch);
/* The same, with any cents from there: "C#5-12". */
GfPitchName gf_pitch_name(int pitch);
/* Reads what that gives. */
bool gf_pitch_parse(const char *text, int *pitch);
