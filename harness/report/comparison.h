/* Printing what gf_compare found. */
#pragma once

#include "base/json.h"

/* Says whether the two were alike: in every view, and with no crash. Cycles do not count. */
bool gf_comparison_print(const json_t *comparison, int from, const char *out_dir);
