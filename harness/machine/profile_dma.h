/* What budgets and reports need of a profile's DMA, beyond the public calls. */
#pragma once

#include "machine/profiling.h"

/* Whether the console has DMA, and the profile followed it. */
bool gf_profile_follows_dma(const GfProfile *profile);
/* The first frame in which DMA moved the most bytes. */
const GfFrameLoad *gf_profile_fullest_frame(const GfProfile *profile);

/* The positions of a frame's DMAs, up to but not including `end`. */
typedef struct {
    size_t first, end;
} GfDmaRange;

GfDmaRange gf_profile_dma_of_frame(const GfProfile *profile, int frame);
/* Those of a range, the most bytes first, as an stb_ds array to free. */
GfDma *gf_profile_largest_dma(const GfProfile *profile, GfDmaRange range);

/* "tiles+128", or an address where no symbol holds it. The caller frees both. */
char *gf_dma_source_text(const GfDma *dma);
/* "VRAM 0xC000", or "RAM buffer+4". */
char *gf_dma_destination_text(const GfDma *dma);
