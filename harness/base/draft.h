/* Text, or a whole file, built in memory with stdio. */
#pragma once

#include <stdio.h>

#include "base/error.h"

/* It must not move until it has ended. */
typedef struct {
    FILE *file;
    char *text;
    size_t size; /* once it has ended */
} GfDraft;

FILE *gf_draft_begin(GfDraft *draft);
/* Gives the text, which the caller frees. */
char *gf_draft_end(GfDraft *draft);
/* Ends the draft by writing it to a file, atomically. */
bool gf_draft_save(GfDraft *draft, const char *path, GfError *error);
