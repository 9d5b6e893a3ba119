/* Types from DWARF. */
#include "profile/symbols/type_table.h"

enum { WIDEST_SCALAR = 8 };

typedef struct {
    GfDataType *type;
    Dwarf_Die die;
} Unfinished;

/* Types refer to each other in long chains and in circles. So each is first made with no parts, and gets them
   when its turn comes. */
typedef struct {
    GfSymbols *symbols;
    Unfinished *queue; /* an stb_ds array */
} Reader;

static const GfDataType opaque = {.kind = GF_DATA_OPAQUE};

/* The type of a variable, member or array, without its typedefs and qualifiers. */
static bool type_die_of(Dwarf_Die *die, Dwarf_Die *type) {
    Dwarf_Attribute attribute;
    Dwarf_Die named;
    if (!dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), &named))
        return false;
    return dwarf_peel_type(&named, type) == 0;
}

static bool is_signed(Dwarf_Die *type) {
    Dwarf_Word encoding = 0;
    Dwarf_Die base;
    if (!gf_dwarf_number(type, DW_AT_encoding, &encoding) && type_die_of(type, &base))
        gf_dwarf_number(&base, DW_AT_encoding, &encoding);
    return encoding == DW_ATE_signed || encoding == DW_ATE_signed_char || encoding == DW_ATE_signed_fixed;
}

static GfDataKind kind_of_base(Dwarf_Die *die, Dwarf_Word size) {
    Dwarf_Word encoding = 0;
    gf_dwarf_number(die, DW_AT_encoding, &encoding);
    if (encoding == DW_ATE_boolean)
        return GF_DATA_BOOL;
    if (encoding == DW_ATE_float)
        return size == sizeof(float) || size == sizeof(double) ? GF_DATA_FLOAT : GF_DATA_OPAQUE;
    return encoding == DW_ATE_complex_float ? GF_DATA_OPAQUE : GF_DATA_INTEGER;
}

static GfDataKind kind_of(Dwarf_Die *die, Dwarf_Word size) {
    int tag = dwarf_tag(die);
    if (tag == DW_TAG_array_type)
        return GF_DATA_ARRAY;
    if (tag == DW_TAG_structure_type || tag == DW_TAG_union_type || tag == DW_TAG_class_type)
        return dwarf_hasattr(die, DW_AT_declaration) ? GF_DATA_OPAQUE : GF_DATA_STRUCT;
    if (size == 0 || size > WIDEST_SCALAR)
        return GF_DATA_OPAQUE;
    if (tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type || tag == DW_TAG_rvalue_reference_type)
        return GF_DATA_POINTER;
    if (tag == DW_TAG_enumeration_type)
        return GF_DATA_ENUM;
    return tag == DW_TAG_base_type ? kind_of_base(die, size) : GF_DATA_OPAQUE;
}

static void read_enumerators(GfDataType *type, Dwarf_Die *parent) {
    Dwarf_Die die;
    if (dwarf_child(parent, &die) != 0)
        return;
    do {
        /* GCC writes a negative value as a signed number, and any other in the smallest unsigned form. */
        Dwarf_Word value;
        if (dwarf_diename(&die) && gf_dwarf_number(&die, DW_AT_const_value, &value))
            arrput(type->enumerators, ((GfEnumerator){dwarf_diename(&die), (int64_t)value}));
    } while (dwarf_siblingof(&die, &die) == 0);
}

/* The type of a variable, a member, a pointer or an array. Its kind and size are right at once. */
static const GfDataType *refer(Reader *reader, Dwarf_Die *holder) {
    Dwarf_Die die;
    if (!type_die_of(holder, &die))
        return &opaque;
    GfTypeTable *table = gf_type_table(reader->symbols);
    const void *key = die.addr;
    const GfDataType *known = hmget(table->by_die, key);
    if (known)
        return known;
    Dwarf_Word size = 0;
    if (dwarf_aggregate_size(&die, &size) != 0 || size > UINT32_MAX)
        size = 0;
    GfDataType *type =
        gf_keep_type(reader->symbols, (GfDataType){kind_of(&die, size), (uint32_t)size, .target = &opaque});
    if (type->kind == GF_DATA_INTEGER || type->kind == GF_DATA_ENUM)
        type->is_signed = is_signed(&die);
    if (type->kind == GF_DATA_ENUM)
        read_enumerators(type, &die);
    hmput(table->by_die, key, type);
    arrput(reader->queue, ((Unfinished){type, die}));
    return type;
}

