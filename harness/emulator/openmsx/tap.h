/* What has been asked of the tap in an openMSX child: a trace, watches, breakpoints and a stop. It is kept
   here too, to be asked again of a machine that starts anew. */
#pragma once

#include "emulator/openmsx/breakpoints.h"
#include "emulator/openmsx/records.h"
#include "emulator/tap/stop.h"

typedef struct {
    const GfEmulatorDesc *desc;
    GfLink *link;
    GfOpenMsxMemory *memory;
    GfRecords records;

    unsigned wants;      /* GF_TRACE_ flags */
    uint32_t *functions; /* an stb_ds array; if there are any, only these are reported */
    uint32_t *watches;   /* an stb_ds array */
    GfStop stop;
    GfTapBreakpoints breakpoints;
} GfOpenMsxTap;

void gf_openmsx_tap_open(GfOpenMsxTap *tap, const GfEmulatorDesc *desc, GfOpenMsxMemory *memory);
void gf_openmsx_tap_close(GfOpenMsxTap *tap);
/* The GfLinkAnswer for all that the child asks. */
bool gf_openmsx_tap_answer(void *user, GfByteView question, GfError *error);
/* Passes on the events of the run whose reply the link holds. */
void gf_openmsx_tap_after_run(GfOpenMsxTap *tap);
/* Call when the machine has been reset or replaced. */
bool gf_openmsx_restart_trace(GfOpenMsxTap *tap, GfError *error);
/* Asks a new child for all that was asked of the last. */
bool gf_openmsx_tap_after_fork(GfOpenMsxTap *tap, GfError *error);

/* Each is the GfEmulatorOps member of its name. */
bool gf_openmsx_trace(GfOpenMsxTap *tap, const GfTraceRequest *request, GfError *error);
bool gf_openmsx_watch(GfOpenMsxTap *tap, const uint32_t *addresses, size_t count, GfError *error);
bool gf_openmsx_stop_at(GfOpenMsxTap *tap, GfStop stop, GfError *error);
bool gf_openmsx_prepare_call(GfOpenMsxTap *tap, GfCall *call, GfError *error);
bool gf_openmsx_call(GfOpenMsxTap *tap, const GfCall *call, GfCallResult *result, GfError *error);
double gf_openmsx_hear(GfOpenMsxTap *tap, GfSoundSink sink, void *user);
