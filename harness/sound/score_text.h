/* A score as the text of a golden, which docs/formats.md describes. */
#pragma once

#include "base/error.h"
#include "sound/score.h"

/* The caller frees it. */
char *gf_score_format(const GfScore *score);
/* Fills in an empty score, and leaves it empty on an error, whose message starts with `path`. */
bool gf_score_parse(const char *text, size_t size, const char *path, GfScore *score, GfError *error);
