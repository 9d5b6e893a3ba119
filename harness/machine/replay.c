#include "machine/replay.h"

#include "base/pack.h"
#include "machine/state.h"
#include "machine/ticks.h"

/* Five minutes, in which a replay's function must be called. */
enum { MOST_FRAMES_TO_START = 18000 };
/* A run towards a last frame takes this part of the frames left as its ticks, since a tick may take several.
 */
enum { FRAMES_IN_TICK = 4 };

bool gf_replay_read(const GfConsole *console, const char *spans, const char *path, GfReplay *replay,
                    GfError *error) {
    if (spans && !gf_replay_parse(console, spans, "--input", replay, error))
        return false;
    return path ? gf_replay_load(console, path, replay, error) : true;
}

static void schedule_frames(GfMachine *machine, const GfSpan *spans, int after) {
    GfSpan *all = machine->scheduled;
    for (ptrdiff_t i = 0; i < arrlen(spans); i++)
        arrput(all, ((GfSpan){spans[i].input, spans[i].first + after, spans[i].last + after}));
    machine->scheduled = gf_spans_flatten(all);
    arrfree(all);
}

/* A span that lacks its `t` would count frames from power-on, and the name would not even be looked up. */
static bool check_start_is_used(const GfReplay *replay, GfError *error) {
    if (!replay->start || replay->ticks)
        return true;
    return gf_fail_as(error, GF_ERROR_MISTAKE,
                      "`after %.40s` starts a count of ticks, but no span counts in them; write one like "
                      "right@t10-200",
                      replay->start);
}

static bool run_to_start(GfMachine *machine, const GfReplay *replay, GfError *error) {
    if (!replay->start || gf_run_until_call(machine, replay->start, MOST_FRAMES_TO_START, error))
        return true;
    return error->kind == GF_ERROR_CRASH ? false : gf_error_prefix(error, "the replay's `after` line");
}

bool gf_machine_begin_replay(GfMachine *machine, const GfReplay *replay, GfError *error) {
    schedule_frames(machine, replay->frames, machine->frame);
    return run_to_start(machine, replay, error);
}

static bool play_ticks_until(GfMachine *machine, const GfSpan *flat, int last_frame, GfError *error) {
    for (int done = 0, last; done < arrlast(flat).last && machine->frame < last_frame; done = last) {
        GfInput input = gf_spans_at(flat, done + 1, &last);
        last = GF_MIN(last, done + 1 + (last_frame - machine->frame) / FRAMES_IN_TICK);
        if (!gf_machine_advance_ticks(machine, last - done, input, false, error))
            return false;
    }
    return true;
}

typedef struct {
    const GfReplay *replay;
    const GfSpan *ticks; /* flat */
    int last_frame;
} Rehearsal;

/* A crash is for the true run to meet, with the same input. */
static bool rehearse(GfMachine *copy, void *user, GByteArray *answer, GfError *error) {
    const Rehearsal *rehearsal = user;
    bool played = run_to_start(copy, rehearsal->replay, error);
    if (played)
        played = play_ticks_until(copy, rehearsal->ticks, rehearsal->last_frame, error);
    GF_PACK_ARRAY(answer, copy->journal.input);
    return played || error->kind == GF_ERROR_CRASH;
}

bool gf_machine_schedule(GfMachine *machine, const GfReplay *replay, int last_frame, GfError *error) {
    if (!check_start_is_used(replay, error))
        return false;
    schedule_frames(machine, replay->frames, machine->frame);
    if (!replay->ticks)
        return true;
    GfSpan *flat = gf_spans_flatten(replay->ticks);
    g_autoptr(GBytes) answer =
        gf_machine_second_run(machine, rehearse, &(Rehearsal){replay, flat, last_frame}, error);
    arrfree(flat);
    if (!answer)
        return false;
    GfUnpacker in = gf_unpacker(answer);
    GfSpan *frames = NULL;
    GF_UNPACK_ARRAY(&in, frames);
    schedule_frames(machine, frames, 0);
    arrfree(frames);
    return true;
}

bool gf_machine_schedule_text(GfMachine *machine, const char *spans, const char *path, int last_frame,
                              GfError *error) {
    g_auto(GfReplay) replay = {0};
    if (!gf_replay_read(machine->rom->console, spans, path, &replay, error))
        return false;
    return gf_machine_schedule(machine, &replay, last_frame, error);
}

GfMachine *gf_machine_open_until(const GfMachineDesc *desc, const char *spans, const char *replay,
                                 int last_frame, GfError *error) {
    GfMachine *machine = gf_open(desc, error);
    if (!machine)
        return NULL;
    if (!gf_machine_schedule_text(machine, spans, replay, last_frame ? last_frame : GF_LAST_FRAME, error)) {
        gf_close(machine);
        return NULL;
    }
    return machine;
}

GfMachine *gf_machine_open_with_input(const GfMachineDesc *desc, const char *spans, const char *replay,
                                      GfError *error) {
    return gf_machine_open_until(desc, spans, replay, 0, error);
}

/* They are held as a test's own buttons would be, and so leave nothing behind if the run fails. */
static bool play_frames(GfMachine *machine, const GfSpan *flat, GfError *error) {
    int end = arrlast(flat).last;
    for (int done = 0, last; done < end; done = last) {
        GfInput input = gf_spans_at(flat, done + 1, &last);
        if (!gf_machine_advance(machine, last - done, input, last == end, error))
            return false;
    }
    return true;
}

static bool play_ticks(GfMachine *machine, const GfReplay *replay, const GfSpan *flat, GfError *error) {
    int end = machine->frame;
    for (ptrdiff_t i = 0; i < arrlen(replay->frames); i++)
        end = GF_MAX(end, machine->frame + replay->frames[i].last);
    if (!gf_machine_begin_replay(machine, replay, error))
        return false;
    if (!gf_machine_play_ticks(machine, flat, arrlast(flat).last, error))
        return false;
    return gf_run(machine, GF_MAX(end - machine->frame, 0), error);
}

bool gf_replay(GfMachine *machine, const char *path, GfError *error) {
    g_auto(GfReplay) replay = {0};
    if (!gf_replay_load(machine->rom->console, path, &replay, error))
        return false;
    if (!check_start_is_used(&replay, error))
        return gf_error_prefix(error, "%s", path);
    if (!replay.frames && !replay.ticks)
        return gf_fail_as(
            error, GF_ERROR_MISTAKE,
            "%s: the replay holds no input, so no frame would run; record it again, or just run frames",
            path);
    GfSpan *flat = gf_spans_flatten(replay.ticks ? replay.ticks : replay.frames);
    bool played =
        replay.ticks ? play_ticks(machine, &replay, flat, error) : play_frames(machine, flat, error);
    arrfree(flat);
    return played;
}
