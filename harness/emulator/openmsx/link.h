/* Calls of the Tcl procedures in an openMSX child. tcl/link.tcl is the other end. */
#pragma once

#include "base/bytes.h"
#include "base/memory.h"
#include "emulator/openmsx/child.h"

/* An stb_ds array of words, in the host's byte order. */
static inline GfByteView gf_bytes_of_words(const uint32_t *words) {
    return (GfByteView){(const uint8_t *)words, arrlenu(words) * sizeof *words};
}

/* A time of 64 bits, as the child writes it. */
static inline uint64_t gf_link_read_time(const uint8_t *bytes) {
    return gf_le32(bytes) | (uint64_t)gf_le32(bytes + 4) << 32;
}

/* Answers what the child asks in the middle of a call. It may make calls of its own. */
typedef bool (*GfLinkAnswer)(void *user, GfByteView question, GfError *error);

/* Starts zeroed, but for `answer` and `user`. Start its child before the first call. */
typedef struct {
    GfLinkAnswer answer;
    void *user;
    GfOpenMsxChild child;
    uint8_t *reply; /* an stb_ds array, ended by a zero byte */
} GfLink;

/* Closes its child. Another may then be started. */
void gf_link_close(GfLink *link);

/* Parks a fork of the child as it stands, and gives the socket to it, or -1 if this openMSX cannot fork. The
   fork ends once every process has closed that. */
int gf_link_park(GfLink *link);
/* Makes a copy of a parked fork the link's child. */
bool gf_link_copy(GfLink *link, int parked, GfError *error);

/* Calls a procedure. Its arguments are words that Tcl never parses: a letter of `types` for each, `i` for an
   int, `s` for a string (NULL is empty) and `b` for a GfByteView. */
bool gf_link_call(GfLink *link, GfError *error, const char *procedure, const char *types, ...);
/* What the last call returned. A zero byte follows it. */
GfByteView gf_link_reply(const GfLink *link);
/* The same as a number that is not negative. */
uint64_t gf_link_reply_number(const GfLink *link);
