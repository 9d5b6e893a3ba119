/* A headless openMSX as a child process, started with the Tcl files of tcl/.

   Every file that the child sees is an anonymous one in memory, and its home cannot be made. So no setting or
   save file reaches a run, and nothing is left behind however either process ends. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"

typedef struct {
    const uint8_t *data;
    size_t size;
} GfByteView;

/* The child's file descriptors, by number: link.tcl and the child's command line name them too. */
typedef enum {
    GF_OPENMSX_CALLS,
    GF_OPENMSX_LOG,
    GF_OPENMSX_ERROR_LOG,
    GF_OPENMSX_REPLIES,
    GF_OPENMSX_SETTINGS,
    GF_OPENMSX_SCRIPT,
    GF_OPENMSX_MEDIUM,   /* the cartridge or the disk */
    GF_OPENMSX_EXCHANGE, /* pictures and states pass through it */
    GF_OPENMSX_SAMPLES,  /* the recording of the sound */
    GF_OPENMSX_FILES
} GfOpenMsxFile;

typedef struct {
    pid_t pid, owner;            /* `pid` is 0 while there is no child */
    int files[GF_OPENMSX_FILES]; /* our ends */
} GfOpenMsxChild;

/* The child's medium starts as a copy of those bytes. */
bool gf_openmsx_child_start(GfOpenMsxChild *child, const char *program, const char *machine,
                            GfByteView medium, GfError *error);
/* Ends any child, unless it belongs to the process from which this one was forked. */
void gf_openmsx_child_close(GfOpenMsxChild *child);
/* The error for a child that has stopped answering. */
bool gf_openmsx_child_ended(const GfOpenMsxChild *child, GfError *error);

/* The caller frees it. */
uint8_t *gf_openmsx_read_file(const GfOpenMsxChild *child, GfOpenMsxFile file, size_t *size, GfError *error);
bool gf_openmsx_write_file(const GfOpenMsxChild *child, GfOpenMsxFile file, GfByteView bytes, GfError *error);
