/* From code addresses to the rows of a profile. */
#include <string.h>

#include "base/text.h"
#include "profile/tracker.h"

/* A crashed program can call every address, and a marker can have a new name each time. */
enum { MOST_ROWS = 100000 };

uint32_t gf_row_named(GfProfiler *profiler, const char *name, uint32_t address, bool is_section) {
    ptrdiff_t known = is_section ? shgeti(profiler->sections_by_name, name) : shgeti(profiler->by_name, name);
    if (known >= 0)
        return (is_section ? profiler->sections_by_name : profiler->by_name)[known].value;
    uint32_t row = (uint32_t)arrlen(profiler->states);
    if (row == MOST_ROWS)
        return GF_NONE;
    GfFunction function = {.name = gf_strdup(name),
                           .address = address,
                           .is_section = is_section,
                           .is_unnamed = !is_section && strncmp(name, "0x", 2) == 0};
    arrput(profiler->figures.functions, function);
    arrput(profiler->states, (GfFunctionState){0});
    if (is_section)
        shput(profiler->sections_by_name, function.name, row);
    else
        shput(profiler->by_name, function.name, row);
    return row;
}

GfPlace *gf_place_look_up(GfProfiler *profiler, uint32_t address) {
    const GfSymbols *symbols = profiler->desc.symbols;
    const GfConsole *console = gf_symbols_rom(symbols)->console;
    GfCodeRange range = gf_symbols_range_at(symbols, address);
    GfPlace *place = &profiler->places[gf_slot(address, GF_PLACE_SLOTS)];
    *place = (GfPlace){address, range.start, range.size, .function = GF_NONE, .called_function = GF_NONE};
    const char *known = console->name_address ? console->name_address(address) : NULL;
    /* An assembler's list has constants among its labels, and they reach up to the next one. */
    bool yields = known && range.symbol && !range.symbol->is_whole && address != range.start;
    if (range.symbol && !yields) {
        place->function = gf_row_named(profiler, range.symbol->name, range.start, false);
        place->is_entry = address == range.start && !range.symbol->is_cold;
        place->is_whole = range.symbol->is_whole;
        place->is_clone = range.symbol->is_clone;
        place->is_label = range.symbol->is_label;
        place->is_stub = range.symbol->is_stub;
        if (place->is_entry || place->is_whole)
            place->called_function = place->function;
    } else if (known) {
        place->function = gf_row_named(profiler, known, address, false);
        place->called_function = place->function;
    }
    return place;
}

uint32_t gf_called_function(GfProfiler *profiler, GfPlace *place) {
    if (place->called_function == GF_NONE) {
        GF_AUTO char *name = gf_format("0x%04X", place->address);
        place->called_function = gf_row_named(profiler, name, place->address, false);
    }
    return place->called_function;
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
    shput(profiler->by_name, rows[row].name, row);
    shput(profiler->by_name, rows[named].name, named);
}
