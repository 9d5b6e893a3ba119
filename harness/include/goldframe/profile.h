/* Cycles of the main CPU, measured on an unmodified ROM, and budgets on them.

   A frame is busy except while the game waits for the vertical blank, and lags if the game is not waiting
   when it ends. A function's figures include its callees and the stalls that it caused, and leave out
   interrupts and waiting. Figures are the emulator's, but for those named "console": they are the best
   estimate for real hardware, and budgets on frames hold them. */
#pragma once

#include "checks.h"

typedef struct GfProfile GfProfile;

/* Lists of names end with NULL. Each member may be left zero. */
typedef struct {
    const char *const *functions; /* measure only these, which is much faster on openMSX */
    const char *const *idle;      /* all time in these is waiting */
    bool video; /* with `functions`: follow DMA, the Z80's bus and the command engine all the same */
    bool z80;   /* profile the Mega Drive's Z80 too */
    const char *z80_symbols; /* a file that names the Z80's code; it implies `z80` */
} GfProfileDesc;

/* Measures frames from now on. `desc` may be NULL. The machine must outlive the profile's use. */
GF_API GfProfile *gf_profile_begin(GfMachine *machine, const GfProfileDesc *desc, GfError *error);
/* Stops measuring, which the calls below need. Fails if no frame ran. */
GF_API bool gf_profile_end(GfProfile *profile, GfError *error);
/* Takes NULL too. A profile that has not ended must be freed before its machine is closed. */
GF_API void gf_profile_free(GfProfile *profile);

/* Runs until `ticks` frames have not lagged, and fails if the game stops for good meanwhile. `idle` is NULL,
 * or as above. */
GF_API bool gf_run_ticks(GfMachine *machine, int ticks, const char *const *idle, GfError *error);

/* A tick is one turn of the game's main loop, however many frames it takes. Runs until so many more have
   started and the last is over, which is at the last frame to end before the next. With 0 it only ends the
   one under way. Fails after 1,800 frames in which none starts. */
GF_API bool gf_tick(GfMachine *machine, int ticks, GfError *error);
/* Runs `ticks` ticks with the buttons down, then 2 with them up. */
GF_API bool gf_press_ticks(GfMachine *machine, const char *buttons, int ticks, GfError *error);

/* Figures. */

typedef struct {
    int first_frame, frames, lag_frames;
    int late_transfers;     /* frames in which a video transfer ended outside the vertical blank */
    int stack;              /* bytes between the highest stack pointer seen and the lowest */
    int console_lag_frames; /* the lag frames, and those whose `console_busy` is more than a frame */
} GfProfileSummary;

typedef struct {
    int frame, busy;
    int engine; /* cycles during which a command engine worked */
    bool lag;
    int console_busy; /* what the frame's work takes on a console, which may be more than a frame */
    int dma_bytes;
    int z80_held; /* cycles during which the Mega Drive's 68000 held the Z80's bus */
    int z80_busy; /* the Z80's own cycles in which it was neither waiting nor held */
} GfFrameCycles;

typedef struct {
    int64_t self, total;
    /* Of the calls that lie wholly inside the profile; all 0 if there is none. */
    int64_t calls, min, mean, max;
    int max_frame;     /* in which the slowest call ended */
    int64_t per_frame; /* the largest total in one frame */
} GfCycles;

/* A job of the MSX2's command engine. The destination is in pixels within its page; `source_y` counts
   through all of video memory. */
typedef struct {
    int frame;
    uint32_t start; /* cycles into that frame */
    uint32_t cycles;
    int16_t page, x, y, width, height, source_x, source_y;
    bool unfinished;       /* it outlasted the profile, and `cycles` ends where that does */
    const char *name;      /* "HMMM" */
    const char *operation; /* "TIMP", or NULL */
} GfEngineCommand;

/* What one DMA moved in one frame. Its texts last as long as the profile. */
typedef struct {
    int frame;
    int scanline; /* on which it began, counted from the top of the picture */
    int bytes;
    int runs;    /* more than 1 if it ran at each horizontal blank, or fed the sound */
    int channel; /* 0 on the Mega Drive */
    /* "transfer", "fill", "copy" within VRAM, or on the GBA "vblank", "hblank" or "sound" */
    const char *kind;
    bool has_source; /* a Mega Drive's fill has none */
    uint32_t source;
    const char *source_symbol; /* that holds `source`, or NULL */
    uint32_t source_offset;    /* within that symbol */
    /* "VRAM", "CRAM", "VSRAM", "palette", "OAM", "registers", "RAM", "cartridge" or "nothing" */
    const char *target;
    uint32_t destination; /* the GBA's address, or on the Mega Drive one within `target` */
    const char *destination_symbol;
    uint32_t destination_offset;
    const char *caller;    /* that started it: "load_tiles (level.c:40)" */
    const char *backtrace; /* "load_tiles (level.c:40) < main (game.c:93)" */
} GfDma;

