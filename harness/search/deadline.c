#include "search/deadline.h"

#include <stdatomic.h>

#include "base/interrupts.h"
#include "base/shared.h"

enum { WAIT_MILLISECONDS = 50 };

struct GfDeadline {
    double start;
    int seconds;
    atomic_bool is_interrupted;
};

GfDeadline *gf_deadline_new(int seconds, GfError *error) {
    GfDeadline *deadline = gf_shared_new(sizeof *deadline, error);
    if (!deadline)
        return NULL;
    deadline->start = gf_seconds();
    deadline->seconds = seconds;
    return deadline;
}

void gf_deadline_free(GfDeadline *deadline) {
    gf_shared_free(deadline, sizeof *deadline);
}

bool gf_deadline_has_passed(GfDeadline *deadline, double share) {
    if (gf_interrupt())
        deadline->is_interrupted = true;
    if (deadline->is_interrupted)
        return true;
    return deadline->seconds && gf_seconds() - deadline->start >= share * deadline->seconds;
}

int gf_deadline_wait(GfDeadline *deadline, const int *sockets, size_t count) {
    int ready = gf_wait_for_message(sockets, count, WAIT_MILLISECONDS);
    gf_deadline_has_passed(deadline, 1);
    return ready;
}
