/* The calls in progress, as the text of a backtrace. */
#include <string.h>

#include "base/text.h"
#include "profile/tracker.h"

enum { MOST_SHOWN = 24 };

static const char *name_of(const GfProfiler *profiler, const GfCall *call) {
    return profiler->figures.functions[call->function].name;
}

static bool runs_at(const GfProfiler *profiler, const GfCall *call, uint32_t address) {
    const GfSymbol *function = gf_symbols_function_at(profiler->desc.symbols, address);
    if (function && call->count.is_shown)
        return strcmp(function->name, name_of(profiler, call)) == 0;
    return address - call->start < call->size;
}

/* Adds a call that stands at `address`, with the functions that were inlined there. */
static void add_entries(const GfProfiler *profiler, const GfCall *call, uint32_t address, char ***entries) {
    GfSourceFrame *frames = NULL;
    if (runs_at(profiler, call, address))
        frames = gf_symbols_frames_at(profiler->desc.symbols, address);
    for (ptrdiff_t i = 0; i < arrlen(frames); i++)
        arrput(*entries, gf_source_frame_text(frames[i]));
    if (!frames)
        arrput(*entries, gf_strdup(name_of(profiler, call)));
    arrfree(frames);
}

/* The innermost call that runs at the address, or else the innermost of all. */
static ptrdiff_t find_call(const GfProfiler *profiler, uint32_t address) {
    const GfCall *calls = profiler->calls;
    for (ptrdiff_t i = arrlen(calls) - 1; i >= 0; i--)
        if (runs_at(profiler, &calls[i], address))
            return i;
    return arrlen(calls) - 1;
}

static char **list_entries(const GfProfiler *profiler, const uint32_t *interrupted, uint32_t address) {
    const GfCall *calls = profiler->calls;
    ptrdiff_t innermost = find_call(profiler, address);
    int interrupts = 0;
    for (ptrdiff_t i = 0; i <= innermost; i++)
        interrupts += calls[i].entrance == GF_BY_INTERRUPT;

    char **entries = NULL;
    for (ptrdiff_t i = innermost; i >= 0; i--) {
        if (calls[i].count.is_shown)
            add_entries(profiler, &calls[i], address, &entries);
        if (calls[i].entrance == GF_BY_INTERRUPT) {
            arrput(entries, gf_strdup("(interrupt)"));
            if (!interrupted)
                break;
            address = interrupted[--interrupts];
        } else {
            /* The byte before a return address is the call's. A tail call leaves no trace of its line. */
            address = calls[i].entrance == GF_BY_TAIL ? GF_NONE : calls[i].return_to - 1;
        }
    }
    return entries;
}

char *gf_calls_text(const GfProfiler *profiler, const uint32_t *interrupted, uint32_t address) {
    char **entries = list_entries(profiler, interrupted, address);
    if (!entries)
        return NULL;
    GString *text = g_string_new(NULL);
    ptrdiff_t at = 0;
    for (int shown = 0; at < arrlen(entries) && shown < MOST_SHOWN; shown++) {
        ptrdiff_t first = at;
        while (at < arrlen(entries) && strcmp(entries[at], entries[first]) == 0)
            at++;
        g_string_append_printf(text, "%s%s", shown ? " < " : "", entries[first]);
        if (at - first > 1)
            g_string_append_printf(text, " (%td deep)", at - first);
    }
    if (at < arrlen(entries))
        g_string_append_printf(text, " < and %td more", arrlen(entries) - at);
    gf_free_strings(entries);
    return g_string_free(text, false);
}
