/* From code addresses to the rows of a profile. */
#include "base/text.h"
#include "profile/tracker.h"

/* A crashed program can call every address, and a marker can have a new name each time. */
enum { MOST_ROWS = 100000 };

uint32_t gf_row_named(GfProfiler *profiler, const char *name, uint32_t address, bool is_section) {
    GfRowName **names = is_section ? &profiler->sections_by_name : &profiler->by_name;
    ptrdiff_t known = shgeti(*names, name);
    if (known >= 0) {
        /* A function has no address while it has only been seen inlined. */
        GfFunction *function = &profiler->figures.functions[(*names)[known].value];
        function->address = function->address ? function->address : address;
        return (*names)[known].value;
    }
    uint32_t row = (uint32_t)arrlen(profiler->states);
    if (row == MOST_ROWS)
        return GF_NONE;
    GfFunction function = {.name = gf_strdup(name),
                           .address = address,
                           .is_section = is_section,
                           .is_helper = !is_section && gf_is_compiler_helper(name)};
    arrput(profiler->figures.functions, function);
    arrput(profiler->states, (GfFunctionState){0});
    shput(*names, function.name, row);
    return row;
}

uint32_t gf_row_of_source(GfProfiler *profiler, const GfSourceFunction *function) {
    return gf_row_named(profiler, function->name, 0, false);
}

static void describe_symbol(GfProfiler *profiler, const GfSymbol *symbol, GfAddressInfo *info) {
    info->function = gf_row_named(profiler, symbol->name, info->start, false);
    info->is_entry = info->address == info->start && !symbol->is_cold;
    info->has_exact_size = symbol->has_exact_size;
    info->is_clone = symbol->is_clone;
    info->is_part = symbol->is_part;
    info->is_label = symbol->is_label;
    info->is_stub = symbol->is_stub;
    if (info->is_entry || info->has_exact_size)
        info->called_function = info->function;
}

/* A label is part of its routine, unless the user lists it or a call through a pointer enters it. */
static void describe_label(GfProfiler *profiler, const GfCodeRange *range, GfAddressInfo *info) {
    describe_symbol(profiler, range->label, info);
    if (info->function == GF_NONE || profiler->figures.functions[info->function].is_listed)
        return;
    uint32_t entry = range->start - (range->label->address - range->symbol->address);
    info->function = gf_row_named(profiler, range->symbol->name, entry, false);
    info->is_entry = info->is_label = info->has_exact_size = false;
}

GfAddressInfo *gf_look_up_address(GfProfiler *profiler, uint32_t address) {
    const GfSymbols *symbols = profiler->desc.symbols;
    const GfConsole *console = gf_symbols_rom(symbols)->console;
    GfCodeRange range = gf_symbols_range_at(symbols, address);
    GfAddressInfo *info = &profiler->address_cache[gf_slot(address, GF_ADDRESS_SLOTS)];
    *info =
        (GfAddressInfo){address, range.start, range.size, .function = GF_NONE, .called_function = GF_NONE};
    const char *known = console->name_address ? console->name_address(address) : NULL;
    /* An assembler's list has constants among its labels, and they reach up to the next one. */
    bool prefers_known = known && range.symbol && !range.symbol->has_exact_size && address != range.start;
    if (range.label && !prefers_known) {
        describe_label(profiler, &range, info);
    } else if (range.symbol && !prefers_known) {
        describe_symbol(profiler, range.symbol, info);
    } else if (known) {
        info->function = gf_row_named(profiler, known, address, false);
        info->called_function = info->function;
    }
    GfInstruction first;
    if (profiler->inlined_entries && gf_symbols_decode(symbols, address, &first))
        info->jumps_on = !gf_instruction_may_run_on(&first) && !first.has_target;
    return info;
}

uint32_t gf_called_function(GfProfiler *profiler, GfAddressInfo *info) {
    if (info->called_function == GF_NONE) {
        GF_AUTO char *name = gf_format("0x%04X", info->address);
        info->called_function = gf_row_named(profiler, name, info->address, false);
        if (info->called_function != GF_NONE)
            profiler->figures.functions[info->called_function].is_unnamed = true;
    }
    return info->called_function;
}

void gf_profiler_name_row(GfProfiler *profiler, uint32_t row, const char *name) {
    uint32_t named = gf_row_named(profiler, name, 0, false);
    GfFunction *rows = profiler->figures.functions;
    if (named == GF_NONE || gf_function_ran(&rows[named]))
        return;
    /* The two trade names, and so the empty row keeps the address. */
    char *address = rows[row].name;
    rows[row].name = rows[named].name;
    rows[named].name = address;
    rows[row].is_unnamed = false;
    rows[named].is_unnamed = true;
    rows[named].address = rows[row].address;
    shput(profiler->by_name, rows[row].name, row);
    shput(profiler->by_name, rows[named].name, named);
}
