#include "profile/symbols/flow_graph.h"

#include "profile/symbols/table.h"

/* A symbol with no size of its own may reach over megabytes of data. */
enum { LONGEST_FUNCTION = 1 << 20 };

GfFlowNode *gf_flow_node_at(const GfFlowGraph *graph, uint32_t address) {
    return address - graph->start < graph->size ? graph->by_offset[address - graph->start] : NULL;
}

static bool jumps_to_target(const GfInstruction *instruction) {
    return instruction->flow == GF_JUMPS && instruction->has_target;
}

static bool jumps_through_table(const GfInstruction *instruction) {
    return instruction->flow == GF_JUMPS && !instruction->has_target;
}

/* Gives NULL if the instruction is known already, or is none of this function. */
static GfFlowNode *add_node(GfFlowGraph *graph, GfSymbols *symbols, uint32_t address) {
    GfFlowNode node = {.address = address};
    if (address - graph->start >= graph->size || gf_flow_node_at(graph, address))
        return NULL;
    if (!gf_symbols_decode(symbols, address, &node.instruction))
        return NULL;
    GfInstruction *instruction = &node.instruction;
    bool leads_inside =
        instruction->target > graph->start && instruction->target - graph->start < graph->size;
    /* Thumb's far jump is a `bl`. So is its long call, but that leads to a `bx`. */
    if (instruction->flow == GF_CALLS && instruction->has_target && leads_inside) {
        GfInstruction target;
        if (gf_symbols_decode(symbols, instruction->target, &target) && gf_instruction_may_run_on(&target))
            instruction->flow = GF_JUMPS;
    }
    node.inlined_call = gf_index_range_at(&symbols->source, address).inlined_call;
    arrput(graph->nodes, gf_memdup(&node, sizeof node));
    graph->by_offset[address - graph->start] = arrlast(graph->nodes);
    return arrlast(graph->nodes);
}

/* Adds the successors of the nodes from a position in the list on, and theirs. */
static void add_successors(GfFlowGraph *graph, GfSymbols *symbols, size_t first) {
    for (size_t i = first; i < arrlenu(graph->nodes); i++) {
        const GfFlowNode *node = graph->nodes[i];
        if (gf_instruction_may_run_on(&node->instruction))
            add_node(graph, symbols, node->address + node->instruction.size);
        if (!jumps_to_target(&node->instruction))
            continue;
        add_node(graph, symbols, node->instruction.target);
        GfFlowNode *target = gf_flow_node_at(graph, node->instruction.target);
        if (target)
            target->is_jumped_to = true;
    }
}

/* A table of jumps is not read. Each statement that nothing else leads to is taken for one of its cases. */
static void add_cases(GfFlowGraph *graph, GfSymbols *symbols) {
    size_t count;
    const GfLineRow *rows = gf_symbols_lines(symbols, &count);
    for (size_t i = GF_COUNT_UP_TO(rows, address, graph->start);
         i < count && rows[i].address - graph->start < graph->size; i++) {
        GfFlowNode *node = rows[i].is_statement ? add_node(graph, symbols, rows[i].address) : NULL;
        if (!node)
            continue;
        arrput(graph->cases, node);
        add_successors(graph, symbols, arrlenu(graph->nodes) - 1);
    }
}

GfFlowGraph gf_flow_graph(GfSymbols *symbols, uint32_t address) {
    GfCodeRange function = gf_symbols_range_at(symbols, address);
    if (!function.symbol || function.size > LONGEST_FUNCTION)
        return (GfFlowGraph){0};
    GfFlowGraph graph = {function.start, function.size,
                         .by_offset = gf_alloc(function.size, sizeof(GfFlowNode *))};
    add_node(&graph, symbols, graph.start);
    add_successors(&graph, symbols, 0);
    add_cases(&graph, symbols);
    return graph;
}

void gf_flow_graph_free(GfFlowGraph *graph) {
    for (ptrdiff_t i = 0; i < arrlen(graph->nodes); i++)
        free(graph->nodes[i]);
    arrfree(graph->nodes);
    arrfree(graph->cases);
    free(graph->by_offset);
}

GfFlowNode *gf_flow_only_successor(const GfFlowGraph *graph, const GfFlowNode *node) {
    const GfInstruction *instruction = &node->instruction;
    if (instruction->flow == GF_RUNS_ON || instruction->flow == GF_CALLS)
        return gf_flow_node_at(graph, node->address + instruction->size);
    if (jumps_to_target(instruction) && !instruction->is_conditional)
        return gf_flow_node_at(graph, instruction->target);
    return NULL;
}

static void reach(const GfFlowGraph *graph, GfFlowNode *node, GfFlowNode ***reached) {
    if (!node || gf_flow_last_walk_reached(graph, node))
        return;
    node->last_walk = graph->walks;
    arrput(*reached, node);
}

static void reach_successors(GfFlowGraph *graph, const GfFlowNode *node, GfFlowNode ***reached) {
    const GfInstruction *instruction = &node->instruction;
    graph->steps++;
    if (gf_instruction_may_run_on(instruction))
        reach(graph, gf_flow_node_at(graph, node->address + instruction->size), reached);
    if (jumps_to_target(instruction))
        reach(graph, gf_flow_node_at(graph, instruction->target), reached);
    for (ptrdiff_t i = 0; jumps_through_table(instruction) && i < arrlen(graph->cases); i++)
        reach(graph, graph->cases[i], reached);
}

GfFlowNode **gf_flow_walk(GfFlowGraph *graph, GfFlowNode *const *sources, size_t count, GfFlowTest *stops,
                          void *user) {
    GfFlowNode **reached = NULL;
    graph->walks++;
    for (size_t i = 0; i < count; i++)
        reach_successors(graph, sources[i], &reached);
    for (ptrdiff_t i = 0; i < arrlen(reached); i++)
        if (!stops(user, reached[i]))
            reach_successors(graph, reached[i], &reached);
    return reached;
}
