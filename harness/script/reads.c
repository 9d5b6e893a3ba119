#include "script/reads.h"

#include <stdio.h>

#include "machine/breakpoints.h"
#include "machine/source/last_write.h"
#include "script/state.h"

enum { MOST_NAMED = 4 };

/* Who wrote a variable last says nothing of a value that was read before the game went on. */
static GfReads *current_reads(lua_State *lua) {
    GfScript *script = gf_lua_script(lua);
    GfReads *reads = &script->reads;
    uint64_t progress = gf_machine_progress(script->machine);
    if (reads->progress != progress)
        reads->count_at_run = reads->count;
    reads->progress = progress;
    return reads;
}

void gf_lua_note_read(lua_State *lua, const char *name, uint32_t address, uint32_t size,
                      const GfDataType *type) {
    GfReads *reads = current_reads(lua);
    GfRead *read = &reads->ring[reads->count++ % GF_READS_KEPT];
    if (g_strlcpy(read->name, name ? name : "", sizeof read->name) >= sizeof read->name)
        read->name[0] = '\0';
    read->address = address;
    read->size = size;
    read->type = type;
    lua_Debug caller;
    read->line = lua_getstack(lua, 1, &caller) && lua_getinfo(lua, "l", &caller) ? caller.currentline : 0;
}

void gf_lua_note_pass(lua_State *lua) {
    GfReads *reads = &gf_lua_script(lua)->reads;
    reads->count_at_pass = reads->count;
}

void gf_lua_note_hook(lua_State *lua, bool is_in_hook) {
    GfReads *reads = &gf_lua_script(lua)->reads;
    reads->count_at_run = reads->count;
    reads->is_in_hook = is_in_hook;
}

/* The count of the first read that may bear on the failure: one since the last assertion, or if a hook has
   made none since, any of that hook's. */
static uint64_t first_suspect(const GfReads *reads) {
    uint64_t first = GF_MAX(reads->count_at_run, reads->count - GF_MIN(reads->count, GF_READS_KEPT));
    if (reads->is_in_hook && reads->count_at_pass == reads->count)
        return first;
    return GF_MAX(first, reads->count_at_pass);
}

static bool is_listed(const GfNamedVariable *variables, GfVariable variable) {
    for (ptrdiff_t i = 0; i < arrlen(variables); i++)
        if (variables[i].variable.address == variable.address && variables[i].variable.type == variable.type)
            return true;
    return false;
}

static void name_by_address(GfSymbols *symbols, GfRead *read) {
    const GfSymbol *symbol = gf_symbols_symbol_at(symbols, read->address);
    if (!symbol)
        snprintf(read->name, sizeof read->name, "0x%X", read->address);
    else if (symbol->address == read->address)
        snprintf(read->name, sizeof read->name, "%s", symbol->name);
    else
        snprintf(read->name, sizeof read->name, "%s+%u", symbol->name, read->address - symbol->address);
}

/* Puts the read first in the list, unless it is there already or the game cannot write it. */
static void add_variable(GfMachine *machine, GfRead *read, GfNamedVariable **variables) {
    GfSymbols *symbols = gf_machine_symbols(machine);
    GfVariable variable = {read->address, read->type ? read->type : gf_symbols_raw_type(symbols, read->size)};
    const GfMemoryArea *area = gf_area_at(gf_machine_console(machine), read->address);
    if (is_listed(*variables, variable) || !area || !area->is_ram)
        return;
    if (!read->name[0])
        name_by_address(symbols, read);
    arrins(*variables, 0, ((GfNamedVariable){read->name, variable}));
}

void gf_lua_append_writers(lua_State *lua, int line, GfError *error) {
    GfMachine *machine = gf_lua_script(lua)->machine;
    if (!machine || !gf_machine_explains_crashes(machine) || gf_lua_script(lua)->assert_fails_depth > 0)
        return;
    GfReads *reads = current_reads(lua);
    uint64_t first = first_suspect(reads);
    bool has_line_read = false;
    for (uint64_t i = first; i < reads->count; i++)
        has_line_read |= reads->ring[i % GF_READS_KEPT].line == line;
    GfNamedVariable *variables = NULL;
    for (uint64_t i = reads->count; i > first && arrlen(variables) < MOST_NAMED; i--) {
        GfRead *read = &reads->ring[(i - 1) % GF_READS_KEPT];
        if (read->line == line || !has_line_read || reads->is_in_hook)
            add_variable(machine, read, &variables);
    }
    /* The error may yet pass through an outer call, which must not add them again. */
    reads->count_at_run = reads->count;
    gf_machine_append_writers(machine, variables, arrlenu(variables), error);
    arrfree(variables);
}
