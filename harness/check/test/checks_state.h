/* The inside of GfChecks, for the files of this folder, and for the checks that add to its records. */
#pragma once

#include "check/test/failures.h"
#include "check/test/goldens.h"

struct GfChecks {
    GfMachine *machine;
    char *golden_dir, *out_dir, *suite, *test;
    char *file;         /* the Lua file, or NULL */
    char *suite_folder; /* NULL until gf_checks_suite_folder is asked */
    bool update;
    GfCheck *records;    /* an stb_ds array */
    GfFailure *failures; /* likewise */

    struct {
        char *key;
        GfGolden *value;
    } * goldens; /* an stb_ds map, in the order of first use */
    bool ends_machine, has_checked_end;
    bool meant_golden_to_fail;
    int explained; /* differences so far */
    struct {
        GfDiagnosisKind kind;
        GfRect bounds;
    } untimed; /* the latest difference whose golden no frame near it showed */

    bool has_claimed_out_folder;
    char *replay;
};
