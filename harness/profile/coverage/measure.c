#include "profile/coverage/measure.h"

#include "base/memory.h"
#include "base/path.h"

/* A line, in one copy of its function. It has no padding, since it is a key of a hash map. */
typedef struct {
    const char *file;
    int64_t line;
    uint32_t function_start, inlined_call;
} LineCopy;

typedef struct {
    GfSymbols *symbols;
    const GfCountedRange *counts;
    GfCoverageScope scope;
    GfCoverage coverage;
    struct {
        const void *key; /* a path of the symbols' */
        ptrdiff_t value;
    } * positions; /* in the coverage's files */
    struct {
        LineCopy key;
        uint64_t value;
    } * lines;
} Measurer;

static GfCoveredFile *file_of(Measurer *measurer, const char *path) {
    const void *key = path;
    if (hmgeti(measurer->positions, key) < 0) {
        hmput(measurer->positions, key, arrlen(measurer->coverage.files));
        arrput(measurer->coverage.files, ((GfCoveredFile){.path = gf_strdup(path)}));
    }
    return &measurer->coverage.files[hmget(measurer->positions, key)];
}

static void raise_count(Measurer *measurer, LineCopy copy, uint64_t count) {
    if (!copy.file || copy.line < 1)
        return;
    uint64_t known = hmget(measurer->lines, copy);
    hmput(measurer->lines, copy, GF_MAX(known, count));
}

/* The line of a call that was inlined may have no instruction of its own. It counts as often as the call's
   entry, and so here only as having run. */
static void mark_call_lines(Measurer *measurer, LineCopy callee, uint64_t count) {
    const GfInlinedCall *calls = gf_symbols_inlined_calls(measurer->symbols, &(size_t){0});
    for (uint32_t at = callee.inlined_call; at != GF_NOT_INLINED; at = calls[at].caller)
        if (!calls[at].is_part)
            raise_count(measurer,
                        (LineCopy){calls[at].file, calls[at].line, callee.function_start, calls[at].caller},
                        count > 0);
}

static void measure_row(Measurer *measurer, const GfLineRow *row) {
    uint32_t function_start = gf_symbols_range_at(measurer->symbols, row->address).start;
    for (uint32_t done = 0, size; done < row->size; done += size) {
        uint32_t at = row->address + done;
        GfInlinedRange range = gf_symbols_inlined_range_at(measurer->symbols, at);
        size = GF_MIN(row->size - done, GF_MAX(range.size - (at - range.start), 1));
        uint64_t count = gf_highest_count(measurer->counts, at, size);
        LineCopy copy = {row->file, row->line, function_start, range.inlined_call};
        raise_count(measurer, copy, count);
        mark_call_lines(measurer, copy, count);
    }
}

static void count_inlined_entries(Measurer *measurer, const GfSourceFunction *function) {
    const GfInlinedCall *calls = gf_symbols_inlined_calls(measurer->symbols, &(size_t){0});
    for (ptrdiff_t i = 0; i < arrlen(function->entries); i++) {
        const GfEntry *entry = &function->entries[i];
        if (entry->kind != GF_ENTRY_INLINED)
            continue;
        const GfInlinedCall *call = &calls[entry->inlined_call];
        uint32_t function_start = gf_symbols_range_at(measurer->symbols, entry->address).start;
        LineCopy copy = {call->file, call->line, function_start, call->caller};
        if (hmget(measurer->lines, copy) > 0)
            raise_count(measurer, copy, gf_highest_count(measurer->counts, entry->address, 1));
    }
}

/* How often it was entered, and at least 1 if any of its code has run. */
static uint64_t count_calls(const GfSourceFunction *function, const GfCountedRange *counts) {
    bool has_run = false;
    for (ptrdiff_t i = 0; !has_run && i < arrlen(function->ranges); i++)
        has_run = gf_highest_count(counts, function->ranges[i].start, function->ranges[i].size) > 0;
    if (!has_run)
        return 0;
    uint64_t count = 0;
    for (ptrdiff_t i = 0; i < arrlen(function->entries); i++)
        count += gf_highest_count(counts, function->entries[i].address, 1);
    return GF_MAX(count, 1);
}

/* `path` is where it is listed. */
static void measure_function(Measurer *measurer, const GfSourceFunction *function, const char *path) {
    /* Nothing can show that a function ran if the compiler left no instruction of it. */
    if (!path || !function->ranges)
        return;
    uint64_t count = count_calls(function, measurer->counts);
    if (count == 0 && measurer->scope == GF_REACHED_CODE)
        return;
    GfCoveredFile *file = file_of(measurer, path);
    arrput(file->functions, ((GfCoveredFunction){gf_strdup(function->name), function->line, count}));
    count_inlined_entries(measurer, function);
}

GfCoverage gf_coverage_measure(GfSymbols *symbols, const GfCountedRange *counts, GfCoverageScope scope) {
    Measurer measurer = {symbols, counts, .scope = scope};
    size_t row_count, function_count;
    const GfLineRow *rows = gf_symbols_lines(symbols, &row_count);
    for (size_t i = 0; i < row_count; i++)
        if (scope == GF_ALL_CODE || gf_highest_count(counts, rows[i].address, rows[i].size) > 0)
            measure_row(&measurer, &rows[i]);

    GF_AUTO char *rom_path = gf_path_resolve(gf_symbols_rom(symbols)->path);
    const GfSourceFunction *functions = gf_symbols_functions(symbols, &function_count);
    for (size_t i = 0; i < function_count; i++)
        measure_function(&measurer, &functions[i],
                         row_count > 0 ? functions[i].file : rom_path);

    for (ptrdiff_t i = 0; i < hmlen(measurer.lines); i++) {
        GfCoveredFile *file = file_of(&measurer, measurer.lines[i].key.file);
        arrput(file->lines, ((GfCoveredLine){(int)measurer.lines[i].key.line, measurer.lines[i].value}));
    }
    hmfree(measurer.lines);
    hmfree(measurer.positions);
    gf_coverage_tidy(&measurer.coverage);
    return measurer.coverage;
}
