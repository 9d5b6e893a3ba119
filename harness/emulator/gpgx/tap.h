/* The tap. It puts handlers of its own into the core's table of opcodes, and only for opcodes that matter, so
   all others run as fast as ever. They change nothing that a game can see. */
#pragma once

#include "emulator/libretro/host.h"

/* For a core that has just been powered on, with its save state. If this fails, call none of the rest. */
bool gf_gpgx_tap_open(GfRetro *retro, const uint8_t *state, size_t size, GfError *error);
void gf_gpgx_tap_close(void);
void gf_gpgx_tap_before_frame(void);
void gf_gpgx_tap_after_frame(void);
/* After a reset or a loaded state. A trace must then be asked for again. */
void gf_gpgx_tap_restart(void);
/* `wants` has GF_TRACE_ flags. `video` is the present state; with no flags it is not looked at. */
void gf_gpgx_tap_trace(unsigned wants, const GfVideo *video);
void gf_gpgx_tap_watch(const uint32_t *addresses, size_t count);
/* A word of the cartridge, through its mapper. */
uint16_t gf_gpgx_tap_word(uint32_t address);
