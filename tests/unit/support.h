/* cmocka, and what the unit tests share. GF_ROM_DIR and GF_SOURCE_DIR come from the build. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <goldframe/error.h>

#define UNIT(name) static void name(void **state __attribute__((unused)))

/* The error that the two macros below look at: pass `&last_error` to the call. */
extern GfError last_error;

#define assert_ok(call)                         \
    do {                                        \
        if (!(call))                            \
            fail_msg("%s", last_error.message); \
    } while (0)

#define assert_refused(call, text)                 \
    do {                                           \
        assert_false(call);                        \
        assert_contains(last_error.message, text); \
    } while (0)

void assert_contains(const char *text, const char *part);

/* A path in a folder that lasts as long as the test program. The text lasts as long. */
const char *scratch_path(const char *name);
/* The same, after writing the bytes there. */
const char *scratch_file(const char *name, const void *bytes, size_t size);
