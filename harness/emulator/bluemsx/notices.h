/* What is reported with no trace: crashes, arrivals and printed text. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void gf_bluemsx_notices_open(void);
/* Call when the core has reset or loaded a state, which is nothing that the game did. */
void gf_bluemsx_notices_restart(void);
void gf_bluemsx_notices_after_frame(void);
void gf_bluemsx_notices_after_call(void);
/* Replaces the watched addresses. */
void gf_bluemsx_notices_watch(const uint32_t *addresses, size_t count);
