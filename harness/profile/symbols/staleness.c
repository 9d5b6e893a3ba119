/* Holds a text file's symbols against the ROM. Such a file has no code to compare, so this looks for
   addresses in the ROM's code that only another build's symbols would explain. Each rule needs evidence: a
   file that lists a few names, or a ROM with no known pattern in it, passes. */
#include "cpu/m68000/operands.h"
#include "profile/symbols/table.h"

enum {
    FARTHEST_SHIFT = 0x2000,
    LEAST_SHIFTED = 4,  /* functions, to be sure of a file that may leave some out */
    LEAST_ENTRIES = 16, /* for their share to mean something */
    MOST_COMPARED = 64  /* of the last entries, which bounds the search for a shift */
};

static int against_symbol(const void *address, const void *symbol) {
    return GF_ORDER(*(const uint32_t *)address, ((const GfSymbol *)symbol)->address);
}

/* A label within a function counts too, since assembly may call one. */
static bool starts_symbol(const GfSymbols *symbols, uint32_t address) {
    const GfSymbol *holder = gf_symbols_symbol_at(symbols, address);
    if (!holder)
        return false;
    const GfSymbol *label =
        bsearch(&address, symbols->all, arrlenu(symbols->all), sizeof *label, against_symbol);
    while (label && label > symbols->all && label[-1].address == address) /* constants come last */
        label--;
    return holder->address == address || (label && label->kind != GF_SYMBOL_CONSTANT);
}

