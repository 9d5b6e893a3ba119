#include "search/slowdown.h"

#include "search/likeness.h"
#include "search/steering.h"

const char gf_excuse_loading[] = "a loading screen", gf_excuse_new_scene[] = "a change of scene",
           gf_excuse_unseen[] = "a still screen";
static const char save[] = "a save", menu[] = "a menu or a pause", wait[] = "a wait or a long load";

enum {
    STEP_FRAMES = 4,      /* between two pictures that are compared for movement */
    SETTLING_FRAMES = 3,  /* until what a late turn drew is on the screen */
    FADE_FRAMES = 60,     /* until a new scene has appeared */
    SUSTAINED_STALLS = 6, /* so many in a stretch are a lower rate, and no hitch */
    LASTING_STALLS = 20,  /* so many are seen in whatever moves, even if the pad does not steer it */
    WATCHED_FRAMES = 48,  /* of such a stretch, from its start */
    GLANCE_FRAMES = 24,   /* of each later look at it */
    GLANCE_INTERVAL = 96
};
static const double same_scene_colours = 0.85;
/* A cut changes this share of the picture, and so many times what movement does in the same time. */
static const double cut_share = 0.08, cut_factor = 3;

/* The moments at which the screen is looked at, in their order. */
enum { EARLIER, BEFORE, MIDDLE, LAST, AFTER, LATER, FADED, MOMENTS };

typedef struct {
    GfMachine *machine;
    const GfMove *moves;
    int origin;
    GfLagStretch lag; /* as far as it is watched */
    GfShot *shots;    /* one for each moment so far */
    bool has_saved, has_cut, awaits_button;
    bool steers_before, steers_after;
} Evidence;

static bool play_moves_to(Evidence *evidence, int frame, GfError *error) {
    GfMachine *machine = evidence->machine;
    int now = gf_frame(machine);
    if (frame <= now || gf_machine_crash(machine))
        return true;
    return gf_moves_play(machine, evidence->moves, now - evidence->origin, frame - now, true, error);
}

/* Hooks stay until one fails, since what they write and hold is part of the run. A game that crashes
   meanwhile stays where it is. */
static bool play_to(Evidence *evidence, int frame, GfError *error) {
    if (play_moves_to(evidence, frame, error))
        return true;
    if (error->status != GF_FAILED)
        return false;
    gf_machine_detach(evidence->machine);
    return play_moves_to(evidence, frame, error) || error->status == GF_FAILED;
}

static bool look_at(Evidence *evidence, int frame, GfError *error) {
    if (!play_to(evidence, GF_MAX(frame, 1), error))
        return false;
    return gf_shots_add(&evidence->shots, evidence->machine, error);
}

static GBytes *read_battery(GfMachine *machine) {
    size_t size = 0;
    uint8_t *bytes = gf_emulator_battery(gf_machine_emulator(machine), &size);
    return g_bytes_new_with_free_func(bytes, bytes ? size : 0, free, bytes);
}

static const GfImage *screen_at(const Evidence *evidence, int moment) {
    return evidence->shots[moment].screen;
}

static double change(const Evidence *evidence, int from, int to) {
    return gf_screens_change(screen_at(evidence, from), screen_at(evidence, to)).share;
}

static bool is_same_scene(const Evidence *evidence, int from, int to) {
    return gf_screens_shared_colours(screen_at(evidence, from), screen_at(evidence, to)) > same_scene_colours;
}

static void note_wait(void *has_waited, const GfEvent *events, size_t count) {
    for (size_t i = 0; i < count; i++)
        *(bool *)has_waited |= events[i].kind == GF_EVENT_WAIT;
}

static bool is_cut(const Evidence *evidence, const GfImage *after, const GfImage *later) {
    double movement = GF_MAX(change(evidence, EARLIER, BEFORE), gf_screens_change(after, later).share);
    return gf_screens_change(screen_at(evidence, BEFORE), after).share >
           GF_MAX(cut_share, cut_factor * movement);
}

