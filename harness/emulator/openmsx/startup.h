/* From a run's description to an openMSX child with its machine switched on. */
#pragma once

#include "console/msx/msx.h"
#include "emulator/emulator.h"
#include "emulator/openmsx/link.h"

#define GF_OPENMSX_HOW_TO_GET "install Debian's openmsx and cbios"

typedef struct {
    const GfEmulatorDesc *desc;
    char *program; /* the owner frees it */
    const char *machine, *mapper, *system_roms,
        *extension;       /* the user's options, each of which may be NULL */
    bool takes_shortcuts; /* the plug-in, and peeks */
    GfMsxHardware hardware;
} GfOpenMsxStartup;

/* The path of openMSX, to free, or NULL. */
char *gf_openmsx_find_program(void);
/* Finds the program and reads the options. */
bool gf_openmsx_plan_startup(GfOpenMsxStartup *startup, const GfEmulatorDesc *desc, GfError *error);
/* Starts a child with an empty machine, for a saved state to replace. */
bool gf_openmsx_start_empty(const GfOpenMsxStartup *startup, GfLink *link, GfByteView medium, GfError *error);
/* Starts a child with the ROM and its battery save. Gives openMSX's version, to free, or NULL on an error. */
char *gf_openmsx_power_on(const GfOpenMsxStartup *startup, GfLink *link, GfError *error);
