/* The line table: which line each instruction was compiled from. */
#include <string.h>

#include "profile/symbols/dwarf.h"

static const GfAddressRange *range_holding(const GfAddressRange *sorted, uint32_t address) {
    size_t count = GF_COUNT_UP_TO(sorted, start, address);
    return count && address - sorted[count - 1].start < sorted[count - 1].size ? &sorted[count - 1] : NULL;
}

static int by_start(const void *first, const void *second) {
    return GF_ORDER(((const GfAddressRange *)first)->start, ((const GfAddressRange *)second)->start);
}

/* The rows of discarded functions count up from address 0, so a row must lie in the unit's own code. */
static void read_rows(GfSymbols *symbols, Dwarf_Die *root, const GfAddressRange *code) {
    Dwarf_Lines *lines;
    size_t count;
    if (dwarf_getsrclines(root, &lines, &count) != 0)
        return;
    const char *last_name = NULL, *path = NULL;
    for (size_t i = 0; i + 1 < count; i++) {
        Dwarf_Line *line = dwarf_onesrcline(lines, i);
        const char *name = dwarf_linesrc(line, NULL, NULL);
        Dwarf_Addr address, next;
        bool ends;
        if (!name || dwarf_lineaddr(line, &address) != 0 || dwarf_lineendsequence(line, &ends) != 0 || ends)
            continue;
        GfLineRow row = {.address = (uint32_t)address & gf_symbols_cpu(symbols)->address_mask};
        const GfAddressRange *range = range_holding(code, row.address);
        if (!range || dwarf_lineaddr(dwarf_onesrcline(lines, i + 1), &next) != 0)
            continue;
        if (name != last_name)
            path = gf_dwarf_path(symbols, root, name);
        last_name = name;
        row.file = path;
        row.size = (uint32_t)GF_MIN(next - address, range->size - (row.address - range->start));
        dwarf_lineno(line, &row.line);
        dwarf_linecol(line, &row.column);
        dwarf_linebeginstatement(line, &row.is_statement);
        /* Line 0 marks code that the compiler made up. */
        if (row.line > 0)
            arrput(symbols->lines, row);
    }
}

static int by_address(const void *first, const void *second, void *unused) {
    (void)unused;
    return GF_ORDER(((const GfLineRow *)first)->address, ((const GfLineRow *)second)->address);
}

static void read_dwarf_lines(GfSymbols *symbols) {
    Dwarf_Die root;
    for (Dwarf_CU *unit = NULL; gf_dwarf_next_unit(symbols, &unit, &root);) {
        GfAddressRange *code = gf_dwarf_ranges(symbols, &root);
        if (!code)
            continue;
        qsort(code, arrlenu(code), sizeof *code, by_start);
        read_rows(symbols, &root, code);
        arrfree(code);
    }
    /* This sort is stable, which keeps the rows of one address in the compiler's order. */
    g_qsort_with_data(symbols->lines, (int)arrlen(symbols->lines), sizeof(GfLineRow), by_address, NULL);
}

static int by_address_and_line(const void *first, const void *second) {
    const GfLineRow *a = first, *b = second;
    return a->address != b->address ? GF_ORDER(a->address, b->address) : GF_ORDER(a->line, b->line);
}

/* Of the lines at one address, the last has the code, and the others are empty. SDCC's files lose their
   order. It is that of the source, except that the step of a loop comes after the loop's body. */
static void put_loop_steps_last(GfSymbols *symbols) {
    GfLineRow *rows = symbols->lines;
    for (ptrdiff_t first = 1, last; first < arrlen(rows); first = last + 1) {
        for (last = first; last + 1 < arrlen(rows) && rows[last + 1].address == rows[first].address;)
            last++;
        GfLineRow before = rows[first - 1], step = rows[first];
        bool is_entry = gf_symbols_range_at(symbols, step.address).start == step.address;
        if (is_entry || before.address == step.address || step.line >= before.line ||
            strcmp(step.file, before.file) != 0)
            continue;
        memmove(&rows[first], &rows[first + 1], (size_t)(last - first) * sizeof *rows);
        rows[last] = step;
    }
}

/* SDCC says only where a line starts. It reaches to the next one, or to the end of its function. */
static void finish_sdcc_lines(GfSymbols *symbols) {
    size_t count = arrlenu(symbols->lines), kept = 0;
    qsort(symbols->lines, count, sizeof(GfLineRow), by_address_and_line);
    put_loop_steps_last(symbols);
    for (size_t i = 0; i < count; i++) {
        GfLineRow row = symbols->lines[i];
        GfCodeRange function = gf_symbols_range_at(symbols, row.address);
        if (!function.symbol)
            continue;
        row.size = function.size - (row.address - function.start);
        if (i + 1 < count)
            row.size = GF_MIN(row.size, symbols->lines[i + 1].address - row.address);
        row.file = gf_sdcc_source_path(symbols, row.file);
        symbols->lines[kept++] = row;
    }
    arrsetlen(symbols->lines, kept);
}

const GfLineRow *gf_symbols_lines(GfSymbols *symbols, size_t *count) {
    if (!symbols->lines_ready && symbols->elf)
        read_dwarf_lines(symbols);
    else if (!symbols->lines_ready && symbols->lines)
        finish_sdcc_lines(symbols);
    symbols->lines_ready = true;
    *count = arrlenu(symbols->lines);
    return symbols->lines;
}

GfSourceLine gf_symbols_line_at(GfSymbols *symbols, uint32_t address) {
    size_t count;
    const GfLineRow *rows = gf_symbols_lines(symbols, &count);
    GfCodeRange range = gf_symbols_range_at(symbols, address);
    if (!range.symbol)
        return (GfSourceLine){0};
    address = gf_link_address(range, address);
    count = GF_COUNT_UP_TO(rows, address, address);
    const GfLineRow *row = count ? &rows[count - 1] : NULL;
    if (!row || address - row->address >= row->size)
        return (GfSourceLine){0};
    return (GfSourceLine){row->file, row->line, row->size - (address - row->address)};
}
