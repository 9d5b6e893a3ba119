#include "profile/timing.h"

#include "base/memory.h"

static uint32_t fraction(uint32_t part, uint32_t whole) {
    return (uint32_t)(((uint64_t)part << GF_SHARE_BITS) / whole);
}

GfBlockTiming gf_time_block(const GfSymbols *symbols, uint32_t first, uint32_t end) {
    const GfMemoryArea *area = gf_area_at(gf_symbols_rom(symbols)->console, first);
    bool fetches_may_wait = !area || !area->is_ram;
    GfBlockTiming timing = {.only_tests = true};
    GfProgress sums = {0};
    uint32_t address = first, tests_from = first;
    do {
        /* Code that cannot be read is shared by its bytes. */
        GfInstruction instruction = {.size = 1, .cycles = 1, .cycles_if_taken = 1};
        gf_symbols_decode(symbols, address, &instruction);
        bool is_last = end - address <= instruction.size;
        bool has_branched =
            is_last && instruction.flow != GF_RUNS_ON && (address == end - 1 || instruction.flow == GF_CALLS);
        sums.of_least += GF_MAX(has_branched ? instruction.cycles_if_taken : instruction.cycles, 1);
        sums.of_rest += instruction.variability + (fetches_may_wait ? instruction.size : 0);
        timing.only_tests &= instruction.only_tests;
        if (!instruction.only_tests)
            tests_from = address + instruction.size;
        bool closes_loop =
            instruction.flow == GF_JUMPS && instruction.has_target && instruction.target <= address;
        timing.holds_poll |= closes_loop && !has_branched && instruction.target >= tests_from;
        arrput(timing.instructions, ((GfTimedInstruction){address, sums}));
        address += instruction.size;
    } while (address < end);

    timing.least_cycles = sums.of_least;
    for (ptrdiff_t i = 0; i < arrlen(timing.instructions); i++) {
        GfProgress *point = &timing.instructions[i].end;
        point->of_least = fraction(point->of_least, sums.of_least);
        point->of_rest = sums.of_rest ? fraction(point->of_rest, sums.of_rest) : point->of_least;
    }
    return timing;
}
