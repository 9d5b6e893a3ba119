/* One program for all three consoles, on which the tests try breakpoints, types, hooks and last writers. */
#ifndef WATCHED_H
#define WATCHED_H

#include "../marked/marked.h"

/* Each kind of load and store that a tap must report, once. */
void make_accesses(void);

#endif
