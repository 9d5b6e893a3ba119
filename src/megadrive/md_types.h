/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* Fixed-width integers. SGDK defines them as macros, which clash with the compiler's own header. */
#ifndef MD_TYPES_H
#define MD_TYPES_H

#ifdef SGDK_GCC
#include <types.h>
#else
#include <stdint.h>
#endif

#endif
