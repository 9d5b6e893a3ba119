/* A ROM's instructions, as its ELF or the cartridge holds them. */
#include <string.h>

#include "console/ram.h"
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

static bool decode(const GfSymbols *symbols, GfCode code, uint32_t pointer, GfInstruction *instruction) {
    uint32_t offset = (pointer & ~gf_symbols_cpu(symbols)->code_pointer_flags) - code.address;
    if (offset >= code.size)
        return false;
    uint8_t window[GF_DECODED_BEFORE + GF_DECODED_BYTES] = {0}, *first = window + GF_DECODED_BEFORE;
    uint32_t before = GF_MIN(offset, GF_DECODED_BEFORE);
    memcpy(first - before, code.bytes + offset - before,
           before + GF_MIN(code.size - offset, GF_DECODED_BYTES));
    *instruction = gf_symbols_cpu(symbols)->decode(first, pointer);
    return true;
}

bool gf_symbols_decode(const GfSymbols *symbols, uint32_t address, GfInstruction *instruction) {
    uint32_t pointer;
    if (!find_pointer(symbols, address, &pointer))
        return false;
    return decode(symbols, code_around(symbols, address), pointer, instruction);
}

static GfRunStep *read_run(const GfSymbols *symbols, GfReading reading, GfRange run) {
    GfRunStep *steps = NULL;
    for (uint32_t address = run.start; address < run.end;) {
        GfRunStep step = {.address = address};
        bool is_read = decode(symbols, reading.code, (address - reading.bank) | reading.pointer_flags,
                              &step.instruction);
        address += step.instruction.size;
        if (!is_read || (address < run.end && !gf_instruction_may_run_on(&step.instruction))) {
            arrfree(steps);
            return NULL;
        }
        step.instruction.target += reading.bank;
        arrput(steps, step);
    }
    return steps;
}

/* A trace gives a bank's number and not its size, nor any number where the CPU sees what it would in a plain
   ROM. */
static GfCode bank_of_size(const GfRom *rom, uint32_t address, uint32_t size) {
    uint32_t start = address & ((1U << GF_BANK_SHIFT) - size);
    size_t offset = (size_t)(address >> GF_BANK_SHIFT) * size;
    if (offset == 0 && start > rom->console->areas->start)
        offset = start - rom->console->areas->start;
    if (offset + size > rom->size || gf_area_at(rom->console, start) != rom->console->areas)
        return (GfCode){0};
    return (GfCode){rom->data + offset, start, size};
}

GfRunStep *gf_symbols_read_run(const GfSymbols *symbols, uint32_t first, uint32_t end, GfReading *reading) {
    enum { LONGEST_RUN = 4096, SMALL_BANK = 0x2000, LARGE_BANK = 0x4000 };
    if (end - first > LONGEST_RUN)
        return NULL;
    const GfCpu *cpu = gf_symbols_cpu(symbols);
    GfCode code = code_around(symbols, first);
    uint32_t bank = cpu->is_banked ? first >> GF_BANK_SHIFT << GF_BANK_SHIFT : 0;
    /* Most of ARM's instructions read as a jump in Thumb, so Thumb comes first. */
    GfReading readings[] = {{code, bank, cpu->code_pointer_flags}, {code, bank, 0}};
    if (cpu->is_banked && first - code.address >= code.size) {
        readings[0].code = bank_of_size(symbols->rom, first, SMALL_BANK);
        readings[1].code = bank_of_size(symbols->rom, first, LARGE_BANK);
    }
    for (size_t i = 0; i < GF_COUNT(readings); i++) {
        GfRunStep *steps = read_run(symbols, readings[i], (GfRange){first, end});
        if (steps && reading)
            *reading = readings[i];
        if (steps)
            return steps;
    }
    return NULL;
}
