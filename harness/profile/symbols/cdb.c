/* Types from the .cdb file that SDCC's --debug writes. It has a record on each line:

       M:module                                         starts a module
       T:Fmodule$Actor[({0}S:S$x$0_0$0({2}SI:S),Z,0,0)] a struct, with each member's offset
       S:G$actors$0_0$0({26}DA2d,STActor:S),E,0,0       a variable: its scope, name, level, block and type
       F:G$hurt$0_0$0({2}DF,SV:S),C,0,0,0,0,0           a function, which its parameters and locals follow
       S:Lmain.hurt$n$1_0$2({2}SI:U),B,1,4              one of those, here on the stack
       L:G$actors$0_0$0:C010                            the address of any of these, or of a source line

   A type has its size, and then its parts from the outside in. Enums are plain integers there. */
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "profile/symbols/type_table.h"

/* The offsets of parameters count from a frame pointer, which is saved below the return address. */
enum { SAVED_FRAME_POINTER = 2, POINTER_SIZE = 2, MOST_PARTS = 32 };

typedef struct {
    GfParameter parameter;
    long block;
} Local;

typedef struct {
    const char *key; /* as its address's record has it */
    const GfDataType *result;
    Local *locals; /* those of its outermost level */
} Function;

typedef struct {
    uint32_t address;
    long block;
} BodyLine;

/* The lists and maps are stb_ds's. */
typedef struct {
    GfSymbols *symbols;
    const char *module;
    struct {
        char *key; /* "module$Actor" */
        GfDataType *value;
    } * structs;
    GfNameEntry *addresses;
    BodyLine *body_lines; /* source lines at the outermost level of a function's body */
    Function *functions;
} Reader;

/* Moves past `prefix` if the text starts with it. */
static bool skip(char **text, const char *prefix) {
    if (!g_str_has_prefix(*text, prefix))
        return false;
    *text += strlen(prefix);
    return true;
}

/* Cuts the text before the next `end` off. With no such character, it takes all. */
static char *cut(char **text, char end) {
    char *start = *text;
    *text = strchrnul(start, end);
    if (**text)
        *(*text)++ = '\0';
    return start;
}

/* A struct may be named before its record comes. */
static GfDataType *struct_named(Reader *reader, const char *name) {
    GF_AUTO char *key = gf_format("%s$%s", reader->module, name);
    GfDataType *type = shget(reader->structs, key);
    if (!type) {
        type = gf_keep_type(reader->symbols, (GfDataType){.kind = GF_DATA_OPAQUE});
        shput(reader->structs, key, type);
    }
    return type;
}

/* `size` is 0 behind a pointer, where the record gives none. Only it tells a `long long` from an `int`. */
static GfDataType scalar_type(const char *code, uint32_t size, bool is_signed) {
    static const struct {
        const char *code;
        GfDataKind kind;
        uint32_t size;
    } scalars[] = {{"SC", GF_DATA_INTEGER, 1}, {"SS", GF_DATA_INTEGER, 2}, {"SI", GF_DATA_INTEGER, 2},
                   {"SL", GF_DATA_INTEGER, 4}, {"SF", GF_DATA_FLOAT, 4},   {"", GF_DATA_BOOL, 1}};
    for (size_t i = 0; i < GF_COUNT(scalars); i++) {
        if (strcmp(code, scalars[i].code) != 0)
            continue;
        bool is_integer = scalars[i].kind == GF_DATA_INTEGER;
        return (GfDataType){scalars[i].kind, is_integer && size == sizeof(uint64_t) ? size : scalars[i].size,
                            .is_signed = is_integer && is_signed};
    }
    return (GfDataType){.kind = GF_DATA_OPAQUE};
}

static const GfDataType *read_parts(Reader *reader, char *parts, uint32_t size, bool is_signed, int depth) {
    GfSymbols *symbols = reader->symbols;
    char *part = cut(&parts, ',');
    if (skip(&part, "ST")) {
        GfDataType *type = struct_named(reader, part);
        type->size = GF_MAX(type->size, size);
        return type;
    }
    if (depth == MOST_PARTS || strcmp(part, "DF") == 0)
        return gf_keep_type(symbols, (GfDataType){.kind = GF_DATA_OPAQUE});
    if (skip(&part, "DA")) {
        unsigned long count = strtoul(part, NULL, 10);
        uint32_t element_size = count ? (uint32_t)(size / count) : 0;
        const GfDataType *element = read_parts(reader, parts, element_size, is_signed, depth + 1);
        return gf_keep_type(symbols, gf_array_of(element, GF_MAX(element_size, element->size), count));
    }
    if (part[0] != 'D')
        return gf_keep_type(symbols, scalar_type(part, size, is_signed));
    const GfDataType *target = read_parts(reader, parts, 0, is_signed, depth + 1);
    return gf_keep_type(symbols, (GfDataType){GF_DATA_POINTER, POINTER_SIZE, .target = target});
}

