/* What a game plays: the notes that its writes to the sound chips amount to, and the loudness of its samples.
   docs/sound.md lists the channels, and says what a golden forgives. */
#pragma once

#include "checks.h"

typedef struct GfSound GfSound;

typedef struct {
    const char *channel; /* "FM 3" */
    int frame, length;   /* in frames, from power-on */
    char pitch[16];      /* the nearest semitone, as "A4" or "C#5"; "-" if it has none */
    double hertz;        /* as it began; 0 if it has no pitch */
    int volume;          /* at its loudest, in decibels from the channel's most: 0 or less */
    const char *instrument;
    bool is_held;    /* it was sounding already; `frame` is then the last before the sound began */
    bool is_slurred; /* the note before changed its pitch, with no new attack */
} GfNote;

/* Listens from the next frame on. Free the sound before the machine is closed. */
GF_API GfSound *gf_sound_begin(GfMachine *machine, GfError *error);
/* Stops listening. Fails if no frame ran. The calls below need this one to have succeeded. */
GF_API bool gf_sound_end(GfSound *sound, GfError *error);
GF_API void gf_sound_free(GfSound *sound);

/* In the order of their frames. They last as long as the sound. */
GF_API const GfNote *gf_sound_notes(GfSound *sound, size_t *count);
/* Whether no channel played a note or a sample. */
GF_API bool gf_sound_is_silent(const GfSound *sound);
/* Whether one channel did. A name that no chip has is a mistake. */
GF_API bool gf_sound_plays(const GfSound *sound, const char *channel, bool *plays, GfError *error);

typedef struct {
    int drift; /* frames by which a note may come early or late, up to 60 */
} GfSoundTolerance;

/* Compares it with the golden of that name. NULL forgives a drift of 2 frames. The sound must be longer than
   twice the drift. */
GF_API bool gf_sound_golden(GfChecks *checks, const GfSound *sound, const char *name,
                            const GfSoundTolerance *tolerance, GfError *error);
/* Writes what the emulator played, for up to 36,000 frames, as a WAV file. It runs the game again from
   power-on, in a copy, so it fails after a power cycle. */
GF_API bool gf_sound_save(const GfSound *sound, const char *path, GfError *error);
