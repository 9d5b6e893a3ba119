/* Describing a crash, with a backtrace from a second run. */
#include "base/text.h"
#include "machine/fault/backtraces.h"
#include "machine/fault/registers.h"
#include "machine/fault/text.h"
#include "machine/state.h"

const GfCrash *gf_machine_crash(const GfMachine *machine) {
    return machine->crashed ? &machine->crash : NULL;
}

void gf_machine_explain_crashes(GfMachine *machine, bool explain) {
    machine->explains_crashes = explain;
}

/* To free, or NULL. */
static char *find_backtrace(GfMachine *machine) {
    const GfCrash crash = machine->crash;
    GfFault *faults = NULL;
    arrput(faults, crash.fault);
    char **backtraces = gf_machine_backtraces(machine, faults, &crash.frame);
    char *backtrace = backtraces[0];
    arrfree(backtraces);
    arrfree(faults);
    return backtrace;
}

bool gf_machine_report_crash(GfMachine *machine, GfError *error) {
    const GfCrash *crash = &machine->crash;
    GF_AUTO char *text = gf_fault_text(machine, &crash->fault);
    gf_fail_as(error, GF_ERROR_CRASH, "the game crashed in frame %s: %s", GF_GROUPED(crash->frame), text);
    GF_AUTO char *backtrace = machine->explains_crashes ? find_backtrace(machine) : NULL;
    if (backtrace)
        gf_error_append(error, "\n  backtrace: %s", backtrace);
    if (machine->explains_crashes)
        gf_append_crash_registers(machine, crash, error);
    const char *name = gf_fault_kind_name(crash->fault.kind);
    return gf_error_append(
        error, "\n  if the game means it, say m:allow_crash(\"%s\") in a test, or give --allow-crash %s",
        name, name);
}
