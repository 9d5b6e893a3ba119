#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/png.h"
#include "base/text.h"
#include "check/paths.h"
#include "check/suite_folder.h"
#include "check/test/out_files.h"
#include "report/output/source_text.h"
#include "report/page/page.h"
#include "report/tests/formats.h"

extern const char gf_file_report_tests_page_body_html[], gf_file_report_tests_page_style_css[],
    gf_file_report_tests_page_comparison_js[], gf_file_report_tests_page_detail_js[],
    gf_file_report_tests_page_roll_js[], gf_file_report_tests_page_ticks_js[],
    gf_file_report_tests_page_list_js[], gf_file_report_coverage_page_css[],
    gf_file_report_coverage_page_js[];

/* Past these the page names files and does not hold them, so that it still opens at once. */
#define ROOM_FOR_FAILURES (40 * GF_MIB)
#define ROOM_FOR_GOLDENS (4 * GF_MIB)
#define ROOM_FOR_SOURCES (16 * GF_MIB)
enum { MOST_FAILURES_OF_TEST = 20, MOST_GOLDENS_OF_TEST = 8 };

typedef struct {
    const char *out_dir;
    json_t *files;    /* from a path to its key in `contents` */
    json_t *contents; /* base64, by hash: many failures share their views */
    size_t room;
} Bundle;

static void embed(Bundle *bundle, const char *name, const char *path) {
    size_t size;
    GF_AUTO uint8_t *bytes = gf_read_file(path, bundle->room, &size, &(GfError){0});
    if (!bytes)
        return;
    size = gf_png_strip(bytes, size);
    GF_AUTO char *key = gf_format("%" PRIx64, gf_hash(bytes, size));
    json_object_set_new(bundle->files, name, json_string(key));
    if (!json_object_get(bundle->contents, key)) {
        json_object_set_new(bundle->contents, key, gf_json_base64(bytes, size));
        bundle->room -= size;
    }
}

/* `inside` is a path from the top of the output folder, or NULL. */
static void embed_out_file(Bundle *bundle, const char *inside) {
    if (!inside)
        return;
    GF_AUTO char *path = gf_out_file(bundle->out_dir, inside);
    if (path)
        embed(bundle, inside, path);
}

static void embed_comparisons(Bundle *bundle, const GfTestResult *test) {
    int count = 0;
    for (ptrdiff_t i = 0; i < arrlen(test->checks) && count < MOST_FAILURES_OF_TEST; i++) {
        const GfCheck *check = &test->checks[i];
        if (!check->files[GF_FILE_ACTUAL])
            continue;
        embed_out_file(bundle, gf_check_file_to_show(check, GF_FILE_ACTUAL));
        embed_out_file(bundle, gf_check_file_to_show(check, GF_FILE_EXPECTED));
        embed_out_file(bundle, check->files[GF_FILE_DIFFERENCE]);
        embed_out_file(bundle, check->files[GF_FILE_ROLL]);
        count++;
    }
    embed_out_file(bundle, test->replay);
}

static void embed_context(Bundle *bundle, const GfTestResult *test) {
    for (ptrdiff_t i = 0; i < arrlen(test->checks); i++) {
        const GfCheck *check = &test->checks[i];
        embed_out_file(bundle, check->files[GF_FILE_ANIMATION]);
        embed_out_file(bundle, check->files[GF_FILE_WAV]);
        for (ptrdiff_t j = 0; j < arrlen(check->views); j++)
            embed_out_file(bundle, check->views[j].path);
    }
}

/* Results may come from anywhere, so a file's name must not lead out of the test's folder. */
static bool is_single_picture_that_held(const GfCheck *check) {
    const char *file = check->golden.file;
    if (check->kind != GF_CHECK_GOLDEN || !gf_golden_kinds[check->golden.kind].is_png)
        return false;
    return !gf_check_went_wrong(check) && file && !strchr(file, '/') && !check->golden.frames;
}

/* The goldens that held, under "<position of the test>/<file>". */
static void embed_goldens(Bundle *bundle, const GfTestResult *test, ptrdiff_t position) {
    int count = 0;
    for (ptrdiff_t i = 0; i < arrlen(test->checks) && count < MOST_GOLDENS_OF_TEST; i++) {
        if (!is_single_picture_that_held(&test->checks[i]))
            continue;
        const char *file = test->checks[i].golden.file;
        GF_AUTO char *path =
            gf_golden_path_to_read(&(GfTestId){test->golden_dir, test->file, test->suite, test->name}, file);
        GF_AUTO char *name = gf_format("%td/%s", position, file);
        embed(bundle, name, path);
        count++;
    }
}

/* From each covered file's path to its text. */
static json_t *sources_of(const GfCoverage *coverage) {
    json_t *sources = json_object();
    size_t room = ROOM_FOR_SOURCES;
    GF_AUTO char *top = gf_project_root();
    for (ptrdiff_t i = 0; i < arrlen(coverage->files); i++) {
        GF_AUTO char *path = gf_path_join(top, coverage->files[i].path);
        GF_AUTO char *text = gf_read_source(path);
        if (!text || strlen(text) > room)
            continue;
        room -= strlen(text);
        json_object_set_new(sources, coverage->files[i].path, gf_json_text(text));
    }
    return sources;
}

bool gf_html_write(const GfResults *results, const char *out_dir, GfError *error) {
    Bundle bundle = {out_dir, json_object(), json_object(), ROOM_FOR_FAILURES};
    const GfTestResult *tests = results->tests;
    for (ptrdiff_t i = 0; i < arrlen(tests); i++)
        embed_comparisons(&bundle, &tests[i]);
    for (ptrdiff_t i = 0; i < arrlen(tests); i++)
        embed_context(&bundle, &tests[i]);
    bundle.room = ROOM_FOR_GOLDENS;
    for (ptrdiff_t i = 0; i < arrlen(tests); i++)
        embed_goldens(&bundle, &tests[i], i);

    json_auto_t *data = json_pack("{so so so so}", "results", gf_results_to_json(results), "out_dir",
                                  gf_json_text(out_dir), "files", bundle.files, "contents", bundle.contents);
    json_object_set_new(data, "sources", sources_of(&results->coverage));
    GfTestCounts counts = gf_results_counts(results);
    GF_AUTO char *title =
        gf_format("goldframe: %zu passed, %zu failed", counts.passed, counts.failed + counts.errors);
    GF_AUTO char *path = gf_path_join(out_dir, GF_OUT_REPORT);
    const char *scripts[] = {gf_file_report_tests_page_comparison_js,
                             gf_file_report_tests_page_detail_js,
                             gf_file_report_tests_page_roll_js,
                             gf_file_report_tests_page_ticks_js,
                             gf_file_report_tests_page_list_js,
                             gf_file_report_coverage_page_js,
                             NULL};
    GF_AUTO char *style =
        g_strconcat(gf_file_report_tests_page_style_css, gf_file_report_coverage_page_css, NULL);
    return gf_page_write(&(GfPage){title, style, gf_file_report_tests_page_body_html, scripts, data}, path,
                         error);
}