static Dwarf_Word length_of(Dwarf_Die *range) {
    Dwarf_Word count = 0;
    if (gf_dwarf_number(range, DW_AT_count, &count))
        return count;
    return gf_dwarf_number(range, DW_AT_upper_bound, &count) ? count + 1 : 0;
}

/* One entry holds all the dimensions of `grid[4][8]`. */
static void finish_array(Reader *reader, GfDataType *type, Dwarf_Die *die) {
    Dwarf_Word *lengths = NULL;
    Dwarf_Die range;
    for (int status = dwarf_child(die, &range); status == 0; status = dwarf_siblingof(&range, &range))
        arrput(lengths, length_of(&range));
    const GfDataType *element = refer(reader, die);
    while (arrlen(lengths) > 1)
        element = gf_keep_type(reader->symbols, gf_array_of(element, element->size, arrpop(lengths)));
    *type = gf_array_of(element, element->size, arrlen(lengths) ? lengths[0] : 0);
    arrfree(lengths);
}

/* Before version 4, DWARF counts from the most significant bit of a storage unit. */
static Dwarf_Word first_bit_of(const Reader *reader, Dwarf_Die *die, Dwarf_Word offset, Dwarf_Word unit,
                               Dwarf_Word bit_count) {
    Dwarf_Word first = 0;
    if (gf_dwarf_number(die, DW_AT_data_bit_offset, &first))
        return first;
    gf_dwarf_number(die, DW_AT_bit_offset, &first);
    gf_dwarf_number(die, DW_AT_byte_size, &unit);
    return 8 * offset + (gf_symbols_cpu(reader->symbols)->big_endian ? first : 8 * unit - first - bit_count);
}

/* Version 2 gives it as an expression. */
static Dwarf_Word offset_of(Dwarf_Die *member) {
    Dwarf_Attribute attribute;
    Dwarf_Op *steps;
    size_t count;
    if (dwarf_getlocation(dwarf_attr(member, DW_AT_data_member_location, &attribute), &steps, &count) != 0)
        return 0;
    return count == 1 && steps[0].atom == DW_OP_plus_uconst ? steps[0].number : 0;
}

static void add_member(Reader *reader, GfDataType *holder, Dwarf_Die *die) {
    GfMember member = {dwarf_diename(die), refer(reader, die), (uint32_t)offset_of(die)};
    Dwarf_Word bit_count;
    if (gf_dwarf_number(die, DW_AT_bit_size, &bit_count)) {
        Dwarf_Word first = first_bit_of(reader, die, member.offset, member.type->size, bit_count);
        member = gf_bit_field(reader->symbols, member.name, member.type, first, bit_count);
    }
    arrput(holder->members, member);
}

static void finish_struct(Reader *reader, GfDataType *type, Dwarf_Die *parent) {
    Dwarf_Die die;
    for (int status = dwarf_child(parent, &die); status == 0; status = dwarf_siblingof(&die, &die)) {
        int tag = dwarf_tag(&die);
        if ((tag == DW_TAG_member || tag == DW_TAG_inheritance) && !dwarf_hasattr(&die, DW_AT_declaration))
            add_member(reader, type, &die);
    }
}

const GfDataType *gf_dwarf_type_of(GfSymbols *symbols, Dwarf_Die *die) {
    Reader reader = {.symbols = symbols};
    const GfDataType *type = refer(&reader, die);
    while (arrlen(reader.queue)) {
        Unfinished next = arrpop(reader.queue);
        if (next.type->kind == GF_DATA_POINTER)
            next.type->target = refer(&reader, &next.die);
        else if (next.type->kind == GF_DATA_ARRAY)
            finish_array(&reader, next.type, &next.die);
        else if (next.type->kind == GF_DATA_STRUCT)
            finish_struct(&reader, next.type, &next.die);
    }
    arrfree(reader.queue);
    return type == &opaque ? NULL : type;
}
