#include "machine/source/call_stack.h"

#include <string.h>

#include "machine/timeline/seek.h"

bool gf_follow_calls(GfMachine *machine, GfEventSink sink, void *user, GfError *error) {
    GfTraceRequest request = {.wants = GF_TRACE_FLOW | GF_TRACE_NO_INNER_JUMPS | GF_LISTEN_IN_CALLS};
    return gf_machine_listen(machine, &request, sink, user, error);
}

static bool go_to(GfMachine *copy, int frame, GfError *error) {
    if (frame < copy->frame && !gf_timeline_rewind_before(copy, frame + 1, error))
        return false;
    return gf_timeline_advance(copy, frame - copy->frame, (GfInput){0}, false, error) != GF_FRAMES_FAILED;
}

bool gf_seek_following_calls(GfMachine *copy, int frame, GfBacktrace *backtrace, GfError *error) {
    if (!go_to(copy, GF_MAX(frame - GF_TRACED_FRAMES, 0), error))
        return false;
    if (!gf_follow_calls(copy, gf_backtrace_feed, backtrace, error))
        return false;
    return go_to(copy, frame, error);
}

bool gf_play_to_next_frame(GfMachine *copy, GfError *error) {
    if (copy->frame >= copy->journal.last_frame)
        return gf_timeline_repeat_actions(copy, error);
    return gf_timeline_advance(copy, 1, (GfInput){0}, false, error) != GF_FRAMES_FAILED;
}

/* Start-up is known only to a trace that saw it, and the answer should not depend on that. */
static void cut_after_main(char *text) {
    char *end = NULL;
    for (char *call = text, *next; (next = strstr(call, " < ")); call = next + strlen(" < "))
        if (g_str_has_prefix(call, "main "))
            end = next;
    if (end)
        *end = '\0';
}

char *gf_backtrace_at_hit(const GfBacktrace *backtrace, const GfHit *hit) {
    char *text = hit->cpu == GF_MAIN_CPU ? gf_backtrace_now(backtrace, hit->instruction) : NULL;
    if (text)
        cut_after_main(text);
    return text;
}
