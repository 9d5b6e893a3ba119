#include "report/tests/merge.h"

#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "check/paths.h"
#include "check/test/out_files.h"
#include "cli/command.h"
#include "cli/coverage_options.h"
#include "report/tests/out_dir.h"
#include "report/tests/progress.h"

static const char *out_dir = GF_OUT_DEFAULT;
static GfCoverageRequest coverage;

static const GfOption options[] = {
    {"out", 0, "DIR", "where the joined results go (default " GF_OUT_DEFAULT ")", .text = &out_dir,
     .path = GF_FOLDER},
    GF_COVERAGE_FILE_OPTION(coverage),
    GF_COVERAGE_MIN_OPTION(coverage),
    {0},
};

static bool write_merged(const GfInvocation *call, const GfResults *results, GfError *error) {
    for (int i = 0; i < call->argument_count; i++)
        if (!gf_failure_files_copy(call->arguments[i], out_dir, error))
            return false;
    if (!gf_results_write(results, out_dir, error))
        return false;
    gf_progress_end(gf_progress_begin(0), results, out_dir);
    return gf_results_conclude(results, &coverage, error);
}

/* The output folder is taken last, so that a refusal leaves all that it holds. */
static bool merge(const GfInvocation *call, GfResults *results, GfError *error) {
    if (!gf_results_merge(call->arguments, call->argument_count, results, error))
        return false;
    if (gf_wants_coverage(&coverage) && !results->has_coverage)
        return gf_error(error, "not every shard measured coverage; run each with --coverage");
    int claim = gf_out_dir_claim(out_dir, error);
    if (claim < 0)
        return false;
    bool passed = write_merged(call, results, error);
    close(claim);
    return passed;
}

static bool run(const GfInvocation *call, GfError *error) {
    if (!gf_coverage_request_check(&coverage, error))
        return false;
    GF_AUTO char *out = gf_path_resolve(out_dir);
    for (int i = 0; i < call->argument_count; i++) {
        GF_AUTO char *shard = gf_path_resolve(call->arguments[i]);
        if (strcmp(shard, out) == 0)
            return gf_error(error, "%s is one of the shards; name another folder with --out", out_dir);
    }
    GfResults results;
    bool merged = merge(call, &results, error);
    gf_results_clear(&results);
    return merged;
}

const GfCommand gf_command_merge = {.name = "merge",
                                    .arguments = "DIR...",
                                    .summary = "join the results of shards into one report",
                                    .least_arguments = 1,
                                    .most_arguments = -1,
                                    .options = options,
                                    .run = run};
