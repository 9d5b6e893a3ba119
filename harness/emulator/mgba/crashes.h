/* Crashes and watches, which are followed in every run. */
#pragma once

#include "console/ram.h"
#include "emulator/mgba/layout.h"

void gf_mgba_crashes_open(const GfRamLayout *layout);
void gf_mgba_crashes_close(void);
/* With `checks_branches` false, the caller passes on the branches that may be watched itself. */
void gf_mgba_follow_crashes(bool checks_branches);
/* Replaces the watched addresses. */
void gf_mgba_watch(const uint32_t *addresses, size_t count);
/* Takes a branch for which gf_events_maybe_watched is true, before the core does. */
void gf_mgba_notice_arrival(const MgbaCpu *cpu, uint32_t to);
/* At a frame's end: a CPU that is running through zeros has crashed. */
void gf_mgba_check_for_empty_code(void);
/* Takes a line that the game is printing at the Fatal level. */
void gf_mgba_crash_by_log_line(const char *line);
