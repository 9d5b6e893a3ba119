#include "profile/symbols/expression.h"

/* On the 68000 and on ARM, DWARF numbers the general registers as GfRegisters does. */
enum { DEEPEST_STACK = 16, GENERAL_REGISTERS = 16, WORD_SIZE = 4 };

typedef struct {
    GfExpressionScope scope;
    const GfCpuState *state;
    uint32_t stack[DEEPEST_STACK];
    int depth;
    bool is_value; /* the result is the value itself, and not its address */
    bool has_failed;
} Evaluation;

static void push(Evaluation *evaluation, uint64_t number) {
    if (evaluation->depth == DEEPEST_STACK)
        evaluation->has_failed = true;
    else
        evaluation->stack[evaluation->depth++] = (uint32_t)number;
}

static uint32_t pop(Evaluation *evaluation) {
    evaluation->has_failed |= evaluation->depth == 0;
    return evaluation->depth ? evaluation->stack[--evaluation->depth] : 0;
}

static uint32_t register_value(Evaluation *evaluation, uint64_t number) {
    evaluation->has_failed |= number >= GENERAL_REGISTERS;
    return number < GENERAL_REGISTERS ? evaluation->state->registers->values[number] : 0;
}

static uint64_t load(Evaluation *evaluation, uint32_t address, uint64_t size) {
    const GfCpuState *state = evaluation->state;
    uint64_t number = 0;
    if (size == 0 || size > sizeof number || !state->read(state->user, address, (uint32_t)size, &number))
        evaluation->has_failed = true;
    return number;
}

static bool compute(unsigned operation, uint32_t a, uint32_t b, uint32_t *result) {
    enum { BITS = 32 };
    const struct {
        unsigned operation;
        uint32_t result;
    } results[] = {{DW_OP_plus, a + b},
                   {DW_OP_minus, a - b},
                   {DW_OP_mul, a * b},
                   {DW_OP_and, a & b},
                   {DW_OP_or, a | b},
                   {DW_OP_xor, a ^ b},
                   {DW_OP_shl, b < BITS ? a << b : 0},
                   {DW_OP_shr, b < BITS ? a >> b : 0},
                   {DW_OP_shra, (uint32_t)((int32_t)a >> GF_MIN(b, BITS - 1))},
                   {DW_OP_eq, a == b},
                   {DW_OP_ne, a != b},
                   {DW_OP_lt, (int32_t)a < (int32_t)b},
                   {DW_OP_le, (int32_t)a <= (int32_t)b},
                   {DW_OP_gt, (int32_t)a > (int32_t)b},
                   {DW_OP_ge, (int32_t)a >= (int32_t)b}};
    for (size_t i = 0; i < GF_COUNT(results); i++) {
        if (results[i].operation == operation) {
            *result = results[i].result;
            return true;
        }
    }
    return false;
}

static void take_step(Evaluation *evaluation, const Dwarf_Op *step);

static uint32_t run(Evaluation *evaluation, GfExpression expression) {
    for (size_t i = 0; i < expression.count; i++)
        take_step(evaluation, &expression.steps[i]);
    return pop(evaluation);
}

/* Each base is left out of its own scope, so a damaged file cannot make this endless. */
static uint32_t base_address(Evaluation *outer, bool is_frame_base) {
    Evaluation inner = {.state = outer->state};
    if (is_frame_base)
        inner.scope.call_frame = outer->scope.call_frame;
    uint32_t address = run(&inner, is_frame_base ? outer->scope.frame_base : outer->scope.call_frame);
    outer->has_failed |= inner.has_failed;
    return address;
}

/* A slot that may be skewed is used only where its true place is sure. No variable lies below the stack
   pointer or in the return address, which ends at the frame's base. */
