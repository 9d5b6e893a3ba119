#include "sound/score.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

enum { A4 = 6900, A4_HERTZ = 440, C0 = GF_OCTAVE, SEMITONES = 12 };

static const char *const letters[] = {"C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B", NULL};

void gf_score_clear(GfScore *score) {
    for (int channel = 0; channel < GF_CHANNEL_COUNT; channel++) {
        arrfree(score->parts[channel].notes);
        arrfree(score->parts[channel].blocks);
    }
    score->frames = 0;
}

bool gf_part_is_silent(const GfPart *part) {
    return arrlen(part->notes) == 0 && arrlen(part->blocks) == 0;
}

bool gf_score_is_silent(const GfScore *score) {
    for (int channel = 0; channel < GF_CHANNEL_COUNT; channel++)
        if (!gf_part_is_silent(&score->parts[channel]))
            return false;
    return true;
}

int gf_block_decibels(const GfScoreBlock *block) {
    int loudest = GF_SILENT_DECIBELS;
    for (int band = 0; band < GF_BANDS; band++)
        loudest = GF_MAX(loudest, block->decibels[band]);
    return loudest;
}

int gf_pitch_of(double hertz) {
    if (hertz < gf_pitch_hertz(C0))
        return GF_NO_PITCH;
    return (int)fmin(round(A4 + GF_OCTAVE * log2(hertz / A4_HERTZ)), GF_HIGHEST_PITCH);
}

double gf_pitch_hertz(int pitch) {
    return pitch == GF_NO_PITCH ? 0 : A4_HERTZ * exp2((double)(pitch - A4) / GF_OCTAVE);
}

int gf_nearest_semitone(int pitch) {
    return (pitch + GF_SEMITONE / 2) / GF_SEMITONE * GF_SEMITONE;
}

GfPitchName gf_semitone_name(int pitch) {
    return gf_pitch_name(gf_nearest_semitone(pitch));
}

GfPitchName gf_pitch_name(int pitch) {
    GfPitchName name = {"-"};
    if (pitch == GF_NO_PITCH)
        return name;
    int nearest = gf_nearest_semitone(pitch);
    g_snprintf(name.text, sizeof name.text, pitch == nearest ? "%s%d" : "%s%d%+d",
               letters[nearest / GF_SEMITONE % SEMITONES], (nearest - C0) / GF_OCTAVE, pitch - nearest);
    return name;
}

bool gf_pitch_parse(const char *text, int *pitch) {
    *pitch = GF_NO_PITCH;
    if (strcmp(text, "-") == 0)
        return true;
    const char *octave_start = text + strcspn(text, "0123456789");
    const char *cents_start = octave_start + strcspn(octave_start, "+-");
    GF_AUTO char *letter = g_strndup(text, (size_t)(octave_start - text));
    GF_AUTO char *octave_text = g_strndup(octave_start, (size_t)(cents_start - octave_start));
    int semitone = gf_index_of(letters, letter);
    int64_t octave, cents = 0;
    if (semitone < 0 || !gf_parse_integer(octave_text, 0, GF_HIGHEST_PITCH / GF_OCTAVE, &octave))
        return false;
    if (*cents_start && !gf_parse_integer(cents_start + 1, 0, GF_SEMITONE / 2, &cents))
        return false;
    *pitch = (int)(C0 + octave * GF_OCTAVE + (*cents_start == '-' ? -cents : cents)) + semitone * GF_SEMITONE;
    return *pitch >= C0 && *pitch <= GF_HIGHEST_PITCH;
}
