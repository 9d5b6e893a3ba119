/* The one owner of the function pointers that goldframe replaces inside mGBA. Other files subscribe to them.

   The subscribers of a pointer form a chain: the core calls the last, and each calls the one before it
   through gf_mgba_next. A pointer with one subscriber thus costs one call, and a pointer with none costs
   nothing. */
#pragma once

#include "emulator/mgba/layout.h"

/* A subscriber leaves NULL those that it does not want. */
typedef struct {
    MgbaBus bus;
    int32_t (*stall)(MgbaCpu *cpu, int32_t wait); /* only a multiplication calls the subscribers */
    MgbaBranch branch;
    void (*process_events)(MgbaCpu *cpu);
    void (*swi)(MgbaCpu *cpu, int immediate); /* in both instruction sets */
    void (*illegal)(MgbaCpu *cpu, uint32_t opcode);
    void (*unsupported)(MgbaCpu *cpu, uint32_t opcode);
    void (*status_changed)(MgbaCpu *cpu);
} MgbaHooks;

/* The order of the chain, from the core outwards. */
typedef enum {
    MGBA_CALL, /* it stands in for the core's scheduler */
    MGBA_BUS,
    MGBA_WATCHED_RAM,
    MGBA_BIOS_CHECKS,
    MGBA_BUFFERED_CODE,
    MGBA_CONSOLE_TIME,
    MGBA_SCHEDULER,
    MGBA_STOPS, /* it leaves the core's loop early, which MGBA_SCHEDULER must not see */
    MGBA_FLOW,  /* so does this, which neither of those must see */
    MGBA_INTERRUPTS,
    MGBA_BIOS_CALLS,
    MGBA_CRASHES, /* called before those, so that a crash is reported before what it leads to */
    MGBA_DRAWING,
    MGBA_WAITS,         /* it and the next come and go many times a frame, which is cheapest at the end */
    MGBA_SKIPPED_TURNS, /* it moves the clock at a branch, before any other sees that branch */
    MGBA_SUBSCRIBERS
} MgbaSubscriber;

/* For the globals that hot paths read, which then need no look-up in the shared library's offset table. */
#define MGBA_HIDDEN __attribute__((visibility("hidden")))

/* The core that is hooked. */
extern MGBA_HIDDEN MgbaLayout gf_mgba;
/* What each subscriber must call to go on. Only hooks.c writes it. */
extern MGBA_HIDDEN MgbaHooks gf_mgba_next[MGBA_SUBSCRIBERS + 1];

/* The core's own bus, for accesses that no subscriber should see. */
static inline const MgbaBus *gf_mgba_core_bus(void) {
    return &gf_mgba_next[0].bus;
}

/* Takes note of the core's own functions, and replaces none yet. */
void gf_mgba_hooks_open(const MgbaLayout *layout);
/* Replaces the subscriber's hooks, and keeps the pointer. This and the next may be called inside a hook. */
void gf_mgba_subscribe(MgbaSubscriber subscriber, const MgbaHooks *hooks);
/* Gives the hooks that it had, or NULL. */
const MgbaHooks *gf_mgba_unsubscribe(MgbaSubscriber subscriber);
/* Gives the core all its own functions back. */
void gf_mgba_unsubscribe_all(void);
/* While branches are hidden, MGBA_FLOW and those after it do not see them. The core enters exceptions by
 * branching. */
void gf_mgba_hide_branches(bool hidden);
