/* How often each line and function of some source files has run. Zeroed, a GfCoverage is empty. */
#pragma once

#include <stdint.h>

#include "base/json.h"

typedef struct {
    int line;
    uint64_t count;
} GfCoveredLine;

typedef struct {
    char *name;
    int line; /* of its definition, or 0 */
    uint64_t count;
} GfCoveredFunction;

/* A ROM whose symbols give no lines has one file: itself, with its functions. */
typedef struct {
    char *path;
    GfCoveredLine *lines;
    GfCoveredFunction *functions;
} GfCoveredFile;

/* It owns all that it points to. Arrays are stb_ds's. */
typedef struct {
    GfCoveredFile *files;
} GfCoverage;

void gf_covered_file_clear(GfCoveredFile *file);
void gf_coverage_clear(GfCoverage *coverage);
/* Sorts files by path, and lines and functions by line, and adds up those that are there twice. All other
   calls take and leave a coverage in that form. */
void gf_coverage_tidy(GfCoverage *coverage);
/* Adds `more`, and leaves it empty. */
void gf_coverage_join(GfCoverage *coverage, GfCoverage *more);

typedef struct {
    size_t reached, total;
} GfCoverageShare;

typedef struct {
    GfCoverageShare lines, functions;
} GfCoverageTotals;

GfCoverageTotals gf_coverage_totals(const GfCoveredFile *files, size_t count);

json_t *gf_coverage_to_json(const GfCoverage *coverage);
/* Clear `coverage` even after a failure. */
bool gf_coverage_from_json(const json_t *json, GfCoverage *coverage, GfError *error);
