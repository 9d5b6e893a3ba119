/* Code with known branches, which builds for the host too: there, gcov counts its lines. */
#ifndef BRANCHES_H
#define BRANCHES_H

#include <stdint.h>

uint16_t run_branches(uint8_t seed);
uint16_t never_called(uint16_t value);

#endif
