/* The core's options that goldframe sets, and goldframe's own for this core. */
#pragma once

#include "emulator/libretro/host.h"

/* Takes our own option out of the user's, into `rest`, an stb_ds array. `device` is the pad that it names. */
bool gf_gpgx_read_options(const GfEmulatorDesc *run, unsigned *device, const char ***rest, GfError *error);
/* The core's `prepare`. */
bool gf_gpgx_set_region(GfRetro *retro, GfError *error);
/* Whether the user has set none of the core's options but the region. Others may blend one frame into the
   next, or put a boot ROM in, which locks the VDP. */
bool gf_gpgx_has_plain_options(const GfEmulatorDesc *run);
