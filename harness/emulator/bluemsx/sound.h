/* Writes to the sound chips. They are followed at all times, so that a trace can start with the chips' state.
 */
#pragma once

#include "console/msx/sound_ports.h"

/* Plain data, which a saved state holds too. Zeroed, it is as after a reset. */
typedef struct {
    GfMsxSoundPorts ports;
    uint8_t registers[GF_CHIP_COUNT][GF_MSX_SCC_REGISTERS];
} BlueSound;

extern BlueSound gf_bluemsx_sound;

void gf_bluemsx_sound_open(bool has_scc, bool has_music);
/* `wants` holds GF_TRACE_ flags. Call it once the trace's START has been sent. */
void gf_bluemsx_sound_trace(unsigned wants);
