/* Reading the functions that the sources define, and the calls that were inlined. */
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "profile/symbols/dwarf.h"

/* What is known of a function only while the list is made. */
typedef struct {
    int column;
    bool is_static;
    const char *symbol_name; /* of a copy that is not inlined, or NULL */
} Definition;

typedef struct {
    GfSymbols *symbols;
    GfSourceIndex *index;
    Definition *definitions; /* one for each function */
    GfNameEntry *by_key;     /* "file:line:name", to its function */
    struct {
        const void *key; /* an abstract entry of the DWARF, which all copies in a unit refer to */
        uint32_t value;
    } * by_origin;
    GHashTable *described;  /* the symbols that DWARF has a function for */
    GfInlinedRange *ranges; /* those of a call come before those of the calls that it holds */
    GfUnmarkedCall *unmarked;
    Dwarf_Die root;
    Dwarf_Files *files;
    const char **paths; /* of `files`, each found on first use */
} Reader;

/* The function and the inlined call that an entry of the DWARF lies in. */
typedef struct {
    uint32_t function, inlined_call;
    int depth;
} Scope;

#define NO_FUNCTION UINT32_MAX

static uint32_t add_function(Reader *reader, GfSourceFunction function, Definition definition) {
    GF_AUTO char *key =
        gf_format("%s:%d:%s", function.file ? function.file : "", function.line, function.name);
    ptrdiff_t known = shgeti(reader->by_key, key);
    if (known >= 0)
        return reader->by_key[known].value;
    uint32_t position = (uint32_t)arrlen(reader->definitions);
    function.name = gf_symbols_keep(reader->symbols, function.name);
    arrput(reader->index->functions, function);
    arrput(reader->definitions, definition);
    shput(reader->by_key, key, position);
    return position;
}

/* Under LTO the definition is in another unit than the code, with its own folder. */
static const char *definition_path(GfSymbols *symbols, Dwarf_Die *die) {
    Dwarf_Attribute file;
    Dwarf_Die root;
    const char *name = dwarf_decl_file(die);
    if (!name || !dwarf_attr_integrate(die, DW_AT_decl_file, &file))
        return NULL;
    if (!dwarf_cu_die(file.cu, &root, NULL, NULL, NULL, NULL, NULL, NULL))
        return NULL;
    return gf_dwarf_path(symbols, &root, name);
}

static uint32_t read_definition(Reader *reader, Dwarf_Die *die) {
    Dwarf_Attribute attribute;
    const char *linkage_name = dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &attribute));
    GF_AUTO char *demangled = linkage_name ? gf_demangle(linkage_name) : NULL;
    GfSourceFunction function = {.name =
                                     demangled ? gf_name_without_signature(demangled) : dwarf_diename(die)};
    if (!function.name)
        return NO_FUNCTION;
    Definition definition = {.is_static = !dwarf_hasattr_integrate(die, DW_AT_external)};
    function.file = definition_path(reader->symbols, die);
    dwarf_decl_line(die, &function.line);
    dwarf_decl_column(die, &definition.column);
    return add_function(reader, function, definition);
}

static uint32_t function_of(Reader *reader, Dwarf_Die *die) {
    Dwarf_Attribute attribute;
    Dwarf_Die origin;
    if (!dwarf_formref_die(dwarf_attr(die, DW_AT_abstract_origin, &attribute), &origin))
        return read_definition(reader, die);
    const void *key = origin.addr;
    ptrdiff_t known = hmgeti(reader->by_origin, key);
    if (known >= 0)
        return reader->by_origin[known].value;
    uint32_t function = read_definition(reader, die);
    hmput(reader->by_origin, key, function);
    return function;
}

static GfEntry entry_of_symbol(const GfSymbol *symbol) {
    return (GfEntry){symbol->address, symbol->is_clone ? GF_ENTRY_CLONE : GF_ENTRY_PLAIN, GF_NOT_INLINED};
}

/* A copy that is not inlined. Gives NO_FUNCTION if it has no code. */
static uint32_t read_subprogram(Reader *reader, Dwarf_Die *die) {
    GfAddressRange *ranges = gf_dwarf_ranges(reader->symbols, die);
    uint32_t position = ranges ? function_of(reader, die) : NO_FUNCTION;
    for (ptrdiff_t i = 0; position != NO_FUNCTION && i < arrlen(ranges); i++) {
        GfSourceFunction *function = &reader->index->functions[position];
        arrput(function->ranges, ranges[i]);
        const GfSymbol *symbol = gf_symbols_function_at(reader->symbols, ranges[i].start);
        if (!symbol || symbol->address != ranges[i].start ||
            !g_hash_table_add(reader->described, (void *)symbol))
            continue;
        reader->definitions[position].symbol_name = symbol->name;
        /* A part is called by the function's first half, which has an entry of its own. */
        if (!symbol->is_cold && !symbol->is_part)
            arrput(function->entries, entry_of_symbol(symbol));
    }
    arrfree(ranges);
    return position;
}

