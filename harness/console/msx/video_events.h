/* Follows the V9938 for a tap, and reports its commands, the CPU's writes to pages, and page flips. */
#pragma once

#include "console/msx/vdp.h"
#include "console/trace.h"

/* Starts zeroed, but for `report` and `user`. Times are in CPU cycles. */
typedef struct {
    void (*report)(void *user, uint64_t time, GfVideoEvent event);
    void *user;
    bool knows_page;
    int shown_page;
    uint64_t command_start;
    GfVideoEvent command; /* it has a name while one is running */
} GfVdpWatcher;

/* The command in registers 32 to 46 starts, in place of any that is running. */
void gf_vdp_command_starts(GfVdpWatcher *watcher, uint64_t time, const uint8_t *registers);
void gf_vdp_command_ends(GfVdpWatcher *watcher, uint64_t time);
/* The first three registers may have changed. The first call only learns which page is shown. */
void gf_vdp_mode_written(GfVdpWatcher *watcher, uint64_t time, const uint8_t *registers);
/* The CPU wrote `count` bytes from `address` on. Those below the picture, as sprites are, are no drawing. */
void gf_vdp_vram_written(GfVdpWatcher *watcher, uint64_t time, uint64_t end, const uint8_t *registers,
                         uint32_t address, uint32_t count);
