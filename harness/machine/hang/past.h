/* Looking back: when a game entered the loop that it now stays in, and what it did before. */
#pragma once

#include "machine/hang/loop.h"

/* An earlier tick is one that waited in another place than the loop does. The earlier loop is one that the
   last of those were turns of. */
typedef struct {
    int frame;        /* in which it entered the loop; it may lie after the frame that was asked about */
    uint32_t address; /* the instruction to report: the loop's, or the game's call of a wait in the BIOS */
    bool has_ticked;  /* it has had earlier ticks */
    bool took_interrupts; /* during the last of them */
    bool is_in_handler;
    bool has_left_main;    /* `main` is known, and has returned */
    bool did_more;         /* for some ticks, the loop itself did more than it does now */
    bool leads_back;       /* a branch that the loop does not take leads back to the earlier ticks */
    bool is_called;        /* the earlier loop's function has not returned, and a call from there led here */
    bool breaks_into_tick; /* that call is inside the earlier loop */
} GfPast;

/* Plays the frames up to `frame` again, and a few more, so give it a copy. It goes back as far as it must.
   Unless `loop` is complete, `frame` may be too late, and `did_more` wrongly true. */
bool gf_past_trace(GfMachine *copy, int frame, const GfLoop *loop, GfPast *past, GfError *error);
