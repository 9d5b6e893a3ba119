/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
#ifndef VOXEL_COPY_DMA_H
#define VOXEL_COPY_DMA_H

#include "hardware.h"

enum { COPY_DMA = 3 }; /* the one that neither the sky nor sound needs */

/* The length is in halfwords, or in words with DMA_WORDS. It may have other DMA_ flags too. */
ALWAYS_INLINE void dma_copy(volatile void *to, const volatile void *from, uint32_t length) {
    REG_DMASAD(COPY_DMA) = (uintptr_t)from;
    REG_DMADAD(COPY_DMA) = (uintptr_t)to;
    REG_DMACNT(COPY_DMA) = DMA_ENABLE | length;
    __asm__ volatile("" ::: "memory");
}

#endif
