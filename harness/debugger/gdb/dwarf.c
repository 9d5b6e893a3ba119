#include "debugger/gdb/dwarf.h"

#include <dwarf.h>
#include <string.h>

#include "base/memory.h"
#include "base/pack.h"
#include "base/text.h"
#include "debugger/z80_frames.h"
#include "profile/types.h"

enum { VERSION = 2, ADDRESS_SIZE = 4 };
enum {
    END_OF_CHILDREN,
    UNIT,
    NUMBER_TYPE,
    POINTER_TYPE,
    ARRAY_TYPE,
    ARRAY_BOUND,
    STRUCT_TYPE,
    MEMBER,
    VARIABLE,
    FUNCTION
};

/* clang-format off */
static const uint8_t abbreviations[] = {
    UNIT, DW_TAG_compile_unit, DW_CHILDREN_yes, DW_AT_name, DW_FORM_string, DW_AT_producer, DW_FORM_string,
        DW_AT_language, DW_FORM_data1, DW_AT_low_pc, DW_FORM_addr, DW_AT_high_pc, DW_FORM_addr,
        DW_AT_stmt_list, DW_FORM_data4, 0, 0,
    NUMBER_TYPE, DW_TAG_base_type, DW_CHILDREN_no, DW_AT_name, DW_FORM_string, DW_AT_byte_size, DW_FORM_data1,
        DW_AT_encoding, DW_FORM_data1, 0, 0,
    POINTER_TYPE, DW_TAG_pointer_type, DW_CHILDREN_no, DW_AT_byte_size, DW_FORM_data1, DW_AT_type, DW_FORM_ref4, 0, 0,
    STRUCT_TYPE, DW_TAG_structure_type, DW_CHILDREN_yes, DW_AT_byte_size, DW_FORM_data4, 0, 0,
    MEMBER, DW_TAG_member, DW_CHILDREN_no, DW_AT_name, DW_FORM_string, DW_AT_type, DW_FORM_ref4,
        DW_AT_data_bit_offset, DW_FORM_udata, DW_AT_bit_size, DW_FORM_data1, 0, 0,
    ARRAY_TYPE, DW_TAG_array_type, DW_CHILDREN_yes, DW_AT_type, DW_FORM_ref4, 0, 0,
    ARRAY_BOUND, DW_TAG_subrange_type, DW_CHILDREN_no, DW_AT_count, DW_FORM_data4, 0, 0,
    VARIABLE, DW_TAG_variable, DW_CHILDREN_no, DW_AT_name, DW_FORM_string, DW_AT_type, DW_FORM_ref4,
        DW_AT_external, DW_FORM_flag, DW_AT_location, DW_FORM_block1, 0, 0,
    FUNCTION, DW_TAG_subprogram, DW_CHILDREN_no, DW_AT_name, DW_FORM_string, DW_AT_external, DW_FORM_flag,
        DW_AT_low_pc, DW_FORM_addr, DW_AT_high_pc, DW_FORM_addr, 0, 0,
    0};
/* clang-format on */

/* A section that is being written. */
typedef struct {
    GByteArray *bytes;
    bool big_endian;
} Out;

static void put_byte(Out out, uint8_t byte) {
    gf_pack(out.bytes, &byte, 1);
}

static void put_half(Out out, uint16_t value) {
    value = out.big_endian ? GUINT16_TO_BE(value) : GUINT16_TO_LE(value);
    GF_PACK(out.bytes, value);
}

static void set_word(Out out, size_t offset, uint32_t value) {
    value = out.big_endian ? GUINT32_TO_BE(value) : GUINT32_TO_LE(value);
    memcpy(out.bytes->data + offset, &value, sizeof value);
}

static void put_word(Out out, uint32_t value) {
    GF_PACK(out.bytes, value);
    set_word(out, out.bytes->len - sizeof value, value);
}

static void put_text(Out out, const char *text) {
    gf_pack(out.bytes, text, strlen(text) + 1);
}

/* In LEB128. The signed form of a number that is not negative serves as the unsigned one too. */
static void put_number(Out out, int64_t number) {
    for (; number < -64 || number > 63; number >>= 7)
        put_byte(out, (uint8_t)(number | 0x80));
    put_byte(out, number & 0x7F);
}

/* Leaves room for the length of what follows, which end_length fills in. */
static size_t begin_length(Out out) {
    put_word(out, 0);
    return out.bytes->len;
}

static void end_length(Out out, size_t start) {
    set_word(out, start - sizeof(uint32_t), (uint32_t)(out.bytes->len - start));
}

