/* A profile, for people and for other tools. */
#pragma once

#include <stdio.h>

#include "base/json.h"
#include "machine/profiling.h"

/* The frames' load, the `rows` functions with the most cycles of their own, so many `lines`, DMA and the Z80.
 */
void gf_profile_print(FILE *file, const GfProfile *profile, int rows, int lines, bool lists_all_dma);
bool gf_profile_write_json(const GfProfile *profile, const char *path, GfError *error);

/* Parts of that file, which the page and the trace share. */
json_t *gf_profile_facts(const GfProfile *profile);
json_t *gf_function_json(const GfProfile *profile, const GfFunction *row);
json_t *gf_tick_json(const GfProfile *profile, const GfTick *tick);
json_t *gf_command_json(const GfEngineCommand *command);
/* For each node of the call tree, its cycles and those of all below it. The caller frees the array. */
uint64_t *gf_node_totals(const GfFigures *figures);
/* A copy to free, by start, and each caller before its callees. */
GfSlice *gf_slices_in_order(const GfSlice *slices, size_t count);
