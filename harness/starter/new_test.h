/* A test file that goldframe writes for its user, as `init` and `play --record` do. */
#pragma once

#include "base/text.h"
#include "console/input.h"

#define GF_TEST_SUFFIX "_test.lua"

/* Fails unless `goldframe test` would find a file of this name, and neither it nor its goldens exist. */
bool gf_new_test_is_free(const char *path, GfError *error);
/* The folder, to free, that holds the goldens of all the file's tests. */
char *gf_new_test_goldens(const char *path);

/* The `rom` line, to free, that opens this machine from the file, whose folder must exist. */
char *gf_new_test_rom_line(const char *path, const GfMachineDesc *desc);
/* Lua statements that play a flat list's input from the end of one frame to the end of another. The buttons
   of the first are down already, and those of the last stay down. */
void gf_new_test_put_input(GString *out, const GfConsole *console, const GfSpan *flat, int from, int to);
/* The same for a list that counts in ticks. */
void gf_new_test_put_ticks(GString *out, const GfConsole *console, const GfSpan *flat, int from, int to);

/* Those statements, with a golden named GF_NEW_SOUND_NAME of what is heard while they run. */
#define GF_NEW_SOUND_NAME "sound"
void gf_new_test_put_sound(GString *out, const char *statements);

/* The statements that accept each hazard that counts, with a comment on it, so that the test passes. */
void gf_new_test_put_hazards(GString *out, const GfMachine *machine);

/* Runs the file as `goldframe test` would, and with `update` stores its goldens. It leaves the project's
   output folder alone. No machine may be open. */
bool gf_new_test_run(const char *path, bool update, GfError *error);
/* The same with `update`, and unless it is NULL with `allow_hazard` in place of the file's option. */
bool gf_new_test_store(const char *path, const char *allow_hazard, GfError *error);
