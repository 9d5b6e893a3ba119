/* Sends the events of GF_TRACE_BUS: each time that a DMA channel is set up, and each time that it runs. */
#pragma once

#include <stdint.h>

/* At power-on, and after a reset or a loaded state. */
void gf_mgba_forget_dma(void);
void gf_mgba_note_dma_set_up(unsigned channel, uint32_t instruction);
/* The channel is about to move the first of its words. `control` is its DMA0CNT_H. */
void gf_mgba_note_dma_run(unsigned channel, unsigned control, uint32_t source, uint32_t destination,
                          uint32_t words);
/* After a trace's START. */
void gf_mgba_start_dma_trace(void);
