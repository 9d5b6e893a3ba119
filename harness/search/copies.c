#include "search/copies.h"

#include "base/memory.h"

typedef struct {
    GfCopyTask task;
    void *user;
    int index;
    GfChild child;
} Copy;

static void run_task(GfMachine *machine, int socket, void *user) {
    const Copy *copy = user;
    GfError error;
    g_autoptr(GByteArray) answer = g_byte_array_new();
    bool succeeded = copy->task(machine, copy->index, copy->user, answer, &error);
    gf_send_answer(socket, succeeded, answer, &error);
}

static bool start_copy(GfMachine *machine, Copy copy, Copy **running, GfError *error) {
    if (!gf_machine_fork(machine, &copy.child, run_task, &copy, error))
        return false;
    arrput(*running, copy);
    return true;
}

/* Waits for any of the running copies, and moves its answer to `answers`. */
static bool collect_one(Copy *running, GPtrArray *answers, GfDeadline *deadline, GfError *error) {
    GF_AUTO int *sockets = gf_alloc(arrlenu(running), sizeof *sockets);
    for (ptrdiff_t i = 0; i < arrlen(running); i++)
        sockets[i] = running[i].child.socket;
    int ready = -1;
    while (ready < 0)
        ready = deadline ? gf_deadline_wait(deadline, sockets, arrlenu(running))
                         : gf_wait_for_message(sockets, arrlenu(running), GF_WAIT_FOREVER);
    Copy copy = running[ready];
    arrdelswap(running, ready);
    answers->pdata[copy.index] = gf_child_collect(&copy.child, "search", error);
    return answers->pdata[copy.index];
}

GPtrArray *gf_on_copies(GfMachine *machine, int count, int jobs, GfCopyTask task, void *user,
                        GfDeadline *deadline, GfError *error) {
    g_autoptr(GPtrArray) answers = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_ptr_array_set_size(answers, count);
    Copy *running = NULL;
    int started = 0;
    bool ok = true;
    while (ok && (started < count || arrlen(running))) {
        if (started < count && arrlen(running) < jobs)
            ok = start_copy(machine, (Copy){task, user, .index = started++}, &running, error);
        else
            ok = collect_one(running, answers, deadline, error);
    }
    for (ptrdiff_t i = 0; i < arrlen(running); i++)
        gf_child_kill(&running[i].child);
    arrfree(running);
    return ok ? g_steal_pointer(&answers) : NULL;
}

GBytes *gf_on_copy(GfMachine *machine, GfCopyTask task, void *user, GfError *error) {
    g_autoptr(GPtrArray) answers = gf_on_copies(machine, 1, 1, task, user, NULL, error);
    return answers ? g_bytes_ref(answers->pdata[0]) : NULL;
}
