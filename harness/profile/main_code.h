/* Picks a game's main code out of a trace, and follows its calls. Interrupt handlers and other CPUs are no
   part of it. */
#pragma once

#include "console/trace.h"

typedef struct {
    uint32_t return_to, sp;
} GfOpenCall;

/* Empty when zeroed. */
typedef struct {
    int interrupts; /* open ones, that began within the trace */
    uint32_t interrupted_at;
    GfOpenCall *calls; /* an stb_ds array of those that were made within the trace, the innermost last */
    int level;         /* of the running function: 0 where the trace began, and 1 more for each call */
} GfMainCode;

typedef enum {
    GF_MAIN_NOTHING,
    GF_MAIN_START,
    GF_MAIN_FRAME,
    GF_MAIN_STEP, /* a branch, or the start of a wait */
    GF_MAIN_WAKE,
    GF_MAIN_INTERRUPTED,
    GF_MAIN_RESUMED,
    GF_MAIN_SWITCHED,     /* resumed in another task, which is how a game with tasks ends a wait */
    GF_MAIN_WAS_A_HANDLER /* the trace began inside an interrupt, so all that it has shown was the handler's
                           */
} GfMainEvent;

/* Takes each event of a trace, and says what it means to the main code. */
GfMainEvent gf_main_code_follow(GfMainCode *code, const GfEvent *event);
/* The return address of the open call that the function at `level` has made, or 0 if the trace lacks it. */
uint32_t gf_main_code_call_from(const GfMainCode *code, int level);
void gf_main_code_free(GfMainCode *code);
