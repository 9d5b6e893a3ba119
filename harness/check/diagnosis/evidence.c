#include "check/diagnosis/evidence.h"

#include "base/image.h"
#include "base/memory.h"
#include "base/pack.h"
#include "base/text.h"
#include "check/diagnosis/animation.h"
#include "check/test/checks.h"
#include "check/test/checks_state.h"
#include "check/test/out_files.h"
#include "machine/machine.h"

enum { FRAMES_SEARCHED = 60 }; /* each way */

static char *attach_picture(const GfEvidence *evidence, const char *suffix, const GfImage *image,
                            GfError *error) {
    size_t size;
    GF_AUTO uint8_t *png = gf_png_encode_quickly(image, &size);
    return gf_golden_attach(evidence->checks, evidence->golden, suffix, png, size, error);
}

bool gf_evidence_add_picture(GfEvidence *evidence, GfCheckFile file, const char *suffix, const GfImage *image,
                             GfError *error) {
    evidence->record->files[file] = attach_picture(evidence, suffix, image, error);
    return evidence->record->files[file] != NULL;
}

/* Of the last of the frames. NULL if they are too few to animate. */
static GByteArray *encode_animation(GfImage *const *frames, size_t count) {
    size_t shown = GF_MIN(count, GF_ANIMATED_FRAMES);
    return shown > 1 ? gf_gif_encode(frames + count - shown, shown) : NULL;
}

static bool attach_animation(GfEvidence *evidence, const void *gif, size_t size, GfError *error) {
    char *path = gf_golden_attach(evidence->checks, evidence->golden, GF_OUT_ANIMATION, gif, size, error);
    evidence->record->files[GF_FILE_ANIMATION] = path;
    return path != NULL;
}

bool gf_evidence_add_animation(GfEvidence *evidence, GfImage *const *frames, size_t count, GfError *error) {
    g_autoptr(GByteArray) gif = encode_animation(frames, count);
    if (!gif)
        return true;
    return attach_animation(evidence, gif->data, gif->len, error);
}

static bool is_clear(const GfImage *image) {
    for (size_t i = 0, area = gf_image_area(image); i < area; i++)
        if (image->pixels[i] & GF_OPAQUE)
            return false;
    return true;
}

static bool add_views(const GfEvidence *evidence, const GfImage *actual, GfError *error) {
    GfMachine *machine = gf_checks_machine(evidence->checks);
    for (int i = 0; gf_view_name(machine, i); i++) {
        const char *name = gf_view_name(machine, i);
        GF_AUTO GfImage *view = gf_view(machine, name, &(GfError){0}); /* not every mode has every view */
        if (!view || is_clear(view) || gf_image_equal(view, actual))
            continue;
        GF_AUTO char *suffix = gf_format("@%s" GF_OUT_VIEW, name);
        char *path = attach_picture(evidence, suffix, view, error);
        if (!path)
            return false;
        GfViewFile file = {gf_strdup(name), path};
        arrput(evidence->record->views, file);
    }
    return true;
}

bool gf_evidence_gather(GfEvidence *evidence, GfMismatch *mismatch, GfError *error) {
    GfMachine *machine = gf_checks_machine(evidence->checks);
    int earlier = evidence->checks->explained++;
    evidence->is_full = earlier < GF_FULLY_EXPLAINED;
    if (earlier < GF_EXPLAINED && !mismatch->source.view)
        mismatch->source = gf_source_find(machine, mismatch->actual);

    GfDifference difference = gf_difference(mismatch->expected, mismatch->actual, mismatch->tolerance);
    GfGoldenDetails *details = &evidence->record->golden;
    details->pixels = difference.count;
    details->bounds = difference.bounds;
    if (earlier < GF_EXPLAINED)
        gf_diagnose(machine, mismatch, &difference, details);
    else
        gf_diagnose_briefly(mismatch, &difference, details);
    GF_AUTO GfImage *picture = gf_difference_picture(&difference, mismatch->actual);
    gf_image_free(difference.marked);
    if (!gf_evidence_add_picture(evidence, GF_FILE_DIFFERENCE, GF_OUT_DIFFERENCE, picture, error))
        return false;
    if (!evidence->is_full)
        return true;
    return add_views(evidence, mismatch->actual, error);
}

static bool is_golden(const GfMismatch *mismatch, const GfImage *picture) {
    return picture && gf_pictures_match(mismatch->expected, picture, mismatch->tolerance);
}

typedef struct {
    const GfMismatch *mismatch;
    int frames_later; /* the answer, or 0 */
} SearchAhead;

