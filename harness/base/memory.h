/* Allocation that never returns NULL, and stb_ds's growing arrays and hash maps (arrput, shget, ...). */
#pragma once

#include <stdlib.h>

void *gf_realloc(void *memory, size_t size);

#define STBDS_REALLOC(context, memory, size) gf_realloc(memory, size)
#define STBDS_FREE(context, memory) free(memory)
#include <stb_ds.h>

#define GF_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define GF_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GF_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Zeroed. Limits on input come first; running out of memory below them ends the process. */
void *gf_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *gf_memdup(const void *bytes, size_t size) __attribute__((returns_nonnull));
/* NULL gives NULL. */
char *gf_strdup(const char *text);
/* Passes on what another library allocated, and ends the process if it could not. */
void *gf_allocated(void *memory) __attribute__((returns_nonnull));

void gf_free_pointee(void *pointer);
/* Frees a local pointer when it leaves scope. Not for code that a Lua error can jump out of. */
#define GF_AUTO __attribute__((cleanup(gf_free_pointee)))
