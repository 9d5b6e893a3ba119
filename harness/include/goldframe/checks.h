/* One test's checks: where its goldens are, and what each check found. */
#pragma once

#include "machine.h"

typedef struct GfChecks GfChecks;

typedef struct {
    const char *golden_dir; /* goldens are <golden_dir>/<suite>/<test>/<name>.png */
    const char *out_dir;    /* gets pending goldens and the pictures of failures; default "goldframe-out" */
    const char *suite;      /* for a Lua test, its file's name less "_test.lua" */
    const char *test;
    bool update; /* a golden that is missing or differs passes, and is stored when the test ends well */
} GfChecksDesc;

/* Touches no file. The machine must outlive the checks. */
GF_API GfChecks *gf_checks_open(const GfChecksDesc *desc, GfMachine *machine);
/* Whether the error's kind is GF_ERROR_GOLDEN: a new golden would mend it, and the test may go on. */
GF_API bool gf_is_golden_failure(const GfChecks *checks, const GfError *error);
/* Adds the error to the test's list of failures. */
GF_API void gf_checks_fail(GfChecks *checks, const GfError *error);
/* Whether that list is empty. */
GF_API bool gf_checks_passed(const GfChecks *checks);
/* Ends the test. Give false for `reached_end` if it was cut short, or has a failure that is not on the list.
   Its goldens are left pending for `goldframe accept`, or under `update` stored, only if it reached its end
   with no crash, and nothing but goldens failed.

   The game's hazards go on the list here. If the test reached its end, so does a hang that the game stands
   in, and the call then fails with them. If it did not, the call succeeds, and leaves any hazards in `error`.
 */
GF_API bool gf_checks_finish(GfChecks *checks, bool reached_end, GfError *error);
GF_API void gf_checks_free(GfChecks *checks);
