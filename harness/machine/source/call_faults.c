#include "machine/source/call_faults.h"

#include <string.h>

#include "base/pack.h"
#include "base/text.h"
#include "machine/fault/text.h"
#include "machine/slices.h"
#include "machine/state.h"
#include "profile/backtrace.h"

enum { MOST_BACKTRACES = 10 };

/* The first event of a call is the interrupt that stands for it, and the last is its end. A tap may send the
   start of its trace only after the first, which would drop the function itself. */
static void follow_call(void *backtrace, const GfEvent *events, size_t count) {
    for (const GfEvent *event = events; event < events + count; event++) {
        if (event->kind == GF_EVENT_INTERRUPT)
            gf_backtrace_feed(backtrace,
                              &(GfEvent){.kind = GF_EVENT_START, .to = event->from, .sp = event->sp}, 1);
        if (event->kind != GF_EVENT_RESUME && event->kind != GF_EVENT_START)
            gf_backtrace_feed(backtrace, event, 1);
    }
}

/* The copy's process ends after this, so the backtrace is not freed. */
static bool trace_call(GfMachine *copy, void *user, GByteArray *answer, GfError *error) {
    const GfFault *fault = user;
    GfMoment call = {.frame = copy->frame, .call = gf_journal_calls_done(&copy->journal, copy->frame)};
    if (!gf_machine_seek_slice(copy, call, error))
        return false;
    GfBacktrace *backtrace = gf_backtrace_new(copy->symbols, fault, 1);
    GfTraceRequest request = {.wants = GF_TRACE_FLOW | GF_LISTEN_IN_CALLS};
    if (!gf_machine_listen(copy, &request, follow_call, backtrace, error))
        return false;
    if (!gf_machine_play_slice(copy, false, error))
        return false;
    GF_AUTO char *text = gf_strdup(gf_backtrace_of(backtrace, 0));
    /* No event marks the entry of a function that is itself an assert screen. */
    if (!text)
        text = gf_backtrace_now(backtrace, fault->instruction);
    gf_pack_text(answer, text);
    return true;
}

/* To free, or NULL. */
static char *find_backtrace(GfMachine *machine, GfFault fault) {
    if (!machine->explains_crashes)
        return NULL;
    g_autoptr(GBytes) answer = gf_machine_second_run(machine, trace_call, &fault, &(GfError){0});
    if (!answer)
        return NULL;
    GfUnpacker in = gf_unpacker(answer);
    GF_AUTO char *calls = gf_unpack_text(&in);
    char *game = calls ? g_strrstr(calls, " < (interrupt)") : NULL;
    if (game)
        *game = '\0';
    return calls ? gf_format("%s < (the test)", calls) : NULL;
}

static void trace_hazards(GfMachine *machine, size_t first) {
    for (size_t i = first; i < arrlenu(machine->hazards.list); i++) {
        GfHazard *hazard = &machine->hazards.list[i];
        if (!gf_hazard_is_pending(hazard))
            continue;
        hazard->backtrace = i - first < MOST_BACKTRACES ? find_backtrace(machine, hazard->fault) : NULL;
        hazard->is_traced = true;
    }
}

bool gf_check_call_end(GfMachine *machine, const char *function, size_t first_hazard, GfError *error) {
    trace_hazards(machine, first_hazard);
    const GfCallEnd *end = &machine->call_end;
    if (!end->has_fault && end->result.end == GF_CALL_RETURNED)
        return true;
    if (!end->has_fault)
        return gf_fail_as(error, GF_ERROR_CRASH,
                          "the call of %s did not return: it met a crash that the test allows", function);
    GF_AUTO char *fault = gf_fault_text(machine, &end->fault);
    /* It gets no backtrace, since tracing every turn of the loop would take minutes on openMSX. */
    if (end->fault.kind == GF_CRASH_HANG)
        return gf_fail_as(error, GF_ERROR_CRASH,
                          "the call of %s did not return from an endless loop: %s\n"
                          "  no frame passes and no interrupt comes during a call, so it cannot wait for one",
                          function, fault);
    gf_fail_as(error, GF_ERROR_CRASH, "the call of %s crashed: %s", function, fault);
    GF_AUTO char *backtrace = find_backtrace(machine, end->fault);
    return backtrace ? gf_error_append(error, "\n  backtrace: %s", backtrace) : false;
}
