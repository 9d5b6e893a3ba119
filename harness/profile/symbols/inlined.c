/* Which inlined call each address belongs to, and where inlined calls begin. */
#include "base/text.h"
#include "profile/symbols/table.h"

/* How many ranges after its entry an inlined call's first instruction may come. */
enum { MOST_RANGES_TO_BODY = 8 };

static int by_start(const void *first, const void *second) {
    return GF_ORDER(((const GfInlinedRange *)first)->start, ((const GfInlinedRange *)second)->start);
}

/* The pieces between all the ends of the ranges, from address 0 on, with no call yet. */
static GfInlinedRange *cut_at_ends(const GfInlinedRange *nested) {
    GfInlinedRange *pieces = NULL;
    arrput(pieces, ((GfInlinedRange){0, 0, GF_NOT_INLINED}));
    for (ptrdiff_t i = 0; i < arrlen(nested); i++) {
        arrput(pieces, ((GfInlinedRange){nested[i].start, 0, GF_NOT_INLINED}));
        arrput(pieces, ((GfInlinedRange){nested[i].start + nested[i].size, 0, GF_NOT_INLINED}));
    }
    qsort(pieces, arrlenu(pieces), sizeof *pieces, by_start);
    size_t kept = 1;
    for (ptrdiff_t i = 1; i < arrlen(pieces); i++)
        if (pieces[i].start != pieces[kept - 1].start)
            pieces[kept++] = pieces[i];
    arrsetlen(pieces, kept);
    return pieces;
}

GfInlinedRange *gf_flatten_inlined_ranges(const GfInlinedRange *nested) {
    GfInlinedRange *pieces = cut_at_ends(nested);
    for (const GfInlinedRange *range = nested; range < nested + arrlen(nested); range++)
        for (size_t i = GF_COUNT_UP_TO(pieces, start, range->start) - 1;
             i < arrlenu(pieces) && pieces[i].start - range->start < range->size; i++)
            pieces[i].inlined_call = range->inlined_call;
    size_t kept = 1;
    for (ptrdiff_t i = 1; i < arrlen(pieces); i++)
        if (pieces[i].inlined_call != pieces[kept - 1].inlined_call)
            pieces[kept++] = pieces[i];
    arrsetlen(pieces, kept);
    for (size_t i = 0; i < kept; i++)
        pieces[i].size = (i + 1 < kept ? pieces[i + 1].start : UINT32_MAX) - pieces[i].start;
    return pieces;
}

/* The inlined call of a function that holds the instruction at an address, or else one soon after it. */
static uint32_t call_entered_at(GfSymbols *symbols, uint32_t function, uint32_t address) {
    const GfSourceIndex *index = &symbols->source;
    GfCodeRange holder = gf_symbols_range_at(symbols, address);
    size_t first = GF_COUNT_UP_TO(index->ranges, start, address) - 1;
    size_t end = GF_MIN(first + MOST_RANGES_TO_BODY, arrlenu(index->ranges));
    for (size_t i = first; i < end && index->ranges[i].start < holder.start + holder.size; i++)
        for (uint32_t call = index->ranges[i].inlined_call; call != GF_NOT_INLINED;
             call = index->inlined_calls[call].caller)
            if (index->inlined_calls[call].function == function)
                return call;
    return GF_NOT_INLINED;
}

static bool has_entry_at(const GfSourceFunction *function, uint32_t address) {
    for (ptrdiff_t i = 0; i < arrlen(function->entries); i++)
        if (function->entries[i].address == address)
            return true;
    return false;
}

typedef struct {
    const char *file;
    int line, column;
} Position;

/* DWARF gives an inlined call one entry, though unrolling a loop or threading a jump copies it. GCC starts
   every copy with a statement at the function's name, so the line table has them all. */
