/* Counting: cycles go to the node of the innermost call, and a call's own figures are taken when it ends. */
#include "profile/tally.h"

enum { MOST_OPEN_SECTIONS = 64 };

/* The instruction that is blamed for the cycles of a compiler's helper, and of all that it calls; else 0. */
static uint32_t blamed_address(const GfProfiler *profiler, const GfCall *call) {
    if (call == profiler->calls || call->entrance == GF_BY_INTERRUPT)
        return 0;
    if (call[-1].blamed_address || call->function == GF_NONE ||
        !profiler->figures.functions[call->function].is_helper)
        return call[-1].blamed_address;
    return call->entrance == GF_BY_CALL ? call->return_to - 1 : profiler->last_branch;
}

void gf_tally_enter(GfProfiler *profiler) {
    GfCall *call = &arrlast(profiler->calls);
    bool is_first = call == profiler->calls;
    uint32_t node = is_first ? GF_ROW_OTHER : call[-1].inner_node;
    if (call->entrance == GF_BY_INTERRUPT)
        node = GF_ROW_INTERRUPTS;
    gf_count_open(profiler, &call->count, call->entrance == GF_BY_STUB ? GF_NONE : call->function, node,
                  is_first ? 0 : call[-1].inner_depth);
    call->copy = GF_OWN_CODE;
    call->inner_node = call->count.node;
    call->inner_depth = call->count.depth;
    if (profiler->desc.counts_blocks)
        call->blamed_address = blamed_address(profiler, call);
}

void gf_tally_leave(GfProfiler *profiler, bool has_ended) {
    GfCall *call = &arrlast(profiler->calls);
    if (call->copy != GF_OWN_CODE)
        gf_inlined_leave_all(profiler, has_ended);
    (void)arrpop(profiler->calls);
    gf_count_close(profiler, &call->count, call->function);
    if (!has_ended || !call->is_counted || !call->count.is_shown)
        return;
    uint64_t cycles = profiler->level.work - call->count.work_at_entry;
    gf_note_slowest(profiler, &profiler->figures.functions[call->function].slowest_called, cycles,
                    profiler->level.excused - call->count.excused_at_entry);
    if (call->is_part_of_inlined)
        return;
    gf_count_call(profiler, call->function, cycles);
    profiler->figures.nodes[call->count.node].calls++;
}

void gf_tally_replace_with_caller(GfProfiler *profiler, const GfCall *caller) {
    GfCall callee = profiler->calls[0];
    while (arrlen(profiler->calls))
        gf_tally_leave(profiler, true);
    arrput(profiler->calls, *caller);
    gf_tally_enter(profiler);
    GfCall *call = &profiler->calls[0];
    call->count.entered = callee.count.entered;
    call->count.work_at_entry = callee.count.work_at_entry;
    /* One that has been seen before may have been given these cycles already, as a callee of the callee. */
    if (!call->count.is_shown || call->function == callee.function ||
        profiler->states[call->function].frame_total || profiler->figures.functions[call->function].total) {
        call->count.entered = profiler->charged_until;
        return;
    }
    call->count.work_settled = callee.count.work_settled;
    profiler->figures.functions[call->function].total +=
        callee.count.work_settled - callee.count.work_at_entry;
    if (callee.count.is_shown)
        gf_move_under_caller(profiler, call->count.node, callee.count.node);
    GfSlice *slices = profiler->detail.slices;
    for (ptrdiff_t i = 0; i < arrlen(slices); i++)
        slices[i].depth += profiler->frame.start + slices[i].start >= callee.count.entered;
}

static void settle_section(GfProfiler *profiler, ptrdiff_t index, uint64_t work) {
    GfOpenSection *section = &profiler->sections[index];
    gf_add_to_total(profiler, section->function, &section->work_settled, work);
    if (profiler->desc.wants_detail)
        gf_add_slice(profiler, &profiler->detail.sections, section->function, (uint32_t)index,
                     section->entered);
}

static void count_section(GfProfiler *profiler, const GfOpenSection *section) {
    uint64_t cycles = profiler->level.work - section->work_at_entry;
    gf_count_call(profiler, section->function, cycles);
    gf_note_slowest(profiler, &profiler->figures.functions[section->function].slowest_called, cycles,
                    profiler->level.excused - section->excused_at_entry);
}

/* An end with no name closes the innermost section. One that begins again was left without its marker. */
void gf_tally_section(GfProfiler *profiler, const GfEvent *event) {
    bool begins = event->kind == GF_EVENT_SECTION_BEGIN, is_named = event->text && event->text[0];
    uint32_t row = is_named ? gf_row_named(profiler, event->text, 0, true) : GF_NONE;
    uint64_t work = profiler->level.work;
    for (ptrdiff_t i = arrlen(profiler->sections) - 1; i >= 0; i--) {
        const GfOpenSection *section = &profiler->sections[i];
        if (section->level != profiler->interrupts)
            break;
        if (is_named ? section->function == row : !begins) {
            settle_section(profiler, i, work);
            if (!begins)
                count_section(profiler, section);
            arrdel(profiler->sections, i);
            break;
        }
    }
    if (begins && row != GF_NONE && arrlen(profiler->sections) < MOST_OPEN_SECTIONS)
        arrput(profiler->sections, ((GfOpenSection){row, profiler->interrupts, profiler->charged_until, work,
                                                    work, profiler->level.excused}));
}

static const GfLevel *level_at(const GfProfiler *profiler, uint32_t interrupts) {
    return interrupts == profiler->interrupts ? &profiler->level : &profiler->outer_levels[interrupts];
}

uint64_t gf_profiler_open_call(const GfProfiler *profiler, uint32_t row) {
    uint32_t interrupts = 0;
    const GfOpenCopy *open = profiler->open_copies;
    for (ptrdiff_t i = 0; i < arrlen(profiler->calls); i++) {
        const GfCall *call = &profiler->calls[i];
        interrupts += call->entrance == GF_BY_INTERRUPT;
        uint64_t work = level_at(profiler, interrupts)->work;
        if (call->function == row && call->is_counted)
            return work - call->count.work_at_entry;
        for (uint32_t left = profiler->copies[call->copy].depth; left > 0; left--, open++)
            if (profiler->copies[open->copy].function == row && open->is_counted)
                return work - open->count.work_at_entry;
    }
    for (ptrdiff_t i = 0; i < arrlen(profiler->sections); i++)
        if (profiler->sections[i].function == row)
            return level_at(profiler, profiler->sections[i].level)->work -
                   profiler->sections[i].work_at_entry;
    return 0;
}

void gf_tally_settle(GfProfiler *profiler) {
    uint32_t interrupts = 0;
    GfOpenCopy *open = profiler->open_copies;
    for (GfCall *call = profiler->calls; call <= &arrlast(profiler->calls); call++) {
        interrupts += call->entrance == GF_BY_INTERRUPT;
        uint64_t work = level_at(profiler, interrupts)->work;
        gf_count_settle(profiler, &call->count, call->function, work);
        for (uint32_t left = profiler->copies[call->copy].depth; left > 0; left--, open++)
            gf_count_settle(profiler, &open->count, profiler->copies[open->copy].function, work);
    }
    gf_inlined_end_frame(profiler);
    for (ptrdiff_t i = 0; i < arrlen(profiler->sections); i++)
        settle_section(profiler, i, level_at(profiler, profiler->sections[i].level)->work);
}
