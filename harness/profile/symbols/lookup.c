/* Finding symbols by name. */
#include <string.h>

#include "base/text.h"
#include "profile/symbols/table.h"

static uint32_t first_named(GfSymbols *symbols, const char *name) {
    if (!symbols->by_name)
        return GF_NO_NAMESAKE;
    uint32_t first = shget(symbols->by_name, name);
    /* People who read an SDCC map write the underscore. */
    return first == GF_NO_NAMESAKE && name[0] == '_' && !symbols->elf ? shget(symbols->by_name, name + 1)
                                                                      : first;
}

const GfSymbol *gf_symbols_first_named(GfSymbols *symbols, const char *name) {
    uint32_t first = first_named(symbols, name);
    return first == GF_NO_NAMESAKE ? NULL : &symbols->all[first];
}

bool gf_symbols_are_sgdk(GfSymbols *symbols) {
    return gf_symbols_first_named(symbols, GF_SGDK_CODE_END) &&
           gf_symbols_first_named(symbols, GF_SGDK_DATA_END);
}

char *gf_name_after_file(const char *name) {
    char *colon = strchr(name, ':');
    return colon && colon[1] != ':' ? colon + 1 : NULL;
}

/* Whether a C++ name is `name` with scopes in front, or with a template's arguments. */
static bool is_fuller_name(const char *full, const char *name) {
    if (!strpbrk(full, ":<"))
        return false;
    GF_AUTO char *plain = gf_format("::%s", full);
    GF_AUTO char *tail = gf_format("::%s", name);
    char *end = plain;
    int depth = 0;
    for (const char *at = plain; *at; at++) {
        depth += *at == '<';
        if (depth == 0)
            *end++ = *at;
        depth -= *at == '>' && depth > 0;
    }
    *end = '\0';
    return gf_ends_with(plain, tail);
}

static const char *suggestion(GfSymbols *symbols, const char *name) {
    GfNearest nearest = {.name = name};
    for (ptrdiff_t i = 0; i < shlen(symbols->by_name); i++) {
        if (is_fuller_name(symbols->by_name[i].key, name))
            return symbols->by_name[i].key;
        gf_nearest_offer(&nearest, symbols->by_name[i].key);
    }
    /* Inlined functions have no symbols. They are known once something has asked for them. */
    for (ptrdiff_t i = 0; i < arrlen(symbols->source.functions); i++)
        if (strcmp(symbols->source.functions[i].name, name) != 0)
            gf_nearest_offer(&nearest, symbols->source.functions[i].name);
    return nearest.best;
}

/* Gives the name that it suggests, or NULL. */
static const char *refuse(GfSymbols *symbols, const char *what, const char *name, GfError *error) {
    if (!symbols->path) {
        gf_fail_as(error, GF_ERROR_MISTAKE,
                   "no %s \"%s\": no symbols were found for %s; keep its ELF, .noi, .sym or .map beside "
                   "it, or name the file with `symbols`",
                   what, name, symbols->rom->path);
        return NULL;
    }
    const char *meant = suggestion(symbols, name);
    gf_fail_as(error, GF_ERROR_MISTAKE, "no %s \"%s\" in %s", what, name, symbols->path);
    if (meant)
        gf_error_append(error, "; did you mean \"%s\"?", meant);
    return meant;
}

bool gf_symbols_named(GfSymbols *symbols, const char *name, const GfSymbol ***found, GfError *error) {
    GF_AUTO char *copy = gf_demangle(name);
    copy = copy ? copy : gf_strdup(name);
    char *bare = gf_name_after_file(copy);
    const char *file = bare ? copy : NULL;
    if (bare)
        bare[-1] = '\0';
    uint32_t at = first_named(symbols, bare ? bare : copy);
    if (at == GF_NO_NAMESAKE)
        at = first_named(symbols, gf_name_without_signature(bare ? bare : copy));
    ptrdiff_t before = arrlen(*found);
    for (; at != GF_NO_NAMESAKE; at = symbols->next_namesake[at])
        if (!file || (symbols->all[at].file && strcmp(symbols->all[at].file, file) == 0))
            arrput(*found, &symbols->all[at]);
    if (arrlen(*found) > before)
        return true;
    if (error)
        refuse(symbols, "symbol", name, error);
    return false;
}

static bool refuse_function(GfSymbols *symbols, const char *name, GfError *error) {
    const char *meant = refuse(symbols, "function", name, error);
    if (!symbols->path)
        return false;
    gf_error_append(
        error,
        "%s If the compiler inlined it, as release builds do, build with -g, which changes no code, or "
        "mark it __attribute__((noinline))",
        meant ? "" : ".");
    if (symbols->is_sdcc && !symbols->lines)
        gf_error_append(error, ". SDCC lists static functions only with --debug");
    return false;
}

bool gf_symbols_entries(GfSymbols *symbols, const char *function, uint32_t **entries, GfError *error) {
    int64_t address;
    if (strncmp(function, "0x", 2) == 0 && gf_parse_integer(function, 0, UINT32_MAX, &address)) {
        arrput(*entries, (uint32_t)address & gf_symbols_cpu(symbols)->address_mask);
        return true;
    }
    const GfSymbol **found = NULL;
    bool is_known = gf_symbols_named(symbols, function, &found, NULL);
    ptrdiff_t before = arrlen(*entries);
    for (ptrdiff_t i = 0; i < arrlen(found); i++)
        if (found[i]->kind != GF_SYMBOL_DATA && !found[i]->is_cold)
            arrput(*entries, found[i]->address);
    arrfree(found);
    if (arrlen(*entries) > before)
        return true;
    if (!error)
        return false;
    if (is_known)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "\"%s\" is a variable in %s, not a function", function,
                          symbols->path);
    return refuse_function(symbols, function, error);
}
