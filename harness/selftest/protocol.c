#include "selftest/protocol.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"

/* Of each test. The terminal gets them all. */
enum { MOST_LOG_LINES = 200, MOST_FAILURES = 200 };
enum { MOST_TESTS = 100000 };

#define GOLDFRAME_END "gf_done"
#define AGB_END "Tests finished successfully"

ptrdiff_t gf_tally_position(const GfTally *tally) {
    return tally->is_in_test ? arrlen(tally->tests) - 1 : -1;
}

GfTestResult *gf_tally_test(GfTally *tally, ptrdiff_t position) {
    return position < 0 ? &tally->outside : &tally->tests[position];
}

static GfTestResult *current(GfTally *tally) {
    return gf_tally_test(tally, gf_tally_position(tally));
}

static void fail(GfTally *tally, const char *message) {
    GfTestResult *test = current(tally);
    if (arrlen(test->failures) < MOST_FAILURES)
        gf_failures_add(&test->failures, GF_ERROR_ASSERTION, message);
}

/* It takes the name over. */
static void begin_test(GfTally *tally, char *name) {
    arrput(tally->tests, ((GfTestResult){.name = name}));
    tally->is_in_test = true;
    if (arrlen(tally->tests) <= MOST_TESTS)
        return;
    GF_AUTO char *message = gf_format("the ROM has begun more than %s tests", GF_GROUPED(MOST_TESTS));
    fail(tally, message);
    tally->has_ended = true;
}

/* For a framework that ends each test. One that it has not ended was cut short, as by a reset. */
static void fail_unended_test(GfTally *tally) {
    if (tally->is_in_test)
        fail(tally, "the test did not reach its end");
    tally->is_in_test = false;
}

static void end_protocol(GfTally *tally) {
    tally->is_in_test = false;
    tally->has_ended = !tally->pass_texts && !tally->needs_bios_call;
}

/* What follows the prefix, or NULL if the line does not start with it. */
static const char *after(const char *line, const char *prefix) {
    return g_str_has_prefix(line, prefix) ? line + strlen(prefix) : NULL;
}

/* `text` is "file:line: name", unless the log has cut it short. */
static void begin_goldframe_test(GfTally *tally, const char *text) {
    g_auto(GStrv) parts = g_regex_split_simple("^(.*?):([0-9]{1,9}): ", text, 0, 0);
    if (g_strv_length(parts) != 4) {
        begin_test(tally, gf_strdup(text));
        return;
    }
    begin_test(tally, gf_strdup(parts[3]));
    current(tally)->file = gf_strdup(parts[1]);
    current(tally)->line = (int)g_ascii_strtoll(parts[2], NULL, 10);
}

static void add_values(GfTally *tally, const char *values) {
    GfFailure *failures = current(tally)->failures;
    if (!failures || arrlen(failures) == MOST_FAILURES)
        return;
    char *rest;
    int32_t actual = (int32_t)g_ascii_strtoull(values, &rest, 16);
    int32_t expected = (int32_t)g_ascii_strtoull(rest, NULL, 16);
    GF_AUTO char *message = arrlast(failures).message;
    arrlast(failures).message = gf_format("%s: got %d, and expected %d", message, actual, expected);
}

static void read_goldframe_line(GfTally *tally, const char *line) {
    const char *test = after(line, "gf_test: "), *failure = after(line, "gf_fail: ");
    const char *values = after(line, "gf_values: ");
    if (test) {
        begin_goldframe_test(tally, test);
    } else if (failure) {
        fail(tally, failure);
    } else if (values) {
        add_values(tally, values);
    } else if (strcmp(line, GOLDFRAME_END) == 0) {
        if (!tally->tests)
            fail(tally, "TESTS_DONE came before any TEST");
        end_protocol(tally);
    }
}

