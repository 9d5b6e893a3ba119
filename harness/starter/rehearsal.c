#include "starter/rehearsal.h"

#include "base/memory.h"
#include "machine/unwritten/judge.h"
#include "starter/pacing.h"

/* Goes back to where the user's input ends, with the last of it still held. */
static bool restart(GfMachine *machine, const GfSurvey *survey, int given_frames, GfError *error) {
    gf_machine_detach(machine);
    if (!gf_machine_seek(machine, given_frames, error))
        return false;
    gf_machine_forget_future(machine);
    gf_machine_hold(machine, gf_spans_at(survey->input, given_frames, &(int){0}));
    return true;
}

/* The journal is the survey's way to play, with the move after it. */
static bool record_pace(GfMachine *machine, const GfSurvey *survey, int given_frames, GfPace *pace,
                        GfError *error) {
    gf_machine_forget_hazards(machine);
    if (!gf_machine_seek(machine, 0, error))
        return false;
    if (!gf_machine_seek(machine, given_frames, error))
        return false;
    if (!gf_pace_record(pace, machine, survey->play_frame + GF_SURVEYED_MOVE_FRAMES, error))
        return false;
    /* Unwritten video memory is a hazard only in a picture that a test checks. */
    if (!gf_machine_seek(machine, survey->settled + GF_STEADY_FRAMES, error))
        return false;
    return gf_machine_judge_view(machine, "screen", NULL, NULL, error);
}

static bool check_move_on_copy(GfMachine *copy, void *data, GfError *error) {
    const char *buttons = data;
    gf_machine_hold(copy, (GfInput){0});
    GfSnapshot *start = gf_snapshot_take(copy, error);
    if (!start)
        return false;
    g_auto(GfAttempt) idle = gf_attempt(copy, start, NULL, 0);
    g_auto(GfAttempt) held = gf_attempt(copy, start, buttons, GF_ATTEMPT_FRAMES);
    gf_snapshot_free(start);
    if (!held.picture || (idle.picture && gf_image_equal(idle.picture, held.picture)))
        return gf_fail(error, "the pad moves nothing");
    return true;
}

static bool pad_still_moves(GfMachine *machine, GfSurvey *survey) {
    if (survey->verdict == GF_FOUND_NO_CONTROL)
        return true;
    return gf_machine_second_run_in_place(machine, check_move_on_copy, survey->buttons,
                                          sizeof survey->buttons, &(GfError){0});
}

static bool play_paced(GfMachine *machine, const GfSurvey *survey, const GfPace *pace, GfRehearsal *rehearsal,
                       GfError *error) {
    gf_rehearsal_free(rehearsal);
    const GfSpan *input = survey->input;
    int play = survey->play_frame;
    rehearsal->given = gf_paced_steps(&(GfPace){0}, input, 0, pace->start);
    rehearsal->to_first = gf_paced_steps(pace, input, pace->start, survey->settled);
    rehearsal->to_play = gf_paced_steps(pace, input, pace->start, play);
    rehearsal->move = gf_paced_steps(pace, input, play, play + GF_MOVE_FRAMES);
    if (!restart(machine, survey, pace->start, error))
        return false;
    bool played = gf_steps_play(machine, rehearsal->to_play, error);
    rehearsal->play_frame = gf_frame(machine);
    return played;
}

bool gf_rehearse(GfMachine *machine, GfSurvey *survey, int given_frames, GfRehearsal *rehearsal,
                 GfError *error) {
    GfPace pace = {0};
    bool recorded = record_pace(machine, survey, given_frames, &pace, error);
    bool played = recorded ? play_paced(machine, survey, &pace, rehearsal, error) : false;
    gf_pace_free(&pace);
    if (!recorded)
        return false;
    if (played && pad_still_moves(machine, survey))
        return true;
    /* A press that moves to the start of a tick can take another way, so frames are the last resort. */
    if (!play_paced(machine, survey, &(GfPace){.start = given_frames}, rehearsal, error))
        return false;
    if (!pad_still_moves(machine, survey))
        survey->verdict = GF_FOUND_NO_CONTROL;
    return true;
}

void gf_rehearsal_free(GfRehearsal *rehearsal) {
    arrfree(rehearsal->given);
    arrfree(rehearsal->to_first);
    arrfree(rehearsal->to_play);
    arrfree(rehearsal->move);
}
