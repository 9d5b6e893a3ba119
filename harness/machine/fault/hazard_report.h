/* Telling the user of a machine's hazards, and of the faults that it cannot find. */
#pragma once

#include "machine/machine.h"

/* Finds the backtraces of the hazards that have yet to be reported, in one second run. Only a machine's first
   few get one. Reporting calls this itself; call it sooner so that a machine's copies need not each do so. */
void gf_machine_trace_hazards(GfMachine *machine);
/* The same for one hazard alone, however many have had theirs. */
void gf_machine_trace_hazard(GfMachine *machine, size_t index);
/* Describes the hazard at a position in gf_machine_hazards, as a GF_ERROR_HAZARD, and marks it as reported.
   False, with no description, if it turns out to be allowed once its true instruction is known. */
bool gf_machine_report_hazard(GfMachine *machine, size_t index, GfError *error);
/* The same for the oldest that is still to be reported, if there is one. */
bool gf_machine_report_next_hazard(GfMachine *machine, GfError *error);

/* For a command whose exit status they do not change: the text, to free, that lists the hazards. It judges
   the suspected ones first, and is NULL if there is none. */
char *gf_machine_list_hazards(GfMachine *machine);

/* A line for each reason why the emulator misses kinds of fault that its console has, in an stb_ds array for
   gf_free_strings: "not checked on bluemsx: too_fast_access (it has no such timing)". */
char **gf_machine_unchecked(GfMachine *machine);
