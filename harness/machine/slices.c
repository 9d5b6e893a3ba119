#include "machine/slices.h"

#include "base/text.h"
#include "machine/timeline/calls.h"
#include "machine/timeline/seek.h"
#include "machine/timeline/stops.h"

int gf_moment_compare(GfMoment a, GfMoment b) {
    if (a.frame != b.frame)
        return a.frame < b.frame ? -1 : 1;
    if (a.call != b.call)
        return a.call < b.call ? -1 : 1;
    return (a.cycle > b.cycle) - (a.cycle < b.cycle);
}

GfMoment gf_machine_now(const GfMachine *machine) {
    if (machine->phase == GF_IN_FRAME)
        return (GfMoment){machine->frame + 1, machine->cycle, 0};
    if (machine->phase == GF_IN_CALL)
        return (GfMoment){machine->frame, machine->cycle,
                          gf_journal_calls_done(&machine->journal, machine->frame)};
    return (GfMoment){0};
}

GfMoment gf_machine_next_slice(const GfMachine *machine, GfMoment moment) {
    if (moment.call < gf_journal_calls_after(&machine->journal, moment.frame))
        return (GfMoment){.frame = moment.frame, .call = moment.call + 1};
    return (GfMoment){.frame = moment.frame + 1};
}

bool gf_machine_previous_slice(const GfMachine *machine, GfMoment moment, GfMoment *previous) {
    int frame = moment.call > 0 ? moment.frame : moment.frame - 1;
    int call = gf_journal_calls_after(&machine->journal, frame);
    if (moment.call > 0)
        call = GF_MIN(call, moment.call - 1);
    *previous = (GfMoment){.frame = frame, .call = call};
    return frame > 0 || call > 0;
}

static bool go_to_end_of(GfMachine *machine, int frame, GfError *error) {
    GfFramesEnd end = gf_timeline_seek(machine, frame, error);
    if (end == GF_FRAMES_CRASHED && machine->frame < frame)
        return gf_machine_report_crash(machine, error);
    return end != GF_FRAMES_FAILED;
}

static bool seek_call(GfMachine *machine, GfMoment call, GfError *error) {
    GfJournal *journal = &machine->journal;
    if (call.call > gf_journal_calls_after(journal, call.frame))
        return gf_error(error, "no call %d follows frame %s", call.call, GF_GROUPED(call.frame));
    bool is_past = machine->frame == call.frame && gf_journal_calls_done(journal, call.frame) >= call.call;
    if (is_past && !gf_timeline_rewind_before(machine, call.frame, error))
        return false;
    if (!go_to_end_of(machine, call.frame, error))
        return false;
    for (int done = gf_journal_calls_done(journal, call.frame);; done++) {
        if (!gf_timeline_repeat_until_call(machine, error))
            return false;
        if (done == call.call - 1)
            return true;
        if (!gf_timeline_play_call(machine, error))
            return false;
    }
}

bool gf_machine_seek_slice(GfMachine *machine, GfMoment slice, GfError *error) {
    if (!gf_timeline_can_advance(machine, 0, error))
        return false;
    if (slice.call > 0 && slice.call != GF_AFTER_FRAME)
        return seek_call(machine, slice, error);
    if (!go_to_end_of(machine, slice.call == 0 ? slice.frame - 1 : slice.frame, error))
        return false;
    if (!gf_timeline_repeat_actions(machine, error))
        return false;
    if (slice.call == 0 && machine->crashed)
        return gf_machine_report_crash(machine, error);
    return true;
}

bool gf_machine_play_slice(GfMachine *machine, bool draw, GfError *error) {
    if (gf_journal_due_action(&machine->journal, machine->frame, GF_BETWEEN_SLICES))
        return gf_timeline_play_call(machine, error);
    return gf_timeline_advance(machine, 1, (GfInput){0}, draw, error) != GF_FRAMES_FAILED;
}

bool gf_machine_stop_in_slice(GfMachine *machine, uint32_t cycle, GfStopHook hook, void *user,
                              GfError *error) {
    if (!gf_machine_needs_tap(machine, GF_CAN_STOP, error))
        return false;
    return gf_timeline_stop_at(machine, cycle, hook, user, error);
}

const GfFault *gf_machine_failed_call(const GfMachine *machine, GfMoment *slice) {
    int calls = gf_journal_calls_done(&machine->journal, machine->frame);
    if (calls == 0 || !machine->call_end.has_fault)
        return NULL;
    *slice = (GfMoment){.frame = machine->frame, .call = calls};
    return &machine->call_end.fault;
}

int gf_machine_checkpoint_before(const GfMachine *machine, int frame) {
    const GfCheckpoint *list = machine->checkpoints.list;
    for (ptrdiff_t i = arrlen(list) - 1; i >= 0; i--)
        if (list[i].frame < frame)
            return list[i].frame;
    return 0;
}

size_t gf_machine_actions_done(const GfMachine *machine) {
    return machine->journal.actions_done;
}

bool gf_machine_change_memory(GfMachine *machine, uint32_t address, const uint8_t *bytes, size_t count,
                              GfError *error) {
    return gf_timeline_write(machine, (GfAction){.address = address, .is_debuggers = true}, bytes, count,
                             error);
}

bool gf_machine_change_registers(GfMachine *machine, const GfRegisters *registers, GfError *error) {
    GfAction action = gf_action_of_registers(registers);
    action.is_debuggers = true;
    return gf_timeline_act(machine, action, error);
}

typedef struct {
    GfMachine *machine;
    GfInstructionHook hook;
    void *user;
    bool has_stopped;
} Stepper;

static void step(void *user, uint32_t cycle) {
    Stepper *stepper = user;
    GfMachine *machine = stepper->machine;
    stepper->has_stopped = true;
    machine->in_callback = true;
    bool wants_next = stepper->hook(machine, cycle, stepper->user);
    machine->in_callback = false;
    if (wants_next)
        gf_timeline_stop_at(machine, cycle + 1, step, stepper, &(GfError){0});
}

bool gf_machine_stop_at(GfMachine *machine, GfMoment moment, GfInstructionHook hook, void *user,
                        GfError *error) {
    if (!gf_machine_needs_tap(machine, GF_CAN_STOP, error))
        return false;
    if (moment.frame < 1 && moment.call == 0)
        return gf_error(error, "there is no frame %d: frames count from 1", moment.frame);
    if (!gf_machine_seek_slice(machine, moment, error))
        return false;
    Stepper stepper = {.machine = machine, .hook = hook, .user = user};
    if (!gf_timeline_stop_at(machine, moment.cycle, step, &stepper, error))
        return false;
    if (!gf_machine_play_slice(machine, true, error))
        return false;
    if (stepper.has_stopped)
        return true;
    if (machine->crashed)
        return gf_machine_report_crash(machine, error);
    return gf_error(error, "no instruction begins at or after cycle %s of frame %s", GF_GROUPED(moment.cycle),
                    GF_GROUPED(moment.frame));
}

bool gf_machine_registers(GfMachine *machine, GfRegisters *registers, GfError *error) {
    if (!gf_machine_needs_tap(machine, GF_CAN_STOP, error))
        return false;
    return machine->emulator->ops->registers(machine->emulator, registers, error);
}
