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
/* Whether the error is that of the last golden checked, and one that a new golden would mend. */
GF_API bool gf_is_golden_failure(const GfChecks *checks, const GfError *error);
/* Ends the test, which `passed` if nothing but its goldens failed. Only then, and with no crash, are those
   left pending for `goldframe accept`, or under `update` stored. */
GF_API bool gf_checks_finish(GfChecks *checks, bool passed, GfError *error);
GF_API void gf_checks_free(GfChecks *checks);
