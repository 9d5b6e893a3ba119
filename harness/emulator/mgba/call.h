/* Runs one function of the game between two frames, while the rest of the console stands still. */
#pragma once

#include "emulator/libretro/host.h"

/* As in GfEmulatorOps. */
void gf_mgba_prepare_call(GfCall *prepared);
bool gf_mgba_call(GfRetro *retro, const GfCall *call, GfCallResult *result, GfError *error);
