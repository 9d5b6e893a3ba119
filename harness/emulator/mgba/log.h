/* The lines that a game prints through mGBA's debug registers or AGBPrint, as events. */
#pragma once

#include "console/gba/access.h"
#include "emulator/libretro/host.h"

/* For GfRetroDesc. It works with no tap too, but lines then have no level. */
void gf_mgba_take_log(GfRetro *retro, const char *format, va_list arguments);
/* Once the tap is open. The core's own logger cuts lines at 127 bytes, and spends time on messages that
   nobody reads: one for each BIOS call. It stays if it cannot be found. */
void gf_mgba_replace_logger(const GfCore *core);
/* Takes each unusual write, before the core does. */
void gf_mgba_note_log_level(GbaAccess write);
