/* Memory that a process shares with its forks. */
#pragma once

#include <stddef.h>

#include "base/error.h"

/* Zeroed. */
void *gf_shared_new(size_t size, GfError *error);
void gf_shared_free(void *memory, size_t size);
