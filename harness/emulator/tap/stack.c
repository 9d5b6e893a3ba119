#include "emulator/tap/stack.h"

#include "base/memory.h"

/* The most that alignment leaves unused at the end of a section. */
enum { LARGEST_PADDING = 7 };

/* A stack inside a variable has all of it. Any other has the gap that it lies in. */
static uint32_t find_floor(const GfStack *stack) {
    const GfRamLayout *layout = stack->desc.layout;
    uint32_t next_byte = stack->sp - 1;
    GfRange variable, section;
    if (gf_ranges_find(layout->variables, next_byte, &variable))
        return variable.start;
    gf_ranges_find(layout->sections, next_byte, &section);
    uint32_t floor = GF_MAX(variable.start, section.start);
    if (stack->heap.start > next_byte)
        return floor;
    return GF_MAX(floor, gf_range_holds(stack->heap, next_byte) ? stack->heap.start : stack->heap.end);
}

void gf_stack_set_heap(GfStack *stack, GfRange heap) {
    stack->heap = heap;
    stack->floor = stack->sp ? find_floor(stack) : 0;
}

void gf_stack_forget(GfStack *stack) {
    stack->sp = stack->top = stack->floor = 0;
}

static void mark_popped(const GfStack *stack, uint32_t from, uint32_t to) {
    GfShadow *shadow = stack->desc.shadow;
    if (from >= shadow->address && to - shadow->address <= shadow->size)
        gf_shadow_mark_unwritten(shadow, from - shadow->address, to - from);
}

/* Padding has no name to report, so the variable below it stands in. */
static uint32_t find_hit(const GfStack *stack) {
    uint32_t hit = stack->floor - 1;
    GfRange gap;
    if (gf_range_holds(stack->heap, hit) || gf_ranges_find(stack->desc.layout->variables, hit, &gap))
        return hit;
    return hit - gap.start < LARGEST_PADDING ? gap.start - 1 : hit;
}

void gf_stack_move(GfStack *stack, uint32_t sp, uint32_t pc) {
    const GfStackDesc *desc = &stack->desc;
    uint32_t old_sp = stack->sp, old_pc = stack->pc;
    stack->sp = sp;
    stack->pc = pc;
    /* Only what was seen to grow is marked, since a rise past that may cross another stack's live frames. */
    if (sp >= old_sp && sp <= stack->top) {
        mark_popped(stack, old_sp, sp);
        return;
    }
    if (sp < old_sp && (old_sp - sp <= GF_LARGEST_PUSH || desc->makes_frame(desc->user, old_pc, pc))) {
        if (sp < stack->floor && old_sp >= stack->floor)
            desc->overflows(desc->user, pc, find_hit(stack));
        return;
    }
    stack->top = sp;
    stack->floor = find_floor(stack);
}