static const char *call_path(Reader *reader, Dwarf_Die *die) {
    Dwarf_Word file;
    if (!gf_dwarf_number(die, DW_AT_call_file, &file) || file >= arrlenu(reader->paths))
        return NULL;
    const char *name = dwarf_filesrc(reader->files, file, NULL, NULL);
    if (name && !reader->paths[file])
        reader->paths[file] = gf_dwarf_path(reader->symbols, &reader->root, name);
    return reader->paths[file];
}

/* GCC marks the entry with a view of the line table. An entry without one may be just the first range. */
static bool has_marked_entry(Dwarf_Die *die) {
    Dwarf_Addr entry, base, start, end;
    if (!dwarf_hasattr(die, DW_AT_entry_pc) || dwarf_entrypc(die, &entry) != 0)
        return false;
    if (dwarf_hasattr(die, DW_AT_GNU_entry_view))
        return true;
    return dwarf_ranges(die, 0, &base, &start, &end) > 0 && entry != start;
}

static Scope read_inlined_call(Reader *reader, Dwarf_Die *die, Scope outer) {
    GfInlinedCall call = {function_of(reader, die), outer.inlined_call, .file = call_path(reader, die)};
    if (call.function == NO_FUNCTION)
        return outer;
    GfSourceFunction *function = &reader->index->functions[call.function];
    Dwarf_Word line = 0, column = 0;
    gf_dwarf_number(die, DW_AT_call_line, &line);
    gf_dwarf_number(die, DW_AT_call_column, &column);
    call.line = (int)line;
    call.dwarf_offset = dwarf_dieoffset(die);
    /* GCC says that a part is called from the function's own name, or from nowhere. */
    bool is_at_name = call.line == function->line && (int)column == reader->definitions[call.function].column;
    call.is_part = call.function == outer.function && (is_at_name || !line);

    uint32_t position = (uint32_t)arrlen(reader->index->inlined_calls);
    arrput(reader->index->inlined_calls, call);
    GfAddressRange *ranges = gf_dwarf_ranges(reader->symbols, die);
    for (ptrdiff_t i = 0; i < arrlen(ranges); i++) {
        arrput(function->ranges, ranges[i]);
        arrput(reader->ranges, ((GfInlinedRange){ranges[i].start, ranges[i].size, position}));
    }
    Dwarf_Addr entry;
    if (ranges && !has_marked_entry(die)) {
        arrput(reader->unmarked, ((GfUnmarkedCall){position, ranges[0], arrlen(ranges) > 1}));
    } else if (dwarf_entrypc(die, &entry) == 0) {
        uint32_t address = (uint32_t)entry & gf_symbols_cpu(reader->symbols)->address_mask;
        arrput(function->entries, ((GfEntry){address, GF_ENTRY_INLINED, position}));
    }
    arrfree(ranges);
    return (Scope){call.function, position, outer.depth};
}

static void read_children(Reader *reader, Dwarf_Die *parent, Scope scope) {
    Dwarf_Die die;
    if (++scope.depth == GF_DEEPEST_NESTING || dwarf_child(parent, &die) != 0)
        return;
    do {
        int tag = dwarf_tag(&die);
        bool is_class = tag == DW_TAG_structure_type || tag == DW_TAG_class_type;
        if (tag == DW_TAG_subprogram)
            read_children(reader, &die, (Scope){read_subprogram(reader, &die), GF_NOT_INLINED, scope.depth});
        else if (tag == DW_TAG_inlined_subroutine && scope.function != NO_FUNCTION)
            read_children(reader, &die, read_inlined_call(reader, &die, scope));
        else if (tag == DW_TAG_lexical_block || tag == DW_TAG_namespace || is_class)
            read_children(reader, &die, scope);
    } while (dwarf_siblingof(&die, &die) == 0);
}

static void read_units(Reader *reader) {
    for (Dwarf_CU *unit = NULL; gf_dwarf_next_unit(reader->symbols, &unit, &reader->root);) {
        size_t file_count = 0;
        if (!dwarf_hasattr(&reader->root, DW_AT_low_pc) && !dwarf_hasattr(&reader->root, DW_AT_ranges))
            continue;
        dwarf_getsrcfiles(&reader->root, &reader->files, &file_count);
        for (size_t i = 0; i < file_count; i++)
            arrput(reader->paths, NULL);
        read_children(reader, &reader->root, (Scope){NO_FUNCTION, GF_NOT_INLINED, 0});
        arrfree(reader->paths);
    }
}

