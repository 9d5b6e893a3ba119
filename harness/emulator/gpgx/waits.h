/* Skips whole turns of a loop that only waits, by moving the 68000's clock on. The core runs the CPU in
   slices of a scanline, within which nothing that such a loop tests can change. */
#pragma once

void gf_gpgx_waits_open(void);
/* Before a frame it looks for a wait where the CPU stands, which is where most games end their frames. */
void gf_gpgx_waits_before_frame(void);
void gf_gpgx_waits_after_frame(void);
