#include "search/compare.h"

#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "check/diagnosis/difference.h"
#include "sound/describe.h"
#include "sound/score_text.h"

typedef struct {
    const char *name;
    bool is_screen;
    bool was_compared; /* in some frame, at least one side could draw it */
    char *why_missing; /* until then, the latest reason */
    bool has_differed; /* and so is compared no more */
} View;

typedef struct {
    const GfCompareDesc *desc;
    GfSide sides[GF_SIDES];
    View *views;
    bool had_video_hashes; /* in the frame before */
    uint64_t video_hashes[GF_SIDES];
    int frames[GF_SIDES]; /* at which the sides stand */
    GfComparison *result;
} Comparer;

static bool receive_both(Comparer *comparer, GfError *error) {
    for (int side = 0; side < GF_SIDES; side++)
        if (!gf_side_receive(&comparer->sides[side], error))
            return false;
    return true;
}

static bool ask_both(Comparer *comparer, GfSideRequest request, GfError *error) {
    for (int side = 0; side < GF_SIDES; side++)
        gf_side_send(&comparer->sides[side], &request);
    return receive_both(comparer, error);
}

static View *find_view(const Comparer *comparer, const char *name) {
    for (ptrdiff_t i = 0; i < arrlen(comparer->views); i++)
        if (strcmp(comparer->views[i].name, name) == 0)
            return &comparer->views[i];
    return NULL;
}

/* `all` lists the views that there are, the screen first. The sound is among them, and is compared apart. */
static bool add_views(Comparer *comparer, const char *const *all, GfError *error) {
    for (const char *const *name = gf_compare_names_views(comparer->desc) ? comparer->desc->views : all;
         *name; name++) {
        int index = gf_index_of(all, *name);
        if (index < 0)
            return gf_error_unknown(error, "view", *name, all);
        if (strcmp(all[index], GF_SOUND_VIEW) != 0 && !find_view(comparer, all[index]))
            arrput(comparer->views, ((View){.name = all[index], .is_screen = index == 0}));
    }
    return true;
}

static bool choose_views(Comparer *comparer, GfError *error) {
    const GfConsole *old = comparer->sides[GF_OLD].answer.console;
    const GfConsole *new = comparer->sides[GF_NEW].answer.console;
    if (old != new)
        return gf_error(
            error, "the old ROM is for the %s and the new one for the %s; compare two builds of one game",
            old->name, new->name);
    const char **all = NULL;
    arrput(all, "screen");
    for (const char *const *view = old->views; *view; view++)
        arrput(all, *view);
    arrput(all, GF_SOUND_VIEW);
    arrput(all, NULL);
    bool added = add_views(comparer, all, error);
    arrfree(all);
    return added;
}

static GfImage *load_picture(const Comparer *comparer, const char *view, int side, GfError *error) {
    GF_AUTO char *path = gf_compare_picture_path(comparer->desc, view, side);
    return gf_image_load(path, error);
}

static bool record_difference(Comparer *comparer, const char *view, int step, GfError *error) {
    GfSideRequest request = {.action = GF_SIDE_SAVE_VIEW};
    arrput(request.views, view);
    bool saved = ask_both(comparer, request, error);
    arrfree(request.views);
    if (!saved)
        return false;
    GF_AUTO GfImage *old = load_picture(comparer, view, GF_OLD, error);
    if (!old)
        return false;
    GF_AUTO GfImage *new = load_picture(comparer, view, GF_NEW, error);
    if (!new)
        return false;
    GfDifference difference = gf_difference(old, new, &(GfTolerance){0});
    GF_AUTO GfImage *picture = gf_difference_picture(&difference, new);
    gf_image_free(difference.marked);
    GfViewDifference found = {gf_strdup(view),
                              comparer->frames[GF_OLD],
                              difference.count,
                              difference.bounds,
                              .tick = comparer->desc->counts_ticks ? step : 0,
                              .new_frame = comparer->frames[GF_NEW]};
    arrput(comparer->result->differences, found);
    GF_AUTO char *path = gf_compare_picture_path(comparer->desc, view, GF_SIDES);
    return gf_image_save(picture, path, error);
}

/* Most video modes lack some views. But one that the user names must be compared, as must the screen. */
static bool must_still_be_compared(const Comparer *comparer, const View *view) {
    return !view->was_compared && (view->is_screen || gf_compare_names_views(comparer->desc));
}