bool gf_is_code_symbol(GfSymbols *symbols, const GfSymbol *symbol) {
    if (symbol->kind != GF_SYMBOL_UNKNOWN)
        return symbol->kind == GF_SYMBOL_CODE;
    if (gf_symbols_type_at(symbols, symbol->address))
        return false;
    const GfMemoryArea *area = gf_area_at(gf_symbols_rom(symbols)->console, symbol->address);
    return !area || !area->is_ram;
}

/* Room for the offset of a type, which may not have been written yet. */
typedef struct {
    const GfDataType *type;
    uint32_t position;
} Reference;

static void put_reference(Out out, const GfDataType *type, Reference **references) {
    arrput(*references, ((Reference){type, out.bytes->len}));
    put_word(out, 0);
}

/* What has no value of its own, such as void, is shown as a byte. */
static void put_number_type(Out out, const GfDataType *type) {
    uint8_t size = type->kind == GF_DATA_OPAQUE ? 1 : (uint8_t)type->size;
    uint8_t encoding = type->is_signed ? DW_ATE_signed : DW_ATE_unsigned;
    GF_AUTO char *name = gf_format("%c%d", type->is_signed ? 's' : 'u', 8 * size);
    put_byte(out, NUMBER_TYPE);
    put_text(out, type->kind == GF_DATA_FLOAT ? "float" : name);
    put_byte(out, size);
    put_byte(out, type->kind == GF_DATA_FLOAT ? DW_ATE_float : encoding);
}

static void put_struct_type(Out out, const GfDataType *type, Reference **references) {
    put_byte(out, STRUCT_TYPE);
    put_word(out, type->size);
    for (ptrdiff_t i = 0; i < arrlen(type->members); i++) {
        const GfMember *member = &type->members[i];
        put_byte(out, MEMBER);
        put_text(out, member->name ? member->name : "");
        put_reference(out, member->type, references);
        put_number(out, 8 * (int64_t)member->offset + member->type->bit_shift);
        put_byte(out, (uint8_t)member->type->bit_count);
    }
    put_byte(out, END_OF_CHILDREN);
}

static void put_type(Out out, const GfDataType *type, Reference **references) {
    if (type->kind == GF_DATA_STRUCT) {
        put_struct_type(out, type, references);
    } else if (type->kind == GF_DATA_POINTER) {
        put_byte(out, POINTER_TYPE);
        put_byte(out, (uint8_t)type->size);
        put_reference(out, type->target, references);
    } else if (type->kind == GF_DATA_ARRAY) {
        put_byte(out, ARRAY_TYPE);
        put_reference(out, type->target, references);
        put_byte(out, ARRAY_BOUND);
        put_word(out, type->count);
        put_byte(out, END_OF_CHILDREN);
    } else {
        put_number_type(out, type);
    }
}

/* Writes each type that is referred to once, those that they refer to included, and frees the list. */
static void put_types(Out out, Reference *references) {
    g_autoptr(GHashTable) offsets = g_hash_table_new(NULL, NULL);
    for (ptrdiff_t i = 0; i < arrlen(references); i++) {
        Reference reference = references[i];
        if (!g_hash_table_contains(offsets, reference.type)) {
            g_hash_table_insert(offsets, (void *)reference.type, GUINT_TO_POINTER(out.bytes->len));
            put_type(out, reference.type, &references);
        }
        set_word(out, reference.position, GPOINTER_TO_UINT(g_hash_table_lookup(offsets, reference.type)));
    }
    arrfree(references);
}

static void put_variable(Out out, GfSymbols *symbols, const GfSymbol *symbol, Reference **references) {
    const GfDataType *type = gf_symbols_type_at(symbols, symbol->address);
    put_byte(out, VARIABLE);
    put_text(out, symbol->name);
    put_reference(out, type ? type : gf_symbols_raw_type(symbols, symbol->size), references);
    put_byte(out, true);
    put_byte(out, 1 + ADDRESS_SIZE);
    put_byte(out, DW_OP_addr);
    put_word(out, symbol->address);
}

static void put_function(Out out, const GfSymbol *symbol) {
    put_byte(out, FUNCTION);
    put_text(out, symbol->name);
    put_byte(out, true);
    put_word(out, symbol->address);
    put_word(out, symbol->address + symbol->size);
}

static void write_info(Out out, GfSymbols *symbols, uint32_t last_address) {
    size_t start = begin_length(out);
    put_half(out, VERSION);
    put_word(out, 0); /* the offset of its abbreviations */
    put_byte(out, ADDRESS_SIZE);
    put_byte(out, UNIT);
    put_text(out, "symbols");
    /* For any other compiler, gdb takes a byte that looks like an i386's return for the end of a frame. */
    put_text(out, "GNU C 4.5 style, written by goldframe");
    put_byte(out, DW_LANG_C99);
    put_word(out, 0);
    put_word(out, last_address);
    put_word(out, 0); /* the offset of its lines */
    Reference *references = NULL;
    size_t count;
    const GfSymbol *const *layout = gf_symbols_layout(symbols, &count);
    for (size_t i = 0; i < count; i++) {
        if (gf_is_code_symbol(symbols, layout[i]))
            put_function(out, layout[i]);
        else
            put_variable(out, symbols, layout[i], &references);
    }
    put_types(out, references);
    put_byte(out, END_OF_CHILDREN);
    end_length(out, start);
}

