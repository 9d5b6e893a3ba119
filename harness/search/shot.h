/* The screen at a frame. Lists of shots are stb_ds arrays, which own their pictures. */
#pragma once

#include "base/pack.h"
#include "machine/machine.h"

typedef struct {
    int frame;
    int run; /* set by the search */
    GfImage *screen;
} GfShot;

/* Appends the machine's screen. */
bool gf_shots_add(GfShot **shots, GfMachine *machine, GfError *error);
/* The same, for a picture that may be missing. */
void gf_shots_take(GfShot **shots, GfMachine *machine);
GfShot *gf_shots_copy(const GfShot *shots);
void gf_shots_free(GfShot *shots);
void gf_shots_pack(GByteArray *out, const GfShot *shots);
GfShot *gf_shots_unpack(GfUnpacker *in);
