/* Sees each access to work RAM, for the checks that the taps share: of unwritten bytes, stacks and arrays. */
#pragma once

#include "emulator/libretro/core.h"
#include "emulator/tap/shadow.h"

extern GfShadow gf_gpgx_ram_shadow;

/* Both outlive it. */
void gf_gpgx_ram_open(const GfCore *core, const GfRamLayout *layout);
void gf_gpgx_ram_close(void);
/* After a power-on, a reset or a loaded state. */
void gf_gpgx_ram_restart(void);
void gf_gpgx_ram_after_frame(void);
/* Follows a change of the ranges in gf_gpgx_breakpoints. */
void gf_gpgx_ram_follow_breakpoints(void);
/* Around a call, whose use of the stack is no part of the game's. */
void gf_gpgx_ram_before_call(void);
void gf_gpgx_ram_after_call(void);
/* Before a transfer reads these bytes. */
void gf_gpgx_ram_check_dma(uint32_t address, uint32_t size);
