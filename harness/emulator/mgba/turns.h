/* A tight loop is one block of code that branches to its own start. Its turns are most of a game's branches,
   so they are only timed and counted. The last alone becomes an event, whose `cycles` is the number of the
   others, unless the loop waits. */
#pragma once

#include "emulator/mgba/sites.h"

typedef struct {
    uint32_t to; /* the loop's start; odd if no turn is expected */
    uint32_t next_opcode, second_opcode;
    uint32_t clock; /* as the last turn's branch began */
    uint32_t branch_cycles;
    uint32_t count; /* of the turns that `jump` stands for */
    bool pending;   /* `jump` has yet to be sent */
    GfEvent jump;
} MgbaTurns;

extern MGBA_HIDDEN MgbaTurns gf_mgba_turns;

/* If so, the branch needs nothing but its `clock` noted and its `count` raised. */
static inline bool gf_mgba_is_another_turn(const MgbaCpu *cpu, uint32_t to) {
    const MgbaTurns *turns = &gf_mgba_turns;
    /* The core has just stored the two words apart, and one load of both would stall the host. */
    return to == turns->to &&
           !((cpu->prefetch[0] ^ turns->next_opcode) | (cpu->prefetch[1] ^ turns->second_opcode));
}

void gf_mgba_forget_turns(void);
/* Takes a turn that gf_mgba_is_another_turn did not know, and keeps its event back. */
void gf_mgba_begin_turns(MgbaSite *site, uint32_t clock, uint32_t branch_cycles);
/* Makes gf_mgba_is_another_turn true for the branch that is being taken. */
void gf_mgba_expect_turns(uint32_t to);
/* Whether the trace needs each turn of the loop that is running. */
bool gf_mgba_counts_turns(void);
/* Sends the turn that was kept back, if any. */
void gf_mgba_end_turns(void);

/* Events must come in order, but the end of a loop is known only afterwards. So these two go before any event
   that is not a branch. */

/* Sends what is owed from before `time`, when the CPU is at `pc`. */
void gf_mgba_catch_up(uint32_t pc, uint64_t time);
/* The same for a log line or a crash, which ends any polling. Gives the time for its event; 0 with no trace.
 */
uint64_t gf_mgba_catch_up_for_notice(void);
