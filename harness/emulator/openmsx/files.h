/* What goldframe and its plug-in for openMSX both know. */
#pragma once

/* The child's file descriptors, by number: the Tcl files and the child's command line name them too. */
typedef enum {
    GF_OPENMSX_CALLS,
    GF_OPENMSX_LOG,
    GF_OPENMSX_ERROR_LOG,
    GF_OPENMSX_REPLIES,
    GF_OPENMSX_FORKS,    /* carries the socket on which a parked fork is to listen */
    GF_OPENMSX_EXCHANGE, /* pictures and states pass through it */
    GF_OPENMSX_SAMPLES,  /* the recording of the sound */
    /* A fork of openMSX gets new files for all above, and keeps these. A stored machine names its medium. */
    GF_OPENMSX_MEDIUM, /* the cartridge or the disk */
    GF_OPENMSX_SETTINGS,
    GF_OPENMSX_SCRIPT,
    GF_OPENMSX_PLUGIN,
    GF_OPENMSX_FILES,
    GF_OPENMSX_OWN_FILES = GF_OPENMSX_MEDIUM
} GfOpenMsxFile;
