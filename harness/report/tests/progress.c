#include "report/tests/progress.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "check/test/out_files.h"
#include "report/coverage/coverage.h"
#include "report/output/text.h"
#include "report/tests/formats.h"
#include "report/tests/hazard_summary.h"

#define RED "\033[1;31m"
#define GREEN "\033[32m"
#define YELLOW "\033[33m"
#define PLAIN "\033[0m"
#define CLEAR_LINE "\r\033[K"

enum { BAR_WIDTH = 24, MOST_MESSAGES = 10, MOST_PICTURES = 3, MOST_LOG_LINES = 10 };

struct GfProgress {
    size_t total, done, wrong;
    bool is_live, has_colour;
};

static void print_in(const GfProgress *progress, const char *colour, const char *text) {
    printf("%s%s%s", progress->has_colour ? colour : "", text, progress->has_colour ? PLAIN : "");
}

static void draw_bar(const GfProgress *progress) {
    if (progress->is_live && progress->total > 0) {
        putchar('[');
        for (size_t i = 0; i < BAR_WIDTH; i++)
            putchar(i < progress->done * BAR_WIDTH / progress->total ? '#' : '.');
        printf("] %zu of %zu", progress->done, progress->total);
        if (progress->wrong)
            printf(", %zu failed", progress->wrong);
    }
    fflush(stdout);
}

