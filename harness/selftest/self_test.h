/* Runs a ROM that tests itself, until it gives its verdict. */
#pragma once

#include "check/test/results.h"
#include "machine/machine.h"

enum { GF_NO_BIOS_CALL = -1 };

typedef struct {
    const char **pass_texts, **fail_texts; /* stb_ds arrays */
    int bios_call;                         /* that ends the run */
    const char *result_register;           /* that holds 0 at that call for a pass; NULL if any call passes */
    int last_frame;
    const char *out_dir; /* for pictures that differ */
    const char *rerun;   /* the command */
} GfSelfTestDesc;

/* Prints the log as it comes. The machine stands at power-on. It fails only if the ROM could not be run: a
   crash, a hazard or the frame limit is a failed test. Clear `results` even then. */
bool gf_self_test(GfMachine *machine, const GfSelfTestDesc *desc, GfResults *results, GfError *error);
