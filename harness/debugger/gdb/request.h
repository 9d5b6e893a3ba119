/* What a packet from gdb asks for. Nothing else reads a packet's text. */
#pragma once

#include "debugger/gdb/packet.h"

/* After each: the members of the request that it fills in. */
typedef enum {
    GF_GDB_MALFORMED,
    GF_GDB_CONSTANT,  /* answer; it is empty for what the protocol lets a target leave out */
    GF_GDB_SUPPORTED, /* data: gdb's own features */
    GF_GDB_STOP_ACKS,
    GF_GDB_STOP_REASON,
    GF_GDB_READ_DESCRIPTION, /* address, count: a part of the file */
    GF_GDB_READ_FILE_NAME,   /* the same */
    GF_GDB_READ_REGISTERS,
    GF_GDB_WRITE_REGISTERS, /* data */
    GF_GDB_READ_REGISTER,   /* number */
    GF_GDB_WRITE_REGISTER,  /* number, data */
    GF_GDB_READ_MEMORY,     /* address, count */
    GF_GDB_WRITE_MEMORY,    /* address, data */
    GF_GDB_INSERT_POINT,    /* number: a GfGdbPointType; address, count */
    GF_GDB_REMOVE_POINT,    /* the same */
    GF_GDB_STEP,            /* is_backwards; address, count: a range to step through, which may be empty */
    GF_GDB_CONTINUE,        /* is_backwards */
    GF_GDB_MONITOR,         /* data: the command */
    GF_GDB_DETACH,          /* it wants an answer */
    GF_GDB_KILL             /* it wants none */
} GfGdbRequestKind;

typedef enum {
    GF_GDB_SOFTWARE_BREAKPOINT,
    GF_GDB_HARDWARE_BREAKPOINT,
    GF_GDB_WRITE_WATCHPOINT,
    GF_GDB_READ_WATCHPOINT,
    GF_GDB_ACCESS_WATCHPOINT
} GfGdbPointType;

typedef struct {
    GfGdbRequestKind kind;
    const char *answer;
    uint32_t number, address, count;
    bool is_backwards;
    size_t size;
    uint8_t data[GF_LONGEST_PACKET + 1]; /* `size` bytes, and then a zero */
} GfGdbRequest;

/* `length` is at most GF_LONGEST_PACKET. */
void gf_gdb_request_parse(const char *text, size_t length, GfGdbRequest *request);
