/* A play in the window, from its first frame until the user quits. */
#pragma once

#include "player/panels.h"
#include "player/recording.h"

typedef struct {
    GfMachine *machine;
    GfPanels *panels;
    GfRecording *recording;
    int from;           /* the frame at which to start paused; 0 plays from power-on */
    int last_frame;     /* after which to quit; 0 for none */
    const char *idle;   /* as for a profile; may be NULL */
    const char *notice; /* shown from the start; may be NULL */
    bool is_alarm;
} GfSessionDesc;

/* Leaves the machine at the frame that was last shown. Only a session that could not start fails: one that
   started, and that a crash or a fault of the emulator stopped, gives that in `stop`. */
bool gf_play(const GfSessionDesc *desc, GfError *stop, GfError *error);
