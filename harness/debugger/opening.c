#include "debugger/opening.h"

#include <string.h>

#include "base/memory.h"
#include "debugger/locate.h"
#include "machine/fault/text.h"

static bool locate_hazard(GfMachine *machine, const char *message, GfMoment *moment, GfError *error) {
    const GfHazard *hazards = gf_machine_hazards(machine);
    for (ptrdiff_t i = 0; i < arrlen(hazards); i++) {
        GF_AUTO char *text = gf_hazard_text(machine, &hazards[i]);
        /* One that is later than the machine came before a power cycle, and cannot be played again. */
        if (strstr(message, text) && hazards[i].frame <= gf_frame(machine))
            return gf_locate_fault(machine, &hazards[i].fault, (GfMoment){.frame = hazards[i].frame}, moment,
                                   error);
    }
    return true;
}

/* A test that passes is opened at its end, which a failure that has no instruction keeps too. */
static bool locate_failure(GfDebugger *debugger, const GfFailure *failure, GfMoment *moment, GfError *error) {
    GfMachine *machine = debugger->machine;
    if (failure->kind == GF_ERROR_HAZARD)
        return locate_hazard(machine, failure->message, moment, error);
    GfMoment slice = {.frame = gf_frame(machine)};
    const GfCrash *crash = gf_machine_crash(machine);
    const GfFault *fault = crash ? &crash->fault : gf_machine_failed_call(machine, &slice);
    if (failure->kind != GF_ERROR_CRASH || !fault)
        return true;
    /* A game that hangs runs on, and so does one in which only a test's call has crashed. */
    bool is_end = crash && fault->kind != GF_CRASH_HANG;
    GfFaultKind kind = fault->kind;
    if (!gf_locate_fault(machine, fault, slice, moment, error))
        return false;
    if (is_end)
        debugger->crash = (GfLandmark){gf_strdup(failure->message), *moment, kind};
    return true;
}

bool gf_debugger_go_to_failure(GfDebugger *debugger, const GfOpenTest *test, GfError *error) {
    GfMoment moment = {.frame = test->frame, .call = GF_AFTER_FRAME};
    if (test->has_failed) {
        if (!locate_failure(debugger, &test->result.failures[0], &moment, error))
            return false;
        debugger->failure =
            (GfLandmark){.text = gf_strdup(test->result.failures[0].message), .moment = moment};
    }
    debugger->at = moment;
    return true;
}
