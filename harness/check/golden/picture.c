#include "check/golden/picture.h"

#include <strings.h>

#include "base/image.h"
#include "base/memory.h"
#include "base/text.h"
#include "check/diagnosis/evidence.h"
#include "check/diagnosis/unwritten_video.h"
#include "check/golden/flatness.h"
#include "check/test/checks.h"
#include "machine/machine.h"
#include "machine/whereabouts.h"

static const GfTolerance exact;

bool gf_golden_excuse_damage(const GfChecks *checks, const GfGolden *golden, GfError *error) {
    if (!gf_golden_can_fail(checks, golden))
        return true;
    gf_error_prefix(error, "%s", golden->path);
    gf_error_append(error, "; restore it, or replace it with --update");
    return false;
}

/* Sets the golden's `picture`: NULL if it is missing, or damaged and due for an update. */
static GfGolden *open_picture(GfChecks *checks, const char *name, GfError *error) {
    GfGolden *golden = gf_golden_open(checks, name, GF_GOLDEN_PICTURE, error);
    if (!golden || !golden->bytes || golden->picture)
        return golden;
    golden->picture = gf_png_decode(golden->bytes, golden->size, error);
    if (!golden->picture && !gf_golden_excuse_damage(checks, golden, error))
        return NULL;
    return golden;
}

/* Settles a golden that is missing or differs, with the picture as its new version. */
static bool offer_picture(GfChecks *checks, GfGolden *golden, const GfImage *image, GfGoldenOutcome outcome,
                          GfError *error) {
    outcome.result = GF_GOLDEN_DIFFERS;
    GF_AUTO uint8_t *png = gf_png_encode(image, &outcome.size);
    outcome.bytes = png;
    return gf_golden_settle(checks, golden, outcome, error);
}

static char *find_doubt(const GfMismatch *mismatch) {
    const char *flatness = gf_flatness_of_change(mismatch->expected, mismatch->actual, mismatch->tolerance);
    return flatness ? gf_format("the picture has become %s", flatness) : NULL;
}

/* `preface` goes before the account of a difference. */
static bool judge(GfChecks *checks, GfGolden *golden, GfMismatch mismatch, const char *preface,
                  GfError *error) {
    if (!gf_judge_checked_picture(gf_checks_machine(checks), mismatch.actual, mismatch.source.view,
                                  mismatch.tolerance, error))
        return false;
    mismatch.expected = golden->picture;
    if (golden->picture && gf_pictures_match(golden->picture, mismatch.actual, mismatch.tolerance))
        return gf_golden_settle(checks, golden, (GfGoldenOutcome){.result = GF_GOLDEN_HOLDS}, error);
    GF_AUTO char *doubt = golden->picture ? find_doubt(&mismatch) : NULL;
    bool needs_account = golden->picture && (doubt || gf_golden_can_fail(checks, golden));
    if (!needs_account)
        return offer_picture(checks, golden, mismatch.actual, (GfGoldenOutcome){0}, error);

    g_auto(GfCheck) record = {0};
    GfEvidence evidence = {.checks = checks, .golden = golden, .record = &record};
    if (!gf_evidence_gather(&evidence, &mismatch, error))
        return false;
    if (evidence.is_full)
        gf_evidence_from_second_runs(&evidence, &mismatch);
    GF_AUTO char *account = gf_evidence_sum_up(&evidence);
    GF_AUTO char *summary = gf_format("%s%s", preface, account);
    GfGoldenOutcome outcome = {.summary = summary, .doubt = doubt, .record = &record};
    return offer_picture(checks, golden, mismatch.actual, outcome, error);
}

bool gf_golden(GfChecks *checks, const char *name, const GfImage *image, const GfTolerance *tolerance,
               GfError *error) {
    GfMismatch mismatch = {.actual = image, .tolerance = tolerance ? tolerance : &exact};
    GF_AUTO GfImage *screen = NULL;
    if (!image) {
        /* A copy, because looking at other views and forking may redraw the machine's own. */
        screen = gf_view(gf_checks_machine(checks), "screen", error);
        if (!screen)
            return false;
        mismatch.actual = screen;
        mismatch.source.view = "screen";
    }
    if (!gf_tolerance_check(mismatch.tolerance, mismatch.actual, error))
        return false;
    GfGolden *golden = open_picture(checks, name, error);
    if (!golden)
        return false;
    return judge(checks, golden, mismatch, "", error);
}

