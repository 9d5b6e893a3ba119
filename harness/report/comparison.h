/* What `goldframe compare` found, for people and for other tools. */
#pragma once

#include <goldframe/image.h>
#include <goldframe/profile.h>

enum { GF_OLD, GF_NEW, GF_SIDES };

/* The first frame in which a view differs. */
typedef struct {
    char *view;
    int frame;
    int pixels;
    GfRect bounds;
    int tick; /* 0 unless the comparison counts ticks, where `frame` is the old side's */
    int new_frame;
} GfViewDifference;

/* What --view calls the sound. */
#define GF_SOUND_VIEW "sound"

typedef struct {
    bool was_compared;
    char *why_not; /* NULL if it was compared, or not asked for */
    char *summary; /* of its differences, or NULL if it has none */
    int frame;     /* of the first */
} GfSoundComparison;

/* In place of a function's name, it stands for the frames' busy cycles. */
#define GF_FRAME_ROW "(frame)"

typedef struct {
    char *key; /* the function's name */
    int64_t calls, total, max;
} GfFunctionCycles;

typedef struct {
    char *why_uncounted; /* NULL if cycles were counted */
    GfStatus status;     /* of that error */
    int lag_frames;
    GfTickCycles *ticks;         /* an stb_ds array */
    GfFunctionCycles *functions; /* an stb_ds string map that owns its keys, of those that ran */
} GfSideCycles;

typedef struct {
    GfViewDifference *differences; /* an stb_ds array, in the order of frames */
    char *crashes[GF_SIDES];       /* NULL, or the message of the crash that ended the comparison */
    char *hazards[GF_SIDES];       /* NULL, or their list */
    bool counts_ticks;
    int last; /* frame or tick that was compared */
    GfSideCycles cycles[GF_SIDES];
    GfSoundComparison sound;
} GfComparison;

/* Whether the two were alike in every view and in sound, with no crash. Cycles and hazards do not count. */
bool gf_comparison_is_alike(const GfComparison *comparison);
void gf_comparison_print(const GfComparison *comparison, int from, const char *out_dir);
bool gf_comparison_write_json(const GfComparison *comparison, const char *path, GfError *error);
void gf_comparison_free(GfComparison *comparison);
void gf_side_cycles_free(GfSideCycles *cycles);
