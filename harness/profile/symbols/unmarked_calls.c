/* Where an inlined call begins, if the DWARF does not say. Clang never does, and GCC with LTO often does not.
   The call's lowest address will not do: the compiler may have hoisted that instruction out of the caller's
   loop, copied the call's start, or laid the start out after the rest. So the code itself is read, for
   instructions of which each call passes one. */
#include "profile/symbols/flow_graph.h"
#include "profile/symbols/table.h"

enum { MOST_HOISTED = 24, LONGEST_STRAIGHT_RUN = 64 };
/* In one function. Its further calls are then taken to begin at their first range. */
enum { MOST_STEPS = 10000000 };

/* The lists are stb_ds arrays. */
typedef struct {
    GfSymbols *symbols;
    GfFlowGraph *graph;
    uint32_t call;
    GfFlowNode **own; /* the call's instructions, with those of the calls that it holds */
    GfFlowNode **hoisted, **entries;
} Search;

static bool is_among(GfFlowNode *const *nodes, const GfFlowNode *node) {
    for (ptrdiff_t i = 0; i < arrlen(nodes); i++)
        if (nodes[i] == node)
            return true;
    return false;
}

/* A call comes after the one that holds it. */
static bool is_own(const Search *search, const GfFlowNode *node) {
    uint32_t call = node ? node->inlined_call : GF_NOT_INLINED;
    while (call != GF_NOT_INLINED && call > search->call)
        call = search->symbols->source.inlined_calls[call].caller;
    return call == search->call;
}

/* Compilers move other instructions freely, but leave these in the order of the source. */
static bool is_test_or_call(const GfFlowNode *node) {
    const GfInstruction *instruction = &node->instruction;
    return instruction->flow == GF_CALLS || (instruction->flow == GF_JUMPS && instruction->is_conditional);
}

/* The GfFlowTests. `user` is the search. */

/* An instruction that shows the inlined call to be over. */
static bool is_callers_step(void *user, const GfFlowNode *node) {
    return is_test_or_call(node) && !is_own(user, node);
}

static bool is_body(void *user, const GfFlowNode *node) {
    const Search *search = user;
    return is_own(search, node) && !is_among(search->hoisted, node);
}

static bool is_entry(void *user, const GfFlowNode *node) {
    const Search *search = user;
    return is_among(search->entries, node);
}

static bool is_call_or_own_test(void *user, const GfFlowNode *node) {
    return node->instruction.flow == GF_CALLS || (is_test_or_call(node) && is_own(user, node));
}

/* Or NULL. The instruction itself counts. */
static GfFlowNode *next_test_or_call(const GfFlowGraph *graph, GfFlowNode *node) {
    for (int i = 0; node && i < LONGEST_STRAIGHT_RUN; i++) {
        if (is_test_or_call(node))
            return node;
        node = gf_flow_only_successor(graph, node);
    }
    return NULL;
}

/* Whether a test of the caller's leads, with no call between, to a test or a call of the inlined one. */
static bool guards_call(Search *search, GfFlowNode *test) {
    if (!test || test->instruction.flow == GF_CALLS || is_own(search, test))
        return false;
    GfFlowNode **reached = gf_flow_walk(search->graph, &test, 1, is_call_or_own_test, search);
    bool guards = false;
    for (ptrdiff_t i = 0; i < arrlen(reached); i++)
        guards |= is_test_or_call(reached[i]) && is_own(search, reached[i]);
    arrfree(reached);
    return guards;
}

/* What was moved above the caller's test runs whether the call is made or not. */
static void find_hoisted_above_tests(Search *search) {
    const GfFlowNode *last_test = NULL;
    bool is_hoisted = false;
    for (ptrdiff_t i = 0; i < arrlen(search->own); i++) {
        GfFlowNode *test = next_test_or_call(search->graph, search->own[i]);
        if (test != last_test)
            is_hoisted = guards_call(search, test);
        last_test = test;
        if (is_hoisted)
            arrput(search->hoisted, search->own[i]);
    }
}

static void add_first_reached(Search *search) {
    GfFlowNode *start = search->graph->nodes[0];
    if (is_body(search, start)) {
        arrput(search->entries, start);
        return;
    }
    GfFlowNode **reached = gf_flow_walk(search->graph, &start, 1, is_body, search);
    for (ptrdiff_t i = 0; i < arrlen(reached); i++)
        if (is_body(search, reached[i]))
            arrput(search->entries, reached[i]);
    arrfree(reached);
}

