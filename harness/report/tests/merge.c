#include "report/tests/merge.h"

#include <string.h>

#include "base/file.h"
#include "base/image.h"
#include "base/memory.h"
#include "base/text.h"
#include "check/test/out_files.h"

typedef struct {
    GfResults *merged;
    GHashTable *folders; /* from each shard's number, and each test, to the folder that had it */
    int shard_count;     /* 0 for runs that are no shards */
    const char *first_folder;
} Merger;

/* Gives the folder that had the key before, or NULL. */
static const char *note_folder(Merger *merger, const char *key, const char *folder) {
    const char *before = g_hash_table_lookup(merger->folders, key);
    if (!before)
        g_hash_table_insert(merger->folders, gf_strdup(key), (char *)folder);
    return before;
}

static bool note_shard(Merger *merger, const GfResults *shard, const char *folder, GfError *error) {
    if (!merger->first_folder) {
        merger->first_folder = folder;
        merger->shard_count = shard->shard_count;
    }
    if (shard->shard_count != merger->shard_count)
        return gf_error(error, "%s is one of %d shards, and %s one of %d; merge the shards of one run",
                        merger->first_folder, GF_MAX(merger->shard_count, 1), folder,
                        GF_MAX(shard->shard_count, 1));
    if (shard->shard_count == 0)
        return true;
    GF_AUTO char *key = gf_format("%d", shard->shard);
    const char *before = note_folder(merger, key, folder);
    if (before)
        return gf_error(error, "shard %d/%d is there twice, in %s and in %s", shard->shard,
                        shard->shard_count, before, folder);
    return true;
}

/* Moves the shard's tests into the merged results. */
static bool take_shard(Merger *merger, GfResults *shard, const char *folder, GfError *error) {
    if (!note_shard(merger, shard, folder, error))
        return false;
    GfResults *merged = merger->merged;
    if (!gf_fingerprint_join(&merged->fingerprint, &shard->fingerprint, error)) {
        gf_error_prefix(error, "%s does not go with the folders before it", folder);
        return gf_error_append(error, "; merge the shards of one run");
    }
    merged->seconds = GF_MAX(merged->seconds, shard->seconds);
    merged->has_coverage = merged->has_coverage && shard->has_coverage;
    gf_coverage_join(&merged->coverage, &shard->coverage);
    merged->update = merged->update || shard->update;
    for (ptrdiff_t i = 0; i < arrlen(shard->tests); i++) {
        GfTestResult *test = &shard->tests[i];
        GF_AUTO char *key = gf_format("%s\n%s", test->file, test->name);
        const char *before = note_folder(merger, key, folder);
        if (before)
            return gf_error(error,
                            "%s: the test \"%s\" ran twice, in %s and in %s; merge the shards of one run",
                            test->file, test->name, before, folder);
        arrput(merged->tests, *test);
        *test = (GfTestResult){0};
    }
    return true;
}

static bool add_folder(Merger *merger, const char *folder, GfError *error) {
    GF_AUTO char *path = gf_path_join(folder, GF_OUT_RESULTS);
    if (!gf_is_file(path))
        return gf_error(error, "%s has no " GF_OUT_RESULTS "; did that shard run to its end?", folder);
    GfResults shard;
    if (!gf_results_load(path, &shard, error))
        return false;
    bool taken = take_shard(merger, &shard, folder, error);
    gf_results_clear(&shard);
    return taken;
}

static bool check_complete(const Merger *merger, GfError *error) {
    for (int index = 1; index <= merger->shard_count; index++) {
        GF_AUTO char *key = gf_format("%d", index);
        if (!g_hash_table_contains(merger->folders, key))
            return gf_error(error, "shard %d/%d is missing; name its folder too", index, merger->shard_count);
    }
    if (arrlen(merger->merged->tests) == 0)
        return gf_error(error, "no test ran in any of the shards");
    return true;
}

static int by_file_and_line(const void *a, const void *b) {
    const GfTestResult *first = a, *second = b;
    int order = strcmp(first->file, second->file);
    if (order != 0)
        return order;
    if (first->line != second->line)
        return first->line < second->line ? -1 : 1;
    return strverscmp(first->name, second->name);
}

bool gf_results_merge(char *const *folders, int count, GfResults *merged, GfError *error) {
    *merged = (GfResults){.merged = count, .has_coverage = true};
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    Merger merger = {.merged = merged, .folders = seen};
    for (int i = 0; i < count; i++)
        if (!add_folder(&merger, folders[i], error))
            return false;
    if (!check_complete(&merger, error))
        return false;
    if (!merged->has_coverage)
        gf_coverage_clear(&merged->coverage);
    qsort(merged->tests, arrlenu(merged->tests), sizeof *merged->tests, by_file_and_line);
    return true;
}

static bool copy_file(const char *from, const char *to, const char *inside, GfError *error) {
    GF_AUTO char *source = gf_out_file(from, inside);
    GF_AUTO char *target = gf_path_join(to, inside);
    if (!source)
        return true;
    size_t size;
    GF_AUTO uint8_t *bytes = gf_read_file(source, GF_PNG_FILE_LIMIT, &size, error);
    if (!bytes)
        return false;
    return gf_write_file(target, bytes, size, error);
}

static void add_folder_of(GHashTable *folders, const char *file) {
    if (file)
        g_hash_table_add(folders, gf_path_folder(file));
}

/* The set of folders in which the tests have left files, from the top of the output folder. */
static GHashTable *folders_of_tests(const GfResults *results) {
    GHashTable *folders = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    for (const GfTestResult *test = results->tests; test < results->tests + arrlen(results->tests); test++) {
        add_folder_of(folders, test->replay);
        for (ptrdiff_t i = 0; i < arrlen(test->checks); i++)
            for (GfCheckFile file = 0; file < GF_CHECK_FILE_COUNT; file++)
                add_folder_of(folders, test->checks[i].files[file]);
    }
    return folders;
}

bool gf_failure_files_copy(const char *from, const char *to, GfError *error) {
    GF_AUTO char *results_path = gf_path_join(from, GF_OUT_RESULTS);
    GfResults results;
    if (!gf_results_load(results_path, &results, error))
        return false;
    g_autoptr(GHashTable) folders = folders_of_tests(&results);
    bool is_shard = results.shard_count > 0; /* it began with an empty folder */
    gf_results_clear(&results);

    GF_AUTO char *failures = gf_path_join(from, GF_OUT_FAILURES);
    char **paths = gf_list_files(failures);
    bool copied = true;
    for (ptrdiff_t i = 0; copied && i < arrlen(paths); i++) {
        const char *inside = paths[i] + strlen(failures) - strlen(GF_OUT_FAILURES);
        GF_AUTO char *folder = gf_path_folder(inside);
        if (is_shard || g_hash_table_contains(folders, folder))
            copied = copy_file(from, to, inside, error);
    }
    gf_free_strings(paths);
    return copied;
}
