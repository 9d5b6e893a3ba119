/* Notices the loads and stores that touch the breakpoints' ranges of RAM. */
#pragma once

/* Call it whenever they change. It hooks only the kinds of access that are watched. */
void gf_mgba_watch_ram(void);
