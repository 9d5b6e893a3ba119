/* Sound goldens: what is read can be written and read again, matches itself, and can be described. */
#include <string.h>

#include "base/memory.h"
#include "fuzz.h"
#include "sound/describe.h"
#include "sound/score_text.h"

static void check_round_trip(const GfScore *score) {
    GF_AUTO char *text = gf_score_format(score);
    g_auto(GfScore) again = {0};
    HOLDS(gf_score_parse(text, strlen(text), "written", &again, &(GfError){0}));
    GF_AUTO char *text_again = gf_score_format(&again);
    HOLDS(strcmp(text, text_again) == 0);
    HOLDS(gf_match_scores(score, &again, GF_DEFAULT_DRIFT) == NULL);
}

static void describe_differences(const GfScore *expected, const GfScore *actual) {
    GfScoreComparison comparison = {expected, actual, GF_DEFAULT_DRIFT, 0,
                                    gf_match_scores(expected, actual, GF_DEFAULT_DRIFT)};
    if (comparison.differences)
        free(gf_summarise_differences(&comparison));
    arrfree(comparison.differences);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_auto(GfScore) score = {0};
    GfError error = {0};
    if (!gf_score_parse((const char *)data, size, "golden", &score, &error)) {
        HOLDS(g_str_has_prefix(error.message, "golden:"));
        return 0;
    }
    check_round_trip(&score);
    /* The first two channels change places, so that any notes meet any others. */
    GfScore other = {.frames = score.frames, .parts = {score.parts[1], score.parts[0]}};
    describe_differences(&score, &other);
    describe_differences(&other, &score);
    return 0;
}