static uint32_t stack_slot(Evaluation *evaluation, int32_t offset) {
    uint32_t address = base_address(evaluation, true) + (uint32_t)offset;
    if (!evaluation->scope.may_be_skewed)
        return address;
    if (offset >= 0) {
        evaluation->has_failed |= evaluation->scope.has_skewed_arguments;
        return address;
    }
    uint32_t sp = evaluation->state->registers->values[gf_cpu_m68000.sp];
    evaluation->has_failed |= offset < -WORD_SIZE && address >= sp;
    return address + GF_STACK_SKEW;
}

/* What a register held as the function began. Its operand is a length, and then the register's own step. */
static uint32_t entry_value(Evaluation *evaluation, const Dwarf_Op *step) {
    evaluation->has_failed |= !evaluation->scope.is_function_entry || step->number != 1;
    if (evaluation->has_failed)
        return 0;
    const uint8_t *operand = (const uint8_t *)(uintptr_t)step->number2; // NOLINT(performance-no-int-to-ptr)
    return register_value(evaluation, (uint64_t)operand[0] - DW_OP_reg0);
}

static void take_binary_step(Evaluation *evaluation, unsigned operation) {
    uint32_t b = pop(evaluation), a = pop(evaluation), result = 0;
    if (operation == DW_OP_swap || operation == DW_OP_over) {
        if (operation == DW_OP_over)
            push(evaluation, a);
        push(evaluation, b);
        push(evaluation, a);
        return;
    }
    evaluation->has_failed |= !compute(operation, a, b, &result);
    push(evaluation, result);
}

static void take_step(Evaluation *evaluation, const Dwarf_Op *step) {
    switch (step->atom) {
    case DW_OP_lit0 ... DW_OP_lit31:
        push(evaluation, step->atom - DW_OP_lit0);
        break;
    case DW_OP_addr:
    case DW_OP_const1u ... DW_OP_const4s:
    case DW_OP_constu:
    case DW_OP_consts:
        push(evaluation, step->number);
        break;
    case DW_OP_reg0 ... DW_OP_reg31:
        push(evaluation, register_value(evaluation, step->atom - DW_OP_reg0));
        evaluation->is_value = true;
        break;
    case DW_OP_breg0 ... DW_OP_breg31:
        push(evaluation, register_value(evaluation, step->atom - DW_OP_breg0) + step->number);
        break;
    case DW_OP_bregx:
        push(evaluation, register_value(evaluation, step->number) + step->number2);
        break;
    case DW_OP_fbreg:
        push(evaluation, stack_slot(evaluation, (int32_t)step->number));
        break;
    case DW_OP_call_frame_cfa:
        push(evaluation, base_address(evaluation, false));
        break;
    case DW_OP_entry_value:
    case DW_OP_GNU_entry_value:
        push(evaluation, entry_value(evaluation, step));
        break;
    case DW_OP_deref:
    case DW_OP_deref_size:
        push(evaluation,
             load(evaluation, pop(evaluation), step->atom == DW_OP_deref ? WORD_SIZE : step->number));
        break;
    case DW_OP_plus_uconst:
        push(evaluation, pop(evaluation) + step->number);
        break;
    case DW_OP_neg:
        push(evaluation, -pop(evaluation));
        break;
    case DW_OP_not:
        push(evaluation, ~pop(evaluation));
        break;
    case DW_OP_dup: {
        uint32_t top = pop(evaluation);
        push(evaluation, top);
        push(evaluation, top);
        break;
    }
    case DW_OP_drop:
        pop(evaluation);
        break;
    case DW_OP_stack_value:
        evaluation->is_value = true;
        break;
    default:
        take_binary_step(evaluation, step->atom);
    }
}

bool gf_evaluate_location(GfExpression location, const GfExpressionScope *scope, const GfCpuState *state,
                          uint32_t size, uint64_t *bits) {
    Evaluation evaluation = {.scope = *scope, .state = state};
    uint32_t result = run(&evaluation, location);
    if (evaluation.has_failed || (evaluation.is_value && size > WORD_SIZE))
        return false;
    *bits = evaluation.is_value ? result : load(&evaluation, result, size);
    return !evaluation.has_failed;
}
