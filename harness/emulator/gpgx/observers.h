/* The parts of the tap that want to be told of what the core does. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef void (*GpgxInstructionHook)(uint16_t opcode, uint32_t address);

/* An access that may be a fault. Those that cannot be one are left out: to work RAM, to the VDP's data port
   and control port, to a cartridge's own hardware, reads of ROM, and the CPU's own reads of its vectors. */
typedef struct {
    uint32_t address;
    uint16_t z80_address; /* 0 unless the Z80 makes the access */
    uint16_t data;        /* of a write */
    uint8_t size;         /* a long comes as two words */
    bool is_write;
    bool is_ignored; /* the core has nothing there at the moment */
} GpgxAccess;

/* Leave out the calls that the observer never asks for. An instruction's two are both optional. */
typedef struct {
    GpgxInstructionHook before_instruction;    /* the PC is already past the opcode */
    GpgxInstructionHook after_instruction;     /* not after an address error */
    void (*before_interrupt)(uint32_t vector); /* nothing is stacked yet */
    void (*before_vdp_control)(uint16_t word); /* a word is written to the VDP's control port */
    void (*before_vdp_status)(void);
    void (*before_access)(GpgxAccess access);
    void (*after_remap)(void); /* a mapper may have changed banks; whoever has this is always called */
} GpgxObserver;

typedef uint8_t GpgxObserverId;

void gf_gpgx_forget_observers(void);
/* The observer gets no calls until it asks for them. The first to subscribe is called first. */
GpgxObserverId gf_gpgx_subscribe(GpgxObserver observer);

/* A bit for each observer's id. */
typedef uint16_t GpgxObserverSet;
enum { GPGX_MOST_OBSERVERS = 8 * sizeof(GpgxObserverSet) };

extern GpgxObserver gf_gpgx_observers[GPGX_MOST_OBSERVERS]; /* zeroed past the last */

static inline void gpgx_set_member(GpgxObserverSet *set, GpgxObserverId id, bool is_member) {
    *set = is_member ? *set | 1U << id : *set & ~(1U << id);
}

static inline const GpgxObserver *gpgx_first_observer(unsigned set) {
    return &gf_gpgx_observers[__builtin_ctz(set)];
}

static inline unsigned gpgx_other_observers(unsigned set) {
    return set & (set - 1);
}
