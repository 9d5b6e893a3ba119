/* The results of a run, and results.json, which holds them. */
#pragma once

#include "check/test/fingerprint.h"
#include "check/test/result.h"
#include "profile/coverage/coverage.h"

/* It owns all that it points to. Arrays are stb_ds's. */
typedef struct {
    GfTestResult *tests;
    double seconds;
    bool update;            /* the run had --update */
    bool is_complete;       /* every test of every file ran, with no -k or shard */
    int shard, shard_count; /* both 0 unless it is a shard */
    int merged;             /* how many folders `merge` joined, or 0 */
    GfFingerprint fingerprint;
    bool has_coverage;
    GfCoverage coverage;

    enum {
        GF_UNUSED_UNKNOWN, /* only a complete run in which nothing went wrong can tell */
        GF_UNUSED_LISTED,
        GF_UNUSED_PRUNED
    } unused_state;
    char **unused; /* the paths of goldens that no test used */
    char **kept;   /* the same, but another run may use them, so --prune leaves them */
} GfResults;

/* Frees what the results point to, and zeroes them. */
void gf_results_clear(GfResults *results);

typedef struct {
    size_t passed, failed, skipped, errors;
} GfTestCounts;

GfTestCounts gf_count_tests(const GfTestResult *tests, size_t count);
GfTestCounts gf_results_counts(const GfResults *results);
/* The exit status that the tests add up to. */
GfStatus gf_results_status(const GfResults *results);

json_t *gf_results_to_json(const GfResults *results);
/* Reads the results.json at `path`. A failure leaves `results` zeroed. */
bool gf_results_load(const char *path, GfResults *results, GfError *error);
