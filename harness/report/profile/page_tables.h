/* The profile page's data on frames, ticks and DMA. A table of numbers goes as 32-bit words in base64, which
   the page reads without parsing. */
#pragma once

#include "base/json.h"
#include "machine/profiling.h"

/* Rows of: function, depth, start, cycles. */
json_t *gf_page_slices(const GfSlice *slices);
/* An object with a table of one column for each figure of a frame that was measured. */
json_t *gf_page_frame_figures(const GfProfile *profile);
/* For each frame and each of its top functions: the function, and its cycles. */
json_t *gf_page_top_functions(const GfProfile *profile);
/* Rows of: frame, frames, start within the frame, busy, console_busy. */
json_t *gf_page_ticks(const GfProfile *profile);

/* Names and backtraces repeat from frame to frame, so the DMA tables have positions in one list of texts. */
typedef struct {
    json_t *list, *positions;
} GfPageTexts;

/* Rows of: start within the frame, scanline, bytes, source, destination, backtrace. */
json_t *gf_page_dma_of_frame(const GfProfile *profile, int frame, GfPageTexts *texts);
/* A list of objects: all that one caller sent from one symbol to one target. */
json_t *gf_page_dma_totals(const GfProfile *profile);
