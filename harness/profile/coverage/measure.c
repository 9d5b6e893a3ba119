#include "profile/coverage/measure.h"

#include "base/memory.h"
#include "base/path.h"

/* A line, in one copy of its function. It has no padding, since it is a key of a hash map. */
typedef struct {
    const char *file;
    int64_t line;
    uint32_t function_start, inlined_call;
} LineCopy;

/* An optimiser moves a line's instructions out of its branch, as when it loads a variable early. The marks
   of where statements begin stay in the branch, so they count if the line has any. */
typedef struct {
    uint64_t of_statements, of_instructions;
    bool has_statements, has_instructions;
} LineCount;

typedef struct {
    LineCopy key;
    LineCount value;
} LineEntry;

typedef struct {
    GfSymbols *symbols;
    const GfCountedRange *counts;
    GfCoverageScope scope;
    GfCoverage coverage;
    struct {
        const void *key; /* a path of the symbols' */
        ptrdiff_t value;
    } * positions;     /* in the coverage's files */
    LineEntry *copies; /* each has the count of its busiest row */
} Measurer;

static GfCoveredFile *file_of(Measurer *measurer, const char *path) {
    const void *key = path;
    if (hmgeti(measurer->positions, key) < 0) {
        hmput(measurer->positions, key, arrlen(measurer->coverage.files));
        arrput(measurer->coverage.files, ((GfCoveredFile){.path = gf_strdup(path)}));
    }
    return &measurer->coverage.files[hmget(measurer->positions, key)];
}

static LineCount *count_in(LineEntry **map, LineCopy copy) {
    if (hmgeti(*map, copy) < 0)
        hmput(*map, copy, (LineCount){0});
    return &hmgetp(*map, copy)->value;
}

static void note_instructions(Measurer *measurer, LineCopy copy, uint64_t count) {
    LineCount *known = count_in(&measurer->copies, copy);
    known->has_instructions = true;
    known->of_instructions = GF_MAX(known->of_instructions, count);
}

/* The line of a call that was inlined may have no instruction of its own. */
static void note_call_lines(Measurer *measurer, LineCopy callee, bool has_run) {
    const GfInlinedCall *calls = gf_symbols_inlined_calls(measurer->symbols, &(size_t){0});
    for (uint32_t at = callee.inlined_call; at != GF_NOT_INLINED; at = calls[at].caller) {
        LineCopy caller = {calls[at].file, calls[at].line, callee.function_start, calls[at].caller};
        if (!calls[at].is_part)
            note_instructions(measurer, caller, has_run);
    }
}

static void measure_row(Measurer *measurer, const GfLineRow *row, uint32_t function_start) {
    LineCopy copy = {row->file, row->line, .function_start = function_start};
    if (row->is_statement) {
        copy.inlined_call = gf_symbols_inlined_range_at(measurer->symbols, row->address).inlined_call;
        LineCount *known = count_in(&measurer->copies, copy);
        uint64_t count = gf_highest_count(measurer->counts, row->address, GF_MAX(row->size, 1));
        known->has_statements = true;
        known->of_statements = GF_MAX(known->of_statements, count);
    }
    for (uint32_t done = 0, size; done < row->size; done += size) {
        uint32_t at = row->address + done;
        GfInlinedRange range = gf_symbols_inlined_range_at(measurer->symbols, at);
        size = GF_MIN(row->size - done, GF_MAX(range.size - (at - range.start), 1));
        uint64_t count = gf_highest_count(measurer->counts, at, size);
        copy.inlined_call = range.inlined_call;
        note_instructions(measurer, copy, count);
        note_call_lines(measurer, copy, count > 0);
    }
}

static void measure_rows(Measurer *measurer, const GfLineRow *rows, size_t count) {
    GfCodeRange function = {0};
    bool is_wanted = false;
    for (const GfLineRow *row = rows; row < rows + count; row++) {
        if (row->address - function.start >= function.size) {
            function = gf_symbols_range_at(measurer->symbols, row->address);
            is_wanted = measurer->scope == GF_ALL_CODE ||
                        gf_highest_count(measurer->counts, function.start, function.size) > 0;
        }
        if (is_wanted)
            measure_row(measurer, row, function.start);
    }
}

static void add_lines(Measurer *measurer) {
    LineEntry *sums = NULL;
    for (const LineEntry *copy = measurer->copies; copy < measurer->copies + hmlen(measurer->copies);
         copy++) {
        LineCopy in_function = copy->key;
        in_function.inlined_call = GF_NOT_INLINED;
        LineCount *sum = count_in(&sums, in_function);
        sum->of_statements += copy->value.of_statements;
        sum->of_instructions += copy->value.of_instructions;
        sum->has_statements |= copy->value.has_statements;
        sum->has_instructions |= copy->value.has_instructions;
    }
    for (const LineEntry *sum = sums; sum < sums + hmlen(sums); sum++) {
        LineCount count = sum->value;
        GfCoveredLine line = {(int)sum->key.line,
                              count.has_statements ? count.of_statements : count.of_instructions};
        bool is_wanted = measurer->scope == GF_ALL_CODE || line.count > 0;
        if (!is_wanted || !count.has_instructions || !sum->key.file || line.line < 1)
            continue;
        GfCoveredFile *file = file_of(measurer, sum->key.file);
        arrput(file->lines, line);
    }
    hmfree(sums);
}

/* How often it was entered. A routine may also be entered in its middle, and then counts as 1; but an
   instruction of an inlined function may have been moved out of its call. */
static uint64_t count_calls(const GfSourceFunction *function, const GfCountedRange *counts) {
    bool has_run = false;
    for (ptrdiff_t i = 0; !has_run && i < arrlen(function->ranges); i++)
        has_run = gf_highest_count(counts, function->ranges[i].start, function->ranges[i].size) > 0;
    if (!has_run)
        return 0;
    uint64_t count = 0;
    bool is_only_inlined = function->entries != NULL;
    for (ptrdiff_t i = 0; i < arrlen(function->entries); i++) {
        count += gf_highest_count(counts, function->entries[i].address, 1);
        is_only_inlined &= function->entries[i].kind == GF_ENTRY_INLINED;
    }
    return is_only_inlined ? count : GF_MAX(count, 1);
}

/* `path` is where it is listed. */
static void add_function(Measurer *measurer, const GfSourceFunction *function, const char *path) {
    /* Nothing can show that a function ran if the compiler left no instruction of it. */
    if (!path || !function->ranges)
        return;
    uint64_t count = count_calls(function, measurer->counts);
    if (count == 0 && measurer->scope == GF_REACHED_CODE)
        return;
    GfCoveredFile *file = file_of(measurer, path);
    arrput(file->functions, ((GfCoveredFunction){gf_strdup(function->name), function->line, count}));
}

GfCoverage gf_coverage_measure(GfSymbols *symbols, const GfCountedRange *counts, GfCoverageScope scope) {
    Measurer measurer = {symbols, counts, .scope = scope};
    size_t row_count, function_count;
    const GfLineRow *rows = gf_symbols_lines(symbols, &row_count);
    measure_rows(&measurer, rows, row_count);
    add_lines(&measurer);

    GF_AUTO char *rom_path = gf_path_resolve(gf_symbols_rom(symbols)->path);
    const GfSourceFunction *functions = gf_symbols_functions(symbols, &function_count);
    for (size_t i = 0; i < function_count; i++)
        add_function(&measurer, &functions[i], row_count > 0 ? functions[i].file : rom_path);

    hmfree(measurer.copies);
    hmfree(measurer.positions);
    gf_coverage_tidy(&measurer.coverage);
    return measurer.coverage;
}
