/* The call tree's nodes, the slices of a frame, and the rows for waiting and stalls. */
#include "profile/tally.h"

/* Past this many, new paths through the program are not told apart. */
enum { MOST_NODES = 250000, MOST_SLICES = 20000 };

uint32_t gf_tally_add_node(GfProfiler *profiler, uint32_t parent, uint32_t function) {
    GfFigures *figures = &profiler->figures;
    uint32_t node = (uint32_t)arrlen(figures->nodes), blamed = node;
    if (node >= GF_ROOT_NODES && parent >= GF_ROOT_NODES) {
        bool is_below_helper = figures->nodes[parent].blamed != parent;
        if (is_below_helper || figures->functions[function].is_helper)
            blamed = figures->nodes[parent].blamed;
    }
    arrput(figures->nodes, ((GfNode){.function = function, .parent = parent, .blamed = blamed}));
    arrput(profiler->node_cycles, 0);
    return node;
}

static uint64_t child_key(uint32_t parent, uint32_t function) {
    return (uint64_t)parent << 32 | function;
}

uint32_t gf_find_child(GfProfiler *profiler, uint32_t parent, uint32_t function) {
    uint64_t key = child_key(parent, function);
    ptrdiff_t known = hmgeti(profiler->children, key);
    if (known >= 0)
        return profiler->children[known].value;
    if (arrlen(profiler->node_cycles) >= MOST_NODES && parent != GF_ROW_OTHER)
        return gf_find_child(profiler, GF_ROW_OTHER, function);
    uint32_t node = gf_tally_add_node(profiler, parent, function);
    hmput(profiler->children, key, node);
    return node;
}

void gf_move_under_caller(GfProfiler *profiler, uint32_t parent, uint32_t node) {
    uint32_t function = profiler->figures.nodes[node].function;
    uint64_t old_key = child_key(GF_ROW_OTHER, function), new_key = child_key(parent, function);
    if (hmgeti(profiler->children, new_key) >= 0)
        return;
    (void)hmdel(profiler->children, old_key);
    hmput(profiler->children, new_key, node);
    profiler->figures.nodes[node].parent = parent;
}

void gf_drop_shortest_slices(GfSlice **slices, size_t most) {
    for (uint64_t shortest = 2; arrlenu(*slices) > most; shortest *= 2) {
        size_t kept = 0;
        for (size_t i = 0; i < arrlenu(*slices); i++)
            if ((*slices)[i].cycles >= shortest)
                (*slices)[kept++] = (*slices)[i];
        arrsetlen(*slices, kept);
    }
}

void gf_add_slice(GfProfiler *profiler, GfSlice **slices, uint32_t function, uint32_t depth, uint64_t since) {
    since = GF_MAX(since, profiler->frame.start);
    GfSlice slice = {function, depth, (uint32_t)(since - profiler->frame.start),
                     (uint32_t)(profiler->charged_until - since)};
    GfSlice *last = arrlen(*slices) ? &arrlast(*slices) : NULL;
    if (last && function < GF_FIRST_FUNCTION && last->function == function && last->depth == depth &&
        last->start + last->cycles == slice.start) {
        last->cycles += slice.cycles;
        return;
    }
    if (arrlen(*slices) == MOST_SLICES)
        gf_drop_shortest_slices(slices, MOST_SLICES / 2);
    if (slice.cycles)
        arrput(*slices, slice);
}

/* A stall hangs below the call that it holds up. Waiting, and a stall during it, belong to no call. */
static void charge_to_row(GfProfiler *profiler, uint32_t row, uint64_t until) {
    const GfCall *top = &arrlast(profiler->calls);
    uint64_t since = profiler->charged_until;
    bool is_work = !gf_is_waiting(&profiler->level);
    gf_add_cycles(profiler, gf_child_of(profiler, is_work ? top->inner_node : GF_ROW_OTHER, row),
                  (uint32_t)(until - since));
    profiler->level.work += is_work ? until - since : 0;
    profiler->waited += row == GF_ROW_WAITING ? until - since : 0;
    if (!is_work && !profiler->interrupts && !profiler->has_waited) {
        profiler->has_waited = true;
        profiler->main_work = profiler->level.work;
    }
    profiler->excess.not_running += until - since;
    profiler->charged_until = until;
    if (profiler->desc.wants_detail)
        gf_add_slice(profiler, &profiler->detail.slices, row, top->inner_depth, since);
}

void gf_charge_stall_and_wait(GfProfiler *profiler, uint64_t now) {
    if (profiler->stalled_until > profiler->charged_until)
        charge_to_row(profiler, GF_ROW_STALLS, GF_MIN(now, profiler->stalled_until));
    if (now > profiler->charged_until && gf_is_waiting(&profiler->level))
        charge_to_row(profiler, GF_ROW_WAITING, now);
}
