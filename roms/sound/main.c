#include "scale.h"

#ifndef SKIPPED
#define SKIPPED SCALE_NOTES
#endif

enum { NOTE_FRAMES = 8, STEP_FRAMES = 10 };

/* A test sets these. Voice 0 is silence, and a new voice starts its scale at once. */
volatile uint8_t voice = 1, skipped = SKIPPED;
volatile uint8_t has_started;

int main(void) {
    uint8_t playing = 0, note = 0, frame = 0;
    console_start();
    has_started = 1;
    for (;;) {
        console_wait();
        if (voice != playing) {
            console_note_off(playing);
            playing = voice;
            note = 0;
            frame = 0;
        }
        if (frame == 0 && note != skipped) {
            console_note_on(playing, note);
        }
        if (frame == NOTE_FRAMES) {
            console_note_off(playing);
        }
        if (++frame == STEP_FRAMES) {
            frame = 0;
            note = (note + 1) % SCALE_NOTES;
        }
    }
}
