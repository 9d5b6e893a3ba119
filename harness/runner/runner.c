#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/inputs.h"
#include "base/interrupts.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/text.h"
#include "check/golden/unused.h"
#include "check/paths.h"
#include "check/test/out_files.h"
#include "check/test/output.h"
#include "profile/coverage/sources.h"
#include "report/tests/out_dir.h"
#include "runner/plan_fingerprint.h"
#include "runner/schedule.h"

static char *timing_key(const char *suite, const char *name) {
    return gf_format("%s\n%s", suite, name);
}

/* What each job took in the last run that wrote to this folder. A new test is taken for a long one. */
static double *guess_seconds(const GfPlan *plan) {
    GF_AUTO char *path = gf_path_join(plan->desc->out_dir, GF_OUT_RESULTS);
    GfResults last = {0};
    if (arrlen(plan->jobs) > 1)
        gf_results_load(path, &last, &(GfError){0});
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    for (GfTestResult *test = last.tests; test < last.tests + arrlen(last.tests); test++)
        g_hash_table_insert(known, timing_key(test->suite, test->name), &test->seconds);

    double *seconds = gf_alloc(arrlenu(plan->jobs), sizeof *seconds);
    for (ptrdiff_t i = 0; i < arrlen(plan->jobs); i++) {
        const GfJob *job = &plan->jobs[i];
        GF_AUTO char *key = timing_key(job->file->suite, job->test ? job->test->name : "");
        const double *took = g_hash_table_lookup(known, key);
        seconds[i] = took ? *took : GF_TEST_SECONDS;
    }
    gf_results_clear(&last);
    return seconds;
}

/* Moves the results out of the jobs. */
static GfResults take_results(GfPlan *plan, GfFingerprint fingerprint, double seconds) {
    const GfRunDesc *desc = plan->desc;
    GfResults results = {.seconds = seconds,
                         .fingerprint = fingerprint,
                         .update = desc->update,
                         .is_complete = !desc->filter && !desc->shard_count,
                         .shard = desc->shard,
                         .shard_count = desc->shard_count,
                         .has_coverage = gf_wants_coverage(&desc->coverage),
                         .coverage = {g_steal_pointer(&plan->coverage.files)}};
    for (ptrdiff_t i = 0; i < arrlen(plan->jobs); i++) {
        arrput(results.tests, plan->jobs[i].result);
        plan->jobs[i].result = (GfTestResult){0};
    }
    return results;
}

static bool report(const GfRunDesc *desc, GfResults *results, GfProgress *progress, GfError *error) {
    GF_AUTO char *top = gf_project_root();
    bool chosen = gf_coverage_choose_sources(&results->coverage, top, desc->coverage_sources, error);
    bool pruned = gf_goldens_find_unused(results, desc->prune, error);
    bool written = gf_results_write(results, desc->out_dir, error);
    gf_progress_end(progress, results, desc->out_dir);
    if (!chosen || !pruned || !written)
        return false;
    return gf_results_conclude(results, &desc->coverage, error);
}

/* A run of some of the tests leaves the others' files. Gives the lock to close, or -1. */
static int claim_out_dir(const GfPlan *plan, GfError *error) {
    const GfRunDesc *desc = plan->desc;
    if (desc->shard_count || (!desc->filter && !desc->path_count))
        return gf_out_dir_claim(desc->out_dir, error);
    int lock = gf_out_dir_claim_part(desc->out_dir, error);
    if (lock < 0)
        return -1;
    for (const GfJob *job = plan->jobs; job < plan->jobs + arrlen(plan->jobs); job++) {
        if (!job->test)
            continue;
        GfTestId id = gf_file_test_id(job->file, job->test->name);
        gf_test_output_clear(desc->out_dir, &id);
    }
    return lock;
}

static bool run_plan(GfPlan *plan, GfError *error) {
    double started = gf_seconds();
    GF_AUTO double *seconds = guess_seconds(plan);
    int lock = claim_out_dir(plan, error);
    if (lock < 0)
        return false;
    GfFingerprint fingerprint = gf_plan_fingerprint(plan);
    GfProgress *progress = gf_progress_begin(arrlenu(plan->jobs));
    int interrupt = gf_schedule(plan, seconds, progress);
    gf_remove_abandoned_folders();
    if (interrupt)
        gf_end_by_interrupt(interrupt);
    GfResults results = take_results(plan, fingerprint, gf_seconds() - started);
    bool passed = report(plan->desc, &results, progress, error);
    gf_results_clear(&results);
    close(lock);
    return passed;
}

bool gf_run_tests(const GfRunDesc *desc, GfError *error) {
    gf_inputs_share();
    GfPlan plan;
    if (!gf_plan_make(&plan, desc, error)) {
        gf_out_dir_remove_results(desc->out_dir);
        return false;
    }
    bool passed = run_plan(&plan, error);
    gf_plan_free(&plan);
    return passed;
}

static bool print_jobs(const GfPlan *plan, GfError *error) {
    json_auto_t *list = json_array();
    for (const GfJob *job = plan->jobs; job < plan->jobs + arrlen(plan->jobs); job++) {
        if (job->test)
            json_array_append_new(list, json_pack("{so so si so}", "file", gf_json_text(job->file->path),
                                                  "suite", gf_json_text(job->file->suite), "line",
                                                  job->test->line, "name", gf_json_text(job->test->name)));
        else if (gf_went_wrong(job->result.failures))
            return gf_error(error, "%s", job->result.failures[0].message);
    }
    json_dumpf(list, stdout, JSON_INDENT(1));
    putchar('\n');
    return true;
}

bool gf_list_tests(const GfRunDesc *desc, GfError *error) {
    GfPlan plan;
    if (!gf_plan_make(&plan, desc, error))
        return false;
    bool listed = print_jobs(&plan, error);
    gf_plan_free(&plan);
    return listed;
}
