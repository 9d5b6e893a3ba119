#include "machine/ram_layout.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static bool is_in_ram(const GfSymbols *symbols, uint32_t address) {
    const GfMemoryArea *area = gf_area_at(gf_symbols_rom(symbols)->console, address);
    return area && area->is_ram;
}

/* Sections that overlap are overlays. They are joined, and `overlays` gets them too. */
static GfRanges list_sections(const GfSymbols *symbols, GfRange **overlays) {
    size_t count;
    const GfSection *sections = gf_symbols_sections(symbols, &count);
    GfRange *list = NULL;
    for (size_t i = 0; i < count; i++) {
        GfRange range = {sections[i].address, sections[i].address + sections[i].size};
        if (!is_in_ram(symbols, range.start) || strcasestr(sections[i].name, "stack"))
            continue;
        if (arrlen(list) == 0 || range.start >= arrlast(list).end) {
            arrput(list, range);
            continue;
        }
        arrlast(list).end = GF_MAX(arrlast(list).end, range.end);
        arrput(*overlays, arrlast(list));
    }
    return (GfRanges){list, arrlenu(list)};
}

static bool is_in_any(const GfRange *ranges, uint32_t address) {
    for (ptrdiff_t i = 0; i < arrlen(ranges); i++)
        if (gf_range_holds(ranges[i], address))
            return true;
    return false;
}

/* Nothing tells which overlay is loaded, so their variables are left out. */
static GfRanges list_variables(const GfSymbols *symbols, const GfRange *overlays) {
    size_t count;
    const GfSymbol *const *all = gf_symbols_layout(symbols, &count);
    GfRange *list = NULL;
    for (size_t i = 0; i < count; i++) {
        const GfSymbol *symbol = all[i];
        if (symbol->kind != GF_SYMBOL_DATA || !symbol->has_own_size)
            continue;
        if (is_in_ram(symbols, symbol->address) && !is_in_any(overlays, symbol->address))
            arrput(list, ((GfRange){symbol->address, symbol->address + symbol->size}));
    }
    return (GfRanges){list, arrlenu(list)};
}

static GfRange find_code(GfSymbols *symbols, const char *name, bool may_be_clone) {
    uint32_t *entries = NULL;
    GfRange range = {0};
    gf_symbols_entries(symbols, name, &entries, NULL);
    for (ptrdiff_t i = 0; i < arrlen(entries) && range.end == 0; i++) {
        GfCodeRange code = gf_symbols_range_at(symbols, entries[i]);
        if (may_be_clone || (code.symbol && !code.symbol->is_clone))
            range = (GfRange){entries[i], code.start + code.size};
    }
    arrfree(entries);
    return range;
}

/* A clone may take other arguments. */
static GfRange find_function(void *symbols, const char *name) {
    return find_code(symbols, name, false);
}

/* Nothing wider than a register is a scalar. Of anything smaller, only its type tells. */
static bool is_array(void *symbols, uint32_t address) {
    if (gf_symbols_range_at(symbols, address).size > sizeof(uint32_t))
        return true;
    const GfSymbol *variable = gf_symbols_symbol_at(symbols, address);
    if (!variable)
        return false;
    GF_AUTO char *element = gf_format("%s[1]", variable->name);
    return gf_symbols_resolve(symbols, element, &(uint32_t){0}, &(GfError){0});
}

GfRamLayout gf_ram_layout_make(GfSymbols *symbols) {
    GfRange *overlays = NULL;
    GfRamLayout layout = {.main = find_code(symbols, "main", true),
                          .is_array = is_array,
                          .find_function = find_function,
                          .user = symbols};
    layout.sections = list_sections(symbols, &overlays);
    layout.variables = list_variables(symbols, overlays);
    arrfree(overlays);
    return layout;
}

void gf_ram_layout_free(GfRamLayout *layout) {
    arrfree(layout->variables.list);
    arrfree(layout->sections.list);
}
