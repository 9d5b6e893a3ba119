/* The loop that a game's main code runs in, as a trace of some frames shows it. */
#pragma once

#include "machine/hang/exits.h"

/* Where a branch went, or a hash of two that followed one another: an entry of an stb_ds map. */
typedef struct {
    uint32_t key;
    uint32_t sp; /* the highest that it was reached with */
    bool is_call;
} GfLoopTarget;

/* Empty when zeroed. */
typedef struct {
    GfLoopTarget *targets;
    uint32_t sp;      /* the highest, which is that of the function whose loop it is */
    uint32_t address; /* an instruction of that function, inside the loop */
    uint32_t start;   /* the same, at the start of an instruction */
    bool ticks;       /* it leaves a wait, as it does if it waits for each blank */
    bool only_waits;  /* the CPU is halted, or polls for what never comes */
    bool takes_interrupts;
    uint32_t callee; /* a function that it calls, or 0 */
    bool has_two_callees;

    /* No trace fills in these. */
    GfExits exits;
    bool only_calls_wait; /* it is `while (condition) wait();` */
    bool is_complete;     /* it has been traced for long enough to have taken all its branches */
} GfLoop;

/* Traces the frames that `play` runs, which says whether to go on. False if it said no. */
typedef bool (*GfLoopPlay)(void *user);
bool gf_loop_trace(GfMachine *machine, GfLoopPlay play, void *user, GfLoop *loop);
/* Whether the loop's function does not return in the frames that `play` runs, and `play` says to go on. */
bool gf_loop_stays_in_function(GfMachine *machine, GfLoopPlay play, void *user, const GfLoop *loop);
void gf_loop_free(GfLoop *loop);
/* Adds what another trace of the same loop saw. */
void gf_loop_merge(GfLoop *loop, const GfLoop *other);

/* Whether a branch of the main code is none of this loop's. The ways that are taken inside the functions
   which it calls do not count: they vary with the buttons wherever an SDK reads the pads. Nor do the calls
   inside the wait of a loop that only calls that, since an SDK's wait calls the game's handler of buttons. */
bool gf_loop_excludes(const GfLoop *loop, GfLoopTarget target);
/* Whether a branch of the loop's own function, or a return to it, goes to the address. */
bool gf_loop_runs(const GfLoop *loop, uint32_t address);
/* Whether `loop` does all that `other` does. */
bool gf_loop_covers(const GfLoop *loop, const GfLoop *other);
/* Never 0, and the same for equal loops. */
uint64_t gf_loop_hash(const GfLoop *loop);

static inline GfLoopTarget gf_loop_target(const GfEvent *event) {
    return (GfLoopTarget){event->to, event->sp, event->kind == GF_EVENT_CALL};
}
