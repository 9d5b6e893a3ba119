/* gf_call: from a function's name and its arguments to registers and a stack, and back to its result. */
#include <goldframe/call.h>
#include <string.h>

#include "base/text.h"
#include "cpu/convention.h"
#include "machine/source/arguments.h"
#include "machine/source/call_faults.h"
#include "machine/source/conventions.h"
#include "machine/timeline/calls.h"
#include "machine/timeline/frames.h"
#include "machine/timeline/stops.h"

/* A function that has not returned in the time of so many frames is taken for endless, as a hang is. */
enum { LONGEST_CALL_FRAMES = 600 };
/* Strings go on the game's own stack, which is small. */
enum { MOST_ARGUMENTS = 32, MOST_STRING_BYTES = 1024 };

typedef struct {
    GfMachine *machine;
    const GfCpu *cpu;
    const GfCallDesc *desc;
    const GfSymbol *function;
    GfSignature signature; /* with a parameter for each argument; it owns that list */
    size_t declared_count; /* of those whose types the symbols give */
    const GfCallingConvention *convention;
    GfCall call;
    uint32_t bank; /* in which it began */
} Caller;

static bool find_function(Caller *caller, GfError *error) {
    GfSymbols *symbols = caller->machine->symbols;
    const char *name = caller->desc->function;
    GfEntry *entries = NULL;
    if (!gf_symbols_all_entries(symbols, name, &entries, error))
        return false;
    for (ptrdiff_t i = 0; i < arrlen(entries); i++)
        if (entries[i].kind == GF_ENTRY_PLAIN)
            caller->function = gf_symbols_function_at(symbols, entries[i].address);
    arrfree(entries);
    if (caller->function)
        return true;
    return gf_fail_as(error, GF_ERROR_MISTAKE,
                      "%s cannot be called: the compiler inlined it, or changed its arguments; declare it "
                      "__attribute__((used))",
                      name);
}

static const GfDataType *type_named(GfType type) {
    return gf_integer_type((uint32_t)abs(type), type < 0);
}

static bool check_count(const Caller *caller, size_t wanted, bool takes_more, GfError *error) {
    size_t given = caller->desc->argument_count;
    if (given == wanted || (given > wanted && takes_more))
        return true;
    return gf_fail_as(error, GF_ERROR_MISTAKE, "%s takes %s%zu argument%s, not %zu", caller->desc->function,
                      takes_more ? "at least " : "", wanted, gf_plural(wanted), given);
}

static bool add_known_parameters(Caller *caller, const GfSignature *declared, GfError *error) {
    const GfCallOptions *options = &caller->desc->options;
    for (size_t i = 0; i < options->type_count; i++)
        arrput(caller->signature.parameters, (GfParameter){.type = type_named(options->types[i])});
    if (options->type_count > 0)
        return check_count(caller, options->type_count, false, error);
    if (!declared)
        return true;
    caller->declared_count = arrlenu(declared->parameters);
    for (size_t i = 0; i < caller->declared_count; i++)
        arrput(caller->signature.parameters, declared->parameters[i]);
    /* SDCC does not say which functions are variadic, but all their parameters are on the stack. */
    caller->signature.is_variadic |=
        declared->sdcccall == 0 && caller->desc->argument_count > caller->declared_count;
    return check_count(caller, caller->declared_count, caller->signature.is_variadic, error);
}

static bool make_signature(Caller *caller, GfError *error) {
    const GfCallDesc *desc = caller->desc;
    uint32_t int_size = caller->cpu->conventions->pointer_size;
    const GfSignature *declared = gf_symbols_signature(caller->machine->symbols, caller->function->address);
    caller->signature =
        declared ? *declared : (GfSignature){.result = gf_integer_type(int_size, true), .sdcccall = -1};
    caller->signature.parameters = NULL;
    if (!add_known_parameters(caller, declared, error))
        return false;
    for (size_t i = arrlenu(caller->signature.parameters); i < desc->argument_count; i++) {
        const GfDataType *type = gf_integer_type(int_size, desc->arguments[i].value.integer < 0);
        arrput(caller->signature.parameters, (GfParameter){.type = type});
    }
    if (desc->result_type)
        caller->signature.result = type_named(desc->result_type);
    caller->convention = gf_convention_of(caller->machine, &caller->signature, desc->options.convention);
    const GfDataType *result = caller->signature.result;
    if (result && caller->convention->locate_result(gf_shape_of(result)).size == 0)
        return gf_fail_as(error, GF_ERROR_MISTAKE,
                          "%s returns its result in memory, which a call cannot take", desc->function);
    return true;
}