/* A failed test panics, which is a Fatal line and so a crash. */
static void read_agb_line(GfTally *tally, const char *line) {
    const char *image = after(line, "image:");
    if (image) {
        free(tally->image);
        tally->image = gf_strdup(image);
    } else if (!tally->is_in_test && g_str_has_suffix(line, "...")) {
        begin_test(tally, g_strndup(line, strlen(line) - strlen("...")));
    } else if (strcmp(line, "[ok]") == 0) {
        tally->is_in_test = false;
    } else if (strcmp(line, AGB_END) == 0) {
        fail_unended_test(tally);
        end_protocol(tally);
    }
}

/* It speaks only if the ROM has set up a logger. Its verdict is a BIOS call. */
static void read_gba_test_line(GfTally *tally, const char *line) {
    const char *name = after(line, "running test: ");
    if (name) {
        fail_unended_test(tally);
        begin_test(tally, gf_strdup(name));
    } else if (strcmp(line, "test passed") == 0) {
        tally->is_in_test = false;
    } else if (strcmp(line, "test failed") == 0) {
        fail(tally, "the test failed");
        tally->is_in_test = false;
    } else if (tally->is_in_test && strcmp(line, "test ignored") == 0) {
        gf_failures_add(&current(tally)->failures, GF_ERROR_SKIP, "ignored");
        tally->is_in_test = false;
    }
}

static const struct {
    const char *signature;
    void (*read_line)(GfTally *tally, const char *line);
} protocols[] = {
    [GF_PROTOCOL_GOLDFRAME] = {"gf_test: ", read_goldframe_line},
    [GF_PROTOCOL_AGB] = {AGB_END, read_agb_line},
    [GF_PROTOCOL_GBA_TEST] = {"note: test did not panic as expected", read_gba_test_line},
};

GfProtocol gf_protocol_of(const GfRom *rom) {
    for (GfProtocol i = GF_PROTOCOL_NONE + 1; i < GF_COUNT(protocols); i++)
        if (memmem(rom->data, rom->size, protocols[i].signature, strlen(protocols[i].signature)))
            return i;
    return GF_PROTOCOL_NONE;
}

static bool holds_any(const char *line, const char **texts) {
    for (ptrdiff_t i = 0; i < arrlen(texts); i++)
        if (strstr(line, texts[i]))
            return true;
    return false;
}

static void keep_in_log(GfTestResult *test, const char *line) {
    if (arrlen(test->log) == MOST_LOG_LINES) {
        free(test->log[0]);
        arrdel(test->log, 0);
    }
    arrput(test->log, gf_strdup(line));
}

void gf_tally_line(GfTally *tally, const char *line) {
    if (tally->has_ended)
        return;
    GF_AUTO char *text = g_utf8_make_valid(line, -1);
    ptrdiff_t before = gf_tally_position(tally);
    if (holds_any(line, tally->fail_texts)) {
        GF_AUTO char *message = gf_format("the log has a text of --fail: %s", text);
        fail(tally, message);
        tally->has_ended = true;
    } else if (tally->protocol != GF_PROTOCOL_NONE) {
        protocols[tally->protocol].read_line(tally, text);
    }
    tally->has_ended |= holds_any(line, tally->pass_texts);
    /* A line that begins or ends a test is that test's. */
    keep_in_log(gf_tally_test(tally, GF_MAX(before, gf_tally_position(tally))), text);
}

static bool has_failed_test(const GfTally *tally) {
    for (ptrdiff_t i = 0; i < arrlen(tally->tests); i++)
        if (gf_went_wrong(tally->tests[i].failures))
            return true;
    return false;
}

void gf_tally_result(GfTally *tally, uint32_t result, const char *how) {
    if (tally->has_ended)
        return;
    if (tally->protocol != GF_PROTOCOL_GOLDFRAME)
        fail_unended_test(tally);
    tally->has_ended = true;
    if (result == 0 || has_failed_test(tally))
        return;
    GF_AUTO char *message = gf_format("the ROM ended with the result %u, in %s", result, how);
    fail(tally, message);
}

void gf_tally_clear(GfTally *tally) {
    for (ptrdiff_t i = 0; i < arrlen(tally->tests); i++)
        gf_test_result_clear(&tally->tests[i]);
    arrfree(tally->tests);
    gf_test_result_clear(&tally->outside);
    g_clear_pointer(&tally->image, free);
}
