/* One program for all three consoles, on which the tests try symbols, markers and budgets. */
#ifndef MARKED_H
#define MARKED_H

#include <stdint.h>

/* Stays a function of its own. SDCC inlines nothing unasked. */
#if defined(__SDCC_z80) || defined(__clang__)
#define KEPT
#else
#define KEPT __attribute__((noipa))
#endif

void console_start(void);
void console_wait(void);

#endif