/* The times that one place in the 68000's code took the Z80's bus. Its texts last as long as the profile. */
typedef struct {
    const char *caller, *backtrace;
    int64_t holds, total, max; /* the last two in the 68000's cycles */
    int max_frame;             /* in which the longest began */
} GfZ80Hold;

typedef struct {
    int frame;  /* in which it starts */
    int frames; /* that end before the next tick starts, or the profile ends */
    int64_t busy, console_busy;
} GfTickCycles;

/* The ticks that start in the profile. Its last may be cut short. */
GF_API int gf_profile_tick_count(const GfProfile *profile);
/* `index` is from 0 to that count - 1. */
GF_API GfTickCycles gf_profile_tick(const GfProfile *profile, int index);
/* Ticks a second, after the boot. */
GF_API double gf_profile_tick_rate(const GfProfile *profile);

GF_API GfProfileSummary gf_profile_summary(const GfProfile *profile);
/* `index` is from 0 to the summary's `frames` - 1. */
GF_API GfFrameCycles gf_profile_frame(const GfProfile *profile, int index);
/* Of a function or a marked section. "frame", "console_busy" and "engine" count each frame's cycles as one
   call. A name with "()" after it always means a function.

   "z80_held" and "z80_busy" count those figures of each frame as one call, and "z80:NAME" is a function of
   the Z80. The last two are in the Z80's cycles. */
GF_API bool gf_profile_cycles(const GfProfile *profile, const char *name, GfCycles *cycles, GfError *error);
/* In the order in which they began. They last as long as the profile. */
GF_API bool gf_profile_commands(const GfProfile *profile, const GfEngineCommand **commands, size_t *count,
                                GfError *error);
/* How many DMAs there were. Fails unless the profile followed them. */
GF_API bool gf_profile_dma_count(const GfProfile *profile, size_t *count, GfError *error);
/* `index` is below that count. They are in the order in which they began. */
GF_API GfDma gf_profile_dma(const GfProfile *profile, size_t index);
/* The most cycles first. They last as long as the profile. */
GF_API bool gf_profile_z80_holds(const GfProfile *profile, const GfZ80Hold **holds, size_t *count,
                                 GfError *error);

/* Checks. One that does not hold gives GF_FAILED, and names the frame and what grew in it. */

typedef enum {
    GF_MAX_CYCLES,  /* the slowest call, or frame */
    GF_MEAN_CYCLES, /* of a call, or frame */
    GF_PER_FRAME    /* the total of all calls in one frame */
} GfMeasure;

/* Holds anything that gf_profile_cycles knows to at most `limit` cycles. With GF_MAX_CYCLES, "lag_frames",
   "late_transfers" and "stack" hold the summary's figures. `checks`, which gets a record, may be NULL.
   "frame" holds `console_busy`, and "lag_frames" `console_lag_frames`.

   For "dma_bytes" the limit is the most bytes that DMA may move in one frame.

   For "sprites_dropped" the limit is the most lines of one frame that may lose a sprite, or a part of one, to
   the console's limits on each line. It plays the frames again to count them.

   "tick_cycles" holds each tick's `console_busy`, or their mean. For "tick_rate" the limit is the fewest
   ticks a second: between any two with GF_MAX_CYCLES, or over all of the profile with GF_MEAN_CYCLES.

   No budget and no golden holds on a profile of a game that has stopped, and never woke in it.

   For "picture_rate" the limit is the fewest new pictures a second: between any two of them with
   GF_MAX_CYCLES, or over all of the profile with GF_MEAN_CYCLES. It plays the frames again to count them. */
GF_API bool gf_budget(GfChecks *checks, const GfProfile *profile, const char *name, GfMeasure measure,
                      int64_t limit, GfError *error);
/* So many per cent of a frame, as cycles. */
GF_API int64_t gf_percent_of_frame(const GfMachine *machine, double percent);

/* A figure has grown, or shrunk, only if it has moved by more than both of these. */
typedef struct {
    double percent;
    int cycles;
} GfCycleTolerance;

/* Compares the slowest frame, the lag frames and each function's slowest call with the stored figures. Growth
   fails; a gain passes, and is offered as a new golden. A NULL tolerance is 2% and 16 cycles. */
GF_API bool gf_cycle_golden(GfChecks *checks, const GfProfile *profile, const char *name,
                            const GfCycleTolerance *tolerance, GfError *error);
