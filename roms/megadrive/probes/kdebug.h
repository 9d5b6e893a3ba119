/* The debugging registers of the emulator Gens KMod, as SGDK writes them. The console ignores them. */
#ifndef KDEBUG_H
#define KDEBUG_H

#include "vdp_ports.h"

enum { KDEBUG_TEXT = 30, KDEBUG_TIMER = 31, KDEBUG_TIMER_START = 0x80, KDEBUG_TIMER_STOP = 0x40 };

static inline void kdebug_line(const char *text) {
    do
        MD_CONTROL = MD_REGISTER(KDEBUG_TEXT, (uint8_t)*text);
    while (*text++);
}

#endif
