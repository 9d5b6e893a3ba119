#include "machine/source/arguments.h"

#include "base/bytes.h"
#include "base/text.h"
#include "cpu/convention.h"
#include "machine/source/conventions.h"
#include "machine/state.h"
#include "profile/parameters.h"

enum { UNTYPED_ARGUMENTS = 4, MOST_GIVEN_TYPES = 64 };

/* The lists are stb_ds arrays. */
struct GfArgumentReader {
    GfMachine *machine;
    GfParameter *parameters;
    GfLocation *locations;           /* by the calling convention, where it holds */
    GfParameterLocations *described; /* or else by DWARF */
    const char *why_unknown;         /* or else this */
    GfValue *values;
};

static const GfCpu *cpu_of(const GfMachine *machine) {
    return gf_main_cpu(machine->rom->console);
}

bool gf_check_call_options(const GfMachine *machine, const GfCallOptions *options, GfError *error) {
    if (options->type_count > MOST_GIVEN_TYPES)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "a hook reads at most %d arguments", MOST_GIVEN_TYPES);
    for (size_t i = 0; i < options->type_count; i++)
        if (!gf_integer_type((uint32_t)abs(options->types[i]), false))
            return gf_fail_as(error, GF_ERROR_MISTAKE, "argument %zu has no GfType", i + 1);
    if (!options->convention || gf_convention_named(cpu_of(machine), options->convention))
        return true;
    const char **names = NULL;
    for (const GfCallingConvention *convention = cpu_of(machine)->conventions; convention->name; convention++)
        arrput(names, convention->name);
    arrput(names, NULL);
    gf_error_unknown(error, "convention", options->convention, names);
    arrfree(names);
    return false;
}

static void locate_by_convention(GfArgumentReader *reader, const GfSignature *declared, const char *name) {
    GfSignature signature = declared ? *declared : (GfSignature){.sdcccall = -1};
    signature.parameters = reader->parameters;
    arrsetlen(reader->locations, arrlenu(reader->parameters));
    gf_locate_by_convention(gf_convention_of(reader->machine, &signature, name), &signature,
                            reader->locations);
}

static void add_parameter(GfArgumentReader *reader, const GfDataType *type) {
    arrput(reader->parameters, (GfParameter){.type = type});
}

/* GCC widens each argument to a word, so words are right whatever the types. SDCC does not. */
static void add_untyped_parameters(GfArgumentReader *reader) {
    const GfCpu *cpu = cpu_of(reader->machine);
    for (int i = 0; i < UNTYPED_ARGUMENTS; i++)
        add_parameter(reader, gf_integer_type(cpu->conventions->pointer_size, false));
    if (cpu == &gf_cpu_z80)
        reader->why_unknown =
            "where it is depends on its type, which the symbols do not give; keep the .cdb of "
            "SDCC's --debug beside them, or give the hook the arguments' types";
}

GfArgumentReader *gf_argument_reader_new(GfMachine *machine, GfEntry entry, const GfCallOptions *options) {
    GfArgumentReader *reader = gf_alloc(1, sizeof *reader);
    reader->machine = machine;
    const GfSignature *signature = gf_symbols_entry_signature(machine->symbols, entry);
    bool has_convention = entry.kind == GF_ENTRY_PLAIN;
    if (options->type_count && (has_convention || !signature)) {
        for (size_t i = 0; i < options->type_count; i++)
            add_parameter(reader, gf_integer_type((uint32_t)abs(options->types[i]), options->types[i] < 0));
    } else if (signature) {
        for (ptrdiff_t i = 0; i < arrlen(signature->parameters); i++)
            arrput(reader->parameters, signature->parameters[i]);
    } else {
        add_untyped_parameters(reader);
    }
    if (has_convention) {
        locate_by_convention(reader, signature, options->convention);
        return reader;
    }
    reader->described = signature ? gf_locate_parameters(machine->symbols, entry) : NULL;
    if (!reader->described)
        reader->why_unknown =
            "the compiler made a copy of the function with other arguments; compile with -g";
    return reader;
}

void gf_argument_reader_free(GfArgumentReader *reader) {
    if (!reader)
        return;
    arrfree(reader->parameters);
    arrfree(reader->locations);
    arrfree(reader->values);
    gf_parameter_locations_free(reader->described);
    free(reader);
}

static bool read_number(void *user, uint32_t address, uint32_t size, uint64_t *number) {
    GfMachine *machine = user;
    const GfCpu *cpu = cpu_of(machine);
    uint8_t bytes[sizeof *number];
    if (!gf_bytes(machine, address & cpu->address_mask, bytes, size, &(GfError){0}))
        return false;
    *number = gf_number_in(bytes, size, cpu->big_endian);
    return true;
}

static bool read_location(GfMachine *machine, GfLocation location, const GfRegisters *registers,
                          uint64_t *bits) {
    const GfCpu *cpu = cpu_of(machine);
    GF_AUTO uint8_t *stack = NULL;
    if (location.size == 0)
        return false;
    if (location.low == GF_NO_REGISTER) {
        uint32_t size = location.stack_offset + location.size;
        stack = gf_alloc(size, 1);
        if (!gf_bytes(machine, registers->values[cpu->sp] & cpu->address_mask, stack, size, &(GfError){0}))
            return false;
    }
    *bits = gf_location_read(cpu, location, registers, stack);
    return true;
}

static GfValue unknown(const char *why) {
    return (GfValue){GF_VALUE_UNKNOWN, .text = why};
}

static GfValue read_argument(const GfArgumentReader *reader, size_t index, const GfRegisters *registers) {
    const GfDataType *type = reader->parameters[index].type;
    uint64_t bits = 0;
    if (reader->why_unknown)
        return unknown(reader->why_unknown);
    if (gf_data_is_aggregate(type) || type->kind == GF_DATA_OPAQUE)
        return unknown("goldframe does not read a struct that is passed by value");
    if (reader->described) {
        GfCpuState state = {registers, read_number, reader->machine};
        if (!gf_read_parameter(reader->described, index, type->size, &state, &bits))
            return unknown("the compiler inlined or specialised this call, and kept no such value; mark the "
                           "function __attribute__((noipa)) to see it");
    } else if (!read_location(reader->machine, reader->locations[index], registers, &bits)) {
        return unknown("it would lie past the end of the stack");
    }
    return gf_scalar_from_bits(reader->machine, type, bits);
}

const GfValue *gf_read_arguments(GfArgumentReader *reader, const GfRegisters *registers) {
    arrsetlen(reader->values, arrlenu(reader->parameters));
    for (size_t i = 0; i < arrlenu(reader->parameters); i++) {
        reader->values[i] = read_argument(reader, i, registers);
        reader->values[i].name = reader->parameters[i].name;
    }
    return reader->values;
}