/* "key({size}parts:sign),space,on_stack,offset" */
typedef struct {
    char *key, *parts, *rest;
    uint32_t size;
    bool is_signed;
} Symbol;

static Symbol cut_symbol(char *text) {
    Symbol symbol = {.key = cut(&text, '(')};
    skip(&text, "{");
    symbol.size = (uint32_t)strtoul(cut(&text, '}'), NULL, 10);
    symbol.parts = cut(&text, ':');
    symbol.is_signed = cut(&text, ')')[0] == 'S';
    symbol.rest = text;
    return symbol;
}

static const GfDataType *type_of(Reader *reader, Symbol symbol) {
    return read_parts(reader, symbol.parts, symbol.size, symbol.is_signed, 0);
}

static GfMember read_member(Reader *reader, uint32_t offset, Symbol symbol) {
    cut(&symbol.key, '$');
    const char *name = gf_symbols_keep(reader->symbols, cut(&symbol.key, '$'));
    if (!skip(&symbol.parts, "SB"))
        return (GfMember){name, type_of(reader, symbol), offset};
    uint64_t first_bit = 8 * (uint64_t)offset + strtoul(cut(&symbol.parts, '$'), NULL, 10);
    return gf_bit_field(reader->symbols, name, gf_integer_type(1, symbol.is_signed), first_bit,
                        strtoul(symbol.parts, NULL, 10));
}

static void read_struct(Reader *reader, char *text) {
    cut(&text, '$');
    GfDataType *type = struct_named(reader, cut(&text, '['));
    if (type->kind == GF_DATA_STRUCT)
        return;
    type->kind = GF_DATA_STRUCT;
    while (skip(&text, "({")) {
        uint32_t offset = (uint32_t)strtoul(cut(&text, '}'), NULL, 10);
        Symbol symbol = cut_symbol(text);
        text = symbol.rest;
        cut(&text, ')');
        GfMember member = read_member(reader, offset, symbol);
        type->size = GF_MAX(type->size, member.offset + member.type->size);
        arrput(type->members, member);
    }
}

static void read_function(Reader *reader, char *text) {
    Symbol symbol = cut_symbol(text);
    const char *scope = cut(&symbol.key, '$');
    GF_AUTO char *key = gf_format("%s$%s$0$0", scope, cut(&symbol.key, '$'));
    Function function = {.key = gf_symbols_keep(reader->symbols, key)};
    skip(&symbol.parts, "DF,");
    /* The size is that of a pointer to the function. */
    symbol.size = 0;
    if (strcmp(symbol.parts, "SV") != 0)
        function.result = type_of(reader, symbol);
    arrput(reader->functions, function);
}

static void read_local(Reader *reader, Symbol symbol) {
    cut(&symbol.key, '$');
    const char *name = cut(&symbol.key, '$');
    if (!arrlen(reader->functions) || !skip(&symbol.key, "1_0$"))
        return;
    Local local = {.parameter = {gf_symbols_keep(reader->symbols, name), type_of(reader, symbol), 0},
                   .block = strtol(symbol.key, NULL, 10)};
    long offset = skip(&symbol.rest, ",B,1,") ? strtol(symbol.rest, NULL, 10) : 0;
    if (offset > SAVED_FRAME_POINTER)
        local.parameter.stack_offset = (uint32_t)(offset - SAVED_FRAME_POINTER);
    arrput(arrlast(reader->functions).locals, local);
}

static void read_variable(Reader *reader, char *text) {
    Symbol symbol = cut_symbol(text);
    ptrdiff_t found = shgeti(reader->addresses, symbol.key);
    if (found < 0 && symbol.key[0] == 'L')
        read_local(reader, symbol);
    if (found < 0 || g_str_has_prefix(symbol.parts, "DF"))
        return;
    /* Another module may declare it too, with less of its type. */
    GfTypeTable *table = gf_type_table(reader->symbols);
    uint32_t address = reader->addresses[found].value;
    const GfDataType *known = hmget(table->variables, address);
    if (known && known->size >= symbol.size)
        return;
    const GfDataType *type = type_of(reader, symbol);
    hmput(table->variables, address, type);
}

