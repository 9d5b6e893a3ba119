/* Making and keeping types, whichever file they come from. */
#include "profile/symbols/type_table.h"

enum { MOST_UNNAMED_MEMBERS = 256 };

GfTypeTable *gf_type_table(GfSymbols *symbols) {
    if (!symbols->types) {
        symbols->types = gf_alloc(1, sizeof *symbols->types);
        sh_new_arena(symbols->types->places);
    }
    return symbols->types;
}

void gf_type_table_free(GfTypeTable *table) {
    if (!table)
        return;
    for (ptrdiff_t i = 0; i < arrlen(table->owned); i++) {
        arrfree(table->owned[i]->members);
        arrfree(table->owned[i]->enumerators);
        free(table->owned[i]);
    }
    for (ptrdiff_t i = 0; i < arrlen(table->owned_signatures); i++) {
        arrfree(table->owned_signatures[i]->parameters);
        free(table->owned_signatures[i]);
    }
    arrfree(table->owned);
    arrfree(table->owned_signatures);
    shfree(table->places);
    hmfree(table->raw_arrays);
    hmfree(table->by_die);
    hmfree(table->signatures_by_die);
    hmfree(table->variables);
    hmfree(table->signatures);
    free(table);
}

GfDataType *gf_keep_type(GfSymbols *symbols, GfDataType type) {
    GfTypeTable *table = gf_type_table(symbols);
    arrput(table->owned, gf_memdup(&type, sizeof type));
    return arrlast(table->owned);
}

GfSignature *gf_keep_signature(GfSymbols *symbols, GfSignature signature) {
    GfTypeTable *table = gf_type_table(symbols);
    arrput(table->owned_signatures, gf_memdup(&signature, sizeof signature));
    return arrlast(table->owned_signatures);
}

GfDataType gf_array_of(const GfDataType *element, uint32_t element_size, uint64_t count) {
    if (count > UINT32_MAX || count * element_size > UINT32_MAX)
        count = 0;
    return (GfDataType){GF_DATA_ARRAY, (uint32_t)count * element_size, .target = element,
                        .count = (uint32_t)count};
}

GfMember gf_bit_field(GfSymbols *symbols, const char *name, const GfDataType *type, uint64_t first_bit,
                      uint64_t bit_count) {
    enum { MOST_BITS = 64 };
    GfDataType field = {.kind = GF_DATA_OPAQUE};
    uint32_t skipped = first_bit % 8;
    bool is_integer =
        type->kind == GF_DATA_INTEGER || type->kind == GF_DATA_BOOL || type->kind == GF_DATA_ENUM;
    if (is_integer && bit_count > 0 && bit_count <= MOST_BITS - skipped) {
        field = (GfDataType){type->kind, .is_signed = type->is_signed, .bit_count = (uint32_t)bit_count};
        field.size = (skipped + field.bit_count + 7) / 8;
        field.bit_shift =
            gf_symbols_cpu(symbols)->big_endian ? 8 * field.size - skipped - field.bit_count : skipped;
        for (ptrdiff_t i = 0; i < arrlen(type->enumerators); i++)
            arrput(field.enumerators, type->enumerators[i]);
    }
    return (GfMember){name, gf_keep_type(symbols, field), (uint32_t)(first_bit / 8)};
}

/* `unnamed_left` ends the search in a damaged file, whose struct may hold itself. */
static void add_named_members(const GfDataType *type, uint32_t offset, GfMember **members,
                              int *unnamed_left) {
    for (ptrdiff_t i = 0; i < arrlen(type->members); i++) {
        GfMember member = type->members[i];
        member.offset += offset;
        if (member.name) {
            arrput(*members, member);
        } else if (*unnamed_left > 0) {
            --*unnamed_left;
            add_named_members(member.type, member.offset, members, unnamed_left);
        }
    }
}

GfMember *gf_named_members(const GfDataType *type) {
    GfMember *members = NULL;
    add_named_members(type, 0, &members, &(int){MOST_UNNAMED_MEMBERS});
    return members;
}

const GfDataType *gf_integer_type(uint32_t size, bool is_signed) {
    static const GfDataType types[] = {
        {GF_DATA_INTEGER, 1, .is_signed = false}, {GF_DATA_INTEGER, 1, .is_signed = true},
        {GF_DATA_INTEGER, 2, .is_signed = false}, {GF_DATA_INTEGER, 2, .is_signed = true},
        {GF_DATA_INTEGER, 4, .is_signed = false}, {GF_DATA_INTEGER, 4, .is_signed = true}};
    for (size_t i = 0; i < GF_COUNT(types); i++)
        if (types[i].size == size && types[i].is_signed == is_signed)
            return &types[i];
    return NULL;
}

const GfDataType *gf_symbols_raw_type(GfSymbols *symbols, uint32_t size) {
    const GfDataType *type = gf_integer_type(size, false);
    if (type)
        return type;
    GfTypeTable *table = gf_type_table(symbols);
    type = hmget(table->raw_arrays, size);
    if (!type) {
        type = gf_keep_type(symbols, gf_array_of(gf_integer_type(1, false), 1, size));
        hmput(table->raw_arrays, size, type);
    }
    return type;
}
