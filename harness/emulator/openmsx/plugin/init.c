#include "emulator/openmsx/plugin/commands.h"

/* Tcl's `load` calls it by this name. */
__attribute__((visibility("default"))) int Goldframe_Init(Tcl_Interp *tcl);

int Goldframe_Init(Tcl_Interp *tcl) {
    gf_plugin_add_forks(tcl);
    gf_plugin_add_flow(tcl);
    return TCL_OK;
}
