/* Which symbol lies where: sorting a table, and finding things in it by address. */
#include <string.h>

#include "base/text.h"
#include "profile/symbols/table.h"

#define BANK_SIZE (1U << GF_BANK_SHIFT)

/* Of the symbols at one address, the first wins: a linker script's "__text_start" yields to a function. */
static int rank(const GfSymbol *symbol) {
    return (symbol->kind == GF_SYMBOL_CONSTANT) * 16 + symbol->is_linker_mark * 8 + !symbol->size * 4 +
           (symbol->kind == GF_SYMBOL_UNKNOWN) * 2 + (symbol->name[0] == '_');
}

static int by_address(const void *first, const void *second) {
    const GfSymbol *a = first, *b = second;
    if (a->address != b->address)
        return GF_ORDER(a->address, b->address);
    return rank(a) != rank(b) ? rank(a) - rank(b) : strcmp(a->name, b->name);
}

static int sections_by_address(const void *first, const void *second) {
    const GfSection *a = first, *b = second;
    return a->address != b->address ? GF_ORDER(a->address, b->address) : strcmp(a->name, b->name);
}

/* Where an unsized symbol ends at the latest. `section` moves on with the addresses. */
static uint64_t latest_end(const GfSymbols *symbols, uint32_t address, ptrdiff_t *section) {
    for (; *section < arrlen(symbols->sections); ++*section) {
        const GfSection *at = &symbols->sections[*section];
        if (address < (uint64_t)at->address + at->size)
            return address < at->address ? at->address : (uint64_t)at->address + at->size;
    }
    const GfMemoryArea *area = gf_area_at(symbols->rom->console, address);
    return area ? (uint64_t)area->start + area->size : (uint64_t)(address | (BANK_SIZE - 1)) + 1;
}

static void lay_out(GfSymbols *symbols) {
    GfSymbol *last = NULL;
    bool last_is_sized = false;
    ptrdiff_t section = 0;
    for (GfSymbol *symbol = symbols->all; symbol < symbols->all + arrlen(symbols->all); symbol++) {
        if (symbol->kind == GF_SYMBOL_CONSTANT)
            continue;
        if (last && symbol->address - last->address < last->size) {
            /* An alias, or a label within a function. */
            if (symbol->address == last->address || (last_is_sized && !symbol->size))
                continue;
            last->size = symbol->address - last->address;
        }
        last_is_sized = symbol->size != 0;
        if (!last_is_sized)
            symbol->size = (uint32_t)(latest_end(symbols, symbol->address, &section) - symbol->address);
        arrput(symbols->layout, symbol);
        last = symbol;
    }
}

/* A function that the file leaves out must not pass for the end of the one before it. */
static void measure_code(GfSymbols *symbols) {
    const GfRom *rom = symbols->rom;
    for (ptrdiff_t i = 0; i < arrlen(symbols->layout); i++) {
        GfSymbol *symbol = &symbols->all[symbols->layout[i] - symbols->all];
        symbol->code_size =
            symbol->has_exact_size || !rom->console->routine_size
                ? symbol->size
                : rom->console->routine_size(rom->data, rom->size, symbol->address, symbol->size);
    }
}

/* Statics of different files are different things, so each gets its file's name in front. */
static void qualify_statics(GfSymbols *symbols, uint32_t first) {
    const char *file = NULL;
    bool differ = false;
    for (uint32_t i = first; i != GF_NO_NAMESAKE; i = symbols->next_namesake[i]) {
        const GfSymbol *symbol = &symbols->all[i];
        const char *own = symbol->file ? symbol->file : "";
        if (symbol->is_clone)
            continue;
        differ |= file && strcmp(file, own) != 0;
        file = own;
    }
    for (uint32_t i = first; differ && i != GF_NO_NAMESAKE; i = symbols->next_namesake[i]) {
        GfSymbol *symbol = &symbols->all[i];
        if (symbol->file) {
            GF_AUTO char *name = gf_format("%s:%s", symbol->file, symbol->name);
            symbol->name = gf_symbols_keep(symbols, name);
        }
    }
}

