/* What a ROM that tests itself has said of its tests, in any of the ways that goldframe knows. Nothing here
   runs an emulator. */
#pragma once

#include "check/test/result.h"
#include "console/rom.h"

typedef enum {
    GF_PROTOCOL_NONE,
    GF_PROTOCOL_GOLDFRAME, /* of goldframe_test.h */
    GF_PROTOCOL_AGB,
    GF_PROTOCOL_GBA_TEST
} GfProtocol;

/* gba_test gives its result in r0 to this BIOS call. */
enum { GF_GBA_TEST_BIOS_CALL = 0x27 };

/* By a text that the framework always links in. */
GfProtocol gf_protocol_of(const GfRom *rom);

/* Set the first four, and zero the rest. Arrays are stb_ds's. */
typedef struct {
    GfProtocol protocol;
    const char **pass_texts, **fail_texts;
    bool needs_bios_call; /* like a pass text, that takes the place of the protocol's own end */

    /* Each has its name, failures and log, and its file and line if the ROM gives them.
     */
    GfTestResult *tests;
    GfTestResult outside; /* for what happens outside any test */
    bool is_in_test;
    bool has_ended;
    char *image; /* a picture that the screen should now equal; whoever compares them frees it */
} GfTally;

void gf_tally_line(GfTally *tally, const char *line);
/* The ROM has ended with a number, which is 0 for a pass. `how` says where that came from. */
void gf_tally_result(GfTally *tally, uint32_t result, const char *how);
/* The position of the test that is running, or -1 outside any. */
ptrdiff_t gf_tally_position(const GfTally *tally);
/* The test at such a position. */
GfTestResult *gf_tally_test(GfTally *tally, ptrdiff_t position);
void gf_tally_clear(GfTally *tally);
