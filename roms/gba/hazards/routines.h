/* Routines with one fault each, which FAULTY=0 mends. A comment "fault: NAME" marks the line that the report
   on the routine NAME must give. */
#pragma once

#include "../probes/probe.h"

#ifndef FAULTY
#define FAULTY 1
#endif

typedef void (*Routine)(void);

/* Each is ended by NULL. */
extern const Routine bus_routines[], ram_routines[], crash_routines[];

/* Read at run time, so that the compiler can neither warn of a fault nor remove it. */
extern volatile int faulty;
/* The routine that runs in each frame. */
extern volatile uint32_t chosen;
/* The backdrop's colour shows it. */
extern volatile uint32_t result;

enum { SWI_RAM_RESET = 0x01, SWI_DIV = 0x06, SWI_CPU_SET = 0x0B, SWI_CPU_FAST_SET = 0x0C, SWI_LZ77 = 0x11 };
enum { CPU_SET_WORDS = 1 << 26 };

/* A macro, so that the call is the routine's own instruction. */
#define BIOS_CALL_WITH(number, first, second, third)                                              \
    do {                                                                                          \
        register uint32_t r0 __asm__("r0") = (uint32_t)(first);                                   \
        register uint32_t r1 __asm__("r1") = (uint32_t)(second);                                  \
        register uint32_t r2 __asm__("r2") = (uint32_t)(third);                                   \
        __asm__ volatile("swi %3" : "+r"(r0), "+r"(r1), "+r"(r2) : "i"(number) : "r3", "memory"); \
    } while (0)

#define START_DMA(channel, from, to, control)         \
    do {                                              \
        REG_DMASAD(channel) = (uint32_t)(from);       \
        REG_DMADAD(channel) = (uint32_t)(to);         \
        REG_DMACNT(channel) = DMA_ENABLE | (control); \
    } while (0)