static void read_address(Reader *reader, char *text) {
    char *colon = strrchr(text, ':');
    if (!colon || g_str_has_prefix(text, "A$"))
        return;
    *colon = '\0';
    uint32_t address = (uint32_t)strtoul(colon + 1, NULL, 16) & gf_symbols_cpu(reader->symbols)->address_mask;
    if (!skip(&text, "C$")) {
        shput(reader->addresses, text, address);
        return;
    }
    cut(&text, '$');
    cut(&text, '$');
    if (skip(&text, "1_")) {
        cut(&text, '$');
        arrput(reader->body_lines, ((BodyLine){address, strtol(text, NULL, 10)}));
    }
}

/* Parameters have a lower block than the body, or else look just like its variables. A function's first line
   may still carry the block of the function before it, which is lower, and inner blocks are higher. */
static long block_of_body(Reader *reader, const Function *function, uint32_t start) {
    GF_AUTO char *end_key = gf_format("X%s", function->key);
    const GfSymbol *symbol = gf_symbols_function_at(reader->symbols, start);
    uint32_t last = symbol ? symbol->address + symbol->size - 1 : start;
    if (shgeti(reader->addresses, end_key) >= 0)
        last = shget(reader->addresses, end_key);
    long block = LONG_MAX;
    for (ptrdiff_t i = 0; i < arrlen(reader->body_lines); i++)
        if (reader->body_lines[i].address > start && reader->body_lines[i].address <= last)
            block = GF_MIN(block, reader->body_lines[i].block);
    return block;
}

/* Parameters on the stack come in their order, and then those in registers backwards. */
static void finish_function(Reader *reader, const Function *function) {
    if (shgeti(reader->addresses, function->key) < 0)
        return;
    uint32_t entry = shget(reader->addresses, function->key);
    long body = block_of_body(reader, function, entry);
    GfSignature signature = {.result = function->result, .sdcccall = -1};
    for (ptrdiff_t i = 0; i < arrlen(function->locals); i++) {
        GfParameter parameter = function->locals[i].parameter;
        if (parameter.stack_offset) {
            arrput(signature.parameters, parameter);
            signature.sdcccall = GF_MAX(signature.sdcccall, 0);
        } else if (function->locals[i].block < body) {
            arrins(signature.parameters, 0, parameter);
            signature.sdcccall = 1;
        }
    }
    const GfSignature *kept = gf_keep_signature(reader->symbols, signature);
    hmput(reader->symbols->types->signatures, entry, kept);
}

/* The addresses come last in the file, and are needed first. */
static void read_records(Reader *reader, char *text) {
    char **others = NULL;
    for (char *line = gf_next_line(&text); line; line = gf_next_line(&text)) {
        if (skip(&line, "L:"))
            read_address(reader, line);
        else
            arrput(others, line);
    }
    for (ptrdiff_t i = 0; i < arrlen(others); i++) {
        char *line = others[i];
        if (skip(&line, "M:"))
            reader->module = line;
        else if (skip(&line, "T:"))
            read_struct(reader, line);
        else if (skip(&line, "F:"))
            read_function(reader, line);
        else if (skip(&line, "S:"))
            read_variable(reader, line);
    }
    arrfree(others);
}

/* A file of another build has some global somewhere else. */
static bool matches_symbols(const Reader *reader) {
    for (ptrdiff_t i = 0; i < shlen(reader->addresses); i++) {
        GF_AUTO char *key = gf_strdup(reader->addresses[i].key);
        char *rest = key;
        if (!skip(&rest, "G$"))
            continue;
        const GfSymbol *symbol = gf_symbols_first_named(reader->symbols, cut(&rest, '$'));
        if (symbol && !symbol->file && symbol->address != reader->addresses[i].value)
            return false;
    }
    return true;
}

void gf_read_cdb(GfSymbols *symbols) {
    GfTypeTable *table = gf_type_table(symbols);
    if (table->has_read_cdb)
        return;
    table->has_read_cdb = true;
    GF_AUTO char *folder = gf_path_folder(symbols->path);
    GF_AUTO char *stem = gf_path_stem(symbols->path);
    GF_AUTO char *path = gf_format("%s/%s.cdb", folder, stem);
    GF_AUTO char *text = gf_is_file(path) ? gf_read_text(path, GF_SYMBOL_FILE_LIMIT, &(GfError){0}) : NULL;
    if (!text)
        return;
    Reader reader = {.symbols = symbols, .module = ""};
    sh_new_arena(reader.structs);
    read_records(&reader, text);
    bool is_of_this_build = matches_symbols(&reader);
    if (!is_of_this_build)
        hmfree(table->variables);
    for (ptrdiff_t i = 0; i < arrlen(reader.functions); i++) {
        if (is_of_this_build)
            finish_function(&reader, &reader.functions[i]);
        arrfree(reader.functions[i].locals);
    }
    arrfree(reader.functions);
    arrfree(reader.body_lines);
    shfree(reader.addresses);
    shfree(reader.structs);
}
