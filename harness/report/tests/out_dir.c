#include "report/tests/out_dir.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "check/golden/pending.h"
#include "check/test/out_files.h"
#include "report/tests/formats.h"

int gf_out_dir_lock(const char *out_dir, GfError *error) {
    int folder = open(out_dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        gf_error(error, "cannot open the folder %s: %s; check --out", out_dir, strerror(errno));
        return -1;
    }
    /* A file system with no locks gives another error, and the run goes on without one. */
    if (flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        fprintf(stderr, "waiting for another run that uses %s\n", out_dir);
        flock(folder, LOCK_EX);
    }
    return folder;
}

static void remove_results(int folder) {
    unlinkat(folder, GF_OUT_RESULTS, 0);
    unlinkat(folder, GF_OUT_JUNIT, 0);
    unlinkat(folder, GF_OUT_REPORT, 0);
}

void gf_out_dir_remove_results(const char *out_dir) {
    int folder = gf_out_dir_lock(out_dir, &(GfError){0});
    if (folder < 0)
        return;
    remove_results(folder);
    close(folder);
}

int gf_out_dir_claim_part(const char *out_dir, GfError *error) {
    if (!gf_make_folders(out_dir, error))
        return -1;
    int folder = gf_out_dir_lock(out_dir, error);
    if (folder < 0)
        return -1;
    remove_results(folder);
    gf_pending_drop_outdated(out_dir);
    return folder;
}

int gf_out_dir_claim(const char *out_dir, GfError *error) {
    int folder = gf_out_dir_claim_part(out_dir, error);
    if (folder < 0)
        return -1;
    GF_AUTO char *failures = gf_path_join(out_dir, GF_OUT_FAILURES);
    gf_out_files_clear(failures);
    return folder;
}

bool gf_results_write(const GfResults *results, const char *out_dir, GfError *error) {
    GF_AUTO char *json_path = gf_path_join(out_dir, GF_OUT_RESULTS);
    json_auto_t *json = gf_results_to_json(results);
    if (!gf_json_save(json, json_path, error))
        return false;
    GF_AUTO char *junit_path = gf_path_join(out_dir, GF_OUT_JUNIT);
    if (!gf_junit_write(results, junit_path, error))
        return false;
    return gf_html_write(results, out_dir, error);
}

bool gf_results_conclude(const GfResults *results, const GfCoverageRequest *request, GfError *error) {
    GfStatus status = gf_results_status(results);
    if (!gf_coverage_deliver(&results->coverage, request, error)) {
        error->status = GF_MAX(error->status, status);
        return false;
    }
    if (status != GF_OK)
        return gf_fail_silently(error, status);
    return true;
}
