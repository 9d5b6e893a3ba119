/* Traces the VDP's transfers, and the time for which they or its full queue hold the CPU. */
#pragma once

void gf_gpgx_dma_open(void);
/* Forgets the transfer that holds the CPU, if there is one. */
void gf_gpgx_dma_restart(void);
/* Follows a change of gf_gpgx_trace.wants. */
void gf_gpgx_dma_start(void);
void gf_gpgx_dma_after_frame(void);
/* Around a call, which leaves the game's own transfer as it was. */
void gf_gpgx_dma_before_call(void);
void gf_gpgx_dma_after_call(void);
