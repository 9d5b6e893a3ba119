/* A sequence is one PNG, with its frames from top to bottom. */
#include "check/golden/picture.h"

#include "base/film.h"
#include "base/image.h"
#include "base/memory.h"
#include "base/text.h"
#include "check/diagnosis/evidence.h"
#include "check/diagnosis/unwritten_video.h"
#include "check/golden/flatness.h"
#include "check/test/checks.h"
#include "check/test/out_files.h"

enum { MOST_PIXELS = 1 << 26, FARTHEST_OFFSET = 60 };

typedef struct {
    GfEvidence evidence;
    const char *view;
    GfTolerance tolerance;
    GBytes *png;                  /* the golden's, or NULL */
    GfFilm expected, actual;      /* the first stays empty if there is no golden to compare with */
    int frame_height;             /* the golden is cut by it, so it is read only after the first frame */
    int first_wrong, wrong_count; /* the first is -1 until a frame differs */
    int first_wrong_frame;        /* from power-on */
} Sequence;

/* 0 if the golden is not made of frames of this size. */
static int expected_count(const Sequence *sequence) {
    const GfFilm *expected = &sequence->expected;
    bool fits = expected->width == sequence->actual.width && expected->height % sequence->frame_height == 0;
    return fits ? expected->count : 0;
}

static bool frames_match(const GfFilm *a, int a_index, const GfFilm *b, int b_index,
                         const GfTolerance *tolerance) {
    if (gf_film_frames_are_identical(a, a_index, b, b_index))
        return true;
    GF_AUTO GfImage *first = gf_film_frame(a, a_index);
    GF_AUTO GfImage *second = gf_film_frame(b, b_index);
    return gf_pictures_match(first, second, tolerance);
}

static bool run_shows(const Sequence *sequence, int expected_index, int actual_index) {
    return frames_match(&sequence->expected, expected_index, &sequence->actual, actual_index,
                        &sequence->tolerance);
}

static bool read_golden(Sequence *sequence, GfError *error) {
    if (!sequence->png)
        return true;
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(sequence->png, &size);
    if (gf_film_decode(&sequence->expected, bytes, size, sequence->frame_height, error))
        return true;
    gf_film_clear(&sequence->expected);
    return gf_golden_excuse_damage(sequence->evidence.checks, sequence->evidence.golden, error);
}

static bool append(Sequence *sequence, const GfImage *picture, int frame, GfError *error) {
    GfFilm *actual = &sequence->actual;
    if (actual->count == 0) {
        sequence->frame_height = picture->height;
        if (!gf_tolerance_check(&sequence->tolerance, picture, error))
            return false;
        if (!read_golden(sequence, error))
            return false;
    } else if (picture->width != actual->width || picture->height != sequence->frame_height) {
        return gf_fail_as(error, GF_ERROR_MISTAKE,
                          "the picture changed from %dx%d to %dx%d in frame %d; make two sequences of it",
                          actual->width, sequence->frame_height, picture->width, picture->height, frame);
    }
    if ((size_t)(actual->count + 1) * gf_image_area(picture) > MOST_PIXELS)
        return gf_fail_as(error, GF_ERROR_MISTAKE,
                          "a sequence holds at most %s frames of %dx%d; make several of it",
                          GF_GROUPED(actual->count), picture->width, picture->height);
    gf_film_append(actual, picture);
    return true;
}

static bool animate_up_to(Sequence *sequence, int index, GfError *error) {
    GfImage *frames[GF_ANIMATED_FRAMES];
    int count = GF_MIN(index + 1, GF_ANIMATED_FRAMES);
    for (int i = 0; i < count; i++)
        frames[i] = gf_film_frame(&sequence->actual, index + 1 - count + i);
    bool was_added = gf_evidence_add_animation(&sequence->evidence, frames, (size_t)count, error);
    for (int i = 0; i < count; i++)
        gf_image_free(frames[i]);
    return was_added;
}

static bool explain_frame(Sequence *sequence, int index, const GfImage *actual, GfError *error) {
    GfEvidence *evidence = &sequence->evidence;
    GF_AUTO GfImage *expected = gf_film_frame(&sequence->expected, index);
    GfMismatch mismatch = {expected, actual, &sequence->tolerance, {.view = sequence->view}};
    if (!gf_evidence_gather(evidence, &mismatch, error))
        return false;
    if (evidence->is_full && !animate_up_to(sequence, index, error))
        return false;
    if (!gf_evidence_add_picture(evidence, GF_FILE_EXPECTED_FRAME, "@frame" GF_OUT_EXPECTED ".png", expected,
                                 error))
        return false;
    return gf_evidence_add_picture(evidence, GF_FILE_ACTUAL_FRAME, "@frame" GF_OUT_ACTUAL ".png", actual,
                                   error);
}

static bool take_frame(GfMachine *machine, void *user, GfError *error) {
    Sequence *sequence = user;
    GF_AUTO GfImage *picture = gf_view(machine, sequence->view, error);
    if (!picture)
        return false;
    if (!append(sequence, picture, gf_frame(machine), error))
        return false;
    if (!gf_judge_checked_picture(machine, picture, sequence->view, &sequence->tolerance, error))
        return false;
    int index = sequence->actual.count - 1;
    if (index >= expected_count(sequence) || run_shows(sequence, index, index))
        return true;
    sequence->wrong_count++;
    if (sequence->wrong_count > 1)
        return true;
    sequence->first_wrong = index;
    sequence->first_wrong_frame = gf_frame(machine);
    if (!gf_golden_can_fail(sequence->evidence.checks, sequence->evidence.golden))
        return true;
    return explain_frame(sequence, index, picture, error);
}

