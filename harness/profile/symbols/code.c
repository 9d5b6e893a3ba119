/* A ROM's instructions, as its ELF or the cartridge holds them. */
#include <string.h>

#include "profile/symbols/table.h"

GfCode gf_rom_as_code(const GfRom *rom) {
    const GfConsole *console = rom->console;
    const GfMemoryArea *area = console->areas;
    uint32_t address = console->rom_address ? console->rom_address(rom->data, rom->size) : area->start;
    size_t size = GF_MIN(rom->size, area->start + area->size - address);
    /* Only the first half of a larger cartridge's window stays where it is. */
    if (gf_main_cpu(console)->is_banked && rom->size > size && address == area->start)
        size /= 2;
    return (GfCode){rom->data, address, (uint32_t)size};
}

/* An ELF also has the code that start-up copies to RAM. */
static GfCode code_around(const GfSymbols *symbols, uint32_t address) {
    if (!symbols->elf)
        return gf_rom_as_code(symbols->rom);
    for (ptrdiff_t i = 0; i < arrlen(symbols->sections); i++) {
        const GfSection *section = &symbols->sections[i];
        if (section->bytes && address - section->address < section->size)
            return (GfCode){section->bytes, section->address, section->size};
    }
    return (GfCode){0};
}

/* Fails where the CPU has two instruction sets, and the symbols do not say which is at the address. */
static bool find_pointer(const GfSymbols *symbols, uint32_t address, uint32_t *pointer) {
    *pointer = address;
    if (!gf_symbols_cpu(symbols)->code_pointer_flags)
        return true;
    size_t count = GF_COUNT_UP_TO(symbols->contents, address, address);
    if (!count || symbols->contents[count - 1].is_data)
        return false;
    *pointer |= symbols->contents[count - 1].pointer_flags;
    return true;
}

bool gf_symbols_decode(const GfSymbols *symbols, uint32_t address, GfInstruction *instruction) {
    GfCode code = code_around(symbols, address);
    uint32_t offset = address - code.address, pointer;
    if (offset >= code.size || !find_pointer(symbols, address, &pointer))
        return false;
    uint8_t window[GF_DECODED_BEFORE + GF_DECODED_BYTES] = {0}, *first = window + GF_DECODED_BEFORE;
    uint32_t before = GF_MIN(offset, GF_DECODED_BEFORE);
    memcpy(first - before, code.bytes + offset - before,
           before + GF_MIN(code.size - offset, GF_DECODED_BYTES));
    *instruction = gf_symbols_cpu(symbols)->decode(first, pointer);
    return true;
}