static bool needs_video_hash(const Comparer *comparer) {
    for (ptrdiff_t i = 0; i < arrlen(comparer->views); i++)
        if (!comparer->views[i].has_differed && !comparer->views[i].is_screen)
            return true;
    return false;
}

/* Drawing the views takes many frames' time. They cannot have come to differ if both sides hold the same
   video memory, or each what it held in the frame before. Call it once a frame: it keeps the hashes. */
static bool video_may_differ(Comparer *comparer) {
    const GfSideAnswer *old = &comparer->sides[GF_OLD].answer, *new = &comparer->sides[GF_NEW].answer;
    bool has_hashes = old->has_video_hash && new->has_video_hash;
    bool is_unchanged = comparer->had_video_hashes && old->video_hash == comparer->video_hashes[GF_OLD] &&
                        new->video_hash == comparer->video_hashes[GF_NEW];
    comparer->had_video_hashes = has_hashes;
    comparer->video_hashes[GF_OLD] = old->video_hash;
    comparer->video_hashes[GF_NEW] = new->video_hash;
    return !has_hashes || (old->video_hash != new->video_hash && !is_unchanged);
}

/* An stb_ds array of names. */
static const char **views_to_draw(const Comparer *comparer, bool draws_all) {
    const char **names = NULL;
    for (ptrdiff_t i = 0; i < arrlen(comparer->views); i++) {
        const View *view = &comparer->views[i];
        if (!view->has_differed && (draws_all || view->is_screen || must_still_be_compared(comparer, view)))
            arrput(names, view->name);
    }
    return names;
}

static void compare_hashes(View *view, const GfViewHash *old, const GfViewHash *new) {
    if (old->why_missing && new->why_missing) {
        free(view->why_missing);
        view->why_missing = gf_strdup(old->why_missing);
        return;
    }
    view->was_compared = true;
    view->has_differed = old->why_missing || new->why_missing || old->hash != new->hash;
}

static bool compare_views(Comparer *comparer, const char **names, int step, GfError *error) {
    if (!ask_both(comparer, (GfSideRequest){GF_SIDE_HASH_VIEWS, .views = names}, error))
        return false;
    for (ptrdiff_t i = 0; i < arrlen(names); i++)
        compare_hashes(find_view(comparer, names[i]), &comparer->sides[GF_OLD].answer.views[i],
                       &comparer->sides[GF_NEW].answer.views[i]);
    /* Recording asks the sides again, which replaces the answers that the loop above reads. */
    for (ptrdiff_t i = 0; i < arrlen(names); i++) {
        if (!find_view(comparer, names[i])->has_differed)
            continue;
        if (!record_difference(comparer, names[i], step, error))
            return false;
    }
    return true;
}

static bool compare_step(Comparer *comparer, int step, GfError *error) {
    bool draws_all = video_may_differ(comparer);
    const char **names = views_to_draw(comparer, draws_all);
    bool compared = compare_views(comparer, names, step, error);
    arrfree(names);
    return compared;
}

static bool check_all_were_compared(const Comparer *comparer, GfError *error) {
    for (ptrdiff_t i = 0; i < arrlen(comparer->views); i++)
        if (must_still_be_compared(comparer, &comparer->views[i]))
            return gf_error(error, "the view \"%s\" could not be compared in any frame: %s",
                            comparer->views[i].name, comparer->views[i].why_missing);
    return true;
}

/* A step is a frame, or a tick. Stops early, with no error, if either side crashes. */
static bool compare_steps(Comparer *comparer, GfError *error) {
    GfComparison *result = comparer->result;
    for (int step = comparer->desc->from; step <= comparer->desc->last; step++) {
        GfSideRequest request = {GF_SIDE_STEP, .hashes_video = needs_video_hash(comparer)};
        if (!ask_both(comparer, request, error))
            return false;
        for (int side = 0; side < GF_SIDES; side++) {
            result->crashes[side] = gf_strdup(comparer->sides[side].answer.crash);
            comparer->frames[side] = comparer->sides[side].answer.frame;
        }
        if (result->crashes[GF_OLD] || result->crashes[GF_NEW])
            return true;
        if (!compare_step(comparer, step, error))
            return false;
        result->last = step;
    }
    return check_all_were_compared(comparer, error);
}

static bool read_score(const Comparer *comparer, int side, GfScore *score, GfError *error) {
    const char *text = comparer->sides[side].answer.score;
    return gf_score_parse(text, strlen(text), "a side's score", score, error);
}