static void index_names(GfSymbols *symbols) {
    arrsetlen(symbols->next_namesake, arrlenu(symbols->all));
    shdefault(symbols->by_name, GF_NO_NAMESAKE);
    for (ptrdiff_t i = arrlen(symbols->all) - 1; i >= 0; i--) {
        const GfSymbol *symbol = &symbols->all[i];
        uint32_t next = shget(symbols->by_name, symbol->name);
        /* SDCC lists a global twice, and the better entry sorts first. */
        if (next != GF_NO_NAMESAKE && symbols->all[next].address == symbol->address)
            next = symbols->next_namesake[next];
        symbols->next_namesake[i] = next;
        shput(symbols->by_name, symbol->name, (uint32_t)i);
    }
    for (ptrdiff_t i = 0; i < shlen(symbols->by_name); i++)
        qualify_statics(symbols, symbols->by_name[i].value);
}

static int contents_by_address(const void *first, const void *second) {
    return GF_ORDER(((const GfContent *)first)->address, ((const GfContent *)second)->address);
}

void gf_symbols_index(GfSymbols *symbols) {
    if (symbols->contents)
        qsort(symbols->contents, arrlenu(symbols->contents), sizeof(GfContent), contents_by_address);
    if (symbols->sections)
        qsort(symbols->sections, arrlenu(symbols->sections), sizeof(GfSection), sections_by_address);
    if (!symbols->all)
        return;
    qsort(symbols->all, arrlenu(symbols->all), sizeof(GfSymbol), by_address);
    lay_out(symbols);
    measure_code(symbols);
    index_names(symbols);
}

size_t gf_symbols_count_up_to(const GfSymbols *symbols, uint32_t address) {
    size_t low = 0, high = arrlenu(symbols->layout);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (symbols->layout[middle]->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static GfCodeRange range_of(const GfSymbol *symbol) {
    if (symbol->kind == GF_SYMBOL_DATA || symbol->is_linker_mark)
        return (GfCodeRange){NULL, symbol->address, symbol->code_size, NULL};
    if (symbol->routine)
        return (GfCodeRange){symbol->routine, symbol->address, symbol->code_size, symbol};
    return (GfCodeRange){symbol, symbol->address, symbol->code_size, NULL};
}

static GfCodeRange range_at(const GfSymbols *symbols, uint32_t address) {
    const GfMemoryArea *area = gf_area_at(symbols->rom->console, address);
    uint64_t start = area ? area->start : address & ~(BANK_SIZE - 1);
    uint64_t end = start + (area ? area->size : BANK_SIZE);
    size_t next = gf_symbols_count_up_to(symbols, address);
    if (next > 0) {
        const GfSymbol *below = symbols->layout[next - 1];
        if (address - below->address < below->code_size)
            return range_of(below);
        start = GF_MAX(start, (uint64_t)below->address + below->code_size);
    }
    if (next < arrlenu(symbols->layout))
        end = GF_MIN(end, symbols->layout[next]->address);
    return (GfCodeRange){NULL, (uint32_t)start, (uint32_t)(end - start), NULL};
}

GfCodeRange gf_symbols_range_at(const GfSymbols *symbols, uint32_t address) {
    GfCodeRange range = range_at(symbols, address);
    if (range.symbol || !gf_symbols_cpu(symbols)->is_banked || address < BANK_SIZE)
        return range;
    /* The banks that a program starts in are linked with no bank number. */
    GfCodeRange unbanked = range_at(symbols, address % BANK_SIZE);
    unbanked.start += address & ~(BANK_SIZE - 1);
    return unbanked.symbol ? unbanked : range;
}

const GfSymbol *gf_symbols_function_at(const GfSymbols *symbols, uint32_t address) {
    return gf_symbols_range_at(symbols, address).symbol;
}

const GfSymbol *gf_symbols_symbol_at(const GfSymbols *symbols, uint32_t address) {
    size_t count = gf_symbols_count_up_to(symbols, address);
    const GfSymbol *below = count > 0 ? symbols->layout[count - 1] : NULL;
    return below && address - below->address < below->size ? below : NULL;
}

const GfSymbol *const *gf_symbols_layout(const GfSymbols *symbols, size_t *count) {
    *count = arrlenu(symbols->layout);
    return symbols->layout;
}

const GfSection *gf_symbols_sections(const GfSymbols *symbols, size_t *count) {
    *count = arrlenu(symbols->sections);
    return symbols->sections;
}
