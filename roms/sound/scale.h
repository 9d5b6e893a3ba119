/* A program that plays a scale on any of its console's sound chips. Each console has a console.c for it. */
#ifndef SCALE_H
#define SCALE_H

#include <stdint.h>

/* C major from C4 to C5, in hertz. Each chip's table applies the formula of its manual to these. */
#define SCALE(number_of)                                                                               \
    {                                                                                                  \
        number_of(261.63), number_of(293.66), number_of(329.63), number_of(349.23), number_of(392.00), \
            number_of(440.00), number_of(493.88), number_of(523.25)                                    \
    }
#define ROUND(number) ((uint16_t)((number) + 0.5))

enum { SCALE_NOTES = 8 };

void console_start(void);
void console_wait(void);
/* Each console numbers its voices from 1. One that plays samples gives every note at about 1,000 Hz. */
void console_note_on(uint8_t voice, uint8_t note);
void console_note_off(uint8_t voice);

#endif
