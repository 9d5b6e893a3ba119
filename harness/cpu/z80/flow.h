/* Where control goes after an instruction. */
#pragma once

#include "cpu/flow.h"

/* For GfCpu. */
GfFlow gf_z80_decode_flow(const uint8_t window[GF_FLOW_WINDOW], uint32_t pointer);
