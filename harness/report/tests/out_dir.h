/* The output folder of a run: taking it, and writing the results into it. */
#pragma once

#include "check/test/results.h"
#include "report/coverage/coverage.h"

/* Takes the folder for one run, waiting for any other that has it, and removes only what an earlier run
   wrote. Gives a descriptor to close afterwards, or -1. */
int gf_out_dir_claim(const char *out_dir, GfError *error);
/* The same for a run of some of the tests. It keeps each test's files, but for pending goldens of an earlier
   build; the caller clears those of the tests that will run, with gf_test_output_clear. */
int gf_out_dir_claim_part(const char *out_dir, GfError *error);
/* For a run that cannot start, so that the last one's verdict is not taken for its own. Pending goldens stay.
 */
void gf_out_dir_remove_results(const char *out_dir);
/* Only waits for the folder, and takes it. */
int gf_out_dir_lock(const char *out_dir, GfError *error);
/* Writes results.json, junit.xml and report.html. */
bool gf_results_write(const GfResults *results, const char *out_dir, GfError *error);
/* Delivers the coverage that was asked for, and fails with the run's exit status. A failed test gives no
   message, since the results have been printed. */
bool gf_results_conclude(const GfResults *results, const GfCoverageRequest *request, GfError *error);
