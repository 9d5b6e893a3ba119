/* The budget on the bytes that DMA moves in a frame. */
#pragma once

#include "check/budget/limit.h"

bool gf_check_dma_bytes(const GfBudget *budget, GfError *error);
bool gf_read_dma_bytes(const GfProfile *profile, int64_t *figure);
