/* Work on many copies of a machine at once. */
#pragma once

#include "machine/machine.h"

/* Runs in a copy that has the machine's hooks. Gives an object, or NULL and an error. */
typedef json_t *(*GfCopyTask)(GfMachine *copy, int index, void *user, GfError *error);

/* Runs the task `count` times, each on a copy of its own and `jobs` at a time. Gives the answers as an array
   in the order of their indices, or NULL and the first error. */
json_t *gf_on_copies(GfMachine *machine, int count, int jobs, GfCopyTask task, void *user, GfError *error);
/* The same for one copy, and its one answer. */
json_t *gf_on_copy(GfMachine *machine, GfCopyTask task, void *user, GfError *error);
