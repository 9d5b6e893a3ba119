/* From the names that linkers see to the names in the source. */
#include <ctype.h>
#include <dlfcn.h>
#include <libiberty/demangle.h>
#include <string.h>

#include "base/text.h"
#include "profile/symbols/table.h"

typedef char *(*Demangler)(const char *name, char *buffer, size_t *size, int *status);

/* The C++ runtime is loaded only for a ROM that needs it: linking it would slow every start. */
static char *demangle_cpp(const char *name) {
    static Demangler demangler;
    static bool searched;
    if (!searched) {
        void *runtime = dlopen("libstdc++.so.6", RTLD_LAZY);
        if (runtime)
            *(void **)&demangler = dlsym(runtime, "__cxa_demangle");
        searched = true;
    }
    int status;
    return demangler ? demangler(name, NULL, NULL, &status) : NULL;
}

/* Rust's newer scheme has "<game::Player>::update" where the source and the older scheme have
   "game::Player::update". A trait's method, "<game::Player as core::Clone>::clone", needs the brackets. */
static void cut_brackets_of_method(char *name) {
    if (name[0] != '<' || !(isalpha((unsigned char)name[1]) || name[1] == '_'))
        return;
    char *close = name + 1;
    for (int depth = 1; *close; close++) {
        depth += (*close == '<') - (*close == '>');
        if (depth == 0 || (depth == 1 && *close == ' '))
            break;
    }
    if (!g_str_has_prefix(close, ">::"))
        return;
    memmove(close, close + 1, strlen(close));
    memmove(name, name + 1, strlen(name));
}

char *gf_demangle(const char *name) {
    bool is_itanium = g_str_has_prefix(name, "_Z");
    if (!is_itanium && !g_str_has_prefix(name, "_R"))
        return NULL;
    /* Rust goes first, because its older scheme is valid C++ with a hash at the end. */
    char *rust = rust_demangle(name, 0);
    if (rust)
        cut_brackets_of_method(rust);
    return rust || !is_itanium ? rust : demangle_cpp(name);
}

static void cut_parameters(char *name) {
    char *close = strrchr(name, ')');
    if (!close || strpbrk(close, ":>}"))
        return;
    int depth = 0;
    for (char *at = close; at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0) {
            *at = '\0';
            return;
        }
    }
}

/* The source calls a thing in an unnamed namespace by its bare name. */
static void cut_unnamed_namespaces(char *name) {
    static const char scope[] = "(anonymous namespace)::";
    for (char *at; (at = strstr(name, scope));)
        memmove(at, at + strlen(scope), strlen(at) - strlen(scope) + 1);
}

char *gf_name_without_signature(char *name) {
    cut_unnamed_namespaces(name);
    size_t length = strlen(name);
    cut_parameters(name);
    size_t cut = strlen(name);
    /* Only a template's instance has its return type in its name. */
    if (cut == length || name[cut - 1] != '>')
        return name;
    char *start = name;
    int depth = 0;
    for (char *at = name; *at && !(depth == 0 && g_str_has_prefix(at, "operator")); at++) {
        depth += (strchr("<({", *at) != NULL) - (strchr(">)}", *at) != NULL);
        if (*at == ' ' && depth == 0)
            start = at + 1;
    }
    return start;
}

/* GCC adds ".constprop.0" and its like to a clone, and ".0" to a function's static variable. */
static char *clone_suffix(char *name) {
    static const char *const kinds[] = {".constprop", ".isra", ".part", ".cold", ".lto_priv", ".localalias"};
    for (char *dot = strchr(name + 1, '.'); dot; dot = strchr(dot + 1, '.')) {
        if (isdigit((unsigned char)dot[1]))
            return dot;
        for (size_t i = 0; i < GF_COUNT(kinds); i++)
            if (g_str_has_prefix(dot, kinds[i]) && strchr(".", dot[strlen(kinds[i])]))
                return dot;
    }
    return NULL;
}

static bool is_stub(const char *name) {
    if (name[0] != '_')
        return false;
    return gf_ends_with(name, "_veneer") || gf_ends_with(name, "_from_thumb") ||
           gf_ends_with(name, "_from_arm") || g_str_has_prefix(name, "_call_via_") ||
           g_str_has_prefix(name, "_interwork_call_via_") || g_str_has_prefix(name, "__sdcc_call_") ||
           g_str_has_prefix(name, "__sdcc_bcall") || g_str_has_prefix(name, "__sdcc_bjump");
}

/* Linker scripts name them "__iwram_start", "__bss_end__" or "_etext". */
static bool is_linker_mark(const char *name) {
    static const char *const whole[] = {"_stext", "_etext", "_sdata", "_edata", "_end", "__end__", NULL};
    static const char *const endings[] = {"_start", "_start__", "_end", "_end__", "_lma"};
    if (name[0] != '_')
        return false;
    for (size_t i = 0; name[1] == '_' && i < GF_COUNT(endings); i++)
        if (gf_ends_with(name + 2, endings[i]))
            return true;
    return g_strv_contains(whole, name);
}

bool gf_is_compiler_helper(const char *name) {
    static const char pattern[] =
        "^(mem(cpy|move|set)|__?(aeabi|gnu|sdcc)_.*|_+mem(cpy|move|set)"
        "|__[a-z_]+([sdht]i|[sd]f)[234]?"                          /* libgcc's "__mulsi3" */
        "|_(mul|div|mod|rl|rr)[su]*(char|int|long|longlong)(_.*)?" /* SDCC's "_divuint" */
        "|_(mul|div|mod)[su]?(8|16)|__fs[a-z0-9]+|__[a-z]+2fs)$";
    static GRegex *helpers;
    if (name[0] != '_' && !g_str_has_prefix(name, "mem"))
        return false;
    if (!helpers)
        helpers = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_match(helpers, name, 0, NULL);
}

const char *gf_symbols_keep(GfSymbols *symbols, const char *text) {
    /* stb_ds copies the text, though its parameter is not const. */
    return stbds_stralloc(&symbols->texts, (char *)text);
}

void gf_symbols_add(GfSymbols *symbols, GfSymbol symbol) {
    if (!symbol.name[0])
        return;
    GF_AUTO char *name = gf_strdup(symbol.name);
    char *suffix = clone_suffix(name);
    if (suffix) {
        symbol.is_cold = strstr(suffix, ".cold") != NULL;
        symbol.is_part = strstr(suffix, ".part") != NULL;
        symbol.is_clone = true;
        *suffix = '\0';
    }
    GF_AUTO char *demangled = gf_demangle(name);
    symbol.is_stub = is_stub(name);
    symbol.name = gf_symbols_keep(symbols, gf_name_without_signature(demangled ? demangled : name));
    symbol.is_linker_mark = symbol.kind == GF_SYMBOL_UNKNOWN && !symbol.size && is_linker_mark(name);
    symbol.has_own_size = symbol.size != 0;
    symbol.unused_bits = symbol.address & ~gf_symbols_cpu(symbols)->address_mask;
    symbol.address &= gf_symbols_cpu(symbols)->address_mask;
    arrput(symbols->all, symbol);
}
