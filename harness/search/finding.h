/* Something that explore came across. Lists of findings are stb_ds arrays. */
#pragma once

#include "search/lag_stretch.h"
#include "search/moves.h"
#include "search/shot.h"

/* The worst come first. */
typedef enum {
    GF_FOUND_CRASH,
    GF_FOUND_ASSERTION,
    GF_FOUND_HAZARD,
    GF_FOUND_SUSPICION, /* of a hazard, until it is judged */
    GF_FOUND_LAG,
    GF_FOUND_SLOWEST, /* the busiest frame, when nothing else was found */
    GF_FOUND_LEFT_OUT /* lag that is no slowdown */
} GfFindingKind;

/* It owns its strings and its arrays. */
typedef struct {
    GfFindingKind kind;
    int frame;
    GfLagStretch lag;
    bool is_open;       /* the lag had not ended when the playthrough did */
    const char *excuse; /* static text: why the lag is left out */
    uint32_t busy;      /* the cycles of the slowest frame */
    char *cause;        /* findings with equal causes are one fault; NULL for the slowest frame */
    bool is_hang;
    char *message; /* NULL for a hazard, until it is explained */

    /* Set by the search. */
    int run;       /* the first that came across its cause, from 1 */
    GfMove *moves; /* a run's, from where the search began */
    GfShot *shots;
    /* Set once it is shrunk. */
    GfSpan *input; /* of every frame from power-on */
} GfFinding;

bool gf_finding_is_fault(const GfFinding *finding);
/* A search only glances at hangs and hazards. Any other finding follows from the input alone. */
bool gf_finding_may_be_cleared(const GfFinding *finding);
/* One word: "lag". */
const char *gf_finding_kind_name(const GfFinding *finding);
GfFinding gf_finding_copy(const GfFinding *finding);
void gf_finding_free(GfFinding *finding);
void gf_finding_pack(GByteArray *out, const GfFinding *finding);
GfFinding gf_finding_unpack(GfUnpacker *in);

/* The first with this cause, or NULL. */
const GfFinding *gf_findings_with_cause(const GfFinding *findings, const char *cause);
void gf_findings_free(GfFinding *findings);
void gf_findings_pack(GByteArray *out, const GfFinding *findings);
GfFinding *gf_findings_unpack(GfUnpacker *in);