static void put_line_header(Out out, const GPtrArray *files) {
    /* The least size of an instruction, rows as statements, no special opcodes to speak of, and the number of
       operands of each standard one. */
    static const uint8_t fields[] = {1, true, 0, 1, 10, 0, 1, 1, 1, 1, 0, 0, 0, 1};
    put_half(out, VERSION);
    size_t start = begin_length(out);
    gf_pack(out.bytes, fields, sizeof fields);
    put_byte(out, 0); /* no folders */
    for (guint i = 0; i < files->len; i++) {
        put_text(out, files->pdata[i]);
        gf_pack(out.bytes, (uint8_t[3]){0}, 3); /* its folder, time and length */
    }
    put_byte(out, 0);
    end_length(out, start);
}

static void put_extended_opcode(Out out, uint8_t opcode, uint8_t operand_size) {
    put_byte(out, 0);
    put_byte(out, 1 + operand_size);
    put_byte(out, opcode);
}

/* Each row is a sequence of its own, so that the gaps between them have no line. */
static void put_row(Out out, const GfLineRow *row, guint file_index) {
    put_extended_opcode(out, DW_LNE_set_address, ADDRESS_SIZE);
    put_word(out, row->address);
    put_byte(out, DW_LNS_set_file);
    put_number(out, file_index + 1);
    put_byte(out, DW_LNS_advance_line);
    put_number(out, row->line - 1);
    put_byte(out, DW_LNS_copy);
    put_byte(out, DW_LNS_advance_pc);
    put_number(out, row->size);
    put_extended_opcode(out, DW_LNE_end_sequence, 0);
}

static void write_lines(Out out, GfSymbols *symbols) {
    size_t count;
    const GfLineRow *rows = gf_symbols_lines(symbols, &count);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (size_t i = 0; i < count; i++)
        if (!g_ptr_array_find(files, rows[i].file, NULL))
            g_ptr_array_add(files, (void *)rows[i].file);
    size_t start = begin_length(out);
    put_line_header(out, files);
    for (size_t i = 0; i < count; i++) {
        guint file_index;
        g_ptr_array_find(files, rows[i].file, &file_index);
        if (rows[i].size > 0)
            put_row(out, &rows[i], file_index);
    }
    end_length(out, start);
}

/* One rule for all code: ebp points at a frame's GfZ80Frame, and its caller's is the next. */
static void write_frames(Out out, uint32_t last_address) {
    enum { EBP = 5, EIP = 8 };
    /* clang-format off */
    static const uint8_t common[] = {
        1 /* version */, 0 /* no augmentation */, 1 /* code factor */, 1 /* data factor */, EIP,
        DW_CFA_def_cfa_expression, 3, DW_OP_breg5, offsetof(GfZ80Frame, top), DW_OP_deref,
        DW_CFA_expression, EIP, 2, DW_OP_breg5, offsetof(GfZ80Frame, return_address),
        DW_CFA_val_expression, EBP, 2, DW_OP_breg5, sizeof(GfZ80Frame)};
    /* clang-format on */
    size_t start = begin_length(out);
    put_word(out, (uint32_t)DW_CIE_ID_32);
    gf_pack(out.bytes, common, sizeof common);
    end_length(out, start);
    start = begin_length(out);
    put_word(out, 0); /* the offset of the common part */
    put_word(out, 0);
    put_word(out, last_address);
    end_length(out, start);
}

GfMadeDwarf gf_make_dwarf(GfSymbols *symbols, const GfGdbTarget *target) {
    GfMadeDwarf dwarf = {g_byte_array_new(), g_byte_array_new(), g_byte_array_new(), g_byte_array_new()};
    const GfCpu *cpu = target->cpu;
    gf_pack(dwarf.abbrev, abbreviations, sizeof abbreviations);
    write_info((Out){dwarf.info, cpu->big_endian}, symbols, cpu->address_mask);
    write_lines((Out){dwarf.line, cpu->big_endian}, symbols);
    if (target->has_frame_table)
        write_frames((Out){dwarf.frame, cpu->big_endian}, cpu->address_mask);
    return dwarf;
}

void gf_made_dwarf_free(GfMadeDwarf *dwarf) {
    g_byte_array_unref(dwarf->abbrev);
    g_byte_array_unref(dwarf->info);
    g_byte_array_unref(dwarf->line);
    g_byte_array_unref(dwarf->frame);
}
