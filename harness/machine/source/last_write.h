/* Who last wrote each of several variables, from one second run. */
#pragma once

#include "machine/source/variable.h"

typedef struct {
    const char *name;
    GfVariable variable;
} GfNamedVariable;

/* Fills in one of `lasts` for each variable. Stores in frames up to `after_frame` are not looked for. */
bool gf_machine_last_writes(GfMachine *machine, const GfNamedVariable *variables, size_t count,
                            int after_frame, GfLastWrite *lasts, GfError *error);
/* For the message of a failed assertion: adds a line for each variable, which says who last wrote it. It
   adds none if the emulator cannot tell. */
void gf_machine_append_writers(GfMachine *machine, const GfNamedVariable *variables, size_t count,
                               GfError *error);
