#include "base/text.h"
#include "check/test/out_files.h"
#include "cli/command.h"
#include "cli/coverage_options.h"
#include "report/tests/out_dir.h"
#include "runner/runner.h"

static GfRunDesc desc = {.out_dir = GF_OUT_DEFAULT};
static const char *rom, *shard;
static bool watch, list;

static const GfOption options[] = {
    {"filter", 'k', "TEXT", "run only the tests whose name holds the text", .text = &desc.filter},
    {"exact", 0, NULL, "the text of -k is a whole name", .flag = &desc.exact},
    {"jobs", 'j', "N", "tests to run at once (default: one for each CPU)", .number = &desc.jobs, .least = 1},
    {"update", 0, NULL, "store the goldens that are missing or differ", .flag = &desc.update},
    {"prune", 0, NULL, "after a whole, green run, delete unused goldens", .flag = &desc.prune},
    {"golden", 0, "DIR", "the goldens (default: golden/ at the project's top)", .text = &desc.golden_dir,
     .path = GF_FOLDER},
    {"out", 0, "DIR", "where results go (default: " GF_OUT_DEFAULT ")", .text = &desc.out_dir,
     .path = GF_RESULTS_FOLDER},
    {"rom", 0, "FILE", "run this ROM in place of those that the tests name", .text = &rom,
     .path = GF_INPUT_FILE},
    {"shard", 0, "I/N", "run the Ith of N even shares of the tests", .text = &shard},
    {"timeout", 0, "N", "seconds for a test (default: 300, or 20 with no frame)", .number = &desc.timeout,
     .least = 1},
    GF_COVERAGE_FILE_OPTION(desc.coverage),
    GF_COVERAGE_MIN_OPTION(desc.coverage),
    {"coverage-source", 0, "PATH",
     "cover only this folder or file, and not all of the project; may be repeated",
     .list = &desc.coverage_sources},
    {"watch", 0, NULL, "run again whenever a ROM or a test changes", .flag = &watch},
    {"list", 0, NULL, "print the tests as JSON, and run none", .flag = &list},
    {0},
};

static bool parse_shard(const char *text) {
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    int64_t index, count;
    if (g_strv_length(parts) != 2)
        return false;
    if (!gf_parse_integer(parts[1], 1, GF_LAST_FRAME, &count))
        return false;
    if (!gf_parse_integer(parts[0], 1, count, &index))
        return false;
    desc.shard = (int)index;
    desc.shard_count = (int)count;
    return true;
}

static void on_bad_options(void) {
    if (!list)
        gf_out_dir_remove_results(desc.out_dir);
}

static bool check_options(GfError *error) {
    if (shard && !parse_shard(shard))
        return gf_error(error, "--shard takes I/N, with I from 1 to N, not \"%s\"", shard);
    if (shard && desc.coverage.minimum)
        return gf_error(error,
                        "a shard covers only its share; give --coverage here, and --coverage-min to merge");
    if (desc.coverage_sources && !gf_wants_coverage(&desc.coverage))
        return gf_error(error, "--coverage-source needs --coverage or --coverage-min");
    return gf_coverage_request_check(&desc.coverage, error);
}

static bool run(const GfInvocation *call, GfError *error) {
    if (!check_options(error)) {
        on_bad_options();
        return gf_error_prefix(error, "goldframe test");
    }
    desc.paths = call->arguments;
    desc.path_count = call->argument_count;
    desc.machine = call->machine;
    desc.machine.rom = rom;
    desc.input = call->input;
    desc.replay = call->replay;
    if (list)
        return gf_list_tests(&desc, error);
    return watch ? gf_watch_tests(&desc, error) : gf_run_tests(&desc, error);
}

const GfCommand gf_command_test = {
    .name = "test",
    .arguments = "[PATH...]",
    .summary = "run the *_test.lua files in the paths, or below this folder",
    .most_arguments = -1,
    .runs_rom = true,
    .is_unguarded = true,
    .options = options,
    .run = run,
    .on_bad_options = on_bad_options,
};