static bool search_ahead(GfMachine *copy, void *data, GfError *error) {
    SearchAhead *search = data;
    for (int frames = 1; frames <= FRAMES_SEARCHED; frames++) {
        if (!gf_run(copy, 1, error))
            return false;
        GF_AUTO GfImage *picture = gf_source_take(copy, search->mismatch->source, error);
        if (is_golden(search->mismatch, picture)) {
            search->frames_later = frames;
            break;
        }
    }
    return true;
}

/* How many frames after this one the golden appears, or 0. */
static int find_later(GfMachine *machine, const GfMismatch *mismatch) {
    SearchAhead search = {.mismatch = mismatch};
    if (mismatch->source.view)
        gf_machine_second_run_in_place(machine, search_ahead, &search, sizeof search, &(GfError){0});
    return search.frames_later;
}

typedef struct {
    const GfMismatch *mismatch;
    int frames;
} SearchBack;

/* Answers with an int, how many frames earlier the golden appeared or 0, and then with a GIF of the last
   frames if it has one. The copy's process ends after this, so it leaves their pictures allocated. */
static bool search_back(GfMachine *copy, void *user, GByteArray *answer, GfError *error) {
    const SearchBack *search = user;
    const GfMismatch *mismatch = search->mismatch;
    GfSource source = mismatch->source.view ? mismatch->source : (GfSource){.view = "screen"};
    int last = gf_frame(copy), frames_earlier = 0;
    GfImage **pictures = NULL, *picture = NULL;
    for (int frame = GF_MAX(last - search->frames, 1); frame <= last; frame++) {
        if (!gf_machine_seek(copy, frame, error))
            return false;
        picture = gf_source_take(copy, source, error);
        if (is_golden(mismatch, picture))
            frames_earlier = last - frame;
        if (last - frame >= GF_ANIMATED_FRAMES)
            gf_image_free(picture);
        else if (picture)
            arrput(pictures, picture);
    }
    /* A run that does not end in the same picture says nothing of the first. */
    if (!mismatch->source.view || !picture || !gf_image_equal(picture, mismatch->actual))
        frames_earlier = 0;
    GF_PACK(answer, frames_earlier);
    g_autoptr(GByteArray) gif = encode_animation(pictures, arrlenu(pictures));
    if (gif)
        gf_pack(answer, gif->data, gif->len);
    return true;
}

/* How many frames before this one the golden appeared, or 0. It also attaches their animation. */
static int find_earlier(GfEvidence *evidence, const GfMismatch *mismatch, int most_frames) {
    GfMachine *machine = gf_checks_machine(evidence->checks);
    SearchBack search = {mismatch, GF_MAX(most_frames, GF_ANIMATED_FRAMES - 1)};
    g_autoptr(GBytes) answer = gf_machine_second_run(machine, search_back, &search, &(GfError){0});
    if (!answer)
        return 0;
    GfUnpacker in = gf_unpacker(answer);
    int frames_earlier;
    GF_UNPACK(&in, frames_earlier);
    if (in.left > 0)
        attach_animation(evidence, in.next, in.left, &(GfError){0});
    return frames_earlier;
}

/* Whether they share over half of each. */
static bool mostly_overlap(GfRect a, GfRect b) {
    int width = GF_MIN(a.x + a.width, b.x + b.width) - GF_MAX(a.x, b.x);
    int height = GF_MIN(a.y + a.height, b.y + b.height) - GF_MAX(a.y, b.y);
    return width > 0 && height > 0 && width * height * 2 > GF_MAX(a.width * a.height, b.width * b.height);
}

/* The check has failed already, and its verdict stands without these runs, so their errors are dropped. */
void gf_evidence_from_second_runs(GfEvidence *evidence, const GfMismatch *mismatch) {
    GfChecks *checks = evidence->checks;
    GfGoldenDetails *details = &evidence->record->golden;
    /* One change in the game spoils many goldens alike, and each search costs more than a whole test. */
    if (details->diagnosis_kind == checks->untimed.kind &&
        mostly_overlap(details->bounds, checks->untimed.bounds))
        return;
    int later = find_later(gf_checks_machine(checks), mismatch);
    int earlier = find_earlier(evidence, mismatch, later ? later - 1 : FRAMES_SEARCHED);
    if (later && (!earlier || later <= earlier)) {
        gf_diagnosis_add_timing(details, later);
    } else if (earlier) {
        gf_diagnosis_add_timing(details, -earlier);
    } else {
        checks->untimed.kind = details->diagnosis_kind;
        checks->untimed.bounds = details->bounds;
    }
}

char *gf_evidence_sum_up(const GfEvidence *evidence) {
    const GfGoldenDetails *details = &evidence->record->golden;
    return gf_format("%s pixel%s; %s", GF_GROUPED(details->pixels), gf_plural((size_t)details->pixels),
                     details->diagnosis);
}
