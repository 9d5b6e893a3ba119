/* From the counts of addresses to those of lines and functions. */
#pragma once

#include "profile/coverage/coverage.h"
#include "profile/coverage/execution.h"
#include "profile/source.h"

typedef enum {
    GF_ALL_CODE,    /* what has not run is listed too, with a count of 0 */
    GF_REACHED_CODE /* far quicker, for one that will be joined to such a list */
} GfCoverageScope;

/* A line counts as often as its busiest statement began, added up over the copies of its function. Only lines
   that have code are listed: their own, or that of a function which is inlined there. */
GfCoverage gf_coverage_measure(GfSymbols *symbols, const GfCountedRange *counts, GfCoverageScope scope);
