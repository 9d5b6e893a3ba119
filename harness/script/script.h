/* A Lua test file: what it declares, and running its functions. It knows nothing of processes. */
#pragma once

#include <goldframe/checks.h>

#include "machine/machine.h"

typedef struct GfScript GfScript;

/* A `rom` line, which serves the tests that follow it. `desc.rom` is NULL for tests that come before any. */
typedef struct {
    GfMachineDesc desc;
    int line;
    int *setups;
    bool has_tests;
    int late_setup_line; /* of a setup that none of them follows, or 0 */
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
} GfScriptPlan;

/* Runs the file's top level, for at most `seconds`. If that calls `skip`, the error is a GF_ERROR_SKIP whose
   message is the reason. */
GfScript *gf_script_load(const char *path, int seconds, GfError *error);
void gf_script_free(GfScript *script);
const GfScriptPlan *gf_script_plan(const GfScript *script);

/* How to start a test's machine. Any member may be zero. */
typedef struct {
    GfMachineDesc machine; /* what is set here replaces what the `rom` line says */
    const char *input, *replay;
    GfCheckpointSpacing checkpoints;
    /* Either may be NULL. The first is as for gf_machine_heartbeat, and the second is called at power-on. */
    void (*beat)(void *user);
    bool (*prepare)(GfMachine *machine, void *user, GfError *error);
    void *user;
} GfScriptStart;

/* Opens the machine of a `rom` line, gives it to the script and runs its setups. NULL stands for the line
   that names `start`'s ROM, or else the first. `machine` is set as soon as it is open, and the caller closes
   it even if a setup then fails or skips. It is NULL if the failure came before the setups. */
bool gf_script_start(GfScript *script, const GfScriptRom *rom, const GfScriptStart *start,
                     GfMachine **machine, GfError *error);
/* Runs a test on that machine, and lists its failures in the checks. Gives whether it reached its end. */
bool gf_script_test(GfScript *script, const GfScriptTest *test, GfChecks *checks);
/* What `print` has written since the last call. The caller frees it. */
char *gf_script_take_output(GfScript *script);

/* While a script runs, this signal makes it fail at its current line. */
#define GF_SCRIPT_STOP_SIGNAL SIGALRM
