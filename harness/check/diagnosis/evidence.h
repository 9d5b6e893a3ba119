/* All that a failed picture check leaves behind: details in its record, and files in the output folder. */
#pragma once

#include "check/diagnosis/diagnosis.h"
#include "check/test/goldens.h"

/* A test's first failures get all of the evidence, the next ones a diagnosis that runs no frame, and the rest
   only the area that changed. */
enum { GF_FULLY_EXPLAINED = 3, GF_EXPLAINED = 20, GF_ANIMATED_FRAMES = 24 };

typedef struct {
    GfChecks *checks;
    const GfGolden *golden;
    GfCheck *record;
    bool is_full; /* it is one of the test's first failures */
} GfEvidence;

/* Gathers what needs no second run, while the machine shows the actual picture. If `mismatch` names no view,
   it looks for one. The caller sets `checks`, `golden` and `record`. */
bool gf_evidence_gather(GfEvidence *evidence, GfMismatch *mismatch, GfError *error);
/* Looks for the golden in the frames around this one, on copies of the machine, and animates those before.
   It does neither for a difference that repeats one for which that search was in vain. */
void gf_evidence_from_second_runs(GfEvidence *evidence, const GfMismatch *mismatch);

bool gf_evidence_add_picture(GfEvidence *evidence, GfCheckFile file, const char *suffix, const GfImage *image,
                             GfError *error);
/* The last of the frames is the one that failed. */
bool gf_evidence_add_animation(GfEvidence *evidence, GfImage *const *frames, size_t count, GfError *error);

/* The line for the message, which the caller frees. */
char *gf_evidence_sum_up(const GfEvidence *evidence);
