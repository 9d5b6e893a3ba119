/* From a place as a test writes it, such as "enemies[2].x", to its address and width. */
#include <string.h>

#include "base/text.h"
#include "profile/symbols/type_table.h"

enum { MOST_NAMESAKES_LISTED = 6, WIDEST_VALUE = 4, WIDEST_SCALAR = 8 };

/* A global hides statics of its name, and a function its clones. Any other tie is the user's to break. */
static const GfSymbol *choose(const GfSymbol **found, const char *name, GfError *error) {
    const GfSymbol *best = NULL;
    int best_rank = INT32_MAX, ties = 0;
    for (ptrdiff_t i = 0; i < arrlen(found); i++) {
        int rank = found[i]->is_clone * 2 + (found[i]->file != NULL);
        ties += rank == best_rank;
        if (rank < best_rank) {
            ties = 0;
            best = found[i];
            best_rank = rank;
        }
    }
    if (ties == 0)
        return best;
    gf_fail_as(error, GF_ERROR_MISTAKE, "\"%s\" names %td things; use one of these names or addresses", name,
               arrlen(found));
    for (ptrdiff_t i = 0; i < GF_MIN(arrlen(found), MOST_NAMESAKES_LISTED); i++)
        gf_error_append(error, "%s %s (0x%X)", i ? "," : ":", found[i]->name, found[i]->address);
    return NULL;
}

/* Cuts "+4" or "-0x10" off the end, if there is one. */
static bool cut_offset(char *place, int64_t *offset) {
    char *sign = place + strlen(place);
    while (sign > place && *sign != '+' && *sign != '-')
        sign--;
    if (sign == place || !gf_parse_integer(gf_trim(sign + 1), 0, UINT32_MAX, offset))
        return false;
    if (*sign == '-')
        *offset = -*offset;
    *sign = '\0';
    return true;
}

static GfExtent extent_of(const GfSymbols *symbols, const GfSymbol *symbol) {
    if (symbol->kind == GF_SYMBOL_CODE || symbol->kind == GF_SYMBOL_CONSTANT || symbol->size == 0)
        return GF_EXTENT_UNKNOWN;
    if (symbol->has_own_size)
        return GF_EXTENT_EXACT;
    /* An assembler's labels may name a word and each of its bytes. A compiler's variables never overlap. */
    bool is_from_compiler = symbols->is_sdcc || (!symbols->elf && symbol->kind == GF_SYMBOL_DATA);
    return is_from_compiler ? GF_EXTENT_AT_MOST : GF_EXTENT_UNKNOWN;
}

/* The length of the name that a place starts with. An assembler's label may itself hold a dot. */
static size_t length_of_name(GfSymbols *symbols, const char *text) {
    const GfSymbol **found = NULL;
    bool is_name = gf_symbols_named(symbols, text, &found, NULL);
    arrfree(found);
    if (is_name)
        return strlen(text);
    const char *bare = gf_name_after_file(text) ? gf_name_after_file(text) : text;
    const char *arrow = strstr(bare, "->"), *end = bare + strcspn(bare, ".[");
    return (size_t)((arrow && arrow < end ? arrow : end) - text);
}

static bool locate_symbol(GfSymbols *symbols, const char *name, GfPlace *place, GfError *error) {
    const GfSymbol **found = NULL;
    if (!gf_symbols_named(symbols, name, &found, error))
        return false;
    const GfSymbol *symbol = choose(found, name, error);
    bool is_alone = arrlen(found) == 1 && !gf_name_after_file(name);
    arrfree(found);
    if (!symbol || (is_alone && !gf_symbols_check_namesake(symbols, symbol, error)))
        return false;
    *place =
        (GfPlace){.address = symbol->address, .size = symbol->size, .extent = extent_of(symbols, symbol)};
    return true;
}

static const char *how_to_get_types(const GfSymbols *symbols) {
    if (symbols->is_sdcc)
        return "compile and link with --debug and keep the .cdb beside it, or ";
    return symbols->elf ? "compile with -g, or " : "";
}

static bool locate(GfSymbols *symbols, const char *text, GfPlace *place, GfError *error) {
    int64_t number;
    if (gf_parse_integer(text, 0, UINT32_MAX, &number)) {
        *place = (GfPlace){.address = (uint32_t)number};
        return true;
    }
    size_t stars = strspn(text, "*"), length = stars + length_of_name(symbols, text + stars);
    GF_AUTO char *name = g_strndup(text + stars, length - stars);
    if (!locate_symbol(symbols, name, place, error))
        return false;
    if (!stars && !text[length])
        return true;
    place->type = gf_symbols_type_at(symbols, place->address);
    if (!place->type)
        return gf_fail_as(error, GF_ERROR_MISTAKE,
                          "%s: %s does not give the type of %s; %swrite an offset, as in \"%s+4\"", text,
                          symbols->path, name, how_to_get_types(symbols), name);
    if (!gf_follow_path(place, text, length, error))
        return false;
    for (size_t i = 0; i < stars; i++)
        if (!gf_follow_pointer(place, strlen(text), error))
            return gf_error_prefix(error, "%s", text);
    return true;
}

