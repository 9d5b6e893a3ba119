#include "report/coverage/coverage.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "report/coverage/lcov.h"
#include "report/output/text.h"

enum { MOST_FILES = 10, MOST_FUNCTIONS = 20 };

static bool parse_minimum(const char *text, double *percent) {
    char *end;
    *percent = g_ascii_strtod(text, &end);
    bool is_whole = end != text && (!*end || strcmp(end, "%") == 0);
    return is_whole && *percent >= 0 && *percent <= 100;
}

bool gf_coverage_request_check(const GfCoverageRequest *request, GfError *error) {
    double percent;
    if (!request->minimum || parse_minimum(request->minimum, &percent))
        return true;
    return gf_error(error, "--coverage-min takes a percentage from 0 to 100, not \"%s\"", request->minimum);
}

/* Rounded down, so that 100% means all, and a figure that is printed as the minimum meets it. */
static char *share_text(GfCoverageShare share, const char *noun) {
    size_t tenths = share.total ? share.reached * 1000 / share.total : 0;
    return gf_format("%s of %s %s%s (%zu.%zu%%)", GF_GROUPED(share.reached), GF_GROUPED(share.total), noun,
                     gf_plural(share.total), tenths / 10, tenths % 10);
}

static size_t lines_missed(const GfCoveredFile *file) {
    GfCoverageShare lines = gf_coverage_totals(file, 1).lines;
    return lines.total - lines.reached;
}

static int most_missed_first(const void *first, const void *second) {
    size_t a = lines_missed(first), b = lines_missed(second);
    if (a != b)
        return a > b ? -1 : 1;
    return strcmp(((const GfCoveredFile *)first)->path, ((const GfCoveredFile *)second)->path);
}

static void print_worst_files(const GfCoverage *coverage) {
    size_t count = arrlenu(coverage->files);
    GF_AUTO GfCoveredFile *files = gf_memdup(coverage->files, count * sizeof *files);
    qsort(files, count, sizeof *files, most_missed_first);
    for (size_t i = 0; i < GF_MIN(count, MOST_FILES) && lines_missed(&files[i]) > 0; i++) {
        GF_AUTO char *lines = share_text(gf_coverage_totals(&files[i], 1).lines, "line");
        fputs("  ", stdout);
        gf_print_plain(stdout, files[i].path, NULL);
        printf(": %s\n", lines);
    }
}

static void print_missed_functions(const GfCoverage *coverage) {
    const char **names = NULL;
    for (const GfCoveredFile *file = coverage->files; file < coverage->files + arrlen(coverage->files);
         file++)
        for (ptrdiff_t i = 0; i < arrlen(file->functions); i++)
            if (file->functions[i].count == 0)
                arrput(names, file->functions[i].name);
    for (ptrdiff_t i = 0; i < GF_MIN(arrlen(names), MOST_FUNCTIONS); i++) {
        fputs(i == 0 ? "  never reached: " : ", ", stdout);
        gf_print_plain(stdout, names[i], NULL);
    }
    if (arrlen(names) > MOST_FUNCTIONS)
        printf(" and %s more", GF_GROUPED(arrlen(names) - MOST_FUNCTIONS));
    if (names)
        putchar('\n');
    arrfree(names);
}

void gf_print_function_coverage(const GfCoverage *coverage) {
    GfCoverageShare share = gf_coverage_totals(coverage->files, arrlenu(coverage->files)).functions;
    if (share.total == 0)
        return;
    GF_AUTO char *functions = share_text(share, "function");
    printf("coverage: %s\n", functions);
    print_missed_functions(coverage);
}

void gf_print_coverage(const GfCoverage *coverage) {
    gf_print_function_coverage(coverage);
    GfCoverageShare share = gf_coverage_totals(coverage->files, arrlenu(coverage->files)).lines;
    if (share.total == 0)
        return;
    GF_AUTO char *lines = share_text(share, "line");
    printf("coverage: %s\n", lines);
    print_worst_files(coverage);
}

bool gf_coverage_deliver(const GfCoverage *coverage, const GfCoverageRequest *request, GfError *error) {
    if (request->lcov_path && !gf_lcov_write(coverage, request->lcov_path, error))
        return false;
    double minimum;
    if (!request->minimum || !parse_minimum(request->minimum, &minimum))
        return true;
    GfCoverageTotals totals = gf_coverage_totals(coverage->files, arrlenu(coverage->files));
    bool has_lines = totals.lines.total > 0;
    GfCoverageShare share = has_lines ? totals.lines : totals.functions;
    /* Both sides are the double that is nearest to a fraction, so equal fractions are equal. */
    if (share.total > 0 && 100.0 * (double)share.reached / (double)share.total >= minimum)
        return true;
    GF_AUTO char *text = share_text(share, has_lines ? "line" : "function");
    return gf_fail(error, "the tests ran %s, and --coverage-min is %s", text, request->minimum);
}