static bool are_alike(GfSymbols *symbols, const GfFlowNode *a, const GfFlowNode *b) {
    if (a->inlined_call != b->inlined_call || a->instruction.flow != b->instruction.flow)
        return false;
    if (a->instruction.flow == GF_RUNS_ON &&
        (a->instruction.size != b->instruction.size || a->instruction.cycles != b->instruction.cycles))
        return false;
    return gf_symbols_line_at(symbols, a->address).line == gf_symbols_line_at(symbols, b->address).line;
}

/* Whether the same code follows both, up to its first test or call, or to where both leave the call. */
static bool is_copy(const Search *search, const GfFlowNode *a, const GfFlowNode *b) {
    for (int i = 0; i < LONGEST_STRAIGHT_RUN; i++) {
        if (!is_own(search, a) || !is_own(search, b))
            return is_own(search, a) == is_own(search, b);
        if (!are_alike(search->symbols, a, b))
            return false;
        if (a->instruction.flow != GF_RUNS_ON)
            return true;
        a = gf_flow_only_successor(search->graph, a);
        b = gf_flow_only_successor(search->graph, b);
    }
    return true;
}

/* Rotating, peeling or unrolling the caller's loop copies the start of a call in it. */
static void add_copies(Search *search) {
    for (ptrdiff_t i = 0, count = arrlen(search->entries); i < count; i++)
        for (ptrdiff_t k = 0; k < arrlen(search->own); k++) {
            GfFlowNode *node = search->own[k];
            if (is_copy(search, search->entries[i], node) && is_body(search, node) && !is_entry(search, node))
                arrput(search->entries, node);
        }
}

/* Whether an entry only prepares, on one of the paths to another, what the other paths have at hand. */
static bool runs_into_entry(Search *search, const GfFlowNode *entry) {
    const GfFlowNode *node = entry;
    for (int i = 0; node && i < LONGEST_STRAIGHT_RUN && !is_test_or_call(node); i++) {
        node = gf_flow_only_successor(search->graph, node);
        if (node != entry && is_entry(search, node))
            return true;
    }
    return false;
}

/* Of two entries that one call can pass, keeps the one that was found first. */
static void drop_later_entries(Search *search) {
    for (ptrdiff_t i = 0; i < arrlen(search->entries); i++) {
        GfFlowNode *entry = search->entries[i];
        GfFlowNode **reached = gf_flow_walk(search->graph, &entry, 1, is_callers_step, search);
        arrfree(reached);
        for (ptrdiff_t k = arrlen(search->entries) - 1; k >= 0; k--) {
            if (search->entries[k] == entry || !gf_flow_last_walk_reached(search->graph, search->entries[k]))
                continue;
            arrdel(search->entries, k);
            i -= k < i;
        }
    }
}

static void choose_entries(Search *search) {
    arrfree(search->entries);
    add_first_reached(search);
    for (ptrdiff_t i = arrlen(search->entries) - 1; i >= 0; i--)
        if (runs_into_entry(search, search->entries[i]))
            arrdel(search->entries, i);
    add_copies(search);
    drop_later_entries(search);
}

/* Whether the CPU can go from an instruction to the caller's code and back, and pass no entry. */
static bool repeats_without_entry(Search *search, GfFlowNode *node) {
    GfFlowNode **reached = gf_flow_walk(search->graph, &node, 1, is_entry, search);
    bool is_in_loop = gf_flow_last_walk_reached(search->graph, node);
    size_t count = 0;
    for (ptrdiff_t i = 0; is_in_loop && i < arrlen(reached); i++)
        if (is_callers_step(search, reached[i]))
            reached[count++] = reached[i];
    GfFlowNode **reached_again = gf_flow_walk(search->graph, reached, count, is_entry, search);
    arrfree(reached);
    arrfree(reached_again);
    return gf_flow_last_walk_reached(search->graph, node);
}

/* It is enough to try the last instruction of each stretch of the call's body. */
static bool misses_calls(Search *search) {
    for (ptrdiff_t i = 0; i < arrlen(search->own); i++) {
        GfFlowNode *node = search->own[i];
        bool is_last =
            !is_body(search, gf_flow_node_at(search->graph, node->address + node->instruction.size));
        if (is_last && is_body(search, node) && !is_entry(search, node) &&
            repeats_without_entry(search, node))
            return true;
    }
    return false;
}

