/* Reading and writing whole variables. */
#include "machine/source/variable.h"

#include <string.h>

#include "base/bytes.h"
#include "base/text.h"
#include "machine/state.h"
#include "machine/values.h"

/* Each takes some 60 bytes here, and more in Lua. */
enum { MOST_ITEMS = 1 << 20, LARGEST_VARIABLE = 32 << 20 };

bool gf_machine_find_variable(GfMachine *machine, const char *text, GfVariable *variable, GfError *error) {
    GfPlace *place = gf_symbols_place(machine->symbols, text, error);
    if (!place)
        return false;
    variable->type = gf_place_value_type(machine->symbols, place, text, error);
    if (!variable->type)
        return false;
    if (variable->type->size > LARGEST_VARIABLE)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "\"%s\" is larger than any console's memory", text);
    return gf_machine_place_address(machine, place, text, &variable->address, error);
}

/* The bytes of a whole variable. */
typedef struct {
    const GfMachine *machine;
    uint8_t *bytes;
    uint32_t size;
    size_t items_left;   /* of a value that is being read */
    uint8_t *given_bits; /* for each byte of one that is being written */
} Image;

/* Only a damaged file has parts that lie outside their variable. */
static bool is_inside(const Image *image, const GfDataType *type, uint64_t offset, int depth) {
    return depth < GF_DEEPEST_VALUE && offset + type->size <= image->size;
}

static bool decode(Image *image, const GfDataType *type, uint64_t offset, int depth, GfValue *value) {
    *value = (GfValue){GF_VALUE_UNKNOWN, .text = "the symbols give it a type that cannot be right"};
    if (!is_inside(image, type, offset, depth))
        return true;
    if (!gf_data_is_aggregate(type)) {
        *value = gf_scalar_from_bytes(image->machine, type, image->bytes + offset);
        return true;
    }
    bool is_array = type->kind == GF_DATA_ARRAY;
    GfMember *members = gf_named_members(type);
    size_t count = is_array ? type->count : arrlenu(members);
    bool fits = count <= image->items_left;
    if (fits) {
        image->items_left -= count;
        *value = (GfValue){is_array ? GF_VALUE_ARRAY : GF_VALUE_STRUCT,
                           .items = gf_alloc(count + 1, sizeof(GfValue)), .count = count};
    }
    for (size_t i = 0; fits && i < count; i++) {
        GfMember part =
            is_array ? (GfMember){NULL, type->target, (uint32_t)i * type->target->size} : members[i];
        fits = decode(image, part.type, offset + part.offset, depth + 1, &value->items[i]);
        value->items[i].name = part.name;
    }
    arrfree(members);
    return fits;
}

bool gf_machine_read_variable(GfMachine *machine, GfVariable variable, const char *name, GfValue *value,
                              GfError *error) {
    GF_AUTO uint8_t *bytes = gf_alloc(variable.type->size + 1, 1);
    if (!gf_bytes(machine, variable.address, bytes, variable.type->size, error))
        return gf_error_prefix(error, "%s", name);
    Image image = {machine, bytes, variable.type->size, .items_left = MOST_ITEMS};
    if (decode(&image, variable.type, 0, 0, value))
        return true;
    gf_value_clear(value);
    return gf_fail_as(error, GF_ERROR_MISTAKE, "%s has more than %s parts; read one of them, or its bytes",
                      name, GF_GROUPED(MOST_ITEMS));
}

bool gf_get_value(GfMachine *machine, const char *place, GfValue *value, GfError *error) {
    *value = (GfValue){0};
    GfVariable variable;
    if (!gf_machine_find_variable(machine, place, &variable, error))
        return false;
    return gf_machine_read_variable(machine, variable, place, value, error);
}

void gf_value_clear(GfValue *value) {
    for (size_t i = 0; i < value->count; i++)
        gf_value_clear(&value->items[i]);
    free(value->items);
    *value = (GfValue){0};
}

const GfValue *gf_value_member(const GfValue *value, const char *name) {
    for (size_t i = value->count; i > 0; i--)
        if (value->items[i - 1].name && strcmp(value->items[i - 1].name, name) == 0)
            return &value->items[i - 1];
    return NULL;
}

