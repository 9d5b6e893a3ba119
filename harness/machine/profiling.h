/* What budgets and reports need of a profile, beyond the public calls. */
#pragma once

#include "machine/machine.h"
#include "profile/profiler.h"

/* What gf_profile_cycles, and budgets, take in place of a function's name. */
#define GF_FRAME_FIGURE "frame"
#define GF_CONSOLE_FIGURE "console_busy"
#define GF_ENGINE_FIGURE "engine"
#define GF_Z80_HELD_FIGURE "z80_held"
#define GF_Z80_BUSY_FIGURE "z80_busy"
#define GF_Z80_PREFIX "z80:"

typedef struct GfZ80Profile GfZ80Profile;

/* Half a minute: longer than any loading screen. */
enum { GF_MOST_FRAMES_WITHOUT_TICK = 1800 };

struct GfProfile {
    GfMachine *machine;
    GfProfiler *profiler;
    const GfFigures *figures;
    GfSymbols *symbols;   /* the machine's, but in the profile of a Z80 */
    GfZ80Profile *z80;    /* or NULL */
    GfZ80Hold *z80_holds; /* an stb_ds array, once it has ended */
    char **idle;          /* the names that it was given, ended by NULL; or NULL */
    int frame_cycles;
    int power_cycles; /* the machine's count when it began */
    int blank_cycles; /* known only if a video transfer was seen */
    int active_lines; /* known only if a DMA was seen */
    bool lists_functions, follows_video, is_measuring, has_tick_function;
    bool is_frozen; /* the game did not wake in any of its frames, and never will */
};

typedef struct {
    bool counts_blocks;
    void (*on_frame)(void *user, const GfFrameLoad *load, const GfFrameDetail *detail); /* or NULL */
    void (*on_z80_frame)(void *user, const GfFrameDetail *detail); /* or NULL; it comes before `on_frame` */
    void *user;
    bool skips_video; /* for a caller that reads only the CPU's figures */
} GfProfileDetail;

GfProfile *gf_profile_begin_detailed(GfMachine *machine, const GfProfileDesc *desc, GfProfileDetail detail,
                                     GfError *error);

/* A profiler that listens to the machine. It fills in what the machine knows, and the request's lists. */
GfProfiler *gf_profiler_attach(GfMachine *machine, GfProfilerDesc desc, const GfProfileDesc *names,
                               GfError *error);
/* Stops it listening, and frees it. */
void gf_profiler_detach(GfMachine *machine, GfProfiler *profiler);

/* The length of the vertical blank, which starts each frame, in the video mode that is set now. */
int gf_blank_cycles(GfMachine *machine);
/* Fails unless the profile has ended, and holds frames. */
bool gf_profile_is_ready(const GfProfile *profile, GfError *error);
/* The same for a budget or a golden, which the figures of a game that has stopped must not satisfy. */
bool gf_profile_can_be_checked(const GfProfile *profile, GfError *error);
/* Whether a second run can still reach its frames, which it cannot after a power cycle. */
bool gf_profile_can_be_replayed(const GfProfile *profile);
/* Fails, saying how to turn them on, unless video events were followed. */
bool gf_profile_has_video(const GfProfile *profile, GfError *error);
/* The row of a function or section. One that the symbols know, but that never ran, gives an empty row. */
const GfFunction *gf_profile_find(const GfProfile *profile, const char *name, GfError *error);
/* Whether it begins at power-on. */
bool gf_profile_has_boot(const GfProfile *profile);
/* The position in the figures' `ticks` of the first after the boot, or their count if the boot does not end.
 */
size_t gf_profile_first_tick(const GfProfile *profile);

typedef struct {
    int ticks, frames;
} GfTickStretch;

GfTickStretch gf_profile_ticks_after_boot(const GfProfile *profile);
/* The busiest of those on a console, or NULL if there is none. */
const GfTick *gf_profile_slowest_tick(const GfProfile *profile);
/* Their mean `console_busy`, rounded up, without a last one that the profile's end cut short. */
int64_t gf_profile_mean_tick(const GfProfile *profile);
/* Frames a second, at the rate that the game has chosen. */
double gf_profile_hertz(const GfProfile *profile);
/* The frame in which a tick starts. */
const GfFrameLoad *gf_profile_frame_of(const GfProfile *profile, const GfTick *tick);
/* The cycles from the start of that frame to the tick's. */
uint64_t gf_profile_start_in_frame(const GfProfile *profile, const GfTick *tick);
/* The functions, or the sections, that ran, the most cycles first, as an stb_ds array to free. */
const GfFunction **gf_profile_rows(const GfProfile *profile, bool sections);
