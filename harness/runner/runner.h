/* Runs test files: gives each ROM's setup a process and each test a fork of it, and writes results. */
#pragma once

#include <goldframe/machine.h>

#include "report/coverage/coverage.h"

/* Texts may be NULL, and numbers 0, for the default. */
typedef struct {
    char **paths; /* files and folders; with none, the current folder */
    int path_count;
    const char *filter; /* part of a test's name, in any letter case */
    bool exact;         /* the filter is the full name */
    int shard, shard_count;

    GfMachineDesc machine; /* what is set here replaces what the files say */
    const char *input, *replay;
    const char *golden_dir, *out_dir;
    bool update, prune;
    GfCoverageRequest coverage;
    const char **coverage_sources; /* an stb_ds array */
    int jobs;
    int timeout; /* seconds for a test */
} GfRunDesc;

/* On a failed test the error has the exit status and no message: the results have been printed. */
bool gf_run_tests(const GfRunDesc *desc, GfError *error);
/* Prints the tests that would run, as a JSON list of their files, suites, lines and names. */
bool gf_list_tests(const GfRunDesc *desc, GfError *error);
/* Runs the tests, and again whenever a file that they read changes. It returns only if it cannot start. */
bool gf_watch_tests(const GfRunDesc *desc, GfError *error);