/* Whether the run is the golden `offset` frames later, over most of it and at its first wrong frame. */
static bool is_offset_by(const Sequence *sequence, int offset) {
    int count = expected_count(sequence);
    int first = GF_MAX(0, -offset), end = GF_MIN(count, sequence->actual.count - offset);
    int witness = sequence->first_wrong - GF_MIN(offset, 0);
    if ((end - first) * 2 < count || witness >= end)
        return false;
    /* Nearly every wrong offset fails there, even where the picture mostly stands still. */
    if (!run_shows(sequence, witness, witness + offset))
        return false;
    for (int i = first; i < end; i++)
        if (!run_shows(sequence, i, i + offset))
            return false;
    return true;
}

/* The smallest such offset, or 0. */
static int find_offset(const Sequence *sequence) {
    for (int distance = 1; distance <= FARTHEST_OFFSET; distance++) {
        if (is_offset_by(sequence, distance))
            return distance;
        if (is_offset_by(sequence, -distance))
            return -distance;
    }
    return 0;
}

static char *describe(Sequence *sequence) {
    int count = expected_count(sequence);
    if (count == 0)
        return gf_format("the frames are %dx%d, and the golden's are not", sequence->actual.width,
                         sequence->frame_height);
    if (sequence->wrong_count == 0)
        return gf_format("the sequence has %d frames, and the golden %d", sequence->actual.count, count);
    int offset = find_offset(sequence);
    if (offset)
        gf_diagnosis_add_timing(&sequence->evidence.record->golden, offset);
    sequence->evidence.record->frame = sequence->first_wrong_frame;

    GF_AUTO char *account = gf_evidence_sum_up(&sequence->evidence);
    return gf_format("%d of its %d frames, first number %d (frame %d of the run): %s", sequence->wrong_count,
                     sequence->actual.count, sequence->first_wrong + 1, sequence->first_wrong_frame, account);
}

static bool stands_still(const GfFilm *film, int count, const GfTolerance *tolerance) {
    for (int i = 1; i < count; i++)
        if (!frames_match(film, 0, film, i, tolerance))
            return false;
    return true;
}

/* Flat frames within a sequence may be a fade that has moved, so it looks at the last. */
static char *find_doubt(const Sequence *sequence) {
    const GfFilm *expected = &sequence->expected, *actual = &sequence->actual;
    const GfTolerance *tolerance = &sequence->tolerance;
    if (expected->count == 0)
        return NULL;
    GF_AUTO GfImage *expected_end = gf_film_frame(expected, expected->count - 1);
    GF_AUTO GfImage *actual_end = gf_film_frame(actual, actual->count - 1);
    const char *flatness = gf_flatness_of_change(expected_end, actual_end, tolerance);
    if (flatness)
        return gf_format("its last frame has become %s", flatness);
    int shared = GF_MIN(expected_count(sequence), actual->count);
    if (!stands_still(expected, shared, tolerance) && stands_still(actual, actual->count, tolerance))
        return gf_strdup("the picture no longer moves");
    return NULL;
}

static bool settle(Sequence *sequence, GfGolden *golden, GfError *error) {
    GfChecks *checks = sequence->evidence.checks;
    if (sequence->actual.count == 0)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "the sequence \"%s\" ran no frame", golden->name);
    GfCheck *record = sequence->evidence.record;
    record->golden.frames = sequence->actual.count;
    if (sequence->wrong_count == 0 && expected_count(sequence) == sequence->actual.count)
        return gf_golden_settle(checks, golden,
                                (GfGoldenOutcome){.result = GF_GOLDEN_HOLDS, .record = record}, error);
    GF_AUTO char *summary =
        sequence->expected.count && gf_golden_can_fail(checks, golden) ? describe(sequence) : NULL;
    GF_AUTO char *doubt = find_doubt(sequence);
    GfGoldenOutcome outcome = {
        .result = GF_GOLDEN_DIFFERS, .summary = summary ? summary : doubt, .doubt = doubt, .record = record};
    GF_AUTO uint8_t *png = gf_film_encode(&sequence->actual, &outcome.size);
    outcome.bytes = png;
    return gf_golden_settle(checks, golden, outcome, error);
}

bool gf_golden_sequence(GfChecks *checks, const char *name, const char *view, GfScene scene, void *user,
                        const GfTolerance *tolerance, GfError *error) {
    GfGolden *golden = gf_golden_open(checks, name, GF_GOLDEN_PICTURE, error);
    if (!golden)
        return false;
    /* The scene may use the name too, and settling a golden frees its bytes. */
    g_autoptr(GBytes) png = golden->bytes ? g_bytes_new(golden->bytes, golden->size) : NULL;
    int uses = golden->uses;
    g_auto(GfCheck) record = {0};
    Sequence sequence = {.evidence = {.checks = checks, .golden = golden, .record = &record},
                         .view = view ? view : "screen",
                         .tolerance = tolerance ? *tolerance : (GfTolerance){0},
                         .png = png,
                         .first_wrong = -1};
    GfMachine *machine = gf_checks_machine(checks);
    gf_each_frame(machine, take_frame, &sequence);
    error->kind = GF_ERROR_ASSERTION; /* for a scene that fills in only the status and the message */
    bool held = scene(machine, user, error);
    gf_remove_hook(machine, take_frame, &sequence);
    if (held && golden->uses != uses)
        held = gf_fail_as(error, GF_ERROR_MISTAKE,
                          "the name \"%s\" is both a sequence's and a golden's within it; rename one", name);
    if (held)
        held = settle(&sequence, golden, error);
    gf_film_clear(&sequence.expected);
    gf_film_clear(&sequence.actual);
    return held;
}
