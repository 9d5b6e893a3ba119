/* The tests that a run is to play. Arrays are stb_ds's. */
#pragma once

#include "runner/runner.h"
#include "script/script.h"

/* A test that lasts this long has hung, unless it has a timeout. */
enum { GF_TEST_SECONDS = 300 };

typedef struct {
    char *path;
    char *suite;
    char *golden_dir;
    GfScript *script; /* NULL if it did not load */
} GfTestFile;

typedef struct {
    const GfTestFile *file;
    const GfScriptTest *test; /* NULL for the one entry of a file that did not load, or skipped itself */
    json_t *result;           /* NULL until it is known */
} GfJob;

typedef struct {
    const GfRunDesc *desc;
    GfTestFile *files;
    GfJob *jobs; /* in the files' order */
} GfPlan;

/* The files that the paths name, for gf_free_strings. Fails if there are none. */
char **gf_find_test_files(const GfRunDesc *desc, GfError *error);

/* Loads the files and selects their tests. Fails if there is no test to run; free the plan either way. */
bool gf_plan_make(GfPlan *plan, const GfRunDesc *desc, GfError *error);
void gf_plan_free(GfPlan *plan);

/* The `rom` line that serves a test. */
const GfScriptRom *gf_job_rom(const GfJob *job);
/* That line's machine with the run's choices laid over it. Its options are a new stb_ds array. */
GfMachineDesc gf_job_machine(const GfRunDesc *desc, const GfJob *job);
/* Sets the job's result: who the test is, followed by the members of `outcome`, which it takes over. */
void gf_job_conclude(const GfRunDesc *desc, GfJob *job, json_t *outcome);
/* An outcome with a status and one message. */
json_t *gf_outcome_of(const char *status, const char *message);
