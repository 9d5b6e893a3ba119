/* Runs the MSX's probe ROMs on each emulator, and keeps their events. */
#pragma once

#include "machine/machine.h"
#include "support.h"

extern GfMachine *msx;
/* An stb_ds array. Their texts and video events last to the end of the test. */
extern GfEvent *msx_events;

/* Runs the tests on openMSX, and again on blueMSX if BLUEMSX_CORE names a core. */
#define MSX_TEST(test) cmocka_unit_test_teardown(test, msx_close)
#define MSX_RUN_TESTS(tests)                                     \
    (cmocka_run_group_tests_name("openmsx", tests, NULL, NULL) + \
     cmocka_run_group_tests_name("bluemsx", tests, msx_use_bluemsx, NULL))

int msx_use_bluemsx(void **state);
bool msx_is_bluemsx(void);
int msx_close(void **state);

/* Opens a ROM of the build, or any file by its full path, in place of the last. False as gf_open is. */
bool msx_try_open(const char *rom, GfMachineDesc desc);
/* The same, and runs until the byte of that name is not zero. */
void msx_boot(const char *rom, GfMachineDesc desc, const char *sign_of_life);

void msx_run(int frames);
uint32_t msx_address(const char *symbol);
uint32_t msx_read(const char *symbol, int size);
void msx_write(const char *symbol, int size, uint32_t value);
/* Of RAM, video memory and the screen. */
uint64_t msx_state_hash(void);

/* Replaces any earlier request, and empties msx_events. */
void msx_listen(GfTraceRequest request);
/* The first event of a kind after `after` (or from the start) that goes to `to`, or anywhere if that is 0. */
const GfEvent *msx_find(const GfEvent *after, GfEventKind kind, uint32_t to);
int msx_count(GfEventKind kind, uint32_t to);
