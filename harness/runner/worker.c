#include "runner/worker.h"

#include <signal.h>
#include <unistd.h>

#include "base/memory.h"
#include "check/test/checks.h"
#include "machine/machine.h"
#include "runner/coverage.h"
#include "runner/messages.h"

/* A setup or a test, as the process that runs it sees it. */
typedef struct {
    const GfWorkerDesc *worker;
    const GfJob *job;
    int slot;
    GfMachine *machine;
    GfExecution *execution; /* NULL unless the run measures coverage */
    pid_t pid;
} Task;

/* A process that runs one test. */
typedef struct {
    GfChild child;
    Task task;
} Copy;

static GfSlot *slot_of(const Task *task) {
    return &task->worker->slots[task->slot];
}

/* A second run is a fork, so it calls this too. Its frames are not the test's. */
static void beat(void *user) {
    Task *task = user;
    GfSlot *slot = slot_of(task);
    double now = gf_seconds();
    if (getpid() == task->pid)
        atomic_store_explicit(&slot->frame, gf_frame(task->machine), memory_order_relaxed);
    else
        slot->second_run_seconds = slot->second_run_seconds + (now - slot->last_beat);
    atomic_store_explicit(&slot->last_beat, now, memory_order_relaxed);
    atomic_fetch_add_explicit(&slot->beats, 1, memory_order_relaxed);
}

static void begin_task(Task *task) {
    task->pid = getpid();
    slot_of(task)->last_beat = gf_seconds();
}

static GfChecks *open_checks(const Task *task) {
    const GfRunDesc *run = task->worker->plan->desc;
    return gf_job_open_checks(task->job, task->machine, run->out_dir, run->update);
}

/* Finishes the checks, and frees them. */
static GfTestResult conclude(const Task *task, GfChecks *checks, bool reached_end) {
    GfError error;
    if (!gf_checks_finish(checks, reached_end, &error))
        gf_checks_fail(checks, &error);
    GfTestResult result = gf_checks_into_result(checks);
    result.output = gf_script_take_output(task->job->file->script);
    return result;
}

static void run_test(GfMachine *machine, int socket, void *user) {
    Task *task = user;
    begin_task(task);
    gf_machine_heartbeat(machine, beat, task);
    GfChecks *checks = open_checks(task);
    gf_checks_end_machine_too(checks);
    bool reached_end = gf_script_test(task->job->file->script, task->job->test, checks);
    GfCoverage coverage = gf_take_coverage(task->execution, machine, GF_REACHED_CODE);
    gf_send_result(socket, task->slot, conclude(task, checks, reached_end), coverage);
}

static bool follow_coverage(GfMachine *machine, void *user, GfError *error) {
    Task *task = user;
    task->execution = gf_follow_coverage(machine, error);
    return task->execution != NULL;
}

/* It has passed if the tests can go on from here. */
static GfTestResult set_up(Task *task) {
    const GfJob *job = task->job;
    GfScriptStart start = gf_run_start(task->worker->plan->desc);
    begin_task(task);
    start.beat = beat;
    start.prepare = gf_wants_coverage(&task->worker->plan->desc->coverage) ? follow_coverage : NULL;
    start.user = task;
    GfError error;
    if (gf_script_start(job->file->script, gf_job_rom(job), &start, &task->machine, &error))
        return (GfTestResult){0};
    if (!task->machine)
        return gf_result_of_failure_at(job->file, gf_job_rom(job)->line, GF_ERROR_CANNOT_RUN, error.message);
    GfChecks *checks = open_checks(task);
    gf_checks_fail(checks, &error);
    return conclude(task, checks, false);
}

static void report_failure(int socket, const Task *task, GfErrorKind kind, const char *text) {
    const GfJob *job = task->job;
    GfTestResult result = gf_result_of_failure_at(job->file, job->test->line, kind, text);
    gf_send_result(socket, task->slot, result, (GfCoverage){0});
}

static void start_copy(Task task, Copy **copies, int socket) {
    Copy copy = {.task = task};
    GfError error;
    slot_of(&task)->frame = gf_frame(task.machine);
    if (!gf_machine_fork(task.machine, &copy.child, run_test, &task, &error)) {
        report_failure(socket, &task, GF_ERROR_CANNOT_RUN, error.message);
        return;
    }
    slot_of(&task)->pid = copy.child.pid;
    arrput(*copies, copy);
    /* What the setup printed has gone with the first test. */
    free(gf_script_take_output(task.job->file->script));
}

/* Passes the copy's result on as it is, or reports how the copy ended without one. */
static void finish_copy(Copy *copy, int socket) {
    GfSlot *slot = slot_of(&copy->task);
    slot->pid = 0;
    GfError error;
    g_autoptr(GBytes) message = gf_child_collect(&copy->child, "test", &error);
    if (message) {
        gf_send_message(socket, g_bytes_get_data(message, NULL), g_bytes_get_size(message));
        return;
    }
    gf_error_append(&error, ", after frame %d", (int)slot->frame);
    report_failure(socket, &copy->task, GF_ERROR_CRASH, error.message);
}

/* Gives the index of a copy that has ended, or the number of copies when the parent has spoken. */
static ptrdiff_t wait_for_ready_socket(const Copy *copies, int parent) {
    size_t count = arrlenu(copies);
    GF_AUTO int *sockets = gf_alloc(count + 1, sizeof *sockets);
    for (size_t i = 0; i < count; i++)
        sockets[i] = copies[i].child.socket;
    sockets[count] = parent;
    return gf_wait_for_message(sockets, count + 1, GF_WAIT_FOREVER);
}

static void serve(const Task *setup, int socket) {
    Copy *copies = NULL;
    /* As with Ctrl-C. Only a copy that this process has waited for is known to be gone. */
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    gf_machine_checkpoint_here(setup->machine);
    for (;;) {
        ptrdiff_t ready = wait_for_ready_socket(copies, socket);
        if (ready < arrlen(copies)) {
            finish_copy(&copies[ready], socket);
            arrdel(copies, ready);
            continue;
        }
        GfOrder order;
        if (!gf_receive_order(socket, &order))
            break;
        Task task = *setup;
        task.job = &setup->worker->plan->jobs[order.job];
        task.slot = order.slot;
        start_copy(task, &copies, socket);
    }
    arrfree(copies);
}

void gf_worker_main(int socket, void *user) {
    const GfWorkerDesc *worker = user;
    /* The parent hears Ctrl-C too, and stops the tests first: ending here would kill them mid-write. */
    signal(SIGINT, SIG_IGN);
    Task task = {worker, worker->job, .slot = worker->slot};
    GfTestResult result = set_up(&task);
    bool is_ready = gf_verdict(result.failures) == GF_TEST_PASSED;
    gf_send_result(socket, worker->slot, result, gf_take_coverage(task.execution, task.machine, GF_ALL_CODE));
    if (is_ready)
        serve(&task, socket);
    gf_close(task.machine);
    gf_execution_free(task.execution);
}
