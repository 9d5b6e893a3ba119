/* Work on many copies of a machine at once. Unlike those of a second run, they keep the machine's hooks. */
#pragma once

#include "machine/machine.h"
#include "search/deadline.h"

/* Runs in a copy, and packs its answer. */
typedef bool (*GfCopyTask)(GfMachine *copy, int index, void *user, GByteArray *answer, GfError *error);

/* Runs the task `count` times, each on a copy of its own and `jobs` at a time. Gives the answers as GBytes in
   the order of their indices, or NULL and the first error. It keeps the deadline, if any, up to date for
   them. */
GPtrArray *gf_on_copies(GfMachine *machine, int count, int jobs, GfCopyTask task, void *user,
                        GfDeadline *deadline, GfError *error);
/* The same for one copy, and its one answer. */
GBytes *gf_on_copy(GfMachine *machine, GfCopyTask task, void *user, GfError *error);
