#include "machine/fault/late_hazards.h"

#include "base/memory.h"
#include "machine/fault/hazards.h"
#include "machine/state.h"
#include "machine/timeline/seek.h"

typedef struct {
    GfFault fault;
    int frame;
} Question;

static void take_exact_fault(void *user, const GfEvent *events, size_t count) {
    GfFault *wanted = user;
    for (const GfEvent *event = events; event < events + count && wanted->is_late; event++)
        if (event->kind == GF_EVENT_FAULT && event->fault->kind == wanted->kind)
            *wanted = *event->fault;
}

static bool find_exact_fault(GfMachine *copy, void *data, GfError *error) {
    Question *question = data;
    if (gf_timeline_seek(copy, GF_MAX(question->frame - 1, 0), error) != GF_FRAMES_RAN)
        return false;
    GfTraceRequest request = {.wants = GF_TRACE_EXACT_FAULTS};
    if (!gf_machine_listen(copy, &request, take_exact_fault, &question->fault, error))
        return false;
    return gf_timeline_seek(copy, question->frame, error) != GF_FRAMES_FAILED;
}

void gf_machine_pin_hazard(GfMachine *machine, GfHazard *hazard) {
    if (!hazard->fault.is_late)
        return;
    Question question = {hazard->fault, hazard->frame};
    if (!gf_machine_second_run_in_place(machine, find_exact_fault, &question, sizeof question, &(GfError){0}))
        return;
    hazard->fault = question.fault;
    if (gf_machine_excuses_hazard(machine, &hazard->fault))
        hazard->status = GF_HAZARD_ALLOWED;
}
