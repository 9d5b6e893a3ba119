/* Building a file in memory, and printing users' text so that it stays text. */
#pragma once

#include <stdio.h>

#include "base/error.h"

typedef struct {
    FILE *file;
    char *text;
    size_t size;
} GfDraft;

FILE *gf_draft_begin(GfDraft *draft);
/* Writes the file atomically, and frees the draft. */
bool gf_draft_save(GfDraft *draft, const char *path, GfError *error);

/* For a terminal or a CI log: control bytes become \xNN, and nothing reads as a command to GitHub Actions.
   Each line break is followed by `indent`, or is escaped too if that is NULL. */
void gf_print_plain(FILE *file, const char *text, const char *indent);
/* For the text or an attribute of XML and HTML. Bytes that XML cannot hold become \xNN. */
void gf_print_markup(FILE *file, const char *text);

/* "s" unless there is one. */
const char *gf_plural(size_t count);
