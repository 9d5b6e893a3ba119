#include "report/coverage/lcov.h"

#include <inttypes.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "check/paths.h"

/* The format has no quoting: a record ends at a line break, and lcov ends a name at a comma. */
static char *as_field(const char *text, const char *separators) {
    return g_strdelimit(gf_strdup(text), separators, ';');
}

static void append_functions(GString *out, const GfCoveredFile *file) {
    for (ptrdiff_t i = 0; i < arrlen(file->functions); i++) {
        const GfCoveredFunction *function = &file->functions[i];
        GF_AUTO char *name = as_field(function->name, ",\r\n");
        g_string_append_printf(out, "FN:%d,%s\nFNDA:%" PRIu64 ",%s\n", GF_MAX(function->line, 1), name,
                               function->count, name);
    }
}

static void append_file(GString *out, const GfCoveredFile *file, const char *top) {
    GF_AUTO char *full_path = gf_path_join(top, file->path);
    GF_AUTO char *path = as_field(full_path, "\r\n");
    GfCoverageTotals totals = gf_coverage_totals(file, 1);
    g_string_append_printf(out, "TN:\nSF:%s\n", path);
    append_functions(out, file);
    g_string_append_printf(out, "FNF:%zu\nFNH:%zu\n", totals.functions.total, totals.functions.reached);
    for (ptrdiff_t i = 0; i < arrlen(file->lines); i++)
        g_string_append_printf(out, "DA:%d,%" PRIu64 "\n", file->lines[i].line, file->lines[i].count);
    g_string_append_printf(out, "LF:%zu\nLH:%zu\nend_of_record\n", totals.lines.total, totals.lines.reached);
}

bool gf_lcov_write(const GfCoverage *coverage, const char *path, GfError *error) {
    GF_AUTO char *top = gf_project_root();
    g_autoptr(GString) out = g_string_new(NULL);
    for (ptrdiff_t i = 0; i < arrlen(coverage->files); i++)
        append_file(out, &coverage->files[i], top);
    return gf_write_file(path, out->str, out->len, error);
}
