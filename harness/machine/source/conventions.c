#include "machine/source/conventions.h"

#include "base/memory.h"
#include "cpu/convention.h"

/* Whether SDCC shows parameters on the stack in some function, and in registers in none. */
static bool passes_all_on_stack(GfSymbols *symbols) {
    size_t count;
    const GfSymbol *const *layout = gf_symbols_layout(symbols, &count);
    int newest = -1;
    for (size_t i = 0; i < count && newest < 1; i++) {
        const GfSignature *signature = gf_symbols_signature(symbols, layout[i]->address);
        if (signature)
            newest = GF_MAX(newest, signature->sdcccall);
    }
    return newest == 0;
}

const GfCallingConvention *gf_convention_of(const GfMachine *machine, const GfSignature *signature,
                                            const char *name) {
    const GfCpu *cpu = gf_main_cpu(gf_machine_console(machine));
    if (name)
        return gf_convention_named(cpu, name);
    const GfCallingConvention *on_stack = gf_convention_named(cpu, "sdcccall(0)");
    if (!on_stack)
        return cpu->conventions;
    /* Only parameters show a function's convention, and a variadic one has all on the stack in either. */
    bool is_shown = signature->sdcccall >= 0 && !signature->is_variadic;
    bool is_old = is_shown ? signature->sdcccall == 0 : passes_all_on_stack(gf_machine_symbols(machine));
    return is_old ? on_stack : cpu->conventions;
}

uint32_t gf_locate_by_convention(const GfCallingConvention *convention, const GfSignature *signature,
                                 GfLocation *locations) {
    const GfParameter *parameters = signature->parameters;
    size_t count = arrlenu(parameters);
    GF_AUTO GfValueShape *shapes = gf_alloc(count + 1, sizeof *shapes);
    for (size_t i = 0; i < count; i++)
        shapes[i] = gf_shape_of(parameters[i].type);
    GfCallShape shape = {shapes, (int)count, gf_shape_of(signature->result), signature->is_variadic};
    uint32_t stack_size = convention->locate_arguments(&shape, locations);
    /* SDCC says where each on the stack is, which holds for all of its conventions, banked calls too. */
    for (size_t i = 0; i < count; i++) {
        if (!parameters[i].stack_offset || shapes[i].is_struct)
            continue;
        locations[i] = gf_on_stack(parameters[i].stack_offset, shapes[i].size);
        stack_size = GF_MAX(stack_size, parameters[i].stack_offset + shapes[i].size);
    }
    return stack_size;
}
