#include "profile/main_code.h"

#include "base/memory.h"
#include "console/console.h"

static void end_call(GfMainCode *code) {
    if (arrlen(code->calls))
        (void)arrpop(code->calls);
    code->level--;
}

static void follow_branch(GfMainCode *code, const GfEvent *event) {
    bool was_outermost = arrlen(code->calls) == 0;
    while (arrlen(code->calls) && event->sp > arrlast(code->calls).sp)
        end_call(code);
    /* Thumb code also uses its call instruction for long jumps, which never return. */
    uint32_t reached = event->kind == GF_EVENT_CALL ? event->from : event->to;
    for (ptrdiff_t i = arrlen(code->calls) - 1; i >= 0 && code->calls[i].sp == event->sp; i--)
        while (i < arrlen(code->calls) && code->calls[i].return_to == reached)
            end_call(code);

    if (event->kind == GF_EVENT_RETURN && was_outermost)
        end_call(code);
    if (event->kind == GF_EVENT_CALL) {
        arrput(code->calls, ((GfOpenCall){event->from, event->sp}));
        code->level++;
    }
}

static GfMainEvent resume(GfMainCode *code, const GfEvent *event) {
    if (code->interrupts == 0) {
        gf_main_code_free(code);
        return GF_MAIN_WAS_A_HANDLER;
    }
    code->interrupts--;
    if (code->interrupts > 0)
        return GF_MAIN_NOTHING;
    return event->to == code->interrupted_at ? GF_MAIN_RESUMED : GF_MAIN_SWITCHED;
}

GfMainEvent gf_main_code_follow(GfMainCode *code, const GfEvent *event) {
    if (event->cpu != GF_MAIN_CPU)
        return GF_MAIN_NOTHING;
    if (event->kind == GF_EVENT_START) {
        code->interrupts = 0;
        return GF_MAIN_START;
    }
    if (event->kind == GF_EVENT_FRAME)
        return GF_MAIN_FRAME;
    if (event->kind == GF_EVENT_RESUME)
        return resume(code, event);
    if (code->interrupts > 0) {
        code->interrupts += event->kind == GF_EVENT_INTERRUPT;
        return GF_MAIN_NOTHING;
    }
    if (event->kind == GF_EVENT_INTERRUPT) {
        code->interrupts = 1;
        code->interrupted_at = event->from;
        return GF_MAIN_INTERRUPTED;
    }
    if (gf_event_is_branch(event->kind)) {
        follow_branch(code, event);
        return GF_MAIN_STEP;
    }
    if (event->kind == GF_EVENT_WAIT)
        return GF_MAIN_STEP;
    return event->kind == GF_EVENT_WAKE ? GF_MAIN_WAKE : GF_MAIN_NOTHING;
}

uint32_t gf_main_code_call_from(const GfMainCode *code, int level) {
    ptrdiff_t position = arrlen(code->calls) - (code->level - level);
    return position >= 0 && position < arrlen(code->calls) ? code->calls[position].return_to : 0;
}

void gf_main_code_free(GfMainCode *code) {
    arrfree(code->calls);
    *code = (GfMainCode){0};
}
