/* What a game can do wrong. A crash ends the game, here or on a console. A hazard is a fault that this
   emulator survives, and that a console, a flash cart or the next build may not. */
#pragma once

#include <goldframe/error.h>
#include <stdint.h>

/* To add a kind, give it a row in fault.c too, and add it to the `faults` of each console that it applies to.
 */
typedef enum __attribute__((packed)) {
    GF_CRASH_ILLEGAL_INSTRUCTION,
    GF_CRASH_ADDRESS_ERROR,
    GF_CRASH_BAD_JUMP,   /* to where there is no code */
    GF_CRASH_RESET,      /* the game started again by itself */
    GF_CRASH_FATAL_CALL, /* of an assert screen; a Fatal line in the log is one too */
    GF_CRASH_HANG,
    GF_CRASH_LOCK_UP, /* the bus freezes */
    GF_CRASH_STACK_OVERFLOW,
    GF_CRASH_TRAP, /* the compiler's trap, or a division by zero */

    GF_HAZARD_NULL_ACCESS,
    GF_HAZARD_UNMAPPED_ACCESS,
    GF_HAZARD_ROM_WRITE,
    GF_HAZARD_UNALIGNED_ACCESS,
    GF_HAZARD_BYTE_WRITE,
    GF_HAZARD_UNINITIALISED_READ, /* from a tap, only a suspicion, which a second run has to confirm */
    GF_HAZARD_ARRAY_OVERRUN,
    GF_HAZARD_DMA_WRAP,
    GF_HAZARD_ADDRESS_RACE,
    GF_HAZARD_TOO_FAST_ACCESS,
    GF_HAZARD_BAD_REGISTER
} GfFaultKind;

enum { GF_FIRST_HAZARD = GF_HAZARD_NULL_ACCESS, GF_FAULT_KIND_COUNT = GF_HAZARD_BAD_REGISTER + 1 };

/* A set of kinds. */
typedef uint32_t GfFaultKinds;
#define GF_FAULT_BIT(kind) ((GfFaultKinds)1 << (kind))
#define GF_ALL_FAULTS (GF_FAULT_BIT(GF_FAULT_KIND_COUNT) - 1)

static inline bool gf_is_hazard(GfFaultKind kind) {
    return (int)kind >= GF_FIRST_HAZARD;
}

/* As users write it: "bad_jump". */
const char *gf_fault_kind_name(GfFaultKind kind);

/* Both read "reset+bad_jump". For hazards, "all" is every kind. */
bool gf_parse_crash_kinds(const char *text, GfFaultKinds *kinds, GfError *error);
bool gf_parse_hazard_kinds(const char *text, GfFaultKinds *kinds, GfError *error);

typedef enum { GF_NO_ACCESS, GF_ACCESS_READ, GF_ACCESS_WRITE } GfAccess;

/* One fault, as plain data. Only `kind` and `instruction` are needed. The machine puts the rest into words:

       <kind>, a write to <address> (<its variable>) by <agent>, <detail> <subject>, in <function> (<line>)

   such as "array_overrun, a write to 0xFF0040 (lives) by DMA, past the end of row, in load (game.c:24)". */
typedef struct {
    GfFaultKind kind;
    uint8_t cpu;          /* a position in the console's `cpus`; only the main one's addresses have names */
    uint32_t instruction; /* exactly; for DMA or a BIOS call, the one that started it */
    bool is_late;         /* it came before that instruction; GF_TRACE_EXACT_FAULTS finds the true one */

    GfAccess access;
    uint32_t address, size; /* of the access; the size is in bytes */
    const char *agent;      /* static text: "DMA", "CpuFastSet"; NULL for the CPU itself */

    char detail[120]; /* a phrase with no full stop, or "" */
    /* An address whose name completes the detail: a variable after "past the end of", or the other side of a
       race, with its line, after "broken into by". */
    enum { GF_NO_SUBJECT, GF_SUBJECT_DATA, GF_SUBJECT_CODE } subject_kind;
    uint32_t subject;
} GfFault;

/* A hazard inside a common SDK that does no harm on a console. It is listed, and fails nobody. A row matches
   by `function` or, since released games have no symbols, by `code`; either may be NULL. */
typedef struct {
    GfFaultKind kind;
    GfAccess access; /* GF_NO_ACCESS for any */
    const char *function;
    /* The bytes around the instruction as they lie in memory, with "??" for any and ">" where it begins:
       "00 23 ?? 4A > 13 60". */
    const char *code;
    const char *reason; /* for the user: which SDK, and why it is harmless. NULL ends a table. */
} GfHarmlessHazard;
