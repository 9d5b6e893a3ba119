/* A run's coverage, as `test` and `merge` give it. */
#pragma once

#include "profile/coverage/coverage.h"

/* What the user has asked for. */
typedef struct {
    const char *lcov_path; /* or NULL */
    const char *minimum;   /* a percentage as it was typed, or NULL */
} GfCoverageRequest;

static inline bool gf_wants_coverage(const GfCoverageRequest *request) {
    return request->lcov_path || request->minimum;
}

/* Refuses a minimum that is no percentage. */
bool gf_coverage_request_check(const GfCoverageRequest *request, GfError *error);
/* How many functions have run, and which have not. */
void gf_print_function_coverage(const GfCoverage *coverage);
/* That, and the same for lines, with the files in which most have not. */
void gf_print_coverage(const GfCoverage *coverage);
/* Writes the file, and then fails if less than the minimum has run: of the lines, or with none of the
   functions. */
bool gf_coverage_deliver(const GfCoverage *coverage, const GfCoverageRequest *request, GfError *error);
