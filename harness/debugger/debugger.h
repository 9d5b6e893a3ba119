/* A place in a machine's run that can be moved forwards and backwards, looked at and changed. It knows
   nothing of gdb.

   The machine itself only ever stands between slices. The debugger stands before an instruction, or after a
   frame, and plays that slice again whenever its window does not tell what it needs. */
#pragma once

#include "debugger/points.h"
#include "debugger/walker.h"

/* A moment that a run forwards stops at, and why. */
typedef struct {
    char *text; /* NULL if there is none */
    GfMoment moment;
    GfFaultKind kind; /* of a crash */
} GfLandmark;

typedef struct {
    GfMachine *machine;
    GfMoment at;
    GfWalker walker;
    GfPoint *points; /* an stb_ds array */
    /* A watchpoint stops short of the instruction that makes the access, in either direction. Otherwise it
       stops just past it. */
    bool stops_before_access;
    GfLandmark failure; /* of a test */
    GfLandmark crash;   /* nothing lies beyond it */
} GfDebugger;

/* It stands after the machine's frame, and borrows the machine. */
bool gf_debugger_open(GfDebugger *debugger, GfMachine *machine, GfError *error);
void gf_debugger_close(GfDebugger *debugger);

/* Fails if the emulator cannot watch that memory. */
bool gf_debugger_add_point(GfDebugger *debugger, GfPoint point, GfError *error);
void gf_debugger_remove_point(GfDebugger *debugger, GfPoint point);

/* Addresses may have a bank, and bits that the console does not decode. */
bool gf_debugger_registers(GfDebugger *debugger, GfRegisters *registers, GfError *error);
bool gf_debugger_read(GfDebugger *debugger, uint32_t address, uint8_t *bytes, uint32_t count, GfError *error);
/* Both start a new future, which has no landmarks yet. */
bool gf_debugger_set_registers(GfDebugger *debugger, const GfRegisters *registers, GfError *error);
bool gf_debugger_write(GfDebugger *debugger, uint32_t address, const uint8_t *bytes, uint32_t count,
                       GfError *error);
/* The same read, but only of what is known without playing a frame: RAM, and ROM that no mapper switches. */
bool gf_debugger_can_read_quickly(const GfDebugger *debugger, uint32_t address, uint32_t count);
