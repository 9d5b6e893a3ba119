/* Symbol files that are text. Each line's shape, and not the file's name, says which tool wrote it. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "profile/symbols/table.h"

enum { MOST_WORDS = 6, Z80_PAGE = 0x4000 };

typedef struct {
    GfSymbols *symbols;
    const char *whole_text; /* a copy, which reading does not cut up */
    GfNameEntry *areas;     /* an SDCC area's name, to its position among the sections */
    const char *ld_section; /* a name that was too long to share a line with its figures */
    bool ld_is_output, ld_takes_memory;
    bool ld_has_guess; /* the last symbol added is only its section's name */
} Reader;

/* "4000", "0x4000", "$4000", "#4000" or "4000h". */
static bool parse_hex(const char *text, uint32_t *value) {
    if (strncasecmp(text, "0x", 2) == 0)
        text += 2;
    else if (*text == '$' || *text == '#')
        text++;
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (digits == 0 || digits > 16 || (text[digits] && strcasecmp(text + digits, "h") != 0))
        return false;
    *value = (uint32_t)strtoull(text, NULL, 16);
    return true;
}

/* The same, or "bank:address". */
static bool parse_address(const char *text, uint32_t *address) {
    const char *colon = strchr(text, ':');
    if (!colon)
        return parse_hex(text, address);
    GF_AUTO char *bank_text = gf_format("%.*s", (int)(colon - text), text);
    uint32_t bank;
    if (!parse_hex(bank_text, &bank) || !parse_hex(colon + 1, address))
        return false;
    *address |= bank << GF_BANK_SHIFT;
    return true;
}

static int split(char *text, const char *separators, char *words[MOST_WORDS]) {
    int count = 0;
    char *rest = NULL;
    char *word = strtok_r(text, separators, &rest);
    while (word) {
        words[count++] = word;
        word = count < MOST_WORDS ? strtok_r(NULL, separators, &rest) : NULL;
    }
    return count;
}

static GfSection *sdcc_area(Reader *reader, const char *name) {
    GfSymbols *symbols = reader->symbols;
    if (shgeti(reader->areas, name) < 0) {
        GfSection section = {gf_symbols_keep(symbols, name), .is_stored = true};
        shput(reader->areas, section.name, (uint32_t)arrlen(symbols->sections));
        arrput(symbols->sections, section);
    }
    return &symbols->sections[shget(reader->areas, name)];
}

/* What --debug adds: "G$name$..", "Fmodule$name$..", "Lmodule.function$name$.." and "C$file$line$..". */
static void add_sdcc_debug(GfSymbols *symbols, char *name, uint32_t address) {
    char *parts[MOST_WORDS];
    int64_t line;
    if (split(name, "$", parts) < 4)
        return;
    char scope = parts[0][0];
    if (scope == 'C' && gf_parse_integer(parts[2], 1, INT32_MAX, &line)) {
        GfLineRow row = {address, .file = gf_symbols_keep(symbols, parts[1]), .line = (int)line,
                         .is_statement = true};
        arrput(symbols->lines, row);
    } else if (strchr("GFL", scope)) {
        GF_AUTO char *file = gf_format(scope == 'F' ? "%s.c" : "%s", parts[0] + 1);
        gf_symbols_add(symbols, (GfSymbol){.name = parts[1],
                                           .address = address,
                                           .kind = strcmp(parts[2], "0") ? GF_SYMBOL_DATA : GF_SYMBOL_CODE,
                                           .file = scope == 'G' ? NULL : gf_symbols_keep(symbols, file),
                                           .has_exact_size = true});
    }
}

/* The linker gives each area a start, "s_AREA", and a length, "l_AREA". A compiler's areas begin with an
   underscore. Without one, only the pair tells them from a label. */
static bool is_area_figure(const Reader *reader, const char *name) {
    if (!g_str_has_prefix(name, "s_") && !g_str_has_prefix(name, "l_"))
        return false;
    if (name[2] == '_')
        return true;
    if (strchr(name, '\\')) /* it could end the pattern's quoting */
        return false;
    GF_AUTO char *partner = gf_format("\\b%c_\\Q%s\\E\\b", name[0] == 's' ? 'l' : 's', name + 2);
    return g_regex_match_simple(partner, reader->whole_text, G_REGEX_RAW, 0);
}

static void add_sdcc(Reader *reader, char *name, uint32_t address) {
    reader->symbols->is_sdcc = true;
    bool is_of_area = is_area_figure(reader, name);
    if (is_of_area && name[0] == 's')
        sdcc_area(reader, name + 2)->address = address;
    else if (is_of_area)
        sdcc_area(reader, name + 2)->size = address;
    else if (strchr(name, '$'))
        add_sdcc_debug(reader->symbols, name, address);
    else if (strncmp(name, "b_", 2) != 0 && name[0] != '.') /* "b_name" is the bank of "_name" */
        gf_symbols_add(reader->symbols, (GfSymbol){.name = name + (name[0] == '_'),
                                                   .address = address,
                                                   .may_be_compiled = name[0] == '_'});
}