static int by_value(const void *first, const void *second) {
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

/* The functions that the ROM surely calls, in order and each once, as an stb_ds array. */
static uint32_t *find_entries(const GfSymbols *symbols) {
    uint32_t *entries = NULL;
    gf_symbols_cpu(symbols)->find_called_functions(gf_rom_as_code(symbols->rom), &entries);
    if (!entries)
        return NULL;
    qsort(entries, arrlenu(entries), sizeof *entries, by_value);
    size_t kept = 1;
    for (ptrdiff_t i = 1; i < arrlen(entries); i++)
        if (entries[i] != entries[kept - 1])
            entries[kept++] = entries[i];
    arrsetlen(entries, kept);
    return entries;
}

/* The most of these entries that one shift of all the symbols would name. */
static int most_named_by_a_shift(const GfSymbols *symbols, const uint32_t *entries, ptrdiff_t count) {
    GF_AUTO int *votes = gf_alloc(2 * FARTHEST_SHIFT, sizeof *votes);
    int most = 0;
    for (ptrdiff_t i = 0; i < arrlen(symbols->layout); i++) {
        for (ptrdiff_t j = 0; j < count; j++) {
            uint32_t shift = entries[j] - symbols->layout[i]->address + FARTHEST_SHIFT;
            if (shift >= 2 * FARTHEST_SHIFT)
                continue;
            votes[shift]++;
            most = GF_MAX(most, votes[shift]);
        }
    }
    return most;
}

/* The ROM holds such a function elsewhere than its symbol says, so its entry there has no name. */
static ptrdiff_t count_functions_in_ram(const GfSymbols *symbols) {
    ptrdiff_t count = 0;
    if (!symbols->lists_statics)
        return count;
    for (ptrdiff_t i = 0; i < arrlen(symbols->layout); i++) {
        const GfSymbol *symbol = symbols->layout[i];
        const GfMemoryArea *area = gf_area_at(symbols->rom->console, symbol->address);
        count += area && area->is_ram && symbol->kind != GF_SYMBOL_DATA;
    }
    return count;
}

/* Where the ROM's copy of the code for RAM starts, if a linker's constant above the first entry marks it. */
static uint32_t find_load_mark(const GfSymbols *symbols, uint32_t first_entry) {
    const GfMemoryArea *rom = symbols->rom->console->areas;
    for (const GfSymbol *symbol = symbols->all; symbol < symbols->all + arrlen(symbols->all); symbol++)
        if (symbol->kind == GF_SYMBOL_CONSTANT && symbol->address > first_entry &&
            symbol->address - rom->start < symbols->rom->size)
            return symbol->address;
    return 0;
}

/* A change in one function moves all that follow it, so the last entries are the first to lose their names.
 */
static bool functions_have_moved(const GfSymbols *symbols, const uint32_t *entries) {
    ptrdiff_t count = arrlen(entries), named = 0, last_unnamed = 0;
    ptrdiff_t in_ram = count_functions_in_ram(symbols);
    uint32_t load_mark = in_ram && count ? find_load_mark(symbols, entries[0]) : 0;
    if (load_mark) {
        in_ram = 0;
        while (entries[count - 1] >= load_mark)
            count--;
    }
    for (ptrdiff_t i = 0; i < count; i++) {
        bool is_named = starts_symbol(symbols, entries[i]);
        named += is_named;
        last_unnamed = is_named ? 0 : last_unnamed + 1;
    }
    if (symbols->lists_statics && count >= LEAST_ENTRIES && named + in_ram < count / 2)
        return true;
    if (symbols->lists_statics && count < LEAST_ENTRIES && last_unnamed > in_ram)
        return true;
    ptrdiff_t compared = GF_MIN(last_unnamed, MOST_COMPARED);
    if (compared < LEAST_SHIFTED)
        return false;
    int shifted = most_named_by_a_shift(symbols, entries + count - compared, compared);
    return shifted >= LEAST_SHIFTED && shifted > compared / 2;
}

static bool is_operand(const GfSymbols *symbols, uint32_t linker_address) {
    GfCode code = gf_rom_as_code(symbols->rom);
    return gf_m68000_find_operand(code, linker_address) < code.size;
}

/* SGDK's start-up loads the end of the code, and its heap begins at the end of the variables, rounded up. */
static bool sgdk_ends_have_moved(GfSymbols *symbols) {
    const GfSymbol *code_end = gf_symbols_first_named(symbols, GF_SGDK_CODE_END);
    const GfSymbol *data_end = gf_symbols_first_named(symbols, GF_SGDK_DATA_END);
    uint32_t heap = data_end->address | data_end->unused_bits;
    if (!is_operand(symbols, heap) && !is_operand(symbols, heap + 1))
        return true;
    return !is_operand(symbols, code_end->address | code_end->unused_bits);
}

/* Start-up code clears from a linker's mark, which shares the first variable's address, to a second mark.
   That one has moved if the loop ends where no symbol starts, and past the first variable. */
static bool clearing_loop_has_moved(const GfSymbols *symbols, const GfSymbol *mark) {
    GfCode code = gf_rom_as_code(symbols->rom);
    const GfMemoryArea *ram = gf_area_at(symbols->rom->console, mark->address);
    uint32_t *operands = NULL, end = 0;
    gf_m68000_operands_of_loop(code, gf_m68000_find_operand(code, mark->address | mark->unused_bits),
                               &operands);
    for (ptrdiff_t i = 0; i < arrlen(operands) && !end; i++) {
        uint32_t address = operands[i] & gf_symbols_cpu(symbols)->address_mask;
        if (gf_area_at(symbols->rom->console, address) == ram && address > mark->address)
            end = address;
    }
    arrfree(operands);
    const GfSymbol *holder = end ? gf_symbols_symbol_at(symbols, end) : NULL;
    return holder && holder->address > mark->address && holder->address != end &&
           end - holder->address < FARTHEST_SHIFT;
}

static bool variables_have_moved(const GfSymbols *symbols) {
    for (ptrdiff_t i = 1; i < arrlen(symbols->all); i++) {
        const GfSymbol *symbol = &symbols->all[i];
        const GfMemoryArea *area = gf_area_at(symbols->rom->console, symbol->address);
        bool is_mark =
            area && area->is_ram && symbol->address == symbol[-1].address && symbol->kind == GF_SYMBOL_DATA;
        if (is_mark && clearing_loop_has_moved(symbols, symbol))
            return true;
    }
    return false;
}

/* SDCC's start-up code copies the first values of variables, from the end of the code to the end of the other
   variables. Both move with any change of size. */
static bool sdcc_copy_has_moved(const GfSymbols *symbols) {
    GfSdccCopy *copies = gf_sdcc_find_copies(gf_rom_as_code(symbols->rom));
    bool has_moved = copies != NULL;
    for (ptrdiff_t i = 0; i < arrlen(copies); i++)
        if (copies[i].from == symbols->sdcc_copy.from && copies[i].to == symbols->sdcc_copy.to)
            has_moved = false;
    arrfree(copies);
    return has_moved;
}

/* What shows that the symbols are stale, or NULL. */
static const char *find_evidence(GfSymbols *symbols) {
    if (!gf_symbols_cpu(symbols)->find_called_functions)
        return NULL;
    uint32_t *entries = find_entries(symbols);
    bool have_moved = functions_have_moved(symbols, entries);
    arrfree(entries);
    if (have_moved)
        return "its functions are not where the ROM calls them";
    static const char start_up[] =
        "its variables or its code end elsewhere than the ROM's start-up code says";
    if (symbols->sdcc_copy.from && symbols->sdcc_copy.to)
        return sdcc_copy_has_moved(symbols) ? start_up : NULL;
    if (gf_symbols_cpu(symbols) != &gf_cpu_m68000)
        return NULL;
    if (gf_symbols_are_sgdk(symbols))
        return sgdk_ends_have_moved(symbols) ? start_up : NULL;
    return symbols->lists_statics && variables_have_moved(symbols) ? start_up : NULL;
}

bool gf_symbols_check_text(GfSymbols *symbols, GfError *error) {
    const char *evidence = find_evidence(symbols);
    if (!evidence)
        return true;
    return gf_symbols_refuse_build(symbols, evidence, error);
}
