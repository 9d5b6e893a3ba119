/* Plays an emulator's sound. With no sound device it stays silent, and the game plays all the same. */
#pragma once

#include <SDL.h>
#include <stdbool.h>

typedef struct {
    SDL_AudioDeviceID device; /* 0 if there is none */
    double hertz;
    bool is_muted;
} GfSpeaker;

void gf_speaker_open(GfSpeaker *speaker, double hertz);
void gf_speaker_close(GfSpeaker *speaker);
/* A GfSoundSink. */
void gf_speaker_play(void *user, const int16_t *stereo, size_t frames);
/* What to stretch a frame's time by, close to 1, so that the sound neither runs out nor falls behind. */
double gf_speaker_pace(const GfSpeaker *speaker);
