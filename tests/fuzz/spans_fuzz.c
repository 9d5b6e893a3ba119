/* Replay files and --input, on every console. */
#include <string.h>

#include "base/memory.h"
#include "console/input.h"
#include "fuzz.h"

static bool same_spans(const GfSpan *a, const GfSpan *b) {
    return arrlen(a) == arrlen(b) && (!arrlen(a) || memcmp(a, b, arrlenu(a) * sizeof *a) == 0);
}

static void check_flat_list(const GfSpan *spans, const GfSpan *flat) {
    for (ptrdiff_t i = 0; i < arrlen(flat); i++)
        HOLDS(flat[i].first <= flat[i].last && (i == 0 || flat[i - 1].last < flat[i].first));
    for (ptrdiff_t i = 0; i < arrlen(spans); i++) {
        int last;
        GfInput held = gf_spans_at(flat, spans[i].last, &last);
        HOLDS(last >= spans[i].last && gf_input_equal(gf_input_with(held, spans[i].input), held));
    }
}

static void check_round_trip(const GfConsole *console, const GfReplay *flat) {
    GF_AUTO char *text = gf_replay_format(console, flat);
    g_auto(GfReplay) again = {0};
    HOLDS(gf_replay_parse(console, text, "written", &again, &(GfError){0}));
    HOLDS(same_spans(flat->frames, again.frames) && same_spans(flat->ticks, again.ticks));
    HOLDS(g_strcmp0(flat->start, again.start) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    GF_AUTO char *text = gf_allocated(strndup((const char *)data, size));
    for (const GfConsole *const *console = gf_consoles; *console; console++) {
        g_auto(GfReplay) replay = {0};
        GfError error = {0};
        if (gf_replay_parse(*console, text, "replay", &replay, &error)) {
            g_auto(GfReplay) flat = {gf_spans_flatten(replay.frames), gf_spans_flatten(replay.ticks),
                                     g_steal_pointer(&replay.start)};
            check_flat_list(replay.frames, flat.frames);
            check_flat_list(replay.ticks, flat.ticks);
            check_round_trip(*console, &flat);
        } else {
            HOLDS(strncmp(error.message, "replay:", strlen("replay:")) == 0);
        }
    }
    return 0;
}
