/* Gives meaning to the records of tcl/tap_sound.tcl and tcl/samples.tcl. */
#pragma once

#include "console/msx/sound_ports.h"
#include "emulator/emulator.h"
#include "emulator/openmsx/child.h"
#include "emulator/tap/events.h"

/* Starts zeroed. */
typedef struct {
    GfMsxSoundPorts ports;
    GfSoundSink sink; /* of samples; NULL while nobody hears them */
    void *user;
} GfOpenMsxSound;

void gf_openmsx_read_sound_state(GfEvents *events, uint64_t time, GfByteView details);
void gf_openmsx_read_sound_writes(GfOpenMsxSound *sound, GfEvents *events, GfByteView details);
void gf_openmsx_read_samples(const GfOpenMsxSound *sound, GfByteView details);
