/* The test that `goldframe init` writes. */
#pragma once

#include <goldframe/machine.h>

typedef struct {
    GfMachineDesc machine;
    const char *input, *replay; /* played before the first picture is looked for; may be NULL */
    const char *path;           /* of the test file, which must be free */
} GfFirstTestDesc;

/* Plays the game, writes the file, and stores its goldens. It prints what it finds. */
bool gf_write_first_test(const GfFirstTestDesc *desc, GfError *error);