static bool encode_scalar(Image *image, const GfDataType *type, uint64_t offset, const GfValue *value,
                          GfError *error) {
    uint64_t bits;
    if (!gf_scalar_to_bits(image->machine, type, value, &bits, error))
        return false;
    bool big_endian = gf_main_cpu(image->machine->rom->console)->big_endian;
    uint8_t *bytes = image->bytes + offset, *given = image->given_bits + offset;
    uint64_t mask = gf_low_bits(gf_width_of(type)) << type->bit_shift;
    uint64_t others = gf_number_in(bytes, type->size, big_endian) & ~mask;
    gf_put_number(bytes, type->size, big_endian, others | bits << type->bit_shift);
    gf_put_number(given, type->size, big_endian, gf_number_in(given, type->size, big_endian) | mask);
    return true;
}

/* Finds the part of an aggregate that one of a value's items is for, and adds its name to `path`. */
static bool find_part(const GfDataType *type, const GfValue *value, size_t index, GfMember *part,
                      GString *path, GfError *error) {
    if (type->kind == GF_DATA_ARRAY) {
        if (value->kind != GF_VALUE_ARRAY)
            return gf_fail_as(error, GF_ERROR_MISTAKE, "it is an array, and takes a list");
        if (value->count > type->count)
            return gf_fail_as(error, GF_ERROR_MISTAKE, "it has %s elements, and not %s",
                              GF_GROUPED(type->count), GF_GROUPED(value->count));
        *part = (GfMember){NULL, type->target, (uint32_t)index * type->target->size};
        g_string_append_printf(path, "[%zu]", index);
        return true;
    }
    const char *name = value->items[index].name;
    if (!name)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "it is a struct, and takes its fields by their names");
    if (!gf_find_member(type, name, part, error))
        return false;
    g_string_append_printf(path, ".%s", name);
    return true;
}

/* If it fails, `path` names the part at fault. */
static bool encode(Image *image, const GfDataType *type, uint64_t offset, int depth, const GfValue *value,
                   GString *path, GfError *error) {
    if (!is_inside(image, type, offset, depth))
        return gf_error(error, "the symbols give it a type that cannot be right");
    if (!gf_data_is_aggregate(type))
        return encode_scalar(image, type, offset, value, error);
    if (value->kind != GF_VALUE_ARRAY && value->kind != GF_VALUE_STRUCT)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "it is %s, and not one number",
                          type->kind == GF_DATA_ARRAY ? "an array" : "a struct");
    size_t length = path->len;
    for (size_t i = 0; i < value->count; i++) {
        GfMember part;
        if (!find_part(type, value, i, &part, path, error))
            return false;
        if (!encode(image, part.type, offset + part.offset, depth + 1, &value->items[i], path, error))
            return false;
        g_string_truncate(path, length);
    }
    return true;
}

/* The journal notes the other bits, so that the test does not count as their last writer. */
static bool write_some_bits(GfMachine *machine, uint32_t address, uint8_t byte, uint8_t given_bits,
                            GfError *error) {
    if (given_bits == 0)
        return true;
    if (!gf_write_bytes(machine, address, &byte, 1, error))
        return false;
    machine->journal.actions[machine->journal.actions_done - 1].kept_bits = (uint8_t)~given_bits;
    return true;
}

/* The rest stays as it is, and so does the knowledge that the game has not written it. */
static bool write_given(GfMachine *machine, uint32_t address, const Image *image, GfError *error) {
    for (uint32_t start = 0, end; start < image->size; start = end + 1) {
        end = start;
        while (end < image->size && image->given_bits[end] == UINT8_MAX)
            end++;
        if (!gf_write_bytes(machine, address + start, image->bytes + start, end - start, error))
            return false;
        if (end == image->size)
            break;
        if (!write_some_bits(machine, address + end, image->bytes[end], image->given_bits[end], error))
            return false;
    }
    return true;
}

bool gf_set_value(GfMachine *machine, const char *place, const GfValue *value, GfError *error) {
    GfVariable variable;
    if (!gf_machine_find_variable(machine, place, &variable, error))
        return false;
    uint32_t size = variable.type->size;
    GF_AUTO uint8_t *bytes = gf_alloc(size, 1);
    GF_AUTO uint8_t *given_bits = gf_alloc(size, 1);
    if (!gf_bytes(machine, variable.address, bytes, size, error))
        return gf_error_prefix(error, "%s", place);
    Image image = {machine, bytes, size, .given_bits = given_bits};
    g_autoptr(GString) path = g_string_new(place);
    if (!encode(&image, variable.type, 0, 0, value, path, error))
        return gf_error_prefix(error, "%s", path->str);
    if (!write_given(machine, variable.address, &image, error))
        return gf_error_prefix(error, "%s", place);
    return true;
}
