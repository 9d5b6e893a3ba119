/* The calls that run frames, or go to one. */
#include "base/text.h"
#include "machine/breakpoints.h"
#include "machine/events.h"
#include "machine/fault/crash_rules.h"
#include "machine/hang/hang.h"
#include "machine/timeline/seek.h"
#include "machine/whereabouts.h"
#include "profile/source.h"

int gf_frame(const GfMachine *machine) {
    return machine->frame;
}

static bool conclude(GfMachine *machine, GfFramesEnd end, GfError *error) {
    if (end == GF_FRAMES_CRASHED)
        return gf_machine_report_crash(machine, error);
    return end == GF_FRAMES_RAN;
}

bool gf_machine_advance(GfMachine *machine, int frames, GfInput extra, bool draw, GfError *error) {
    if (!gf_timeline_can_advance(machine, frames, error))
        return false;
    if (machine->frame == 0)
        machine->hangs = (GfHangWatch){0};
    for (int goal = machine->frame + frames; machine->frame < goal;) {
        int sample = gf_machine_next_sample(machine);
        /* Frames that are played again have had their verdict. */
        bool is_new = machine->frame >= machine->journal.last_frame;
        gf_timeline_expect_frames_until(machine, GF_MIN(goal, sample));
        GfFramesEnd end =
            gf_timeline_step(machine, GF_MIN(goal, sample), extra, draw && sample >= goal, error);
        if (!conclude(machine, end, error))
            return false;
        if (is_new && !gf_machine_watch_for_hang(machine, error))
            return false;
    }
    return true;
}

bool gf_machine_seek(GfMachine *machine, int frame, GfError *error) {
    return conclude(machine, gf_timeline_seek(machine, frame, error), error);
}

bool gf_reset(GfMachine *machine, GfError *error) {
    if (!gf_machine_make_due_look(machine, error))
        return false;
    return gf_timeline_act(machine, (GfAction){.kind = GF_ACTION_RESET}, error);
}

bool gf_run(GfMachine *machine, int frames, GfError *error) {
    return gf_machine_advance(machine, frames, (GfInput){0}, true, error);
}

bool gf_press(GfMachine *machine, const char *buttons, int frames, GfError *error) {
    GfInput input;
    if (!gf_input_parse(machine->rom->console, buttons, &input, error))
        return false;
    if (!gf_machine_advance(machine, frames, input, false, error))
        return false;
    machine->held = gf_input_without(machine->held, input);
    return gf_run(machine, GF_RELEASE_FRAMES, error);
}

bool gf_run_until(GfMachine *machine, GfCondition condition, void *user, int max_frames, GfError *error) {
    for (int ran = 0;; ran++) {
        /* A condition that gives up may fill in only the status and the message. */
        error->status = GF_OK;
        error->kind = GF_ERROR_ASSERTION;
        if (condition(machine, user, error))
            return true;
        if (error->status != GF_OK)
            return false;
        if (ran >= max_frames) {
            gf_fail(error, "run_until: the condition was still false after %s frames, at frame %s",
                    GF_GROUPED(max_frames), GF_GROUPED(machine->frame));
            return gf_machine_append_whereabouts(machine, error);
        }
        if (!gf_run(machine, 1, error))
            return false;
    }
}

static bool run_to_arrival(GfMachine *machine, const char *function, int max_frames, GfError *error) {
    machine->arrived = false;
    for (int ran = 0; ran < max_frames; ran++) {
        if (!gf_run(machine, 1, error))
            return false;
        if (machine->arrived)
            return true;
    }
    gf_fail(error, "run_until_call: %s was not called in %s frames, up to frame %s", function,
            GF_GROUPED(max_frames), GF_GROUPED(machine->frame));
    return gf_machine_append_whereabouts(machine, error);
}

/* A call that the test waits for is no crash, even of an assert screen. The journal says so for second runs.
 */
static bool run_to_awaited(GfMachine *machine, const char *function, int max_frames, GfError *error) {
    if (!gf_machine_arm_watches(machine, error))
        return false;
    uint32_t *forbidden = NULL;
    for (ptrdiff_t i = 0; i < arrlen(machine->awaited); i++)
        if (gf_journal_forbids_call(&machine->journal, machine->frame, machine->awaited[i]))
            arrput(forbidden, machine->awaited[i]);
    gf_machine_forbid_calls(machine, forbidden, false);
    bool called = run_to_arrival(machine, function, max_frames, error);
    gf_machine_forbid_calls(machine, forbidden, true);
    machine->hangs.is_excused |= called && forbidden;
    arrfree(forbidden);
    return called;
}

static bool take_inlined_entry(GfMachine *machine, const GfHit *hit, void *user, GfError *error) {
    (void)hit, (void)user, (void)error;
    machine->arrived = true;
    return true;
}

/* A watch sees only where a branch leads, and the CPU comes to inlined code by running on. */
static bool await_entries(GfMachine *machine, const GfEntry *entries, GfError *error) {
    uint32_t *inlined = NULL;
    for (ptrdiff_t i = 0; i < arrlen(entries); i++) {
        if (entries[i].kind == GF_ENTRY_INLINED)
            arrput(inlined, entries[i].address);
        else
            arrput(machine->awaited, entries[i].address);
    }
    if (!inlined)
        return true;
    GfBreakpoints request = {.code = inlined, .code_count = arrlenu(inlined)};
    bool armed = gf_machine_set_breakpoints(machine, &request, take_inlined_entry, NULL, error);
    arrfree(inlined);
    return armed;
}

bool gf_run_until_call(GfMachine *machine, const char *function, int max_frames, GfError *error) {
    if (!gf_timeline_can_advance(machine, 0, error))
        return false;
    GfEntry *entries = NULL;
    bool called = gf_symbols_all_entries(machine->symbols, function, &entries, error);
    if (called)
        called = await_entries(machine, entries, error);
    if (called)
        called = run_to_awaited(machine, function, max_frames, error);
    arrfree(entries);
    arrfree(machine->awaited);
    gf_machine_clear_breakpoints(machine, take_inlined_entry, NULL);
    gf_machine_arm_watches(machine, &(GfError){0});
    return called;
}

bool gf_crash_on_call(GfMachine *machine, const char *function, GfError *error) {
    uint32_t *entries = NULL;
    bool is_known = gf_symbols_entries(machine->symbols, function, &entries, error);
    gf_machine_forbid_calls(machine, entries, true);
    arrfree(entries);
    if (!is_known)
        return false;
    return gf_machine_arm_watches(machine, error);
}
