/* Turns the events of GF_TRACE_SOUND into a score. */
#pragma once

#include "console/console.h"
#include "sound/score.h"

typedef struct GfTranscriber GfTranscriber;

/* The score must be empty, and outlast the transcriber. */
GfTranscriber *gf_transcriber_new(GfTiming timing, GfScore *score);
/* A GfEventSink. */
void gf_transcriber_feed(void *user, const GfEvent *events, size_t count);
/* For the events of a test's call of one function. It takes none of the console's time, so whatever their own
   times, its writes are the first of the next frame. */
void gf_transcriber_feed_call(GfTranscriber *transcriber, const GfEvent *events, size_t count);
/* Completes the score, and frees the transcriber. False if no event told of the chips, so that their silence
   proves nothing. */
bool gf_transcriber_finish(GfTranscriber *transcriber);
