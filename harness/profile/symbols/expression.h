/* DWARF's expressions, which say where a value is or how to work it out. */
#pragma once

#include "profile/parameters.h"
#include "profile/symbols/dwarf.h"

enum { GF_STACK_SKEW = 16 };

/* With no steps, the value is not known. */
typedef struct {
    const Dwarf_Op *steps;
    size_t count;
} GfExpression;

/* What expressions may refer to at one instruction. */
typedef struct {
    GfExpression frame_base, call_frame;
    bool is_function_entry; /* so registers still hold what the caller put there */
    /* GCC for the 68000 puts most, but not all, of the stack slots that it tracks through optimised code 16
       bytes too low. */
    bool may_be_skewed;
    bool has_skewed_arguments; /* the function has so many that even a slot among them may be one of those */
} GfExpressionScope;

/* The value of `size` bytes that a location stands for. False if it needs anything that is not at hand. */
bool gf_evaluate_location(GfExpression location, const GfExpressionScope *scope, const GfCpuState *state,
                          uint32_t size, uint64_t *bits);
