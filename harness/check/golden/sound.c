/* A score as a golden. */
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "check/golden/sound_roll.h"
#include "check/test/goldens.h"
#include "check/test/out_files.h"
#include "machine/machine.h"
#include "machine/sound_wav.h"
#include "sound/score_text.h"

enum { MOST_DIFFERENCES_LISTED = 20 };
/* A second of sound takes 170 KB of the report. */
enum { MOST_WAV_FRAMES = 1200, WAV_FRAMES_BEFORE_DIFFERENCE = 300 };

typedef struct {
    GfChecks *checks;
    const GfSound *sound;
    GfGolden *golden;
    GfScoreComparison comparison;
    GfCheck record;
} Judge;

static bool lengths_differ(const GfScoreComparison *comparison) {
    return abs(comparison->expected->frames - comparison->actual->frames) > comparison->drift;
}

static char *summarise(const GfScoreComparison *comparison) {
    if (!lengths_differ(comparison))
        return gf_summarise_differences(comparison);
    GF_AUTO char *rest = comparison->differences ? gf_summarise_differences(comparison) : NULL;
    return gf_format("it has %s frames, and the golden %s%s%s", GF_GROUPED(comparison->actual->frames),
                     GF_GROUPED(comparison->expected->frames), rest ? "; " : "", rest ? rest : "");
}

/* The verdict does not rest on the WAV, so a sound that cannot be played again goes without one. */
static bool attach_wav(Judge *judge, int first, GfError *error) {
    int frames = GF_MIN(judge->sound->score.frames, MOST_WAV_FRAMES);
    g_autoptr(GBytes) wav = gf_sound_wav(judge->sound, first, frames, &(GfError){0});
    if (!wav)
        return true;
    judge->record.files[GF_FILE_WAV] = gf_golden_attach(
        judge->checks, judge->golden, GF_OUT_WAV, g_bytes_get_data(wav, NULL), g_bytes_get_size(wav), error);
    return judge->record.files[GF_FILE_WAV] != NULL;
}

static bool attach_evidence(Judge *judge, GfError *error) {
    const GfSoundDifference *differences = judge->comparison.differences;
    int wanted = differences ? differences[0].frame - WAV_FRAMES_BEFORE_DIFFERENCE : 1;
    int wav_first = GF_MAX(GF_MIN(wanted, judge->sound->score.frames - MOST_WAV_FRAMES + 1), 1);
    if (!attach_wav(judge, wav_first, error))
        return false;
    const GfMachine *machine = judge->sound->machine;
    double hertz = gf_machine_console(machine)->timing[gf_machine_region(machine)].hertz;
    GF_AUTO char *roll = gf_sound_roll_format(&judge->comparison, hertz, wav_first);
    judge->record.files[GF_FILE_ROLL] =
        gf_golden_attach(judge->checks, judge->golden, GF_OUT_ROLL, roll, strlen(roll), error);
    return judge->record.files[GF_FILE_ROLL] != NULL;
}

static void list_differences(Judge *judge) {
    const GfSoundDifference *differences = judge->comparison.differences;
    for (ptrdiff_t i = 0; i < GF_MIN(arrlen(differences), MOST_DIFFERENCES_LISTED); i++)
        arrput(judge->record.golden.differences, gf_describe_difference(&judge->comparison, &differences[i]));
    if (differences)
        judge->record.frame = judge->comparison.frames_before + differences[0].frame;
}

/* A sound that has stopped is doubted, and so is a first golden of silence. But a tune that has only moved
   may well end early. */
static char *find_doubt(const GfScoreComparison *comparison) {
    if (comparison->differences && gf_find_delay(comparison->expected, comparison->actual, comparison->drift))
        return NULL;
    return gf_describe_stop(comparison);
}

static bool settle(Judge *judge, GfError *error) {
    const GfScoreComparison *comparison = &judge->comparison;
    bool is_missing = !judge->golden->bytes;
    if (!is_missing && !comparison->differences && !lengths_differ(comparison))
        return gf_golden_settle(judge->checks, judge->golden, (GfGoldenOutcome){.result = GF_GOLDEN_HOLDS},
                                error);
    GF_AUTO char *summary = is_missing ? NULL : summarise(comparison);
    GF_AUTO char *doubt = find_doubt(comparison);
    list_differences(judge);
    bool will_fail = doubt || gf_golden_can_fail(judge->checks, judge->golden);
    if (will_fail && !attach_evidence(judge, error))
        return false;
    GF_AUTO char *text = gf_score_format(comparison->actual);
    GfGoldenOutcome outcome = {GF_GOLDEN_DIFFERS, text, strlen(text), summary, doubt, &judge->record};
    return gf_golden_settle(judge->checks, judge->golden, outcome, error);
}

static bool read_expected(GfChecks *checks, GfGolden *golden, GfScore *expected, GfError *error) {
    if (!golden->bytes)
        return true;
    if (gf_score_parse((const char *)golden->bytes, golden->size, golden->path, expected, error))
        return true;
    if (gf_golden_can_fail(checks, golden))
        return gf_error_append(error, "; mend it, or store it again with --update");
    /* An update replaces a damaged file as it would a missing one. */
    g_clear_pointer(&golden->bytes, free);
    return true;
}

/* Either end of a sound forgives what drift could take out of it, so there must be frames between them. */
static bool can_be_checked(const GfSound *sound, int drift, GfError *error) {
    if (!gf_sound_is_ready(sound, error))
        return false;
    if (drift < 0 || drift > GF_MOST_DRIFT)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "drift takes a number of frames from 0 to %d",
                          GF_MOST_DRIFT);
    int fewest = gf_fewest_frames_to_match(&sound->score, drift);
    if (sound->score.frames < fewest)
        return gf_fail_as(
            error, GF_ERROR_MISTAKE,
            "a golden that forgives a drift of %d needs at least %d frames of this sound, and it "
            "has %d; listen for longer",
            drift, fewest, sound->score.frames);
    return true;
}

bool gf_sound_golden(GfChecks *checks, const GfSound *sound, const char *name,
                     const GfSoundTolerance *tolerance, GfError *error) {
    int drift = tolerance ? tolerance->drift : GF_DEFAULT_DRIFT;
    if (!can_be_checked(sound, drift, error))
        return false;
    GfGolden *golden = gf_golden_open(checks, name, GF_GOLDEN_SOUND, error);
    if (!golden)
        return false;
    g_auto(GfScore) expected = {0};
    if (!read_expected(checks, golden, &expected, error))
        return false;
    Judge judge = {checks, sound, golden, {&expected, &sound->score, drift, sound->frames_before, NULL}, {0}};
    if (golden->bytes)
        judge.comparison.differences = gf_match_scores(&expected, &sound->score, drift);
    bool held = settle(&judge, error);
    arrfree(judge.comparison.differences);
    gf_check_clear(&judge.record);
    return held;
}
