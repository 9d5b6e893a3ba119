/* Buttons, and spans of frames during which they are held: "right@10-200,a+b@50". */
#pragma once

#include <glib.h>

#include "console/console.h"

enum { GF_PADS = 2, GF_KEY_ROWS = 16, GF_LAST_FRAME = 100000000 };

#define GF_REPLAY_LIMIT ((size_t)16 << 20)
#define GF_REPLAY_HEADING "# goldframe replay " /* and then the version */

/* Set bits are held, in the order of the console's `buttons` and `keys`. With no padding, memcmp works. */
typedef struct {
    uint32_t pads[GF_PADS];
    uint8_t keys[GF_KEY_ROWS];
} GfInput;

typedef struct {
    GfInput input;
    int first, last; /* frames or ticks, both included */
} GfSpan;

GfInput gf_input_with(GfInput input, GfInput added);
GfInput gf_input_without(GfInput input, GfInput removed);
bool gf_input_equal(GfInput a, GfInput b);
/* Each button of an input by itself, as an stb_ds array. */
GfInput *gf_input_parts(GfInput input);

typedef enum { GF_VERTICAL, GF_HORIZONTAL, GF_AXES } GfAxis;

/* The two opposite directions, on each pad and among the cursor keys. */
GfInput gf_input_axis(const GfConsole *console, GfAxis axis);

bool gf_input_parse(const GfConsole *console, const char *text, GfInput *input, GfError *error);
/* "right+p2:a". The caller frees it. */
char *gf_input_format(const GfConsole *console, GfInput input);

/* Lists of spans are stb_ds arrays. Spans may overlap, and come in any order. */

/* The same input as a new list, in order, with no overlap and no empty span. */
GfSpan *gf_spans_flatten(const GfSpan *spans);
/* Adds frames to the end of a flat list, joining them to its last span where they continue it. */
void gf_spans_extend(GfSpan **flat, GfSpan span);
/* The input of a flat list at `frame`. `last` gets the last frame of its span, or of the gap. */
GfInput gf_spans_at(const GfSpan *flat, int frame, int *last);

/* What --input or a replay file says. Empty when zeroed. */
typedef struct {
    GfSpan *frames, *ticks;
    char *start; /* NULL, or a function: tick 1 is the first to start after the frame of its first call */
} GfReplay;

/* Adds spans parted by commas or lines; `#` starts a comment. An error names `source` and the line. */
bool gf_replay_parse(const GfConsole *console, const char *text, const char *source, GfReplay *replay,
                     GfError *error);
/* The same from a replay file. One that has neither a span nor the heading is refused. */
bool gf_replay_load(const GfConsole *console, const char *path, GfReplay *replay, GfError *error);
/* A replay file's text. The caller frees it. */
char *gf_replay_format(const GfConsole *console, const GfReplay *replay);
void gf_replay_clear(GfReplay *replay);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GfReplay, gf_replay_clear)

/* The text of a replay that has spans in frames alone. The caller frees it. */
char *gf_spans_format(const GfConsole *console, const GfSpan *spans);
