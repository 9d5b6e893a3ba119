/* agb's tests may ask that the screen equal a picture. */
#pragma once

#include "machine/machine.h"

/* Only a colour's 15 bits count. If the picture is missing or differs, the screen is saved below `out_dir`:
   the ROM has chosen `path`, so nothing is written there. */
bool gf_check_screen_equals(GfMachine *machine, const char *path, const char *out_dir, GfError *error);
