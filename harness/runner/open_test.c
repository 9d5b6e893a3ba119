#include "runner/open_test.h"

#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/watchdog.h"
#include "check/test/checks.h"
#include "machine/options.h"

bool gf_names_tests(const char *path) {
    return gf_ends_with(path, ".lua") || gf_is_folder(path);
}

static void close_machine(GfOpenTest *test) {
    gf_script_free(test->script);
    gf_close(test->machine);
    gf_machine_desc_free(&test->desc);
    gf_test_result_clear(&test->result);
    if (test->out_dir)
        gf_remove_tree(test->out_dir);
    free(test->out_dir);
    free(test->message);
    *test = (GfOpenTest){.checkpoints = test->checkpoints,
                         .beat = test->beat,
                         .beat_user = test->beat_user,
                         .plan = test->plan};
}

/* A check keeps its record when `assert_fails` has taken its failure off the list. */
static bool is_listed(const GfCheck *check, const GfFailure *failures) {
    GF_AUTO char *name = gf_format("\"%s\"", check->name);
    for (ptrdiff_t i = 0; i < arrlen(failures); i++) {
        bool is_its_own = check->kind == GF_CHECK_BUDGET ? failures[i].kind == GF_ERROR_BUDGET
                                                         : strstr(failures[i].message, name) != NULL;
        if (is_its_own)
            return true;
    }
    return false;
}

/* A failed check knows its frame, which may lie well before the end of the test. */
static void find_failed_check(GfOpenTest *test) {
    const GfCheck *checks = test->result.checks;
    for (ptrdiff_t i = 0; i < arrlen(checks); i++) {
        if (!gf_check_went_wrong(&checks[i]) || !is_listed(&checks[i], test->result.failures))
            continue;
        test->failed_check = &checks[i];
        if (checks[i].frame > 0 && checks[i].frame <= test->frame)
            test->frame = checks[i].frame;
        return;
    }
}

static char *describe_verdict(const char *name, const GfFailure *failures) {
    if (gf_verdict(failures) == GF_TEST_PASSED)
        return gf_format("\"%s\" passes", name);
    return gf_format("\"%s\" %s\n%s", name, gf_went_wrong(failures) ? "fails" : "is skipped",
                     failures[0].message);
}

/* By name, since the file has been loaded anew and may have changed. */
static const GfScriptTest *find_test(const GfScript *script, const char *name) {
    const GfScriptTest *tests = gf_script_plan(script)->tests;
    for (ptrdiff_t i = 0; i < arrlen(tests); i++)
        if (strcmp(tests[i].name, name) == 0)
            return &tests[i];
    return NULL;
}

/* Fails only if the machine does not open. */
static bool run_script(GfOpenTest *test, const GfJob *job, GfError *error) {
    const GfScriptTest *function = find_test(test->script, job->test->name);
    if (!function)
        return gf_error(error, "%s has changed; start again", job->file->path);
    const GfScriptRom *rom = &gf_script_plan(test->script)->roms[function->rom];
    GfScriptStart start = gf_run_start(test->plan.desc);
    if (test->checkpoints)
        start.checkpoints = test->checkpoints;
    start.beat = test->beat;
    start.user = test->beat_user;
    bool is_set_up = gf_script_start(test->script, rom, &start, &test->machine, error);
    if (!test->machine)
        return false;
    GfChecks *checks = gf_job_open_checks(job, test->machine, test->out_dir, false);
    if (is_set_up)
        gf_script_test(test->script, function, checks);
    else
        gf_checks_fail(checks, error);
    test->result = gf_checks_into_result(checks);
    gf_machine_detach(test->machine);
    return true;
}

/* The file is loaded anew, because the last test has changed its variables. */
static bool run_job(GfOpenTest *test, const GfJob *job, GfError *error) {
    close_machine(test);
    test->desc = gf_job_machine(test->plan.desc, job);
    test->script = gf_script_load(job->file->path, gf_hang_seconds(), error);
    if (!test->script)
        return false;
    test->out_dir = gf_make_temp_folder(error);
    if (!test->out_dir || !run_script(test, job, error))
        return false;
    test->frame = test->result.frames;
    test->has_failed = gf_went_wrong(test->result.failures);
    test->message = describe_verdict(job->test->name, test->result.failures);
    if (test->has_failed)
        find_failed_check(test);
    return true;
}

bool gf_test_open(GfOpenTest *test, const GfRunDesc *run, GfError *error) {
    if (!gf_plan_make(&test->plan, run, error))
        return false;
    const GfJob *jobs = test->plan.jobs;
    for (const GfJob *job = jobs; job < jobs + arrlen(jobs); job++) {
        if (gf_went_wrong(job->result.failures))
            return gf_error(error, "%s", job->result.failures[0].message);
        if (!job->test)
            continue;
        if (!run_job(test, job, error))
            return false;
        if (test->has_failed)
            return true;
    }
    if (test->machine && arrlen(jobs) == 1)
        return true;
    return gf_error(error, "no test fails; to open one all the same, name it with -k");
}

void gf_test_close(GfOpenTest *test) {
    close_machine(test);
    gf_plan_free(&test->plan);
}
