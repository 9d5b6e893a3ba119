/* Filling in a GfError. Each call returns false, so that `return gf_error(...)` reads well. */
#pragma once

#include <goldframe/error.h>

#define GF_PRINTF(text, first) __attribute__((format(printf, text, first)))

/* The job could not run. */
bool gf_error(GfError *error, const char *format, ...) GF_PRINTF(2, 3);
/* A check did not hold. */
bool gf_fail(GfError *error, const char *format, ...) GF_PRINTF(2, 3);
/* Puts "<text>: " before the message. */
bool gf_error_prefix(GfError *error, const char *format, ...) GF_PRINTF(2, 3);
bool gf_error_append(GfError *error, const char *format, ...) GF_PRINTF(2, 3);
/* `no <what> "<name>"`, then the nearest of the NULL-ended choices if one is near, and all of them if few. */
bool gf_error_unknown(GfError *error, const char *what, const char *name, const char *const *choices);
