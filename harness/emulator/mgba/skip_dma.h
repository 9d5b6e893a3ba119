/* The core makes an event of each word that DMA moves. This moves the words in the middle of a transfer
   without one, over the same bus and at the same times, for as long as no other event is due. */
#pragma once

#include <stdint.h>

/* At power-on. */
void gf_mgba_open_dma_skip(void);
/* Since power-on: the words that needed no event. */
uint64_t gf_mgba_skipped_dma_events(void);