static void add_copied_entries(GfSymbols *symbols, GfSourceIndex *index) {
    struct {
        Position key;
        uint32_t value;
    } *by_position = NULL;
    for (ptrdiff_t i = 0; i < arrlen(index->inlined_calls); i++) {
        uint32_t function = index->inlined_calls[i].function;
        Position name = {index->functions[function].file, index->functions[function].line,
                         index->name_columns[function]};
        if (name.column)
            hmput(by_position, name, function);
    }
    size_t count = 0;
    const GfLineRow *rows = by_position ? gf_symbols_lines(symbols, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        Position position = {rows[i].file, rows[i].line, rows[i].column};
        ptrdiff_t found = rows[i].is_statement ? hmgeti(by_position, position) : -1;
        if (found < 0 || has_entry_at(&index->functions[by_position[found].value], rows[i].address))
            continue;
        uint32_t function = by_position[found].value;
        uint32_t call = call_entered_at(symbols, function, rows[i].address);
        if (call != GF_NOT_INLINED)
            arrput(index->functions[function].entries, ((GfEntry){rows[i].address, GF_ENTRY_INLINED, call}));
    }
    hmfree(by_position);
}

static bool calls(const GfSymbols *symbols, uint32_t address, uint32_t *target) {
    GfInstruction instruction;
    if (!gf_symbols_decode(symbols, address, &instruction))
        return false;
    *target = instruction.target;
    return instruction.flow == GF_CALLS && instruction.has_target;
}

/* Of the instruction at an address: the last of its rows, if that starts a statement. */
static const GfLineRow *statement_at(GfSymbols *symbols, uint32_t address) {
    const GfLineRow *rows = gf_symbols_lines(symbols, &(size_t){0});
    size_t count = GF_COUNT_UP_TO(symbols->lines, address, address);
    const GfLineRow *row = count ? &rows[count - 1] : NULL;
    return row && row->address == address && row->is_statement ? row : NULL;
}

/* A wrapper such as SYS_doVBlankProcess starts with a call, and its copies may have no statement at its name.
   A stretch of the same inlined call that starts with the same statement and call is one. */
static void add_copies_of_wrapper(GfSymbols *symbols, GfSourceFunction *function, GfEntry entry) {
    const GfLineRow *first = statement_at(symbols, entry.address);
    uint32_t callee, other_callee;
    if (!first || !calls(symbols, entry.address, &callee))
        return;
    for (ptrdiff_t i = 0; i < arrlen(function->ranges); i++) {
        uint32_t start = function->ranges[i].start;
        const GfLineRow *row = statement_at(symbols, start);
        if (!row || row->file != first->file || row->line != first->line || row->column != first->column)
            continue;
        uint32_t position = symbols->source.inlined_calls[entry.inlined_call].function;
        if (call_entered_at(symbols, position, start) != entry.inlined_call || has_entry_at(function, start))
            continue;
        if (calls(symbols, start, &other_callee) && other_callee == callee)
            arrput(function->entries, ((GfEntry){start, GF_ENTRY_INLINED, entry.inlined_call}));
    }
}

static void add_copies_of_wrappers(GfSymbols *symbols, GfSourceFunction *function) {
    for (ptrdiff_t i = 0, count = arrlen(function->entries); i < count; i++)
        if (function->entries[i].kind == GF_ENTRY_INLINED)
            add_copies_of_wrapper(symbols, function, function->entries[i]);
}

static void drop_entries_of_parts(const GfSourceIndex *index, GfSourceFunction *function) {
    for (ptrdiff_t i = arrlen(function->entries) - 1; i >= 0; i--) {
        uint32_t call = function->entries[i].inlined_call;
        if (call != GF_NOT_INLINED && index->inlined_calls[call].is_part)
            arrdelswap(function->entries, i);
    }
}

void gf_complete_inlined_entries(GfSymbols *symbols, GfSourceIndex *index) {
    add_copied_entries(symbols, index);
    for (ptrdiff_t i = 0; i < arrlen(index->functions); i++)
        add_copies_of_wrappers(symbols, &index->functions[i]);
    for (ptrdiff_t i = 0; i < arrlen(index->functions); i++)
        drop_entries_of_parts(index, &index->functions[i]);
}
