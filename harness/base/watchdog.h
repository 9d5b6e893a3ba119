/* Ends a process whose emulator has hung. It costs nothing until it is enabled, and then serves forks too. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* What the process dies of. gf_child_finish puts it into words. */
enum { GF_WATCHDOG_SIGNAL = SIGVTALRM };

#define GF_HANG_VARIABLE "GOLDFRAME_HANG_SECONDS"

/* How long an emulator may give no sign of life: 20 seconds, unless that variable holds another number. */
int gf_hang_seconds(void);

void gf_watchdog_enable(void);
/* Call it in a new child, which inherits no timer. */
void gf_watchdog_after_fork(void);
/* A call of the emulator lies between these two. Time spent anywhere else never counts. */
void gf_watchdog_start(void);
void gf_watchdog_stop(void);
bool gf_watchdog_is_running(void);
/* For what an emulator calls back, which is not its own time. It costs far less than a stop and a start. */
void gf_watchdog_pause(bool pause);
/* A sign of life from within a long call. */
void gf_watchdog_feed(void);
