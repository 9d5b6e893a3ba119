#include "profile/backtrace.h"

#include <string.h>

#include "base/text.h"
#include "profile/tracker.h"

enum { MOST_SHOWN = 24 };

typedef struct {
    GfFault fault;
    bool has_happened;
    char *text;
} Awaited;

struct GfBacktrace {
    GfSymbols *symbols;
    GfProfiler *profiler;
    Awaited *awaited;                         /* an stb_ds array */
    uint32_t interrupted[GF_MOST_INTERRUPTS]; /* where each interrupt in progress broke in */
};

GfBacktrace *gf_backtrace_new(GfSymbols *symbols, const GfFault *faults, size_t count) {
    GfBacktrace *backtrace = gf_alloc(1, sizeof *backtrace);
    backtrace->symbols = symbols;
    backtrace->profiler =
        gf_profiler_new(&(GfProfilerDesc){.symbols = symbols, .request.wants = GF_TRACE_FLOW});
    for (size_t i = 0; i < count; i++)
        arrput(backtrace->awaited, (Awaited){.fault = faults[i]});
    return backtrace;
}

void gf_backtrace_free(GfBacktrace *backtrace) {
    if (!backtrace)
        return;
    for (ptrdiff_t i = 0; i < arrlen(backtrace->awaited); i++)
        free(backtrace->awaited[i].text);
    arrfree(backtrace->awaited);
    gf_profiler_free(backtrace->profiler);
    free(backtrace);
}

static const char *name_of(const GfBacktrace *backtrace, const GfCall *call) {
    return backtrace->profiler->figures.functions[call->function].name;
}

static bool runs_at(const GfBacktrace *backtrace, const GfCall *call, uint32_t address) {
    const GfSymbol *function = gf_symbols_function_at(backtrace->symbols, address);
    if (function && call->count.is_shown)
        return strcmp(function->name, name_of(backtrace, call)) == 0;
    return address - call->start < call->size;
}

/* Adds a call that stands at `address`, with the functions that were inlined there. */
static void add_entries(const GfBacktrace *backtrace, const GfCall *call, uint32_t address, char ***entries) {
    GfSourceFrame *frames = NULL;
    if (runs_at(backtrace, call, address))
        frames = gf_symbols_frames_at(backtrace->symbols, address);
    for (ptrdiff_t i = 0; i < arrlen(frames); i++)
        arrput(*entries, gf_source_frame_text(frames[i]));
    if (!frames)
        arrput(*entries, gf_strdup(name_of(backtrace, call)));
    arrfree(frames);
}

/* The innermost call that runs at the address, or else the innermost of all. */
static ptrdiff_t find_call(const GfBacktrace *backtrace, uint32_t address) {
    const GfCall *calls = backtrace->profiler->calls;
    for (ptrdiff_t i = arrlen(calls) - 1; i >= 0; i--)
        if (runs_at(backtrace, &calls[i], address))
            return i;
    return arrlen(calls) - 1;
}

static char **list_entries(const GfBacktrace *backtrace, uint32_t address) {
    const GfCall *calls = backtrace->profiler->calls;
    ptrdiff_t innermost = find_call(backtrace, address);
    int interrupts = 0;
    for (ptrdiff_t i = 0; i <= innermost; i++)
        interrupts += calls[i].entrance == GF_BY_INTERRUPT;

    char **entries = NULL;
    for (ptrdiff_t i = innermost; i >= 0; i--) {
        if (calls[i].count.is_shown)
            add_entries(backtrace, &calls[i], address, &entries);
        if (calls[i].entrance == GF_BY_INTERRUPT) {
            arrput(entries, gf_strdup("(interrupt)"));
            address = backtrace->interrupted[--interrupts];
        } else {
            /* The byte before a return address is the call's. A tail call leaves no trace of its line. */
            address = calls[i].entrance == GF_BY_TAIL ? GF_NONE : calls[i].return_to - 1;
        }
    }
    return entries;
}

char *gf_backtrace_now(const GfBacktrace *backtrace, uint32_t address) {
    char **entries = list_entries(backtrace, address);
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

static bool brings(const GfEvent *event, const GfFault *fault) {
    if (event->kind == GF_EVENT_FAULT)
        return event->fault->kind == fault->kind && event->cpu == fault->cpu &&
               event->from == fault->instruction;
    /* An arrival may be reported before the branch that brings it, so the branch is what counts. */
    bool is_call = fault->kind == GF_CRASH_FATAL_CALL && event->cpu == GF_MAIN_CPU;
    return is_call && gf_event_is_branch(event->kind) && event->to == fault->instruction;
}

void gf_backtrace_feed(void *user, const GfEvent *events, size_t count) {
    GfBacktrace *backtrace = user;
    for (const GfEvent *event = events; event < events + count; event++) {
        gf_profiler_feed(backtrace->profiler, event, 1);
        if (event->kind == GF_EVENT_INTERRUPT && event->cpu == GF_MAIN_CPU)
            backtrace->interrupted[backtrace->profiler->interrupts - 1] = event->from;
        for (ptrdiff_t i = 0; i < arrlen(backtrace->awaited); i++) {
            Awaited *awaited = &backtrace->awaited[i];
            if (awaited->has_happened || !brings(event, &awaited->fault))
                continue;
            awaited->has_happened = true;
            awaited->text = gf_backtrace_now(backtrace, awaited->fault.instruction);
        }
    }
}

const char *gf_backtrace_of(const GfBacktrace *backtrace, size_t index) {
    return backtrace->awaited[index].text;
}
