/* The plug-in that openMSX loads, for what Tcl cannot do or is too slow at. Each file adds its commands. */
#pragma once

#include "emulator/openmsx/plugin/tcl.h"

void gf_plugin_add_forks(Tcl_Interp *tcl);
void gf_plugin_add_flow(Tcl_Interp *tcl);
