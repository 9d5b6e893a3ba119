/* The one owner of the pointers that are patched in the core: those through which its CPU reaches memory,
   ports and timers. The parts of the tap subscribe here, and are called in the order in which they did. A
   listener may not unsubscribe anything while it is being called. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    BLUE_FETCH,         /* the CPU is about to read a byte of an instruction */
    BLUE_AWAITED_FETCH, /* the same, for gf_bluemsx_await_fetch */
    BLUE_MEMORY_WRITE,  /* it is about to write */
    BLUE_PORT_READ,     /* it has read, and gets the value that the listeners leave */
    BLUE_PORT_WRITE,    /* it is about to write */
    BLUE_PORT_WRITTEN,  /* the device has taken that write */
    /* These are for gf_bluemsx_trap. */
    BLUE_TRAP_CODE, /* an instruction is about to begin, and the CPU's registers may still be changed */
    BLUE_TRAP_STORE,
    BLUE_TRAP_LOAD
} BlueAccessKind;

typedef struct {
    BlueAccessKind kind;
    uint16_t address; /* of a port, the low byte */
    uint8_t value;
} BlueAccess;

typedef void (*BlueAccessListener)(BlueAccess *access);

/* What may happen between two instructions, in this order. */
typedef enum {
    BLUE_INSTRUCTION_ENDED, /* and any interrupt that followed it has been taken */
    BLUE_TIMERS_RAN,
    BLUE_FRAME_ENDED, /* `frame_start` is new. The core runs one more instruction before it returns. */
    BLUE_INSTRUCTION_BEGINS,
    BLUE_MOMENTS
} BlueMoment;

typedef void (*BlueMomentListener)(void);

void gf_bluemsx_hooks_install(void);
/* Forgets every subscription. The patched pointers go when the core is unloaded. */
void gf_bluemsx_hooks_close(void);
/* Call when the core has reset or loaded a state, which brings timers of its own. */
void gf_bluemsx_hooks_restart(void);

/* For the addresses or ports from `first` to `last`. Accesses to any other cost one look at a table. */
void gf_bluemsx_subscribe_access(BlueAccessKind kind, uint16_t first, uint16_t last,
                                 BlueAccessListener listener);
/* Ends all of that listener's subscriptions. */
void gf_bluemsx_unsubscribe_access(BlueAccessListener listener);

/* For one address that changes often, which a listener may set too. It replaces the last. */
void gf_bluemsx_await_fetch(uint16_t address, BlueAccessListener listener);

/* For breakpoints, which have one listener for all their addresses, and may be replaced from inside it. */
void gf_bluemsx_clear_traps(BlueAccessListener listener);
void gf_bluemsx_trap(BlueAccessKind kind, uint16_t first, uint16_t last);
/* Calls the listener once, after BLUE_INSTRUCTION_ENDED of the instruction that is running. */
void gf_bluemsx_await_instruction_end(BlueMomentListener listener);
/* Calls it now, if it has not been: the core says nothing after the last instruction that it runs. */
void gf_bluemsx_end_awaited_instruction(void);

/* While it is held, no timer runs, and devices see the time at which it was stopped. The CPU's own clock goes
   on, and is put back when it is let go. */
void gf_bluemsx_hold_time(bool is_held);

/* For one listener that hears of every write, and one of every read from 0xC000 up, just before it. Either
   may be NULL. */
typedef void (*BlueMemoryListener)(uint16_t address);
void gf_bluemsx_follow_memory(BlueMemoryListener on_ram_read, BlueMemoryListener on_write);

/* Subscribing twice is the same as once. The core runs at its own speed until an instruction's moment has a
   subscriber. */
void gf_bluemsx_subscribe(BlueMoment moment, BlueMomentListener listener);
void gf_bluemsx_unsubscribe(BlueMoment moment, BlueMomentListener listener);
