/* Answers gdb's requests from a debugger. */
#pragma once

#include "debugger/debugger.h"
#include "debugger/gdb/link.h"
#include "debugger/gdb/target.h"

/* Returns once gdb has let go. gdb loads `symbol_file` by itself if its user has named none. */
void gf_gdb_serve(GfGdbLink *link, GfDebugger *debugger, const GfGdbTarget *target, const char *symbol_file);
