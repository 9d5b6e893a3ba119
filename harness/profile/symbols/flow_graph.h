/* The instructions of one function, and which can follow which. A call is taken to return. */
#pragma once

#include "profile/source.h"

typedef struct {
    uint32_t address;
    GfInstruction instruction;
    uint32_t inlined_call; /* the innermost that holds it, or GF_NOT_INLINED */
    bool is_jumped_to;
    uint32_t last_walk; /* the last that reached it */
} GfFlowNode;

/* The lists are stb_ds arrays. */
typedef struct {
    uint32_t start, size;
    GfFlowNode **by_offset;
    GfFlowNode **nodes;
    GfFlowNode **cases; /* code that only a jump through a table reaches */
    uint32_t walks;
    uint64_t steps; /* of all walks */
} GfFlowGraph;

/* Of the function that holds an address. It has no nodes if there is none, or its code cannot be read. */
GfFlowGraph gf_flow_graph(GfSymbols *symbols, uint32_t address);
void gf_flow_graph_free(GfFlowGraph *graph);

/* Or NULL, if no instruction of the function starts there. */
GfFlowNode *gf_flow_node_at(const GfFlowGraph *graph, uint32_t address);
/* The instruction that is sure to come next, or NULL. */
GfFlowNode *gf_flow_only_successor(const GfFlowGraph *graph, const GfFlowNode *node);

typedef bool GfFlowTest(void *user, const GfFlowNode *node);

/* Goes on from some instructions, along every path, as far as those that pass a test. Gives all that it
   reaches, those included, as an stb_ds array to free. A source is among them only if a path leads to it. */
GfFlowNode **gf_flow_walk(GfFlowGraph *graph, GfFlowNode *const *sources, size_t count, GfFlowTest *stops,
                          void *user);

static inline bool gf_flow_last_walk_reached(const GfFlowGraph *graph, const GfFlowNode *node) {
    return node->last_walk == graph->walks;
}
