/* The result of one test, and its entry in results.json. */
#pragma once

#include "check/record.h"
#include "check/test/failures.h"
#include "check/test/hazard_record.h"

/* It owns all that it points to. Its arrays are stb_ds's. Once it has come through JSON, its texts are valid
 * UTF-8. */
typedef struct {
    /* Which test it is. The runner adds these once the test has ended, and none is NULL from then on. */
    char *file, *suite, *name;
    int line;
    char *golden_dir;
    char *rerun; /* a command that runs this test alone */
    char *play;  /* one that plays its ROM with the test's options, or NULL */
    char *debug; /* one that opens gdb where it fails, or NULL */

    GfFailure *failures; /* gf_verdict gives the verdict */
    bool is_repeat;      /* one fault ended several tests, and an earlier one has reported it */
    double seconds;
    char *output; /* what it printed, or NULL */

    /* The rest is known only if the test's process lived to report on its machine. */
    bool has_machine;
    char *rom, *console, *emulator, *emulator_version, *region;
    int frames;
    char **log; /* its last lines */
    GfCheck *checks;
    GfHazardRecord *hazards;
    char **unchecked;        /* as gf_machine_unchecked gives them */
    char *replay;            /* its path from the top of the output folder, or NULL */
    bool replay_is_complete; /* no memory write or reset came with that input */
} GfTestResult;

/* Frees what the result points to, and zeroes it. */
void gf_test_result_clear(GfTestResult *result);
GfTestResult gf_test_result_copy(const GfTestResult *result);

/* results.json holds a verdict and messages, but no kinds. Another process of this run gets them too. */
typedef enum { GF_WITHOUT_KINDS, GF_WITH_KINDS } GfResultForm;

json_t *gf_test_result_to_json(const GfTestResult *result, GfResultForm form);
/* Without kinds, each failure gets a kind that implies the stored verdict. Refuses a member of the wrong type
   and a verdict that the messages contradict, and then leaves `result` zeroed. */
bool gf_test_result_from_json(const json_t *json, GfTestResult *result, GfError *error);
