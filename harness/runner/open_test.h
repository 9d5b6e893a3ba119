/* Runs tests in this process, and keeps the machine of the first that fails. Its journal holds all that the
   test did, memory writes and resets too, so it can go to any of the test's frames. */
#pragma once

#include "machine/machine.h"
#include "runner/plan.h"

typedef struct {
    /* The caller may set these, as in a GfScriptStart, and zeroes the rest. */
    GfCheckpointSpacing checkpoints;
    void (*beat)(void *user);
    void *beat_user;

    GfPlan plan;
    GfScript *script;
    GfMachine *machine;
    GfMachineDesc desc;
    GfTestResult result;
    char *out_dir;               /* a temporary one, with the files of the result's checks */
    const GfCheck *failed_check; /* the first, or NULL */
    int frame;                   /* of the first failure, or else the test's last */
    bool has_failed;
    char *message;
} GfOpenTest;

/* Whether an argument that may be a ROM is a test file, or a folder of them. */
bool gf_names_tests(const char *path);
/* If just one test is selected, it is opened even though it passes. Close the test even if this fails. */
bool gf_test_open(GfOpenTest *test, const GfRunDesc *run, GfError *error);
void gf_test_close(GfOpenTest *test);
