/* The inside of a machine, for this folder alone. */
#pragma once

#include <stdio.h>

#include "base/memory.h"
#include "machine/hang/watch.h"
#include "machine/log.h"
#include "machine/machine.h"
#include "machine/timeline/journal.h"
#include "profile/profiler.h"

typedef struct {
    GfFrameHook call; /* NULL once removed */
    void *user;
    int frames_followed;
    bool has_looked; /* at the screen */
} GfHook;

typedef struct {
    GfEventSink sink;
    void *user;
    unsigned wants;
    uint32_t *functions, *idle;
} GfListener;

typedef struct GfBreakUser GfBreakUser;

typedef struct {
    GfBreakUser *users;
    const GfHit *hit; /* whose hooks are being called, or NULL */
    bool has_failed;  /* a hook has, in this frame */
    GfError failure;
    uint64_t progress;
    FILE *out, *err; /* the program's own, which a libretro core is kept from while it runs */
} GfMachineBreakpoints;

/* The stop that a user of the machine has asked for. */
typedef struct {
    uint32_t cycle;
    GfStopHook hook; /* NULL if there is none */
    void *user;
} GfMachineStop;

/* How the latest call of a single function ended. */
typedef struct {
    GfCallResult result;
    bool has_fault; /* a crash that is not allowed, or a hang */
    GfFault fault;
} GfCallEnd;

/* A parked emulator, and what else the machine needs to go on from there. */
typedef struct {
    int frame;
    size_t actions_done;
    GfLog log;
    bool was_tracing;
    GfChild parked;
    pid_t owner; /* the process that took it; that one's forks only borrow it */
} GfCheckpoint;

typedef struct {
    GfCheckpoint *list; /* oldest first; none is later than the machine's frame */
    pid_t *ending;      /* the processes of dropped ones, which have yet to be reaped */
    GfCheckpointSpacing spacing;
    bool forks_cheaply;        /* said of the emulator itself, which a proxy may stand for */
    double seconds_since_last; /* of emulation */
    double own_seconds;        /* the part of that which this process ran */
    double cpu_at_start;       /* this process's CPU clock, when `own_seconds` was 0 */
} GfCheckpoints;

/* How far the reads of unwritten RAM have been judged. Zeroed, all is still to do. */
typedef struct {
    int frame;            /* up to which the open suspects have changed no picture or sound */
    size_t suspect_count; /* of those, then */
    int settled_frame;    /* after which they had left no trace in the console's state either */
    /* Where the next poisoned runs go on from. A variant has a twin there if its state was not the true one.
     */
    int resume_frame;
    uint64_t suspect_reads; /* the emulator's count there */
    GfCheckpoint twins[GF_POISON_VARIANTS];
    bool are_dates_stale; /* a suspect may have been met in another history, as before a power cycle */

    GBytes *unwritten_vram; /* not 0 at each byte that a second run found unwritten; NULL before one */
} GfUnwritten;

/* The user's word that hazards of some kinds are meant. */
typedef struct {
    GfFaultKinds kinds;
    enum { GF_ANYWHERE, GF_IN_FUNCTION, GF_AT_INSTRUCTION } scope;
    char *function;
    uint32_t instruction;
} GfHazardAllowance;

typedef struct {
    GfHazard *list; /* in the order in which they were first met */
    struct {
        uint64_t key; /* of a kind, CPU and instruction */
        ptrdiff_t value;
    } * positions; /* in `list`, as an stb_ds map */
    int reported[GF_FAULT_KIND_COUNT];
    GfHazardAllowance *allowances;
} GfHazards;

/* Empty when zeroed. */
typedef struct {
    GfProfiler *profiler;
    int rewinds;          /* the machine's count when it began */
    int goal, stopped_at; /* the tick that the last run of ticks asked for, and the frame at which it ended */
} GfTickCounter;

/* Arrays are stb_ds's. */
struct GfMachine {
    GfMachineInfo info;
    GfRom *rom;
    GfSymbols *symbols;
    const GfAdapter *adapter;
    GfEmulatorDesc desc; /* owns its core, options and battery */
    GfEmulator *emulator;
    GfEmulator *retired; /* the core that a proxy has replaced, whose files the proxy's copy of it may read */

    int frame;
    bool is_frame_undrawn; /* nobody had asked for its screen when it ran */
    bool was_screen_taken; /* since the running frame hook began */
    GfImage *redrawn;      /* that screen, once a second run has drawn it; else NULL */
    /* How many frames the emulator was told would pass unseen after the next run, and after the last. */
    int frames_expected, frames_last_expected;
    GfInput held, playing;
    GfSpan *scheduled;
    GfJournal journal;
    GfPhase phase;
    GfMachineStop stop;
    bool is_stop_armed; /* the emulator has one: the user's, or one for an action of the journal */
    GfCallEnd call_end;
    GfCheckpoints checkpoints;
    int power_cycles;
    int rewinds;         /* power-ons, seeks backwards and loaded snapshots */
    char *tick_function; /* or NULL */
    GfEntry *tick_entries;
    GfTickCounter ticks;

    GfHook *hooks;
    GfMachineBreakpoints breakpoints;
    bool in_callback;
    uint32_t cycle; /* into the slice that is running, in the hook of a stop or a breakpoint */
    GfListener *listeners;
    GfLog log;
    GfSoundSink sound_sink;
    void *sound_user;
    void (*beat)(void *user);
    void *beat_user;

    uint32_t *awaited; /* the entries that gf_run_until_call waits for */
    bool arrived;
    bool crashed, explains_crashes;
    GfCrash crash;
    GfHangWatch hangs;
    GfHazards hazards;
    GfUnwritten unwritten;
};

/* Fails if there is no emulator, which happens only after a power cycle that failed. */
static inline bool gf_machine_is_on(const GfMachine *machine, GfError *error) {
    if (!machine->emulator)
        return gf_error(error, "the console did not come back on after its power cycle");
    return true;
}
