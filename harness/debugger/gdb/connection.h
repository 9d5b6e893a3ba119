/* The ways in which gdb and goldframe come together. Each gives a connected socket, or -1. */
#pragma once

#include <sys/types.h>

#include "base/error.h"
#include "debugger/gdb/target.h"

/* Waits for one connection to a port of the loopback address, which it prints. 0 takes any free port. */
int gf_gdb_await_on_port(int port, GfError *error);

typedef struct {
    const char *program; /* NULL for the first on PATH that knows the target */
    const GfGdbTarget *target;
    const char *symbol_file;
    const char *folder;     /* a private one */
    char *const *arguments; /* the user's own, ended by NULL */
} GfGdbLaunch;

/* Starts gdb on this terminal. `*gdb` is set as soon as it runs, and is the caller's to wait for. */
int gf_gdb_launch(const GfGdbLaunch *launch, pid_t *gdb, GfError *error);
