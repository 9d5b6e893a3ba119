/* When a search must stop: at a time, or at an interrupt. Forks share it. */
#pragma once

#include "base/process.h"

typedef struct GfDeadline GfDeadline;

/* With 0 seconds, only an interrupt brings it. */
GfDeadline *gf_deadline_new(int seconds, GfError *error);
void gf_deadline_free(GfDeadline *deadline);
/* Whether this share of the time has gone. The process that catches interrupts must ask now and then, which
   tells its forks of one. */
bool gf_deadline_has_passed(GfDeadline *deadline, double share);
/* gf_wait_for_message for a moment, after which it asks that. */
int gf_deadline_wait(GfDeadline *deadline, const int *sockets, size_t count);
