/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* Unit tests that run on the Mega Drive, the GBA or the MSX, for `goldframe run`. It needs
 * goldframe_markers.h beside it, and takes no RAM: goldframe keeps the score.
 *
 *     TEST("a hit costs a life") {
 *         hit_player();
 *         CHECK(player.is_blinking);
 *         CHECK_EQUAL(player.lives, 2);
 *     }
 *     TESTS_DONE();
 *
 * A TEST is a statement, so it runs where it stands, and needs no list. It lasts until the next one begins. A
 * failed check lets it go on. */
#ifndef GOLDFRAME_TEST_H
#define GOLDFRAME_TEST_H

#include "goldframe_markers.h"

#ifdef GF_NO_MARKERS
#error "tests report through the markers, so GF_NO_MARKERS cannot be defined"
#endif

#define GF_TEST_QUOTE(text) #text
#define GF_TEST_NUMBER(number) GF_TEST_QUOTE(number)
#define GF_TEST_PLACE __FILE__ ":" GF_TEST_NUMBER(__LINE__) ": "

/* `name` is a string literal. */
#define TEST(name) if (gf_test_say("gf_test: " GF_TEST_PLACE name))

/* Both give whether they held. */
#define CHECK(condition) gf_test_check(!!(condition), "gf_fail: " GF_TEST_PLACE #condition)
/* For integers of up to 32 bits. Anything else does not compile, since it would be cut short. */
#define CHECK_EQUAL(actual, expected)                           \
    gf_test_equal(GF_TEST_LONG(actual), GF_TEST_LONG(expected), \
                  "gf_fail: " GF_TEST_PLACE #actual " == " #expected)

/* Call it after the last test. A program that never does has failed. */
#define TESTS_DONE() gf_test_say("gf_done")

#define GF_TEST_LONG(value) ((long)(value) + 0 * (long)sizeof(char[sizeof((value) | 0) <= 4 ? 1 : -1]))

/* SDCC copies an inline function into every call. */
#ifdef __SDCC
#define GF_TEST_FUNCTION static
#else
#define GF_TEST_FUNCTION static inline
#endif

GF_TEST_FUNCTION char gf_test_say(const char *line) {
    gf_mark_log(line);
    return 1;
}

GF_TEST_FUNCTION char gf_test_check(char has_held, const char *failure) {
    if (!has_held)
        gf_test_say(failure);
    return has_held;
}

/* In hexadecimal, since a division may need a library. */
GF_TEST_FUNCTION void gf_test_put_value(char *text, unsigned long value) {
    for (signed char i = 7; i >= 0; i--) {
        text[i] = "0123456789ABCDEF"[value & 15];
        value >>= 4;
    }
}

GF_TEST_FUNCTION char gf_test_equal(long actual, long expected, const char *failure) {
    enum { ACTUAL_AT = 13, EXPECTED_AT = 24 };
    if (actual == expected)
        return 1;
    /* Byte by byte, since an initialiser may call memcpy. */
    static const char pattern[] = "gf_values: 0x........ 0x........";
    volatile const char *from = pattern;
    char line[sizeof pattern];
    for (unsigned char i = 0; i < (unsigned char)sizeof line; i++)
        line[i] = from[i];
    gf_test_put_value(line + ACTUAL_AT, (unsigned long)actual);
    gf_test_put_value(line + EXPECTED_AT, (unsigned long)expected);
    gf_test_say(failure);
    gf_test_say(line);
    return 0;
}

#endif