/* The linker gives absolute areas no start, and lists ports and BIOS variables among the symbols. */
static void finish_sdcc(GfSymbols *symbols) {
    static const char *const variables[] = {"_DATA", "_INITIALIZED", "_BSS", "_HEAP", NULL};
    uint32_t lowest = UINT32_MAX;
    size_t kept = 0;
    for (ptrdiff_t i = 0; i < arrlen(symbols->sections); i++) {
        GfSection section = symbols->sections[i];
        if (strcmp(section.name, "_INITIALIZER") == 0)
            symbols->sdcc_copy.from = section.address;
        if (strcmp(section.name, "_INITIALIZED") == 0)
            symbols->sdcc_copy.to = section.address;
        if (!section.address || !section.size)
            continue;
        /* First values are stored in an area of their own, _INITIALIZER. */
        const GfMemoryArea *area = gf_area_at(symbols->rom->console, section.address);
        section.is_stored = (!area || !area->is_ram) && gf_index_of(variables, section.name) < 0;
        lowest = GF_MIN(lowest, section.address);
        symbols->sections[kept++] = section;
    }
    arrsetlen(symbols->sections, kept);
    for (ptrdiff_t i = 0; kept && i < arrlen(symbols->all); i++)
        if (symbols->all[i].address < lowest / Z80_PAGE * Z80_PAGE)
            symbols->all[i].kind = GF_SYMBOL_CONSTANT;
}

/* nm calls all of the text section "t", though it holds constant data too. */
static GfSymbolKind kind_of_nm_letter(int letter) {
    if (strchr("tw", letter))
        return GF_SYMBOL_UNKNOWN;
    return strchr("bdgrsv", letter) ? GF_SYMBOL_DATA : GF_SYMBOL_CONSTANT;
}

/* "address [size] letter name", which is SGDK's symbol.txt. `line` is the text that `words` were cut from,
   and `uncut` a copy from before that: a demangled name has spaces, and runs to a tab. */
static void read_nm(GfSymbols *symbols, char **words, int count, const char *line, char *uncut) {
    GfSymbol symbol = {0};
    int at = count >= 4 && words[1][1] && parse_hex(words[1], &symbol.size) ? 2 : 1;
    if (count < at + 2 || words[at][1] || !isalpha((unsigned char)words[at][0]) ||
        !parse_hex(words[0], &symbol.address))
        return;
    int letter = tolower((unsigned char)words[at][0]);
    char *name = uncut + (words[at + 1] - line);
    name[strcspn(name, "\t")] = '\0';
    symbol.name = gf_trim(name);
    symbol.kind = kind_of_nm_letter(letter);
    symbol.has_exact_size = symbol.may_be_compiled = true;
    symbol.is_local = strchr("tbdr", words[at][0]) != NULL;
    symbols->lists_statics |= words[at][0] == 't';
    if (!strchr(".$", symbol.name[0]))
        gf_symbols_add(symbols, symbol);
}

/* Assemblers write a label that is local to a routine as "routine.loop" or "@loop". */
static void add_label(GfSymbols *symbols, char *name, uint32_t address) {
    if (gf_ends_with(name, ":"))
        name[strlen(name) - 1] = '\0';
    if (name[0] != '.')
        gf_symbols_add(symbols,
                       (GfSymbol){.name = name,
                                  .address = address,
                                  .kind = strpbrk(name, ".@") ? GF_SYMBOL_CONSTANT : GF_SYMBOL_UNKNOWN});
}

static bool is_name(const char *word) {
    return isalpha((unsigned char)word[0]) || strchr("_.@", word[0]);
}

/* A .cdb has "L:name:address" for what a .noi has, and for C's names has only those of --debug. */
static void read_cdb_line(Reader *reader, char *line) {
    char *words[MOST_WORDS];
    uint32_t address;
    if (g_str_has_prefix(line, "L:") && split(line, ":", words) == 3 && parse_hex(words[2], &address))
        add_sdcc(reader, words[1], address);
}

