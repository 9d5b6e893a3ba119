/* The Mega Drive's Z80 in a profile: the holds of its bus, and on request a profiler of its own. */
#pragma once

#include "machine/profiling.h"

struct GfZ80Profile {
    GfProfile
        profile;    /* in the Z80's cycles; only its functions, its tree and its `frame_cycles` mean much */
    uint32_t *busy; /* in each frame, less the holds; an stb_ds array */
    uint64_t held;  /* up to the last frame */
    GfRom code;
    GfProfileDetail detail;
};

/* `symbols` is a path, or NULL. */
GfZ80Profile *gf_z80_profile_begin(GfMachine *machine, const char *symbols, GfProfileDetail detail,
                                   GfError *error);
/* Both take NULL too. */
void gf_z80_profile_stop(GfZ80Profile *z80);
void gf_z80_profile_free(GfZ80Profile *z80);

/* As an stb_ds array to free, the most cycles first. */
GfZ80Hold *gf_list_z80_holds(const GfFigures *figures);
bool gf_profile_follows_z80_bus(const GfProfile *profile);
/* Each fails, saying why, unless the profile has those figures. */
bool gf_profile_has_z80_bus(const GfProfile *profile, GfError *error);
bool gf_profile_has_z80(const GfProfile *profile, GfError *error);
