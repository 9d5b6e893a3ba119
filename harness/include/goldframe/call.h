/* Runs one function of the game on its own CPU, between two frames and with interrupts held off. A call takes
   none of the console's time, so the game then goes on with nothing changed but what the function did. */
#pragma once

#include "source.h"

typedef struct {
    GfValue value;
    /* Unless NULL, the argument is a pointer to a copy of these, which a zero byte follows. The copy lasts
       for the call. */
    const void *bytes;
    size_t size;
} GfArgument;

#define GF_NUMBER(number)               \
    {                                   \
        .value = {.integer = (number) } \
    }
#define GF_STRING(literal) \
    { .bytes = (literal), .size = sizeof("" literal) - 1 }

typedef struct {
    const char *function;
    const GfArgument *arguments;
    size_t argument_count;
    /* For what the symbols do not say. With no types at all, each argument and the result is an int. */
    GfCallOptions options;
    GfType result_type; /* or 0 */
} GfCallDesc;

typedef struct {
    GfValue result; /* GF_VALUE_UNKNOWN if the function returns none */
    int64_t cycles; /* from its first instruction to the end of its return */
} GfCallOutcome;

/* A crash or an endless loop in the function is a GF_ERROR_CRASH, after which the game can still go on. */
GF_API bool gf_call(GfMachine *machine, const GfCallDesc *desc, GfCallOutcome *outcome, GfError *error);