/* Runs to just after the first stall, and a step further. */
static bool watch_first_stall(GfMachine *copy, Evidence *evidence, GfShot **shots, GfError *error) {
    int now = gf_frame(copy);
    GfInput input = gf_spans_at(gf_machine_input_spans(copy), now, &(int){0});
    bool has_waited = false;
    if (!gf_machine_listen(copy, &(GfTraceRequest){.wants = GF_TRACE_LOAD}, note_wait, &has_waited, error))
        return false;
    bool has_run =
        gf_machine_advance(copy, evidence->lag.first_stall_end + SETTLING_FRAMES - now, input, true, error);
    gf_machine_unlisten(copy, note_wait, &has_waited);
    evidence->awaits_button = !has_waited && evidence->lag.stalls < SUSTAINED_STALLS;
    gf_shots_take(shots, copy);
    if (has_run)
        has_run = gf_machine_advance(copy, STEP_FRAMES, input, true, error);
    gf_shots_take(shots, copy);
    return has_run;
}

/* In a copy that stands in the lag's first frame, and whose input stays as it is. A run may close a menu as
   soon as it has opened it, but here it stays open. And a pause that polls the pad does not end. */
static bool hold_input(GfMachine *copy, void *user, GfError *error) {
    Evidence *evidence = user;
    GfShot *shots = NULL;
    bool has_run = watch_first_stall(copy, evidence, &shots, error);
    if (arrlen(shots) == 2)
        evidence->has_cut = is_cut(evidence, shots[0].screen, shots[1].screen);
    gf_shots_free(shots);
    if (!has_run)
        return error->status == GF_FAILED;
    return gf_pad_steers(copy, &evidence->steers_after, error);
}

static bool try_holding_input(Evidence *evidence, GfError *error) {
    if (!play_to(evidence, evidence->lag.first, error))
        return false;
    if (gf_machine_crash(evidence->machine))
        return true;
    return gf_machine_second_run_in_place(evidence->machine, hold_input, evidence, sizeof *evidence, error);
}

static bool gather(Evidence *evidence, GfError *error) {
    GfLagStretch lag = evidence->lag;
    int before = lag.first - 1, after = lag.last + SETTLING_FRAMES;
    if (!look_at(evidence, before - STEP_FRAMES, error))
        return false;
    if (!play_to(evidence, before - 1, error))
        return false;
    if (!gf_pad_steers(evidence->machine, &evidence->steers_before, error))
        return false;
    if (!look_at(evidence, before, error))
        return false;
    g_autoptr(GBytes) old_battery = read_battery(evidence->machine);
    if (evidence->steers_before && !try_holding_input(evidence, error))
        return false;
    const int frames[] = {(lag.first + lag.last) / 2, lag.last, after, after + STEP_FRAMES};
    for (size_t i = 0; i < GF_COUNT(frames); i++)
        if (!look_at(evidence, frames[i], error))
            return false;
    g_autoptr(GBytes) new_battery = read_battery(evidence->machine);
    evidence->has_saved = !g_bytes_equal(old_battery, new_battery);
    bool may_begin_play = !evidence->steers_before && lag.stalls >= SUSTAINED_STALLS;
    if (may_begin_play && !gf_pad_steers(evidence->machine, &evidence->steers_after, error))
        return false;
    return look_at(evidence, after + FADE_FRAMES, error);
}

static bool never_changes(const Evidence *evidence) {
    for (int moment = EARLIER + 1; moment < MOMENTS; moment++)
        if (!gf_image_equal(screen_at(evidence, EARLIER), screen_at(evidence, moment)))
            return false;
    return true;
}

static bool keeps_scene(const Evidence *evidence, int first) {
    for (int moment = first; moment < LATER; moment++)
        if (!is_same_scene(evidence, moment, LATER))
            return false;
    return true;
}

static bool keeps_moving(const Evidence *evidence) {
    for (int moment = MIDDLE; moment < FADED; moment++)
        if (moment != LAST && change(evidence, moment, moment + 1) == 0)
            return false;
    return is_same_scene(evidence, LATER, FADED);
}

/* The game goes on at a lower rate. It may have begun so, with its scene. */
static const char *excuse_lower_rate(const Evidence *evidence, const GfLagStretch *whole) {
    if (!keeps_scene(evidence, MIDDLE))
        return gf_excuse_new_scene;
    /* An animated menu or a cut scene that is slow from its start may be meant to be. */
    if (whole->stalls >= LASTING_STALLS && keeps_scene(evidence, EARLIER) && keeps_moving(evidence))
        return NULL;
    if (evidence->has_cut)
        return gf_excuse_new_scene;
    return evidence->steers_after ? NULL : menu;
}