static void read_line(Reader *reader, char *line) {
    char *words[MOST_WORDS];
    uint32_t address;
    line[strcspn(line, ";")] = '\0';
    GF_AUTO char *uncut = gf_strdup(line);
    int count = split(line, " \t\r|", words);
    if (count >= 3 && strcasecmp(words[0], "DEF") == 0 && parse_address(words[2], &address)) {
        add_sdcc(reader, words[1], address);
    } else if (count >= 3 && (strcasecmp(words[1], "equ") == 0 || strcmp(words[1], "=") == 0)) {
        int64_t decimal;
        if (words[2][0] != '0' && gf_parse_integer(words[2], 0, UINT32_MAX, &decimal))
            add_label(reader->symbols, words[0], (uint32_t)decimal);
        else if (parse_hex(words[2], &address))
            add_label(reader->symbols, words[0], address);
    } else if (reader->symbols->is_sdcc) {
        /* A map has "address name module", or in its narrow form three of "address name" to a line. */
        for (int i = count && gf_ends_with(words[0], ":"); i + 1 < count; i += 2)
            if (strlen(words[i]) >= 4 && parse_hex(words[i], &address) && is_name(words[i + 1]))
                add_sdcc(reader, words[i + 1], address);
    } else if (count > 2) {
        read_nm(reader->symbols, words, count, line, uncut);
    } else if (count == 2 && is_name(words[1]) && strlen(words[0]) >= 4 &&
               parse_address(words[0], &address)) {
        add_label(reader->symbols, words[1], address);
    }
}

static void add_ld_section(Reader *reader, uint32_t address, uint32_t size, bool has_load_address) {
    static const char function_prefix[] = ".text.";
    GfSymbols *symbols = reader->symbols;
    const char *name = reader->ld_section;
    ptrdiff_t known = arrlen(symbols->all);
    if (reader->ld_is_output) {
        address &= gf_symbols_cpu(symbols)->address_mask;
        const GfMemoryArea *area = gf_area_at(symbols->rom->console, address);
        reader->ld_takes_memory = area && size && (address || strcmp(name, ".text") == 0);
        GfSection section = {gf_symbols_keep(symbols, name), address, size,
                             .is_stored =
                                 area && (!area->is_ram || (has_load_address && !strstr(name, "bss")))};
        if (reader->ld_takes_memory)
            arrput(symbols->sections, section);
    } else if (reader->ld_takes_memory && size && g_str_has_prefix(name, function_prefix)) {
        /* A map lists no statics, but -ffunction-sections names a section after each function. */
        name += strlen(function_prefix);
        if (gf_index_of((const char *const[]){"startup", "unlikely", "hot", NULL}, name) >= 0)
            return;
        if (g_str_has_prefix(name, "startup.") || g_str_has_prefix(name, "unlikely."))
            name = strchr(name, '.') + 1;
        gf_symbols_add(symbols, (GfSymbol){name, address, size, GF_SYMBOL_CODE, .has_exact_size = true});
        reader->ld_has_guess = arrlen(symbols->all) > known;
    }
}

/* A section that starts with a symbol of another name, such as ".text.boot", was named by hand. */
static void add_ld_symbol(Reader *reader, const char *name, uint32_t address) {
    GfSymbols *symbols = reader->symbols;
    ptrdiff_t last = arrlen(symbols->all) - 1;
    gf_symbols_add(symbols, (GfSymbol){.name = name, .address = address, .may_be_compiled = true});
    if (reader->ld_has_guess && strcmp(symbols->all[last].name, arrlast(symbols->all).name) != 0)
        arrdel(symbols->all, last);
    reader->ld_has_guess = false;
}

/* GNU ld's map: an output section in column 0, an input section in column 1, a symbol further in. */
static void read_ld_line(Reader *reader, char *line) {
    if (!*line)
        return;
    size_t indent = strspn(line, " ");
    char *rest = NULL;
    char *word = strtok_r(line, " \r", &rest);
    if (word && indent < 2) {
        reader->ld_section = word[0] == '.' ? word : NULL;
        reader->ld_is_output = indent == 0;
        reader->ld_has_guess = false;
        word = reader->ld_section ? strtok_r(NULL, " \r", &rest) : NULL;
    }
    uint32_t address;
    if (!word || strncmp(word, "0x", 2) != 0 || !parse_hex(word, &address))
        return;
    rest = gf_trim(rest);
    if (reader->ld_section)
        add_ld_section(reader, address, (uint32_t)strtoul(rest, NULL, 16), strstr(rest, "load address"));
    else if (reader->ld_takes_memory && is_name(rest) && !strstr(rest, " = ") && !strstr(rest, "ASSERT ("))
        add_ld_symbol(reader, rest, address);
    reader->ld_section = NULL;
}

void gf_read_text_symbols(GfSymbols *symbols, char *text) {
    GF_AUTO char *whole_text = gf_strdup(text);
    Reader reader = {.symbols = symbols, .whole_text = whole_text};
    symbols->is_sdcc = strstr(text, "ASxxxx Linker") != NULL;
    bool is_cdb = g_str_has_prefix(text, "M:") && strstr(text, "\nL:");
    char *ld_map = strstr(text, "Linker script and memory map");
    char *rest = ld_map ? ld_map : text;
    while (rest) {
        char *line = strsep(&rest, "\r\n");
        if (ld_map)
            read_ld_line(&reader, line);
        else if (is_cdb)
            read_cdb_line(&reader, line);
        else
            read_line(&reader, line);
    }
    shfree(reader.areas);
    if (symbols->is_sdcc)
        finish_sdcc(symbols);
}