/* Takes the entries for instructions that were hoisted out of a loop, and chooses again. Fails if they cannot
 * be. */
static bool pass_over_entries(Search *search) {
    ptrdiff_t count = arrlen(search->hoisted);
    for (ptrdiff_t i = 0; i < arrlen(search->entries); i++)
        if (!is_test_or_call(search->entries[i]))
            arrput(search->hoisted, search->entries[i]);
    if (arrlen(search->hoisted) == count)
        return false;
    choose_entries(search);
    return arrlen(search->entries) > 0;
}

/* A jump from a call's own code to its entry is a turn of a loop, and no new call. So a jump with which
   hoisted code ends is given to the caller. */
static void add_hoisted_jumps(Search *search, GfInlinedRange **jumps) {
    uint32_t caller = search->symbols->source.inlined_calls[search->call].caller;
    if (is_entry(search, search->graph->nodes[0]))
        return;
    GfFlowNode **reached = gf_flow_walk(search->graph, search->graph->nodes, 1, is_entry, search);
    for (ptrdiff_t i = 0; i < arrlen(reached); i++) {
        const GfFlowNode *node = reached[i];
        if (node->instruction.flow != GF_JUMPS || !is_own(search, node) || is_entry(search, node))
            continue;
        if (is_entry(search, gf_flow_only_successor(search->graph, node)))
            arrput(*jumps, ((GfInlinedRange){node->address, node->instruction.size, caller}));
    }
    arrfree(reached);
}

static void find_entries(Search *search) {
    for (ptrdiff_t i = 0; i < arrlen(search->graph->nodes); i++)
        if (is_own(search, search->graph->nodes[i]))
            arrput(search->own, search->graph->nodes[i]);
    find_hoisted_above_tests(search);
    size_t above_tests = arrlenu(search->hoisted);
    choose_entries(search);
    for (int passed = 0; misses_calls(search); passed++) {
        if (passed < MOST_HOISTED && pass_over_entries(search))
            continue;
        /* Hoisting was not the cause, so the first choice is the best. */
        arrsetlen(search->hoisted, above_tests);
        choose_entries(search);
        return;
    }
}

static bool needs_search(const GfFlowGraph *graph, const GfUnmarkedCall *call) {
    if (!graph->nodes || graph->steps > MOST_STEPS)
        return false;
    if (call->has_more_ranges)
        return true;
    for (uint32_t offset = 1; offset < call->first_range.size; offset++) {
        const GfFlowNode *node = gf_flow_node_at(graph, call->first_range.start + offset);
        if (node && node->is_jumped_to)
            return true;
    }
    return false;
}

static void add_entries(GfSymbols *symbols, GfFlowGraph *graph, const GfUnmarkedCall *call,
                        GfInlinedRange **jumps) {
    GfSourceIndex *index = &symbols->source;
    GfSourceFunction *function = &index->functions[index->inlined_calls[call->position].function];
    Search search = {symbols, graph, .call = call->position};
    if (needs_search(graph, call))
        find_entries(&search);
    for (ptrdiff_t i = 0; i < arrlen(search.entries); i++)
        arrput(function->entries, ((GfEntry){search.entries[i]->address, GF_ENTRY_INLINED, call->position}));
    if (arrlen(search.entries) > 0)
        add_hoisted_jumps(&search, jumps);
    else
        arrput(function->entries, ((GfEntry){call->first_range.start, GF_ENTRY_INLINED, call->position}));
    arrfree(search.own);
    arrfree(search.hoisted);
    arrfree(search.entries);
}

GfInlinedRange *gf_add_unmarked_entries(GfSymbols *symbols, const GfUnmarkedCall *calls) {
    GfInlinedRange *jumps = NULL;
    GfFlowGraph graph = {0};
    for (ptrdiff_t i = 0; i < arrlen(calls); i++) {
        /* The calls of one function come together. */
        if (calls[i].first_range.start - graph.start >= graph.size) {
            gf_flow_graph_free(&graph);
            graph = gf_flow_graph(symbols, calls[i].first_range.start);
        }
        add_entries(symbols, &graph, &calls[i], &jumps);
    }
    gf_flow_graph_free(&graph);
    return jumps;
}