GfProgress *gf_progress_begin(size_t test_count) {
    const char *terminal = getenv("TERM"), *no_colour = getenv("NO_COLOR");
    GfProgress *progress = gf_alloc(1, sizeof *progress);
    progress->total = test_count;
    progress->is_live = isatty(STDOUT_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    progress->has_colour = progress->is_live && !(no_colour && *no_colour);
    draw_bar(progress);
    return progress;
}

static void print_title(const GfProgress *progress, const GfTestResult *test) {
    static const struct {
        const char *colour, *text;
    } labels[] = {[GF_TEST_PASSED] = {GREEN, "ok    "},
                  [GF_TEST_SKIPPED] = {YELLOW, "skip  "},
                  [GF_TEST_FAILED] = {RED, "FAIL  "},
                  [GF_TEST_ERROR] = {RED, "ERROR "}};
    GfVerdict verdict = gf_verdict(test->failures);
    print_in(progress, labels[verdict].colour, labels[verdict].text);
    gf_print_plain(stdout, test->suite, NULL);
    fputs(": ", stdout);
    gf_print_plain(stdout, test->name, NULL);
}

static void print_line(const char *label, const char *text) {
    printf("  %s", label);
    gf_print_plain(stdout, text, "    ");
    putchar('\n');
}

static void print_output(const GfTestResult *test) {
    GF_AUTO char *output = gf_strdup(test->output);
    for (char *rest = output; rest && *rest;)
        print_line("| ", strsep(&rest, "\n"));
}

void gf_progress_test(GfProgress *progress, const GfTestResult *test) {
    bool went_wrong = gf_went_wrong(test->failures);
    progress->done++;
    progress->wrong += went_wrong;
    if (progress->is_live)
        fputs(CLEAR_LINE, stdout);
    print_title(progress, test);
    GF_AUTO char *reason = gf_failures_text(test->failures);
    if (gf_verdict(test->failures) == GF_TEST_SKIPPED && *reason) {
        fputs(" (", stdout);
        gf_print_plain(stdout, reason, NULL);
        putchar(')');
    }
    putchar('\n');
    if (!went_wrong)
        print_output(test);
    draw_bar(progress);
}

/* The last is always shown, since it is what stopped the test, if anything did. */
static void print_messages(const GfFailure *failures) {
    size_t count = arrlenu(failures);
    for (size_t i = 0; i < count; i++) {
        if (i < MOST_MESSAGES || i == count - 1)
            print_line("", failures[i].message);
        else if (i == MOST_MESSAGES)
            printf("  ... and %s more\n", GF_GROUPED(count - 1 - MOST_MESSAGES));
    }
}

static void print_out_file(const char *label, const char *out_dir, const char *inside) {
    if (!inside)
        return;
    GF_AUTO char *path = gf_path_join(out_dir, inside);
    GF_AUTO char *quoted = gf_shell_quote(path);
    print_line(label, quoted);
}

static void print_picture_paths(const GfCheck *checks, const char *out_dir) {
    int count = 0;
    for (ptrdiff_t i = 0; i < arrlen(checks) && count < MOST_PICTURES; i++) {
        if (!checks[i].files[GF_FILE_ACTUAL])
            continue;
        print_out_file("actual: ", out_dir, checks[i].files[GF_FILE_ACTUAL]);
        print_out_file("difference: ", out_dir, checks[i].files[GF_FILE_DIFFERENCE]);
        print_out_file("listen: ", out_dir, checks[i].files[GF_FILE_WAV]);
        count++;
    }
}

static void print_failed_test(const GfProgress *progress, const GfTestResult *test, const char *out_dir) {
    putchar('\n');
    print_title(progress, test);
    putchar('\n');
    print_messages(test->failures);
    print_output(test);
    size_t lines = arrlenu(test->log);
    for (size_t i = lines - GF_MIN(lines, MOST_LOG_LINES); i < lines; i++)
        print_line("log: ", test->log[i]);
    print_picture_paths(test->checks, out_dir);
    if (*test->rerun)
        print_line("again: ", test->rerun);
    if (test->debug)
        print_line("debug: ", test->debug);
}

static void print_unused_goldens(const GfResults *results) {
    size_t count = arrlenu(results->unused);
    if (count > 0)
        printf("%s unused golden%s%s:\n", GF_GROUPED(count), gf_plural(count),
               results->unused_state == GF_UNUSED_PRUNED ? " deleted" : " (--prune deletes what is unused)");
    for (size_t i = 0; i < count; i++)
        print_line("", results->unused[i]);

    size_t kept = arrlenu(results->kept);
    if (kept > 0)
        printf("%s golden%s that no test used this time; --prune keeps them, as another run may:\n",
               GF_GROUPED(kept), gf_plural(kept));
    for (size_t i = 0; i < kept; i++)
        print_line("", results->kept[i]);
}

typedef struct {
    size_t stored;
    size_t wrong;   /* missing or different, in tests that went wrong */
    size_t pending; /* wrong or improved, and left for `accept` */
    size_t improved;
} GoldenCounts;

static void count_goldens(GoldenCounts *counts, const GfTestResult *test) {
    bool test_went_wrong = gf_went_wrong(test->failures);
    for (ptrdiff_t i = 0; i < arrlen(test->checks); i++) {
        const GfCheck *check = &test->checks[i];
        if (check->kind != GF_CHECK_GOLDEN)
            continue;
        counts->stored += check->status == GF_CHECK_UPDATED;
        counts->wrong += test_went_wrong && gf_check_went_wrong(check);
        counts->pending += check->golden.is_pending;
        counts->improved += check->golden.is_pending && check->status == GF_CHECK_PASSED;
    }
}

static void print_pending_goldens(size_t count, const char *out_dir) {
    GF_AUTO char *quoted = gf_shell_quote(out_dir);
    GF_AUTO char *flag =
        strcmp(out_dir, GF_OUT_DEFAULT) == 0 ? gf_strdup("") : gf_format(" --out %s", quoted);
    printf("%s golden%s pending: look with `goldframe review%s`, or take all with `goldframe accept%s`\n",
           GF_GROUPED(count), gf_plural(count), flag, flag);
}

static void print_goldens(const GfResults *results, const char *out_dir) {
    GoldenCounts counts = {0};
    for (ptrdiff_t i = 0; i < arrlen(results->tests); i++)
        count_goldens(&counts, &results->tests[i]);
    if (counts.stored)
        printf("%s golden%s stored\n", GF_GROUPED(counts.stored), gf_plural(counts.stored));
    size_t wrong_and_pending = counts.pending - counts.improved;
    if (counts.wrong > wrong_and_pending) {
        size_t withheld = counts.wrong - wrong_and_pending;
        printf("%s golden%s not %s: a test that also fails in another way gives none\n", GF_GROUPED(withheld),
               gf_plural(withheld), results->update ? "stored" : "offered");
    }
    if (counts.improved)
        printf("%s cycle golden%s improved; --update stores the gain\n", GF_GROUPED(counts.improved),
               gf_plural(counts.improved));
    if (counts.pending)
        print_pending_goldens(counts.pending, out_dir);
    print_unused_goldens(results);
}

void gf_progress_end(GfProgress *progress, const GfResults *results, const char *out_dir) {
    if (progress->is_live)
        fputs(CLEAR_LINE, stdout);
    for (ptrdiff_t i = 0; i < arrlen(results->tests); i++) {
        const GfTestResult *test = &results->tests[i];
        if (gf_went_wrong(test->failures) && !test->is_repeat)
            print_failed_test(progress, test, out_dir);
    }
    gf_github_report(results);
    putchar('\n');
    print_goldens(results, out_dir);
    gf_print_hazard_summary(results);
    gf_print_coverage(&results->coverage);
    GfTestCounts counts = gf_results_counts(results);
    size_t wrong = counts.failed + counts.errors;
    GF_AUTO char *report = gf_path_join(out_dir, GF_OUT_REPORT);
    if ((wrong || results->has_coverage) && gf_is_file(report))
        printf("report: %s\n", report);
    bool all_skipped = counts.skipped > 0 && counts.passed == 0 && wrong == 0;
    if (counts.skipped)
        printf("%zu skipped%s\n", counts.skipped, all_skipped ? ", so nothing was tested" : "");
    GF_AUTO char *totals = gf_format("%zu passed, %zu failed", counts.passed, wrong);
    const char *colour = all_skipped ? YELLOW : GREEN;
    print_in(progress, wrong ? RED : colour, totals);
    putchar('\n');
    fflush(stdout);
    free(progress);
}
