/* The routines of timing_gba.gba. A test points `work` and `wait` at them. */
#pragma once

#include "probe.h"

/* planted.S */
IWRAM_CODE void manual_loops(void);
IWRAM_CODE void tail_caller(void);
IWRAM_CODE void hasty_dma(void);
void thumb_loop_in_rom(void);
void far_caller(void);

/* waits.c: each returns just after the next vertical blank has begun. */
void wait_in_bios(void);
void wait_by_halts(void);
void wait_by_vcount(void);
void wait_by_dispstat(void);
void wait_by_if(void);
void wait_by_flag(void);
void wait_by_call(void);
void wait_and_count(void);
IWRAM_CODE void wait_in_arm(void);
/* These do too, but are busy. */
void poll_timer(void);
void work_until_blank(void);
