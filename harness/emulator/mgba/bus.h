/* Looks at every load and store, in every run. Nearly all are healthy, and pass one test on their way to the
   core. The rest go to the checks. */
#pragma once

#include <stdbool.h>

/* After gf_mgba_ram_open. */
void gf_mgba_bus_open(void);
void gf_mgba_check_bus(void);
/* Whether direct accesses have proved themselves on this core. */
bool gf_mgba_bus_is_direct(void);
