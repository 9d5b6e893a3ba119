/* A Lua test file: what it declares, and running its functions. It knows nothing of processes. */
#pragma once

#include <goldframe/checks.h>

#include "base/json.h"

typedef struct GfScript GfScript;

/* A `rom` line, which serves the tests that follow it. `desc.rom` is NULL for tests that come before any. */
typedef struct {
    GfMachineDesc desc;
    int line;
    int *setups;
} GfScriptRom;

typedef struct {
    char *name;
    int line;
    int rom;     /* a position in `roms` */
    int timeout; /* seconds, or 0 */
    int function;
} GfScriptTest;

/* Arrays are stb_ds's. */
typedef struct {
    GfScriptRom *roms;
    GfScriptTest *tests;
    char *skip_reason; /* set if the file called `skip` as it loaded */
} GfScriptPlan;

/* How a setup or a test ended. The caller releases `messages`. */
typedef struct {
    enum { GF_SCRIPT_RETURNED, GF_SCRIPT_RAISED, GF_SCRIPT_SKIPPED } end;
    size_t late_failures; /* those that let it go on */
    json_t *messages;
} GfOutcome;

/* Runs the file's top level, for at most `seconds`. */
GfScript *gf_script_load(const char *path, int seconds, GfError *error);
void gf_script_free(GfScript *script);
const GfScriptPlan *gf_script_plan(const GfScript *script);

/* Gives the script its machine, and runs the ROM's setups. */
GfOutcome gf_script_setup(GfScript *script, const GfScriptRom *rom, GfMachine *machine);
GfOutcome gf_script_test(GfScript *script, const GfScriptTest *test, GfChecks *checks);
/* What `print` has written since the last call. The caller frees it. */
char *gf_script_take_output(GfScript *script);

/* While a script runs, this signal makes it fail at its current line. */
#define GF_SCRIPT_STOP_SIGNAL SIGALRM
