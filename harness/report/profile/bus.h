/* A profile's DMA and its Z80, for the terminal and as JSON. Each call does nothing for a profile without. */
#pragma once

#include <stdio.h>

#include "base/json.h"
#include "machine/profiling.h"

/* A line of the heading. */
void gf_print_dma_load(FILE *file, const GfProfile *profile);
/* Every DMA, or else the largest of the frame that moves the most. */
void gf_print_dma(FILE *file, const GfProfile *profile, bool lists_all);
void gf_print_z80_holds(FILE *file, const GfProfile *profile);

json_t *gf_dma_json(const GfDma *dma);
/* The whole list. */
json_t *gf_z80_holds_json(const GfProfile *profile);
/* Further members of a frame's object, each after a comma. */
void gf_write_bus_figures(FILE *file, const GfProfile *profile, int index);
