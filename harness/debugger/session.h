/* `goldframe debug`: opens a ROM or a test, and serves one gdb. */
#pragma once

#include "runner/runner.h"

enum { GF_NO_PORT = -1 };

typedef struct {
    GfRunDesc run; /* its one path is the ROM, or else the tests */
    bool uses_stdio;
    int port;
    /* With neither of those, goldframe starts gdb. */
    const char *gdb;
    char *const *gdb_arguments; /* ended by NULL */
} GfDebugDesc;

/* If a gdb that it has started fails, the error has gdb's exit status and no message. */
bool gf_debug(const GfDebugDesc *desc, GfError *error);
