#include "check/test/results.h"

#include "base/memory.h"
#include "base/text.h"
#include "check/test/out_files.h"

void gf_results_clear(GfResults *results) {
    for (ptrdiff_t i = 0; i < arrlen(results->tests); i++)
        gf_test_result_clear(&results->tests[i]);
    arrfree(results->tests);
    gf_free_strings(results->unused);
    gf_free_strings(results->kept);
    gf_fingerprint_clear(&results->fingerprint);
    gf_coverage_clear(&results->coverage);
    *results = (GfResults){0};
}

GfTestCounts gf_count_tests(const GfTestResult *tests, size_t count) {
    GfTestCounts counts = {0};
    for (size_t i = 0; i < count; i++) {
        switch (gf_verdict(tests[i].failures)) {
        case GF_TEST_PASSED:
            counts.passed++;
            break;
        case GF_TEST_SKIPPED:
            counts.skipped++;
            break;
        case GF_TEST_FAILED:
            counts.failed++;
            break;
        case GF_TEST_ERROR:
            counts.errors++;
            break;
        }
    }
    return counts;
}

GfTestCounts gf_results_counts(const GfResults *results) {
    return gf_count_tests(results->tests, arrlenu(results->tests));
}

GfStatus gf_results_status(const GfResults *results) {
    GfTestCounts counts = gf_results_counts(results);
    if (counts.errors)
        return GF_CANNOT_RUN;
    return counts.failed ? GF_FAILED : GF_OK;
}

json_t *gf_results_to_json(const GfResults *results) {
    json_t *json = json_pack("{sb sb}", "update", results->update, "whole", results->is_complete);
    if (results->shard_count)
        json_object_set_new(json, "shard",
                            json_pack("{si si}", "index", results->shard, "count", results->shard_count));
    if (results->merged)
        json_object_set_new(json, "merged", json_integer(results->merged));
    json_object_set_new(json, "seconds", json_real(results->seconds));
    json_object_set_new(json, "fingerprint", gf_fingerprint_to_json(&results->fingerprint));

    json_t *tests = json_array();
    for (ptrdiff_t i = 0; i < arrlen(results->tests); i++)
        json_array_append_new(tests, gf_test_result_to_json(&results->tests[i], GF_WITHOUT_KINDS));
    json_object_set_new(json, "tests", tests);
    if (results->unused_state != GF_UNUSED_UNKNOWN)
        json_object_set_new(json, results->unused_state == GF_UNUSED_PRUNED ? "pruned" : "unused",
                            gf_json_of_strings(results->unused));
    if (results->kept)
        json_object_set_new(json, "kept", gf_json_of_strings(results->kept));
    if (results->has_coverage)
        json_object_set_new(json, "coverage", gf_coverage_to_json(&results->coverage));

    GfTestCounts counts = gf_results_counts(results);
    json_object_set_new(json, "version", json_integer(GF_OUT_VERSION));
    json_object_set_new(json, "summary",
                        json_pack("{si si si si}", "passed", (int)counts.passed, "failed", (int)counts.failed,
                                  "skipped", (int)counts.skipped, "errors", (int)counts.errors));
    return json;
}

static bool read_tests(const json_t *list, GfTestResult **tests, GfError *error) {
    if (!json_is_array(list))
        return gf_error(error, "its tests are not a list");
    for (size_t i = 0; i < json_array_size(list); i++) {
        GfTestResult test;
        if (!gf_test_result_from_json(json_array_get(list, i), &test, error))
            return gf_error_prefix(error, "test %zu", i + 1);
        arrput(*tests, test);
    }
    return true;
}

static bool read_results(const json_t *json, GfResults *results, GfError *error) {
    int update = false, is_complete = false;
    json_t *tests, *unused = NULL, *pruned = NULL;
    if (!gf_json_unpack(json, error, "{s?b s?b s?{si si} s?i s?F so s?o s?o}", "update", &update, "whole",
                        &is_complete, "shard", "index", &results->shard, "count", &results->shard_count,
                        "merged", &results->merged, "seconds", &results->seconds, "tests", &tests, "unused",
                        &unused, "pruned", &pruned))
        return false;
    results->update = update;
    results->is_complete = is_complete;
    if (pruned)
        results->unused_state = GF_UNUSED_PRUNED;
    else if (unused)
        results->unused_state = GF_UNUSED_LISTED;
    if (!gf_strings_of_json(pruned ? pruned : unused, &results->unused, error))
        return false;
    if (!gf_strings_of_json(json_object_get(json, "kept"), &results->kept, error))
        return false;
    if (!gf_fingerprint_from_json(json_object_get(json, "fingerprint"), &results->fingerprint, error))
        return false;
    const json_t *coverage = json_object_get(json, "coverage");
    results->has_coverage = coverage != NULL;
    if (coverage && !gf_coverage_from_json(coverage, &results->coverage, error))
        return false;
    return read_tests(tests, &results->tests, error);
}

bool gf_results_load(const char *path, GfResults *results, GfError *error) {
    *results = (GfResults){0};
    json_auto_t *json = gf_out_load(path, error);
    if (!json)
        return false;
    if (read_results(json, results, error))
        return true;
    gf_results_clear(results);
    return gf_error_prefix(error, "%s is damaged", path);
}
