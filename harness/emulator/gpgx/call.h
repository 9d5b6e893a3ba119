/* Runs one function of the game between two frames, in none of the console's time. The core can only run
   whole frames, so this has a loop of its own over the core's table of opcodes. */
#pragma once

#include "emulator/libretro/host.h"

void gf_gpgx_call_open(GfRetro *retro);
void gf_gpgx_prepare_call(GfCall *call);
bool gf_gpgx_call(const GfCall *call, GfCallResult *result, GfError *error);
