/* What one check found, and its entry in results.json and pending.json. */
#pragma once

#include <glib.h>
#include <goldframe/image.h>

#include "base/json.h"
#include "check/golden_kinds.h"

typedef enum {
    GF_CHECK_GOLDEN, /* of any GfGoldenKind */
    GF_CHECK_BUDGET,
    GF_CHECK_PSNR,
    GF_CHECK_UNKNOWN /* read from a file that a later goldframe wrote */
} GfCheckKind;

typedef enum { GF_CHECK_PASSED, GF_CHECK_FAILED, GF_CHECK_MISSING, GF_CHECK_UPDATED } GfCheckStatus;

/* The files that a check may leave in the output folder. */
typedef enum {
    GF_FILE_ACTUAL,
    GF_FILE_EXPECTED,
    GF_FILE_DIFFERENCE,
    GF_FILE_ACTUAL_FRAME, /* a sequence's first wrong frame */
    GF_FILE_EXPECTED_FRAME,
    GF_FILE_ANIMATION,
    GF_FILE_WAV,  /* what a sound golden's run played */
    GF_FILE_ROLL, /* and its notes, for the report to draw */
    GF_CHECK_FILE_COUNT
} GfCheckFile;

typedef struct {
    char *view, *path;
} GfViewFile;

typedef enum {
    GF_DIAGNOSIS_NONE,
    GF_DIAGNOSIS_TIMING,
    GF_DIAGNOSIS_SIZE,
    GF_DIAGNOSIS_SHIFT,
    GF_DIAGNOSIS_COLOURS,
    GF_DIAGNOSIS_AREA /* only where the change lies, and what drew it */
} GfDiagnosisKind;

enum { GF_NO_FIGURE = -1 };

typedef struct {
    char *name;
    int64_t before, after; /* or GF_NO_FIGURE */
} GfFigureChange;

typedef struct {
    GfGoldenKind kind;
    char *file;      /* its name in the test's golden folder */
    char *summary;   /* what changed, in one line, or NULL */
    char *doubt;     /* why the change looks like a fault, or NULL */
    bool is_pending; /* `accept` can take the new version */
    int frames;      /* the length of a sequence, or 0 */

    /* Of a picture that differs. The other three count only with a diagnosis. */
    GfDiagnosisKind diagnosis_kind;
    char *diagnosis;
    int pixels;
    GfRect bounds;

    bool has_figures;
    GfFigureChange *changes; /* an stb_ds array of the figures that moved */

    char **differences; /* of a sound: an stb_ds array of the first few, in words */
} GfGoldenDetails;

typedef struct {
    int64_t used, limit;
    char *unit;
} GfBudgetDetails;

typedef struct {
    double decibels; /* INFINITY for equal pictures */
    double least;
} GfPsnrDetails;

/* It owns all that it points to. The details of other kinds than its own are zero. */
typedef struct {
    GfCheckKind kind;
    GfCheckStatus status;
    char *name;
    int frame;
    /* Paths from the top of the output folder. */
    char *files[GF_CHECK_FILE_COUNT]; /* each may be NULL */
    GfViewFile *views;                /* an stb_ds array: the console's other views, at a failure */

    GfGoldenDetails golden;
    GfBudgetDetails budget;
    GfPsnrDetails psnr;
    char *unknown_kind;
} GfCheck;

/* Frees what the check points to, and zeroes it. */
void gf_check_clear(GfCheck *check);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GfCheck, gf_check_clear)

/* Whether it failed, or its golden is missing. */
bool gf_check_went_wrong(const GfCheck *check);
/* The file to show a person: for the actual or expected version of a sequence, its first wrong frame. */
const char *gf_check_file_to_show(const GfCheck *check, GfCheckFile file);

json_t *gf_check_to_json(const GfCheck *check);
/* Refuses a member of the wrong type and an unknown status, and then leaves `check` zeroed. */
bool gf_check_from_json(const json_t *json, GfCheck *check, GfError *error);