static bool compare_scores(Comparer *comparer, GfError *error) {
    g_auto(GfScore) old = {0};
    g_auto(GfScore) new = {0};
    if (!read_score(comparer, GF_OLD, &old, error))
        return false;
    if (!read_score(comparer, GF_NEW, &new, error))
        return false;
    GfSoundDifference *differences = gf_match_scores(&old, &new, GF_DEFAULT_DRIFT);
    GfScoreComparison scores = {&old, &new, GF_DEFAULT_DRIFT, comparer->desc->from - 1, differences};
    GfSoundComparison *sound = &comparer->result->sound;
    int fewest = GF_MAX(gf_fewest_frames_to_match(&old, GF_DEFAULT_DRIFT),
                        gf_fewest_frames_to_match(&new, GF_DEFAULT_DRIFT));
    if (differences) {
        sound->frame = scores.frames_before + differences[0].frame;
        sound->summary = gf_summarise_differences(&scores);
    } else if (GF_MIN(old.frames, new.frames) < fewest) {
        sound->why_not = gf_format("it takes at least %d frames to tell that the sound is the same", fewest);
    }
    sound->was_compared = !sound->why_not;
    arrfree(differences);
    return true;
}

/* Not every core's sound can be followed. But if the user names it, it must be, unless a crash is the news.
 */
static bool compare_sound(Comparer *comparer, GfError *error) {
    if (!gf_compare_wants_sound(comparer->desc))
        return true;
    const char *why_not = comparer->sides[GF_OLD].answer.why_unheard;
    if (!why_not)
        why_not = comparer->sides[GF_NEW].answer.why_unheard;
    GfComparison *result = comparer->result;
    if (why_not)
        result->sound.why_not = gf_strdup(why_not);
    else if (!compare_scores(comparer, error))
        return false;
    bool has_crash = result->crashes[GF_OLD] || result->crashes[GF_NEW];
    if (result->sound.why_not && gf_compare_names_views(comparer->desc) && !has_crash)
        return gf_error(error, "%s", result->sound.why_not);
    return true;
}

static bool finish_sides(Comparer *comparer, GfError *error) {
    if (!ask_both(comparer, (GfSideRequest){.action = GF_SIDE_FINISH}, error))
        return false;
    GfComparison *result = comparer->result;
    for (int side = 0; side < GF_SIDES; side++) {
        GfSideAnswer *answer = &comparer->sides[side].answer;
        result->cycles[side] = answer->cycles;
        answer->cycles = (GfSideCycles){0};
        result->hazards[side] = g_steal_pointer(&answer->hazards);
        if (!result->crashes[side])
            result->crashes[side] = g_steal_pointer(&answer->crash);
    }
    return compare_sound(comparer, error);
}

static void remove_pictures_of(const GfCompareDesc *desc, const char *view) {
    for (int which = 0; which <= GF_SIDES; which++) {
        GF_AUTO char *path = gf_compare_picture_path(desc, view, which);
        unlink(path);
    }
}

/* An earlier comparison's pictures would pass for this one's. */
static void remove_old_pictures(const GfCompareDesc *desc) {
    remove_pictures_of(desc, "screen");
    for (const GfConsole *const *console = gf_consoles; *console; console++)
        for (const char *const *view = (*console)->views; *view; view++)
            remove_pictures_of(desc, *view);
}

static bool run_comparison(Comparer *comparer, GfError *error) {
    remove_old_pictures(comparer->desc);
    for (int side = 0; side < GF_SIDES; side++)
        if (!gf_side_start(&comparer->sides[side], comparer->desc, side, error))
            return false;
    if (!receive_both(comparer, error))
        return false;
    if (!choose_views(comparer, error))
        return false;
    if (!compare_steps(comparer, error))
        return false;
    return finish_sides(comparer, error);
}

bool gf_compare(const GfCompareDesc *desc, GfComparison *comparison, GfError *error) {
    *comparison = (GfComparison){.counts_ticks = desc->counts_ticks, .last = desc->from - 1};
    Comparer comparer = {.desc = desc, .result = comparison};
    bool compared = run_comparison(&comparer, error);
    for (int side = 0; side < GF_SIDES; side++)
        gf_side_close(&comparer.sides[side]);
    for (ptrdiff_t i = 0; i < arrlen(comparer.views); i++)
        free(comparer.views[i].why_missing);
    arrfree(comparer.views);
    return compared;
}
