#include "runner/coverage.h"

#include "base/memory.h"

static bool has_functions(GfSymbols *symbols) {
    size_t count;
    gf_symbols_functions(symbols, &count);
    return count > 0;
}

GfExecution *gf_follow_coverage(GfMachine *machine, GfError *error) {
    if (!has_functions(gf_machine_symbols(machine))) {
        gf_error(error, "coverage needs symbols, and %s has none that name a function",
                 gf_info(machine)->rom);
        return NULL;
    }
    GfExecution *execution = gf_execution_new(true);
    GfTraceRequest request = {.wants = GF_TRACE_FLOW | GF_TRACE_EVERY_BRANCH | GF_LISTEN_IN_CALLS};
    if (gf_machine_listen(machine, &request, gf_execution_feed, execution, error))
        return execution;
    gf_execution_free(execution);
    gf_error_prefix(error, "cannot measure coverage");
    return NULL;
}

GfCoverage gf_take_coverage(GfExecution *execution, GfMachine *machine, GfCoverageScope scope) {
    if (!execution)
        return (GfCoverage){0};
    GfSymbols *symbols = gf_machine_symbols(machine);
    GfCountedRange *counts = gf_execution_take(execution, symbols);
    GfCoverage coverage = gf_coverage_measure(symbols, counts, scope);
    arrfree(counts);
    return coverage;
}