/* The game stands for a moment. That is a fault only in the middle of play. */
static const char *excuse_hitch(const Evidence *evidence) {
    if (evidence->has_saved)
        return save;
    if (evidence->awaits_button)
        return menu;
    if (!keeps_scene(evidence, EARLIER) || evidence->has_cut)
        return gf_excuse_new_scene;
    return evidence->steers_before && evidence->steers_after ? NULL : menu;
}

/* NULL for a slowdown. */
static const char *find_excuse(const Evidence *evidence, const GfFinding *finding) {
    const GfLagStretch *whole = &finding->lag;
    bool is_blank = gf_image_is_blank(screen_at(evidence, MIDDLE));
    if (whole->stalls == 1 && (whole->first == 1 || finding->is_open))
        return is_blank || whole->first == 1 ? gf_excuse_loading : wait;
    bool steers = evidence->steers_before || evidence->steers_after;
    if (!steers && !evidence->has_saved && never_changes(evidence))
        return gf_excuse_unseen;
    if (is_blank)
        return gf_excuse_loading;
    return whole->stalls >= SUSTAINED_STALLS ? excuse_lower_rate(evidence, whole) : excuse_hitch(evidence);
}

/* Takes two more shots, which stand for the lag if the pad steers and the scene stays between them. */
static bool glance(Evidence *evidence, int frame, bool *is_play, GfError *error) {
    bool steers;
    if (!look_at(evidence, frame, error))
        return false;
    if (!gf_pad_steers(evidence->machine, &steers, error))
        return false;
    if (!look_at(evidence, frame + GLANCE_FRAMES, error))
        return false;
    *is_play = steers && is_same_scene(evidence, MOMENTS, MOMENTS + 1);
    static const int replaced[] = {LATER, MIDDLE};
    for (size_t i = 0; i < GF_COUNT(replaced); i++) {
        GfShot shot = arrpop(evidence->shots);
        GfShot *old = &evidence->shots[replaced[i]];
        gf_image_free(*is_play ? old->screen : shot.screen);
        if (*is_play)
            *old = shot;
    }
    return true;
}

/* A lower rate that begins in a menu, or behind a fade, may last into play. */
static bool look_for_later_play(Evidence *evidence, GfFinding *lag, GfError *error) {
    int last = lag->lag.last - GLANCE_FRAMES;
    bool is_play = false;
    for (int frame = gf_frame(evidence->machine); frame <= last && !is_play; frame += GLANCE_INTERVAL)
        if (!glance(evidence, frame, &is_play, error))
            return false;
    if (is_play)
        lag->excuse = NULL;
    return true;
}

static void keep_shots(GfFinding *lag, GfShot *shots) {
    gf_shots_free(lag->shots);
    lag->shots = NULL;
    for (ptrdiff_t moment = 0; moment < arrlen(shots); moment++) {
        if (moment == BEFORE || moment == MIDDLE || moment == LATER)
            arrput(lag->shots, shots[moment]);
        else
            gf_image_free(shots[moment].screen);
    }
    arrfree(shots);
}

bool gf_judge_lag(GfMachine *machine, const GfMove *moves, int origin, GfFinding *lag, GfError *error) {
    gf_machine_keep_checkpoints(machine, GF_CHECKPOINTS_NONE);
    gf_machine_explain_crashes(machine, false);
    Evidence evidence = {machine, moves, origin, .lag = lag->lag};
    if (lag->lag.stalls >= SUSTAINED_STALLS)
        evidence.lag.last = GF_MIN(lag->lag.last, lag->lag.first + WATCHED_FRAMES);
    bool is_gathered = gather(&evidence, error);
    if (is_gathered)
        lag->excuse = find_excuse(&evidence, lag);
    if (is_gathered && lag->excuse && lag->lag.stalls >= LASTING_STALLS)
        is_gathered = look_for_later_play(&evidence, lag, error);
    lag->kind = lag->excuse ? GF_FOUND_LEFT_OUT : GF_FOUND_LAG;
    keep_shots(lag, evidence.shots);
    return is_gathered;
}
