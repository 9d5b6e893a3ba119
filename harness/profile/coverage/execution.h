/* How often each address of the main CPU's code has run, from a trace: between one branch and the next, the
   CPU runs straight. */
#pragma once

#include "console/trace.h"
#include "profile/symbols.h"

typedef struct GfExecution GfExecution;

/* Under GF_TRACE_EVERY_BRANCH, exactly the addresses that ran are counted. Without it, a loop that waits may
   count only at its start. */
GfExecution *gf_execution_new(bool has_every_branch);
/* Takes NULL too. */
void gf_execution_free(GfExecution *execution);
/* A GfEventSink. */
void gf_execution_feed(void *execution, const GfEvent *events, size_t count);

/* Addresses that have all run equally often. */
typedef struct {
    uint32_t start, end;
    uint64_t count;
} GfCountedRange;

/* Gives the counts up to the last frame's end, and starts again from 0. They are an stb_ds array in the order
   of the linker's addresses, with no range that has not run. */
GfCountedRange *gf_execution_take(GfExecution *execution, const GfSymbols *symbols);
/* Adds counts that were taken from another. */
void gf_execution_add(GfExecution *execution, const GfCountedRange *ranges);
/* The highest count of any of these addresses. */
uint64_t gf_highest_count(const GfCountedRange *ranges, uint32_t start, uint32_t size);
