#include "machine/fault/backtraces.h"

#include "base/pack.h"
#include "machine/timeline/seek.h"
#include "profile/backtrace.h"

/* How long before a fault its second run starts to follow calls. */
enum { TRACED_FRAMES = 60 };
/* How long after a hang began the CPU is surely inside its loop. */
enum { HANG_SETTLING_FRAMES = 2 };

typedef struct {
    const GfFault *faults;
    const int *frames;
} Question;

static bool listen_from(GfMachine *copy, int frame, GfBacktrace *backtrace, GfError *error) {
    gf_machine_unlisten(copy, gf_backtrace_feed, backtrace);
    if (gf_timeline_seek(copy, frame, error) != GF_FRAMES_RAN)
        return false;
    return gf_machine_listen(copy, &(GfTraceRequest){.wants = GF_TRACE_EXACT_FAULTS | GF_TRACE_FLOW},
                             gf_backtrace_feed, backtrace, error);
}

/* The copy stands at the end of the fault's frame. */
static char *text_for(GfMachine *copy, const GfBacktrace *backtrace, const GfFault *fault, size_t index) {
    /* The calls of another CPU are not followed, and those of the main one would mislead. */
    if (fault->cpu != GF_MAIN_CPU)
        return NULL;
    if (fault->kind != GF_CRASH_HANG)
        return gf_strdup(gf_backtrace_of(backtrace, index));
    /* No event marks a hang, but its calls stay in progress. */
    gf_timeline_seek(copy, copy->frame + HANG_SETTLING_FRAMES, &(GfError){0});
    return gf_backtrace_now(backtrace, fault->instruction);
}

/* The copy's process ends after this, so the backtrace is not freed. */
static bool trace_faults(GfMachine *copy, void *user, GByteArray *answer, GfError *error) {
    const Question *question = user;
    GfBacktrace *backtrace = gf_backtrace_new(copy->symbols, question->faults, arrlenu(question->faults));
    for (ptrdiff_t i = 0; i < arrlen(question->faults); i++) {
        int start = GF_MAX(question->frames[i] - TRACED_FRAMES, 0);
        bool is_listening = i > 0 && start <= copy->frame;
        if (!is_listening && !listen_from(copy, start, backtrace, error))
            return false;
        if (question->frames[i] > copy->frame)
            gf_timeline_seek(copy, question->frames[i], error);
        GF_AUTO char *text = text_for(copy, backtrace, &question->faults[i], (size_t)i);
        gf_pack_text(answer, text);
    }
    return true;
}

char **gf_machine_backtraces(GfMachine *machine, const GfFault *faults, const int *frames) {
    g_autoptr(GBytes) answer =
        gf_machine_second_run(machine, trace_faults, &(Question){faults, frames}, &(GfError){0});
    GfUnpacker in = answer ? gf_unpacker(answer) : (GfUnpacker){0};
    char **backtraces = NULL;
    for (ptrdiff_t i = 0; i < arrlen(faults); i++)
        arrput(backtraces, answer ? gf_unpack_text(&in) : NULL);
    return backtraces;
}
