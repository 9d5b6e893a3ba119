/* The calls that led to a crash. Listen with GF_TRACE_FLOW from well before it: a caller is known only if
   its call was seen, or something returned into it. */
#pragma once

#include "profile/profiler.h"

typedef struct GfBacktrace GfBacktrace;

/* Stops at the first crash of that kind or, for GF_CRASH_FATAL_CALL, when the CPU first reaches `address`. */
GfBacktrace *gf_backtrace_new(GfSymbols *symbols, GfCrashKind kind, uint32_t address);
void gf_backtrace_free(GfBacktrace *backtrace);
/* A GfEventSink, whose user is the backtrace. */
void gf_backtrace_feed(void *user, const GfEvent *events, size_t count);
/* "divide < update (3 deep) < main", innermost first, for the caller to free. NULL if it has not stopped, or
   knows of no function. */
char *gf_backtrace_text(const GfBacktrace *backtrace);
