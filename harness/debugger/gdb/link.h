/* The connection to gdb: packets in and out, and their acknowledgements. */
#pragma once

#include "debugger/gdb/packet.h"

typedef struct {
    int input, output;
    bool has_ended; /* its input has */
    bool acknowledges;
    bool is_interrupted;
    double last_sent; /* by gf_seconds */
    GString *sent;    /* the last packet */
    GfPacketReader reader;
    uint8_t unread[4096];
    size_t unread_start, unread_end;
} GfGdbLink;

/* The two descriptors may be one, and stay the caller's. */
void gf_gdb_link_open(GfGdbLink *link, int input, int output);
void gf_gdb_link_close(GfGdbLink *link);

/* Waits for a packet, which is then in the link's reader. False once gdb has gone. */
bool gf_gdb_link_receive(GfGdbLink *link);
void gf_gdb_link_send(GfGdbLink *link, const char *bytes, size_t count);
/* Whether the user has pressed Ctrl-C since the last packet, or gdb has gone. It does not wait. */
bool gf_gdb_link_is_interrupted(GfGdbLink *link);
/* Call it often during work that gdb waits for, since gdb gives up after two seconds of silence. */
void gf_gdb_link_keep_alive(GfGdbLink *link);

#define GF_GDB_ERROR "E01"
