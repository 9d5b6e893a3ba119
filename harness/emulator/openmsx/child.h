/* A headless openMSX as a child process, started with the Tcl files of tcl/.

   Every file that the child sees is an anonymous one in memory, and its home cannot be made. So no setting or
   save file reaches a run, and nothing is left behind however either process ends. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"
#include "emulator/openmsx/files.h"

typedef struct {
    const uint8_t *data;
    size_t size;
} GfByteView;

typedef struct {
    pid_t pid, owner;            /* `pid` is 0 while there is no child */
    int files[GF_OPENMSX_FILES]; /* our ends, or -1 */
    bool is_copy;                /* and so no child of this process */
    bool has_forked;
} GfOpenMsxChild;

/* The child's medium starts as a copy of those bytes. */
bool gf_openmsx_child_start(GfOpenMsxChild *child, const char *program, const char *machine,
                            GfByteView medium, GfError *error);
/* Gives a socket whose other end waits in the child for its next `park`, or -1. */
int gf_openmsx_child_offer_socket(GfOpenMsxChild *child);
/* Asks the parked fork at that socket for a copy, whose first reply is its process id. Until the caller
   stores that, `pid` is -1. */
bool gf_openmsx_child_copy(GfOpenMsxChild *child, int parked, GfError *error);
/* Ends any child, unless it belongs to the process from which this one was forked. */
void gf_openmsx_child_close(GfOpenMsxChild *child);
/* The error for a child that has stopped answering. */
bool gf_openmsx_child_ended(const GfOpenMsxChild *child, GfError *error);

/* The caller frees it. */
uint8_t *gf_openmsx_read_file(const GfOpenMsxChild *child, GfOpenMsxFile file, size_t *size, GfError *error);
bool gf_openmsx_write_file(const GfOpenMsxChild *child, GfOpenMsxFile file, GfByteView bytes, GfError *error);
