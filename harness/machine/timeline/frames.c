#include "machine/timeline/frames.h"

#include "base/text.h"
#include "base/watchdog.h"
#include "machine/breakpoints.h"
#include "machine/checkpoint/checkpoints.h"
#include "machine/events.h"
#include "machine/hooks.h"
#include "machine/timeline/calls.h"
#include "machine/timeline/stops.h"

/* Long enough to hide an emulator's cost for each call, and short enough for a watchdog. */
enum { LONGEST_BATCH = 300 };

bool gf_timeline_repeat_until_call(GfMachine *machine, GfError *error) {
    for (;;) {
        const GfAction *action = gf_journal_due_action(&machine->journal, machine->frame, GF_BETWEEN_SLICES);
        if (!action || action->kind == GF_ACTION_CALL)
            return true;
        if (!gf_timeline_repeat(machine, action, error))
            return false;
    }
}

bool gf_timeline_repeat_actions(GfMachine *machine, GfError *error) {
    /* A stop that has been set is for the next frame, and not for these calls. */
    GfMachineStop stop = machine->stop;
    for (;;) {
        if (!gf_timeline_repeat_until_call(machine, error))
            return false;
        if (!gf_journal_due_action(&machine->journal, machine->frame, GF_BETWEEN_SLICES))
            break;
        machine->stop = (GfMachineStop){0};
        if (!gf_timeline_play_call(machine, error))
            return false;
    }
    machine->stop = stop;
    return true;
}

/* The next frame's input. `last` gets the last frame that is known to have the same. */
static GfInput next_input(const GfMachine *machine, GfInput extra, int *last) {
    const GfJournal *journal = &machine->journal;
    if (machine->frame < journal->last_frame) {
        GfInput input = gf_spans_at(journal->input, machine->frame + 1, last);
        *last = GF_MIN(*last, journal->last_frame);
        return input;
    }
    GfInput scheduled = gf_spans_at(machine->scheduled, machine->frame + 1, last);
    return gf_input_with(gf_input_with(machine->held, extra), scheduled);
}

void gf_timeline_expect_frames_until(GfMachine *machine, int goal) {
    bool runs_singly = gf_machine_needs_single_frames(machine) || arrlen(machine->hooks);
    bool is_unseen = runs_singly && !gf_machine_hooks_may_look(machine);
    machine->frames_expected = is_unseen ? goal - machine->frame - 1 : 0;
    gf_emulator_expect_frames(machine->emulator, machine->frames_expected);
}

static void note_what_was_drawn(GfMachine *machine, int ran, bool was_last_seen) {
    /* An emulator may need to draw the frame before a picture too, and was told that none would follow. */
    bool came_too_soon = ran == 1 && machine->frames_last_expected > 1;
    machine->is_frame_undrawn = !was_last_seen || came_too_soon;
    machine->frames_last_expected = machine->frames_expected;
    machine->frames_expected = 0;
    g_clear_pointer(&machine->redrawn, gf_image_free);
}

/* Runs as many frames, up to frame `goal`, as have the same input and nothing to do between them. */
static bool run_batch(GfMachine *machine, int goal, GfInput extra, bool draw, GfError *error) {
    GfJournal *journal = &machine->journal;
    bool has_hooks = arrlen(machine->hooks) > 0;
    int first = machine->frame + 1, last;
    machine->playing = next_input(machine, extra, &last);
    int next_change = gf_journal_next_change(journal, machine->frame);
    last = GF_MIN(last, next_change);
    last = GF_MIN(last, goal);
    if (!gf_timeline_begin_slice(machine, GF_IN_FRAME, error))
        return false;
    /* What happens in the middle of a frame must know which frame that is. */
    bool is_watched = machine->is_stop_armed || gf_machine_needs_single_frames(machine);
    last = GF_MIN(last, machine->frame + (has_hooks || is_watched ? 1 : LONGEST_BATCH));

    GfEmulator *emulator = machine->emulator;
    bool is_seen = gf_machine_hooks_may_look(machine) || (draw && last == goal);
    double started = gf_seconds();
    gf_watchdog_start();
    int ran = emulator->ops->run(emulator, &machine->playing, last - machine->frame, is_seen, error);
    gf_watchdog_stop();
    gf_timeline_end_slice(machine);
    if (ran == 0)
        return false;

    machine->frame += ran;
    note_what_was_drawn(machine, ran, is_seen && machine->frame == last);
    if (first > journal->last_frame) {
        gf_spans_extend(&journal->input, (GfSpan){machine->playing, first, machine->frame});
        journal->last_frame = machine->frame;
    }
    gf_machine_date_faults(machine);
    if (machine->beat)
        machine->beat(machine->beat_user);
    gf_checkpoints_note_run(machine, gf_seconds() - started);
    return gf_machine_check_break_hooks(machine, error);
}

bool gf_timeline_can_advance(const GfMachine *machine, int frames, GfError *error) {
    if (machine->in_callback || machine->phase != GF_BETWEEN_SLICES)
        return gf_fail_as(error, GF_ERROR_MISTAKE,
                          "a hook cannot run frames; hold the buttons in it, and run outside it");
    if (frames < 0 || frames > GF_LAST_FRAME - machine->frame)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "cannot run %s frames: a run has from 0 to %s",
                          GF_GROUPED(frames), GF_GROUPED(GF_LAST_FRAME));
    return gf_machine_is_on(machine, error);
}

GfFramesEnd gf_timeline_step(GfMachine *machine, int goal, GfInput extra, bool draw, GfError *error) {
    if (!gf_timeline_repeat_actions(machine, error))
        return GF_FRAMES_FAILED;
    if (machine->crashed)
        return GF_FRAMES_CRASHED;
    if (!run_batch(machine, goal, extra, draw, error))
        return GF_FRAMES_FAILED;
    /* If the first run went on from this crash by a reset, so does this one. */
    if (machine->crashed && !gf_journal_resets_after(&machine->journal, machine->frame))
        return GF_FRAMES_CRASHED;
    return gf_machine_call_hooks(machine, error) ? GF_FRAMES_RAN : GF_FRAMES_FAILED;
}

GfFramesEnd gf_timeline_advance(GfMachine *machine, int frames, GfInput extra, bool draw, GfError *error) {
    if (!gf_timeline_can_advance(machine, frames, error))
        return GF_FRAMES_FAILED;
    for (int goal = machine->frame + frames; machine->frame < goal;) {
        GfFramesEnd end = gf_timeline_step(machine, goal, extra, draw, error);
        if (end != GF_FRAMES_RAN)
            return end;
    }
    return GF_FRAMES_RAN;
}
