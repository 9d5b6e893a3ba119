/* The arguments of a call that is just beginning. */
#pragma once

#include "machine/source/variable.h"

typedef struct GfArgumentReader GfArgumentReader;

/* Refuses options that cannot be right. */
bool gf_check_call_options(const GfMachine *machine, const GfCallOptions *options, GfError *error);
/* Works out where the arguments are at one entry of a function. The options must have been checked. */
GfArgumentReader *gf_argument_reader_new(GfMachine *machine, GfEntry entry, const GfCallOptions *options);
void gf_argument_reader_free(GfArgumentReader *reader);
/* Call it in a hook at that entry. Gives an stb_ds array, which lasts until the next call. */
const GfValue *gf_read_arguments(GfArgumentReader *reader, const GfRegisters *registers);
