#include "emulator/mgba/turns.h"

#include "base/memory.h"
#include "emulator/mgba/waits.h"

enum { NOWHERE = 1 }; /* no branch goes to an odd address */

MgbaTurns gf_mgba_turns;
static MgbaTurns *const turns = &gf_mgba_turns;

void gf_mgba_forget_turns(void) {
    turns->to = NOWHERE;
    turns->pending = false;
}

void gf_mgba_expect_turns(uint32_t to) {
    turns->to = to;
    turns->next_opcode = gf_mgba.cpu->prefetch[0];
    turns->second_opcode = gf_mgba.cpu->prefetch[1];
}

void gf_mgba_begin_turns(MgbaSite *site, uint32_t clock, uint32_t branch_cycles) {
    uint64_t time = gf_mgba_time(clock + branch_cycles);
    if (turns->pending && turns->jump.from != site->from)
        gf_mgba_end_turns();
    if (gf_mgba_concerns_loop(site))
        gf_mgba_follow_loop(site, time);
    turns->count = turns->pending ? turns->count + 1 : 1;
    turns->pending = true;
    turns->jump = gf_mgba_site_event(site, time);
    turns->clock = clock;
    turns->branch_cycles = branch_cycles;
    /* A probe must see the next turn, to tell whether the loop waits, and steps begin anew with each. */
    gf_mgba_expect_turns(gf_mgba_is_probing() || site->needs_steps ? NOWHERE : site->to);
}

bool gf_mgba_counts_turns(void) {
    return gf_mgba_stream.wants & GF_TRACE_EVERY_BRANCH && !gf_mgba_is_polling();
}

void gf_mgba_end_turns(void) {
    bool was_pending = turns->pending;
    gf_mgba_forget_turns();
    if (!was_pending)
        return;
    turns->jump.time = gf_mgba_time(turns->clock + turns->branch_cycles);
    bool waits = gf_mgba_follow_last_turn(turns->jump.time);
    if (waits)
        return;
    turns->jump.cycles = gf_mgba_is_polling() ? 0 : turns->count - 1;
    gf_mgba_emit(GF_TRACE_FLOW, turns->jump);
}

void gf_mgba_catch_up(uint32_t pc, uint64_t time) {
    gf_mgba_end_turns();
    gf_mgba_leave_loop_if_outside(pc, time);
}

uint64_t gf_mgba_catch_up_for_notice(void) {
    if (!gf_mgba_stream.wants)
        return 0;
    uint64_t now = gf_mgba_now();
    gf_mgba_end_turns();
    gf_mgba_leave_loop(now);
    gf_mgba_stream.last_time = now;
    return GF_MIN(now, gf_mgba_stream.end_time);
}
