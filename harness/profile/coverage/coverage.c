#include "profile/coverage/coverage.h"

#include <string.h>

#include "base/memory.h"

void gf_covered_file_clear(GfCoveredFile *file) {
    free(file->path);
    arrfree(file->lines);
    for (ptrdiff_t i = 0; i < arrlen(file->functions); i++)
        free(file->functions[i].name);
    arrfree(file->functions);
    *file = (GfCoveredFile){0};
}

void gf_coverage_clear(GfCoverage *coverage) {
    for (ptrdiff_t i = 0; i < arrlen(coverage->files); i++)
        gf_covered_file_clear(&coverage->files[i]);
    arrfree(coverage->files);
}

static int by_path(const void *a, const void *b) {
    return strcmp(((const GfCoveredFile *)a)->path, ((const GfCoveredFile *)b)->path);
}

static int by_line(const void *first, const void *second) {
    const GfCoveredLine *a = first, *b = second;
    return (a->line > b->line) - (a->line < b->line);
}

static int by_line_and_name(const void *first, const void *second) {
    const GfCoveredFunction *a = first, *b = second;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return strcmp(a->name, b->name);
}

static void tidy_lines(GfCoveredFile *file) {
    GfCoveredLine *lines = file->lines;
    if (!lines)
        return;
    qsort(lines, arrlenu(lines), sizeof *lines, by_line);
    size_t kept = 0;
    for (size_t i = 0; i < arrlenu(lines); i++) {
        if (kept > 0 && lines[kept - 1].line == lines[i].line)
            lines[kept - 1].count += lines[i].count;
        else
            lines[kept++] = lines[i];
    }
    arrsetlen(file->lines, kept);
}

static void tidy_functions(GfCoveredFile *file) {
    GfCoveredFunction *functions = file->functions;
    if (!functions)
        return;
    qsort(functions, arrlenu(functions), sizeof *functions, by_line_and_name);
    size_t kept = 0;
    for (size_t i = 0; i < arrlenu(functions); i++) {
        if (kept > 0 && by_line_and_name(&functions[kept - 1], &functions[i]) == 0) {
            functions[kept - 1].count += functions[i].count;
            free(functions[i].name);
        } else {
            functions[kept++] = functions[i];
        }
    }
    arrsetlen(file->functions, kept);
}

/* Clears `from`. */
static void move_contents(GfCoveredFile *into, GfCoveredFile *from) {
    for (ptrdiff_t i = 0; i < arrlen(from->lines); i++)
        arrput(into->lines, from->lines[i]);
    for (ptrdiff_t i = 0; i < arrlen(from->functions); i++)
        arrput(into->functions, from->functions[i]);
    arrfree(from->functions);
    gf_covered_file_clear(from);
}

void gf_coverage_tidy(GfCoverage *coverage) {
    GfCoveredFile *files = coverage->files;
    if (!files)
        return;
    qsort(files, arrlenu(files), sizeof *files, by_path);
    size_t kept = 0;
    for (size_t i = 0; i < arrlenu(files); i++) {
        if (kept > 0 && by_path(&files[kept - 1], &files[i]) == 0)
            move_contents(&files[kept - 1], &files[i]);
        else
            files[kept++] = files[i];
    }
    for (size_t i = 0; i < kept; i++) {
        tidy_lines(&files[i]);
        tidy_functions(&files[i]);
    }
    arrsetlen(coverage->files, kept);
}

void gf_coverage_join(GfCoverage *coverage, GfCoverage *more) {
    for (ptrdiff_t i = 0; i < arrlen(more->files); i++)
        arrput(coverage->files, more->files[i]);
    arrfree(more->files);
    gf_coverage_tidy(coverage);
}

static void add_to_share(GfCoverageShare *share, uint64_t count) {
    share->total++;
    share->reached += count > 0;
}

GfCoverageTotals gf_coverage_totals(const GfCoveredFile *files, size_t count) {
    GfCoverageTotals totals = {0};
    for (size_t i = 0; i < count; i++) {
        for (ptrdiff_t j = 0; j < arrlen(files[i].lines); j++)
            add_to_share(&totals.lines, files[i].lines[j].count);
        for (ptrdiff_t j = 0; j < arrlen(files[i].functions); j++)
            add_to_share(&totals.functions, files[i].functions[j].count);
    }
    return totals;
}

static json_t *file_to_json(const GfCoveredFile *file) {
    json_t *lines = json_array(), *counts = json_array(), *functions = json_array();
    for (ptrdiff_t i = 0; i < arrlen(file->lines); i++) {
        json_array_append_new(lines, json_integer(file->lines[i].line));
        json_array_append_new(counts, json_integer((json_int_t)file->lines[i].count));
    }
    for (ptrdiff_t i = 0; i < arrlen(file->functions); i++) {
        const GfCoveredFunction *function = &file->functions[i];
        json_array_append_new(functions, json_pack("{so si sI}", "name", gf_json_text(function->name), "line",
                                                   function->line, "count", (json_int_t)function->count));
    }
    return json_pack("{so so so so}", "path", gf_json_text(file->path), "lines", lines, "counts", counts,
                     "functions", functions);
}

json_t *gf_coverage_to_json(const GfCoverage *coverage) {
    json_t *files = json_array();
    for (ptrdiff_t i = 0; i < arrlen(coverage->files); i++)
        json_array_append_new(files, file_to_json(&coverage->files[i]));
    return files;
}

static bool read_lines(const json_t *lines, const json_t *counts, GfCoveredFile *file, GfError *error) {
    if (!json_is_array(lines) || json_array_size(lines) != json_array_size(counts))
        return gf_error(error, "its lines and counts are not two lists of one length");
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i), *count = json_array_get(counts, i);
        if (!json_is_integer(line) || !json_is_integer(count) || json_integer_value(count) < 0)
            return gf_error(error, "a line or its count is not a whole number");
        GfCoveredLine covered = {(int)json_integer_value(line), (uint64_t)json_integer_value(count)};
        arrput(file->lines, covered);
    }
    return true;
}

static bool read_functions(const json_t *functions, GfCoveredFile *file, GfError *error) {
    if (!json_is_array(functions))
        return gf_error(error, "its functions are not a list");
    for (size_t i = 0; i < json_array_size(functions); i++) {
        const char *name;
        int line;
        json_int_t count;
        if (!gf_json_unpack(json_array_get(functions, i), error, "{ss si sI}", "name", &name, "line", &line,
                            "count", &count))
            return false;
        if (count < 0)
            return gf_error(error, "the count of %s is negative", name);
        arrput(file->functions, ((GfCoveredFunction){gf_strdup(name), line, (uint64_t)count}));
    }
    return true;
}

bool gf_coverage_from_json(const json_t *json, GfCoverage *coverage, GfError *error) {
    *coverage = (GfCoverage){0};
    if (!json_is_array(json))
        return gf_error(error, "its coverage is not a list");
    for (size_t i = 0; i < json_array_size(json); i++) {
        const char *path;
        json_t *lines, *counts, *functions;
        if (!gf_json_unpack(json_array_get(json, i), error, "{ss so so so}", "path", &path, "lines", &lines,
                            "counts", &counts, "functions", &functions))
            return gf_error_prefix(error, "its coverage");
        arrput(coverage->files, ((GfCoveredFile){.path = gf_strdup(path)}));
        GfCoveredFile *file = &arrlast(coverage->files);
        if (!read_lines(lines, counts, file, error) || !read_functions(functions, file, error))
            return gf_error_prefix(error, "the coverage of %s", path);
    }
    gf_coverage_tidy(coverage);
    return true;
}
