/* What a play leaves behind: a replay or a test, and the pictures that were marked. */
#pragma once

#include "player/mark.h"

typedef struct {
    const char *path; /* NULL if only the marks are to be kept */
    bool has_sound;   /* a test gets a golden of all its sound */
    GfMark *marks;    /* an stb_ds array, in the order of frames */
} GfRecording;

/* Fails if the play could not be saved, which is better known before it than after. */
bool gf_recording_check(const GfRecording *recording, GfError *error);
bool gf_recording_is_test(const GfRecording *recording);
/* Keeps a copy of the screen as a golden. */
void gf_recording_mark(GfRecording *recording, int frame, const GfImage *screen);
void gf_recording_forget_after(GfRecording *recording, int frame);
/* Writes the play up to the machine's frame, and says what it wrote. `desc` is how the machine was opened. */
bool gf_recording_save(const GfRecording *recording, GfMachine *machine, const GfMachineDesc *desc,
                       GfError *error);
void gf_recording_free(GfRecording *recording);
