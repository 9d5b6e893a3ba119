#include "profile/backtrace.h"

#include "profile/tracker.h"

typedef struct {
    GfFault fault;
    bool has_happened;
    char *text;
} Awaited;

struct GfBacktrace {
    GfProfiler *profiler;
    Awaited *awaited;                         /* an stb_ds array */
    uint32_t interrupted[GF_MOST_INTERRUPTS]; /* where each interrupt in progress broke in */
};

GfBacktrace *gf_backtrace_new(GfSymbols *symbols, const GfFault *faults, size_t count) {
    GfBacktrace *backtrace = gf_alloc(1, sizeof *backtrace);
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

char *gf_backtrace_now(const GfBacktrace *backtrace, uint32_t address) {
    return gf_calls_text(backtrace->profiler, backtrace->interrupted, address);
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