typedef struct {
    const char *view;
    const GfImage *golden; /* or NULL */
    const GfTolerance *tolerance;
    int frames;
} Wait;

/* NULL if this frame's video mode lacks the view. That is no error, since a later mode may have it. */
static GfImage *view_if_any(GfMachine *machine, const Wait *wait) {
    return gf_view(machine, wait->view, &(GfError){0});
}

static bool is_view(const GfMachine *machine, const char *name) {
    for (int i = 0; gf_view_name(machine, i); i++)
        if (strcasecmp(gf_view_name(machine, i), name) == 0)
            return true;
    return false;
}

static bool shows_golden(const Wait *wait, const GfImage *picture) {
    return picture && wait->golden && gf_pictures_match(wait->golden, picture, wait->tolerance);
}

static uint64_t hash_unmasked(GfImage *picture, const GfTolerance *tolerance) {
    for (size_t i = 0; i < tolerance->mask_count; i++)
        gf_image_fill(picture, tolerance->mask[i], 0);
    return gf_image_hash(picture);
}

/* Unless the golden appears, shortens the wait to the first frame that shows the picture of the last. A test
   that goes on from there, with that as its new golden, runs as it will from then on. */
static bool shorten_wait(GfMachine *copy, void *data, GfError *error) {
    Wait *wait = data;
    GF_AUTO uint64_t *hashes = gf_alloc((size_t)wait->frames + 1, sizeof *hashes);
    for (int frames = 0; frames <= wait->frames; frames++) {
        if (frames > 0 && !gf_run(copy, 1, error))
            return false;
        GF_AUTO GfImage *picture = view_if_any(copy, wait);
        if (shows_golden(wait, picture))
            return true;
        hashes[frames] = picture ? hash_unmasked(picture, wait->tolerance) : 0;
    }
    int first = 0;
    while (hashes[first] != hashes[wait->frames])
        first++;
    wait->frames = first;
    return true;
}

bool gf_wait_for_golden(GfChecks *checks, const char *name, const char *view, int max_frames,
                        const GfTolerance *tolerance, GfError *error) {
    GfMachine *machine = gf_checks_machine(checks);
    Wait wait = {view ? view : "screen", NULL, tolerance ? tolerance : &exact, max_frames};
    if (max_frames < 0 || max_frames > GF_LAST_FRAME)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "cannot wait %d frames for a golden", max_frames);
    GF_AUTO GfImage *first = gf_view(machine, wait.view, error);
    if (!first && !is_view(machine, wait.view))
        return false;
    GfGolden *golden = open_picture(checks, name, error);
    if (!golden)
        return false;
    wait.golden = golden->picture;
    /* If the second run fails, so will the one below, with a backtrace. */
    if (!golden->picture || !gf_golden_can_fail(checks, golden))
        gf_machine_second_run_in_place(machine, shorten_wait, &wait, sizeof wait, &(GfError){0});
    for (int frames = 0; frames < wait.frames; frames++) {
        GF_AUTO GfImage *picture = wait.golden ? view_if_any(machine, &wait) : NULL;
        if (shows_golden(&wait, picture))
            break;
        if (!gf_run(machine, 1, error))
            return false;
    }
    GF_AUTO GfImage *picture = gf_view(machine, wait.view, error);
    if (!picture)
        return false;
    if (!gf_tolerance_check(wait.tolerance, picture, error))
        return false;
    GF_AUTO char *preface =
        gf_format("it did not appear within %s frames; at the last, ", GF_GROUPED(max_frames));
    GfMismatch mismatch = {.actual = picture, .tolerance = wait.tolerance, .source.view = wait.view};
    if (judge(checks, golden, mismatch, preface, error))
        return true;
    if (golden->existed && error->kind == GF_ERROR_GOLDEN)
        gf_machine_append_whereabouts(machine, error);
    return false;
}