static void index_inlined_calls(Reader *reader) {
    GfSourceIndex *index = reader->index;
    index->ranges = gf_flatten_inlined_ranges(reader->ranges);
    GfInlinedRange *jumps = gf_add_unmarked_entries(reader->symbols, reader->unmarked);
    if (!jumps)
        return;
    /* A later range hides an earlier one, so those of outer calls go last. */
    for (ptrdiff_t i = arrlen(jumps) - 1; i >= 0; i--)
        arrput(reader->ranges, jumps[i]);
    arrfree(jumps);
    arrfree(index->ranges);
    index->ranges = gf_flatten_inlined_ranges(reader->ranges);
}

/* Of the lines at one address, the first is that of the function's name. */
static const GfLineRow *first_line_of(GfSymbols *symbols, const GfSymbol *symbol) {
    size_t count;
    const GfLineRow *rows = gf_symbols_lines(symbols, &count);
    size_t first = symbol->address ? GF_COUNT_UP_TO(rows, address, symbol->address - 1) : 0;
    return first < count && rows[first].address == symbol->address ? &rows[first] : NULL;
}

static bool may_be_function(const GfSymbols *symbols, const GfSymbol *symbol) {
    if (symbol->is_stub || symbol->is_label || symbol->is_linker_mark)
        return false;
    const GfMemoryArea *area = gf_area_at(symbols->rom->console, symbol->address);
    return symbol->kind == GF_SYMBOL_CODE || (symbol->kind == GF_SYMBOL_UNKNOWN && !(area && area->is_ram));
}

/* Assembly, code that was built without -g, and all of SDCC's. */
static void add_undescribed_symbols(Reader *reader) {
    GfSymbols *symbols = reader->symbols;
    for (ptrdiff_t i = 0; i < arrlen(symbols->layout); i++) {
        const GfSymbol *part = symbols->layout[i], *symbol = part->routine ? part->routine : part;
        if (!may_be_function(symbols, symbol) || g_hash_table_contains(reader->described, symbol))
            continue;
        const GfLineRow *line = first_line_of(symbols, symbol);
        GfSourceFunction named = {symbol->name, .may_be_data = symbol->kind == GF_SYMBOL_UNKNOWN};
        if (line)
            named = (GfSourceFunction){symbol->name, line->file, .line = line->line};
        uint32_t position = add_function(reader, named, (Definition){.symbol_name = symbol->name});
        GfSourceFunction *function = &reader->index->functions[position];
        arrput(function->ranges, ((GfAddressRange){part->address, part->code_size}));
        if (part == symbol && !symbol->is_cold)
            arrput(function->entries, entry_of_symbol(symbol));
    }
}

/* A function has its symbol's name. A static that is only inlined gets its file in front, as a symbol does,
   if another file has a function of that name. */
static void name_functions(Reader *reader) {
    GfSourceFunction *functions = reader->index->functions;
    g_autoptr(GHashTable) first_files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) shared_names = g_hash_table_new(g_str_hash, g_str_equal);
    for (ptrdiff_t i = 0; i < arrlen(functions); i++) {
        void *file;
        if (!g_hash_table_lookup_extended(first_files, functions[i].name, NULL, &file))
            g_hash_table_insert(first_files, (void *)functions[i].name, (void *)functions[i].file);
        else if (file != functions[i].file)
            g_hash_table_add(shared_names, (void *)functions[i].name);
    }
    for (ptrdiff_t i = 0; i < arrlen(functions); i++) {
        const Definition *definition = &reader->definitions[i];
        GfSourceFunction *function = &functions[i];
        if (definition->symbol_name) {
            function->name = definition->symbol_name;
        } else if (definition->is_static && function->file &&
                   g_hash_table_contains(shared_names, function->name)) {
            GF_AUTO char *name = gf_format("%s:%s", gf_path_name(function->file), function->name);
            function->name = gf_symbols_keep(reader->symbols, name);
        }
    }
}

const GfSourceIndex *gf_source_index(GfSymbols *symbols) {
    GfSourceIndex *index = &symbols->source;
    if (index->is_ready)
        return index;
    index->is_ready = true;
    Reader reader = {symbols, index, .described = g_hash_table_new(NULL, NULL)};
    sh_new_arena(reader.by_key);
    read_units(&reader);
    index_inlined_calls(&reader);
    for (ptrdiff_t i = 0; i < arrlen(index->functions); i++)
        arrput(index->name_columns, reader.definitions[i].column);
    gf_complete_inlined_entries(symbols, index);
    add_undescribed_symbols(&reader);
    name_functions(&reader);
    arrfree(reader.definitions);
    shfree(reader.by_key);
    hmfree(reader.by_origin);
    g_hash_table_unref(reader.described);
    arrfree(reader.ranges);
    arrfree(reader.unmarked);
    return index;
}

void gf_source_index_free(GfSourceIndex *index) {
    for (ptrdiff_t i = 0; i < arrlen(index->functions); i++) {
        arrfree(index->functions[i].entries);
        arrfree(index->functions[i].ranges);
    }
    arrfree(index->functions);
    arrfree(index->name_columns);
    arrfree(index->inlined_calls);
    arrfree(index->ranges);
}
