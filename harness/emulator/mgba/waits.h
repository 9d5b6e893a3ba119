/* Finds the time in which a game only waits: halts, and loops that poll for the blank. An interrupt that
   breaks into a wait is busy whatever it does, so there is one wait at a time. */
#pragma once

#include "emulator/mgba/sites.h"

/* A loop that this many probes found busy in a frame is not probed again before the next. */
enum { MGBA_MOST_BUSY_PROBES = 3 };

typedef enum { MGBA_NO_LOOP, MGBA_PROBING, MGBA_POLLING } MgbaLoopStage;

/* Only waits.c writes it. */
extern MGBA_HIDDEN MgbaLoopStage gf_mgba_loop_stage;

static inline bool gf_mgba_may_wait(const MgbaSite *site) {
    return site->loops &&
           (site->busy_probes < MGBA_MOST_BUSY_PROBES || site->busy_frame != gf_mgba_stream.frame);
}

/* Whether gf_mgba_follow_loop must see this branch. */
static inline bool gf_mgba_concerns_loop(const MgbaSite *site) {
    return gf_mgba_loop_stage != MGBA_NO_LOOP || gf_mgba_may_wait(site);
}

void gf_mgba_start_waits(void);
/* At any depth of interrupts. */
bool gf_mgba_is_waiting(void);

/* Takes a branch that lands at `time`. True for a jump of a loop that waits, which is not to be reported. */
bool gf_mgba_follow_loop(MgbaSite *site, uint64_t time);
/* The same for the last turn of a tight loop. */
bool gf_mgba_follow_last_turn(uint64_t time);
bool gf_mgba_is_probing(void);
bool gf_mgba_is_polling(void);
/* Ends the wait of a polling loop. */
void gf_mgba_leave_loop(uint64_t time);
/* The same, but only if `pc` is outside the loop. */
void gf_mgba_leave_loop_if_outside(uint32_t pc, uint64_t time);
void gf_mgba_note_bios_call(int number);
/* DMA held the CPU for so long. */
void gf_mgba_note_stall(uint64_t cycles);
/* The CPU is back from an interrupt that took so long. */
void gf_mgba_note_resume(uint64_t cycles);

void gf_mgba_begin_halt(uint64_t time);
/* The CPU runs again, at `pc`. This ends a halt, unless the BIOS made it. */
void gf_mgba_end_halt(uint32_t pc, uint64_t time);
/* A BIOS call returns, which ends any halt that it made. */
void gf_mgba_end_bios_halt(uint32_t call, uint64_t time);