/* `string_address` is where the argument's bytes are, if it has any. */
static bool argument_bits(const Caller *caller, size_t index, uint32_t string_address, uint64_t *bits,
                          GfError *error) {
    const GfArgument *argument = &caller->desc->arguments[index];
    const GfDataType *type = caller->signature.parameters[index].type;
    if (gf_data_is_aggregate(type))
        return gf_fail_as(error, GF_ERROR_MISTAKE, "a call cannot pass a struct by value");
    bool may_point = index < caller->declared_count ? type->kind == GF_DATA_POINTER
                                                    : type->size == caller->convention->pointer_size;
    *bits = string_address;
    if (argument->bytes && may_point)
        return true;
    if (argument->bytes && type->kind != GF_DATA_ENUM)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "it is no pointer, so it takes no string");
    GF_AUTO char *name = g_strndup(argument->bytes, argument->size);
    GfValue value = name ? (GfValue){GF_VALUE_ENUM, .text = name} : argument->value;
    if (!gf_scalar_to_bits(caller->machine, type, &value, bits, error))
        return false;
    uint64_t sign = type->is_signed ? UINT64_C(1) << (gf_width_of(type) - 1) : 0;
    *bits = (*bits ^ sign) - sign;
    return true;
}

static size_t count_string_bytes(const GfCallDesc *desc) {
    size_t count = 0;
    for (size_t i = 0; i < desc->argument_count; i++)
        if (desc->arguments[i].bytes)
            count += gf_round_up((uint32_t)GF_MIN(desc->arguments[i].size, MOST_STRING_BYTES) + 1,
                                 sizeof(uint32_t));
    return count;
}

/* From the new stack pointer up: any return address, the arguments, and then the strings. */
static bool fill_stack(Caller *caller, GByteArray *stack, GfError *error) {
    const GfCallDesc *desc = caller->desc;
    const GfCallingConvention *convention = caller->convention;
    GfRegisters *registers = &caller->call.registers;
    GfLocation locations[MOST_ARGUMENTS];
    uint32_t used = gf_locate_by_convention(convention, &caller->signature, locations);
    used = gf_round_up(used, convention->stack_alignment);
    g_byte_array_set_size(stack, used + (guint)count_string_bytes(desc));
    if (stack->len > 0)
        memset(stack->data, 0, stack->len);
    uint32_t *sp = &registers->values[caller->cpu->sp];
    *sp = (*sp - stack->len) / convention->stack_alignment * convention->stack_alignment;
    for (size_t i = 0; i < desc->argument_count; i++) {
        const GfArgument *argument = &desc->arguments[i];
        uint64_t bits = 0;
        if (!argument_bits(caller, i, *sp + used, &bits, error))
            return gf_error_prefix(error, "argument %zu of %s", i + 1, desc->function);
        gf_location_write(caller->cpu, locations[i], bits, registers, stack->data);
        if (!argument->bytes)
            continue;
        memcpy(stack->data + used, argument->bytes, argument->size);
        used += gf_round_up((uint32_t)argument->size + 1, sizeof(uint32_t));
    }
    GfLocation link = convention->link_register == GF_NO_REGISTER
                          ? gf_on_stack(0, convention->pointer_size)
                          : gf_in_register(convention->link_register, convention->pointer_size);
    gf_location_write(caller->cpu, link, caller->call.return_address, registers, stack->data);
    return true;
}

static void note_bank(void *user, uint32_t cycle) {
    (void)cycle;
    Caller *caller = user;
    GfRegisters registers;
    if (gf_machine_registers(caller->machine, &registers, &(GfError){0}))
        caller->bank = registers.values[GF_CODE_BANK];
}

