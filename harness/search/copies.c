#include "search/copies.h"

#include <poll.h>

#include "base/memory.h"

typedef struct {
    GfCopyTask task;
    void *user;
    int index;
    GfChild child;
} Work;

static void work(GfMachine *copy, int socket, void *user) {
    const Work *job = user;
    GfError error;
    json_t *answer = job->task(copy, job->index, job->user, &error);
    gf_send(socket, answer ? answer : gf_json_of_error(&error));
}

static bool collect(Work *job, json_t *answers, GfError *error) {
    json_auto_t *answer = gf_receive(job->child.socket);
    if (!gf_child_finish(&job->child, error))
        return false;
    if (!answer || json_object_get(answer, "error"))
        return gf_error_of_json(error, answer);
    return json_array_set(answers, (size_t)job->index, answer) == 0;
}

static size_t wait_for_one(const Work *running) {
    size_t count = arrlenu(running);
    GF_AUTO struct pollfd *waits = gf_alloc(count, sizeof *waits);
    for (size_t i = 0; i < count; i++)
        waits[i] = (struct pollfd){.fd = running[i].child.socket, .events = POLLIN};
    while (poll(waits, count, -1) <= 0)
        continue;
    size_t ready = 0;
    while (!waits[ready].revents)
        ready++;
    return ready;
}

json_t *gf_on_copies(GfMachine *machine, int count, int jobs, GfCopyTask task, void *user, GfError *error) {
    json_auto_t *answers = json_array();
    Work *running = NULL;
    bool ok = true;
    for (int next = 0; ok && (next < count || arrlen(running));) {
        if (next < count && arrlen(running) < jobs) {
            Work job = {task, user, next++, {0}};
            json_array_append_new(answers, json_null());
            ok = gf_machine_fork(machine, &job.child, work, &job, error);
            if (ok)
                arrput(running, job);
        } else {
            size_t ready = wait_for_one(running);
            ok = collect(&running[ready], answers, error);
            arrdelswap(running, ready);
        }
    }
    for (ptrdiff_t i = 0; i < arrlen(running); i++)
        gf_child_kill(&running[i].child);
    arrfree(running);
    return ok ? json_incref(answers) : NULL;
}

json_t *gf_on_copy(GfMachine *machine, GfCopyTask task, void *user, GfError *error) {
    json_auto_t *answers = gf_on_copies(machine, 1, 1, task, user, error);
    return json_incref(json_array_get(answers, 0));
}
