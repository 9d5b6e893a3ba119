#include "profile/symbols/statements.h"

#include "profile/symbols/table.h"

bool gf_symbols_lack_statement(GfSymbols *symbols, uint32_t address) {
    GfCodeRange function = gf_symbols_range_at(symbols, address);
    size_t count;
    const GfLineRow *rows = gf_symbols_lines(symbols, &count);
    bool has_statements = false, has_other_rows = false;
    for (size_t i = 0; i < count; i++) {
        if (rows[i].address - function.start >= function.size)
            continue;
        if (rows[i].address == address && rows[i].is_statement)
            return false;
        has_statements |= rows[i].is_statement;
        has_other_rows |= !rows[i].is_statement;
    }
    return has_statements && has_other_rows;
}
