/* A headless openMSX as a child process, and calls of the Tcl procedures that it is started with.

   Every file that the child sees is an anonymous one in memory, and its home cannot be made. So no setting or
   save file reaches a run, and nothing is left behind however either process ends. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/memory.h"

typedef struct {
    const uint8_t *data;
    size_t size;
} GfBytes;

/* An stb_ds array of words, in the host's byte order. */
static inline GfBytes gf_bytes_of_words(const uint32_t *words) {
    return (GfBytes){(const uint8_t *)words, arrlenu(words) * sizeof *words};
}

typedef struct GfLink GfLink;

/* Answers what the child asks in the middle of a call. It may make calls of its own. */
typedef bool (*GfLinkHelper)(void *user, GfBytes question, GfError *error);

/* The child's `$medium` starts as a copy of those bytes. */
GfLink *gf_link_open(const char *program, const char *machine, GfBytes medium, GfLinkHelper helper,
                     void *user, GfError *error);
/* Ends the child, unless it belongs to the process from which this one was forked. Takes NULL too. */
void gf_link_close(GfLink *link);

/* Calls a procedure. Its arguments are words that Tcl never parses: a letter of `types` for each, `i` for an
   int, `s` for a string (NULL is empty) and `b` for a GfBytes. */
bool gf_link_call(GfLink *link, GfError *error, const char *procedure, const char *types, ...);
/* What the last call returned. A zero byte follows it. */
GfBytes gf_link_reply(const GfLink *link);

/* The child's `$medium`, and the file `$exchange` through which pictures and states pass. */
typedef enum { GF_LINK_MEDIUM, GF_LINK_EXCHANGE } GfLinkFile;

/* The caller frees it. */
uint8_t *gf_link_read_file(const GfLink *link, GfLinkFile file, size_t *size, GfError *error);
bool gf_link_write_file(const GfLink *link, GfLinkFile file, GfBytes bytes, GfError *error);