/* It then stands for raw bytes. */
static void add_offset(GfPlace *place, int64_t offset) {
    if (place->pointer_count)
        place->pointers[place->pointer_count - 1].offset += (uint32_t)offset;
    else
        place->address += (uint32_t)offset;
    place->size = 0;
    place->extent = GF_EXTENT_UNKNOWN;
    place->type = NULL;
}

GfPlace *gf_symbols_place(GfSymbols *symbols, const char *text, GfError *error) {
    GfTypeTable *table = gf_type_table(symbols);
    ptrdiff_t known = shgeti(table->places, text);
    if (known >= 0)
        return &table->places[known].value;
    GF_AUTO char *copy = gf_strdup(text);
    int64_t offset;
    bool has_offset = cut_offset(copy, &offset);
    GfPlace place;
    if (!locate(symbols, gf_trim(copy), &place, error))
        return NULL;
    if (has_offset)
        add_offset(&place, offset);
    place.address &= gf_symbols_cpu(symbols)->address_mask;
    shput(table->places, text, place);
    return &shgetp(table->places, text)->value;
}

const GfDataType *gf_place_type(GfSymbols *symbols, GfPlace *place) {
    if (place->type || place->extent == GF_EXTENT_UNKNOWN)
        return place->type;
    const GfDataType *type = gf_symbols_type_at(symbols, place->address);
    if (!type)
        return NULL;
    /* The symbol knows the length that `extern int table[]` leaves out. */
    uint32_t stride = type->kind == GF_DATA_ARRAY ? type->target->size : 0;
    if (stride && type->count == 0 && place->extent == GF_EXTENT_EXACT)
        type = gf_keep_type(symbols, gf_array_of(type->target, stride, place->size / stride));
    place->type = type;
    if (type->size) {
        place->size = type->size;
        place->extent = GF_EXTENT_EXACT;
    }
    return type;
}

bool gf_place_check_address(const GfPlace *place, const char *text, GfError *error) {
    if (!place->type || !place->type->bit_count)
        return true;
    return gf_fail_as(error, GF_ERROR_MISTAKE, "\"%s\" is a bit field, which has no address; use get and set",
                      text);
}

/* With no type, a variable of a scalar's size is taken for one: reading part of a number gives a wrong value
   unnoticed, while a small array only needs its offset written out. */
static bool is_scalar(GfSymbols *symbols, GfPlace *place) {
    if (place->size > WIDEST_SCALAR || place->extent != GF_EXTENT_EXACT)
        return false;
    const GfDataType *type = gf_place_type(symbols, place);
    return type ? !gf_data_is_aggregate(type) : (place->size & (place->size - 1)) == 0;
}

static bool refuse_width(const char *text, const GfPlace *place, uint32_t width, GfError *error) {
    gf_fail_as(error, GF_ERROR_MISTAKE, "\"%s\" has %s%u byte%s, not %u", text,
               place->extent == GF_EXTENT_AT_MOST ? "at most " : "", place->size, gf_plural(place->size),
               width);
    unsigned bits = 8 * place->size;
    if (place->size == 1 || place->size == 2 || place->size == WIDEST_VALUE)
        gf_error_append(error, ": use u%u or s%u, and write_u%u or write_s%u", bits, bits, bits, bits);
    return gf_error_append(error, "; \"%s+0\" reaches its raw bytes", text);
}

bool gf_place_check_width(GfSymbols *symbols, GfPlace *place, const char *text, uint32_t width,
                          GfError *error) {
    if (!gf_place_check_address(place, text, error))
        return false;
    if (place->extent == GF_EXTENT_UNKNOWN || place->size == 0 || width == place->size)
        return true;
    /* Only now is the type needed, and reading the DWARF of a large game takes a while. */
    if (width > place->size || is_scalar(symbols, place))
        return refuse_width(text, place, width, error);
    return true;
}

const GfDataType *gf_place_value_type(GfSymbols *symbols, GfPlace *place, const char *text, GfError *error) {
    const GfDataType *type = gf_place_type(symbols, place);
    if (type && type->kind != GF_DATA_OPAQUE && type->size)
        return type;
    /* GCC may pad a variable, and SDCC never does. */
    bool is_unpadded = place->extent == GF_EXTENT_AT_MOST && (symbols->is_sdcc || place->size == 1);
    if (place->size && (place->extent == GF_EXTENT_EXACT || is_unpadded))
        return gf_symbols_raw_type(symbols, place->size);
    gf_fail_as(
        error, GF_ERROR_MISTAKE,
        "\"%s\" has no type or size in the symbols; say its width with u8, s16, write_u32 and the like",
        text);
    return NULL;
}

bool gf_symbols_resolve(GfSymbols *symbols, const char *text, uint32_t *address, GfError *error) {
    const GfPlace *place = gf_symbols_place(symbols, text, error);
    if (!place || !gf_place_check_address(place, text, error))
        return false;
    if (place->pointer_count)
        return gf_fail_as(error, GF_ERROR_MISTAKE,
                          "\"%s\" lies behind a pointer, and so has no fixed address", text);
    *address = place->address;
    return true;
}
