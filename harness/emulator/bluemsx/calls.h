/* Running one function of the game between two frames, while time stands still for all but the CPU and the
   command engine. */
#pragma once

#include "emulator/emulator.h"

/* For GfEmulatorOps. */
bool gf_bluemsx_prepare_call(GfEmulator *emulator, GfCall *call, GfError *error);
bool gf_bluemsx_call(GfEmulator *emulator, const GfCall *call, GfCallResult *result, GfError *error);
