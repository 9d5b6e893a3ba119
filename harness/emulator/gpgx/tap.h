/* The tap: it opens its parts, and takes them through each frame. None changes anything that a game can see.
   They share the CPU (live_cpu.h), its hooks (hooks.h) and the clock (emit.h), and ports.h, which follows the
   VDP. */
#pragma once

#include "emulator/libretro/host.h"

/* For a core that has just been powered on, with its save state. If this fails, use no part of the tap. */
bool gf_gpgx_tap_open(GfRetro *retro, const uint8_t *state, size_t size, GfError *error);
void gf_gpgx_tap_close(void);
/* What nobody will see or hear may be skipped. The second says whether the core's picture is whole. */
void gf_gpgx_tap_before_frame(bool is_seen, bool is_heard);
bool gf_gpgx_tap_after_frame(void);
/* Around a call, with the function's registers in the CPU and its clock at 0. */
void gf_gpgx_tap_before_call(void);
void gf_gpgx_tap_after_call(void);
/* After a reset or a loaded state, with the state that the core now saves. A trace must then be asked for
 * again. */
void gf_gpgx_tap_restart(const uint8_t *state);
/* `wants` has GF_TRACE_ flags. */
void gf_gpgx_tap_trace(unsigned wants);
bool gf_gpgx_tap_hears_z80(void);
bool gf_gpgx_tap_follows_sound(void);
bool gf_gpgx_tap_follows_z80(void);

/* Which bytes are unwritten, and what the sound chips were sent, as a block that goes with a save state. */
size_t gf_gpgx_tap_shadows_size(void);
void gf_gpgx_tap_save_shadows(uint8_t *block);
void gf_gpgx_tap_load_shadows(const uint8_t *block);