static bool run_function(Caller *caller, GfError *error) {
    GfMachine *machine = caller->machine;
    const GfSymbol *function = caller->function;
    GfCall *call = &caller->call;
    if (!machine->emulator->ops->prepare_call(machine->emulator, call, error))
        return false;
    call->most_cycles =
        LONGEST_CALL_FRAMES * (uint32_t)machine->rom->console->timing[machine->desc.region].frame_cycles;
    gf_set_code_pointer(caller->cpu, function->address | function->unused_bits | function->pointer_flags,
                        &call->registers);
    g_autoptr(GByteArray) stack = g_byte_array_new();
    if (!fill_stack(caller, stack, error))
        return false;
    uint32_t bank = caller->bank = function->address >> GF_BANK_SHIFT;
    if (caller->cpu->is_banked && !gf_timeline_stop_at(machine, 0, note_bank, caller, error))
        return false;
    uint32_t sp = call->registers.values[caller->cpu->sp] & caller->cpu->address_mask;
    if (!gf_timeline_call(machine, call, sp, stack, error))
        return false;
    if (caller->bank == bank || bank == 0)
        return true;
    return gf_fail_as(error, GF_ERROR_MISTAKE,
                      "%s is in bank %u, but bank %u was switched in, and ran in its place",
                      caller->desc->function, bank, caller->bank);
}

static GfCallOutcome read_outcome(const Caller *caller) {
    const GfCallResult *end = &caller->machine->call_end.result;
    const GfDataType *type = caller->signature.result;
    if (!type)
        return (GfCallOutcome){{GF_VALUE_UNKNOWN, .text = "the function returns nothing"}, end->cycles};
    GfLocation location = caller->convention->locate_result(gf_shape_of(type));
    uint64_t bits = gf_location_read(caller->cpu, location, &end->registers, NULL);
    return (GfCallOutcome){gf_scalar_from_bits(caller->machine, type, bits), end->cycles};
}

static bool check_desc(const GfMachine *machine, const GfCallDesc *desc, GfError *error) {
    if (desc->argument_count > MOST_ARGUMENTS)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "a call takes at most %d arguments", MOST_ARGUMENTS);
    if (count_string_bytes(desc) > MOST_STRING_BYTES)
        return gf_fail_as(
            error, GF_ERROR_MISTAKE,
            "a call's strings go on the game's stack, and may take %s bytes; write a longer one "
            "into a variable, and pass its address",
            GF_GROUPED(MOST_STRING_BYTES));
    if (desc->result_type && !type_named(desc->result_type))
        return gf_fail_as(error, GF_ERROR_MISTAKE, "the result has no GfType");
    return gf_check_call_options(machine, &desc->options, error);
}

static bool check_machine(GfMachine *machine, GfError *error) {
    if (machine->phase != GF_BETWEEN_SLICES)
        return gf_fail_as(error, GF_ERROR_MISTAKE,
                          "a function cannot be called in the middle of a frame or of a call");
    if (!gf_machine_can(machine, GF_CAN_CALL, error))
        return false;
    if (machine->crashed)
        return gf_machine_report_crash(machine, error);
    if (machine->frame == 0)
        return gf_fail_as(
            error, GF_ERROR_MISTAKE,
            "the game has set up neither its stack nor its variables at power-on; run it to its "
            "main loop before a call");
    return true;
}

bool gf_call(GfMachine *machine, const GfCallDesc *desc, GfCallOutcome *outcome, GfError *error) {
    Caller caller = {.machine = machine, .cpu = gf_main_cpu(machine->rom->console), .desc = desc};
    if (!check_machine(machine, error) || !check_desc(machine, desc, error) || !find_function(&caller, error))
        return false;
    size_t first_hazard = arrlenu(machine->hazards.list);
    bool has_run = make_signature(&caller, error);
    if (has_run)
        has_run = run_function(&caller, error);
    arrfree(caller.signature.parameters);
    if (!has_run || !gf_check_call_end(machine, desc->function, first_hazard, error))
        return false;
    *outcome = read_outcome(&caller);
    return true;
}
