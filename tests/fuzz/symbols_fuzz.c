/* Symbol files, ELF and text, and every question that is asked of the table afterwards. */
#include <string.h>

#include "base/text.h"
#include "fuzz.h"
#include "profile/footprint.h"
#include "profile/source.h"
#include "rom_bytes.h"

enum { MOST_SYMBOLS_ASKED = 12, LONGEST_PLACE = 60 };

static void ask_about(GfSymbols *symbols, const GfSymbol *symbol) {
    static const char *const places[] = {"%s", "%s+4", "%s[1].x", "%s.next"};
    GfError error;
    for (size_t i = 0; i < GF_COUNT(places); i++) {
        GF_AUTO char *place = gf_format(places[i], symbol->name);
        gf_symbols_resolve(symbols, place, &(uint32_t){0}, &error);
    }
    uint32_t *entries = NULL;
    gf_symbols_entries(symbols, symbol->name, &entries, &error);
    arrfree(entries);
    gf_symbols_function_at(symbols, symbol->address);
    gf_symbols_range_at(symbols, symbol->address + symbol->size);
    GfSourceLine source = gf_symbols_line_at(symbols, symbol->address);
    HOLDS(!source.file || source.bytes_left >= 1);
    gf_symbols_is_inlined(symbols, symbol->name);
}

static void read_symbols(const GfRom *rom, const uint8_t *data, size_t size) {
    GfError error = {0};
    GfSymbols *symbols = gf_symbols_parse(rom, "symbols", data, size, &error);
    if (!symbols) {
        HOLDS(*error.message);
        return;
    }
    size_t count;
    const GfSymbol *const *layout = gf_symbols_layout(symbols, &count);
    for (size_t i = 1; i < count; i++)
        HOLDS((uint64_t)layout[i - 1]->address + layout[i - 1]->size <= layout[i]->address);
    for (size_t i = 0; i < count; i += count / MOST_SYMBOLS_ASKED + 1)
        ask_about(symbols, layout[i]);
    /* The file's end doubles as what a test might type. */
    size_t length = GF_MIN(size, LONGEST_PLACE);
    GF_AUTO char *typed = gf_allocated(strndup((const char *)data + size - length, length));
    const char *line = strrchr(gf_trim(typed), '\n');
    gf_symbols_resolve(symbols, line ? line + 1 : typed, &(uint32_t){0}, &error);
    gf_footprints_free(gf_footprints(symbols));
    gf_symbols_free(symbols);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* An ELF is refused beside any ROM but its own. */
    GfRom *own = rom_of_bytes(data, size, NULL, &(GfError){0});
    if (own)
        read_symbols(own, data, size);
    for (const GfConsole *const *console = gf_consoles; !own && *console; console++) {
        GfRom *rom = rom_of_bytes((const uint8_t *)"no header", strlen("no header"), *console, &(GfError){0});
        read_symbols(rom, data, size);
        gf_rom_free(rom);
    }
    gf_rom_free(own);
    return 0;
}
