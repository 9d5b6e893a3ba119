/* The tests of a run. Arrays are stb_ds's. */
#pragma once

#include "runner/job.h"

typedef struct {
    const GfRunDesc *desc;
    GfTestFile *files;
    GfJob *jobs;         /* in the files' order */
    GfCoverage coverage; /* of the setups and tests that have ended; the run's results take it over */
} GfPlan;

/* Loads the files and selects their tests. Fails if there is no test to run; that leaves the plan empty. */
bool gf_plan_make(GfPlan *plan, const GfRunDesc *desc, GfError *error);
void gf_plan_free(GfPlan *plan);
