/* Runs ROM tests under cmocka: each gets a console at power-on, which is closed however the test ends.
   All of it is in this header, so only your test program links cmocka. docs/c.md has an example. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "goldframe.h"

typedef struct {
    GfMachineDesc machine;
    GfChecksDesc checks; /* `test` is filled in for each; GOLDFRAME_UPDATE=1 turns `update` on */
} GfSuite;

enum { GF_TEST_READS = 4 };

typedef struct GfTest {
    GfMachine *machine;
    GfChecks *checks;
    GfError error; /* pass its address to each call */

    /* The rest is this header's own. */
    const GfSuite *suite;
    const char *name;
    void (*body)(struct GfTest *test);
    struct {
        char places[GF_TEST_READS][96];
        uint32_t sizes[GF_TEST_READS];
        int count, line, frame;
    } reads; /* by the last line that used gf_value */
} GfTest;

/* An entry of a CMUnitTest array within a function, for `void function(GfTest *)` and a `const GfSuite *`.
   The group may have no state of its own, which cmocka would pass in place of the test's. */
#define GF_TEST(function, of_suite)                                                             \
    {                                                                                           \
        .name = #function, .test_func = gf_test_run, .teardown_func = gf_test_teardown,         \
        .initial_state = &(GfTest){.suite = (of_suite), .name = #function, .body = (function)}, \
    }

/* Fails the test with the call's message if it gives false or NULL. After a golden that is missing or differs
   the test goes on, and fails at its end, so that one run shows them all. */
#define gf_assert(test, call) ((call) ? (void)0 : gf_test_fail((test), __FILE__, __LINE__))

/* A variable's value, as in assert_int_equal(gf_value(t, "camera_x", GF_S16), 240). */
#define gf_value(test, place, type) gf_test_value((test), (place), (type), __FILE__, __LINE__)

static inline void gf_test_fail(GfTest *test, const char *file, int line) {
    if (test->checks)
        gf_checks_fail(test->checks, &test->error);
    /* This failure is a call's, and not a value's. */
    test->reads.count = 0;
    /* As a failed assertion, the message also reaches cmocka's XML and TAP output. */
    if (test->error.kind != GF_ERROR_GOLDEN)
        _assert_true(false, test->error.message, file, line);
    print_error("%s:%d: %s\n", file, line, test->error.message);
    /* The test may fill in only the status and message of its next error. */
    test->error.kind = GF_ERROR_ASSERTION;
}

static inline void gf_test_note_read(GfTest *test, const char *place, GfType type, int line) {
    if (test->reads.line != line || test->reads.frame != gf_frame(test->machine) ||
        test->reads.count == GF_TEST_READS)
        test->reads.count = 0;
    test->reads.line = line;
    test->reads.frame = gf_frame(test->machine);
    if (strlen(place) >= sizeof *test->reads.places)
        return;
    test->reads.sizes[test->reads.count] = (uint32_t)abs(type);
    memcpy(test->reads.places[test->reads.count++], place, strlen(place) + 1);
}

static inline void gf_test_print_writers(GfTest *test) {
    for (int i = 0; i < test->reads.count && test->reads.frame == gf_frame(test->machine); i++) {
        GfLastWrite last;
        const char *place = test->reads.places[i];
        if (gf_last_write(test->machine, place, test->reads.sizes[i], &last, &test->error) && last.is_found)
            print_error("%s was last written in frame %d by %s\n", place, last.write.frame, last.write.where);
    }
}

static inline int64_t gf_test_value(GfTest *test, const char *place, GfType type, const char *file,
                                    int line) {
    int64_t value = 0;
    if (!gf_get(test->machine, place, type, &value, &test->error))
        gf_test_fail(test, file, line);
    gf_test_note_read(test, place, type, line);
    return value;
}

static inline void gf_test_run(void **state) {
    GfTest *test = (GfTest *)*state;
    GfChecksDesc checks = test->suite->checks;
    const char *update = getenv("GOLDFRAME_UPDATE");
    checks.test = test->name;
    checks.update |= update && strcmp(update, "1") == 0;

    test->machine = gf_open(&test->suite->machine, &test->error);
    gf_assert(test, test->machine);
    test->checks = gf_checks_open(&checks, test->machine);
    test->body(test);
    gf_assert(test, gf_checks_finish(test->checks, true, &test->error));
    bool passed = gf_checks_passed(test->checks);
    gf_checks_free(test->checks);
    test->checks = NULL;
    _assert_true(passed, "a golden failed; GOLDFRAME_UPDATE=1 stores what the ROM shows now", __FILE__,
                 __LINE__);
}

static inline int gf_test_teardown(void **state) {
    GfTest *test = (GfTest *)*state;
    /* The checks are still open if an assertion left the test. */
    if (test->checks) {
        gf_test_print_writers(test);
        test->error.message[0] = '\0';
        gf_checks_finish(test->checks, false, &test->error);
        if (test->error.message[0])
            print_error("%s\n", test->error.message);
    }
    gf_checks_free(test->checks);
    gf_close(test->machine);
    test->checks = NULL;
    test->machine = NULL;
    return 0;
}
