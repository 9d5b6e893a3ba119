#include "runner/schedule.h"

#include <signal.h>
#include <string.h>

#include "base/interrupts.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/shared.h"
#include "base/text.h"
#include "base/watchdog.h"
#include "runner/messages.h"
#include "runner/worker.h"

enum { GRACE_SECONDS = 2, WATCH_MILLISECONDS = 200, LONGEST_STEP_SECONDS = 1, MOST_SECOND_RUNS = 4 };

typedef struct {
    GfJob *job;
    double seconds;
} Entry;

/* The tests of one `rom` line. */
typedef struct {
    Entry *waiting; /* the longest last */
    double seconds;
    enum { NOT_STARTED, SETTING_UP, READY, ENDED } state;
    GfChild worker;
    int running;
} Group;

/* The setup or test that runs in a slot. */
typedef struct {
    Group *group; /* NULL while the slot is free */
    GfJob *job;   /* NULL for a setup */
    double started, last_beat;
    unsigned beats;
    double stopped;   /* when it was told to stop, or 0 */
    char reason[160]; /* why */
} Task;

typedef struct {
    GfPlan *plan;
    GfProgress *progress;
    Group *groups;
    Task *tasks;
    GfSlot *slots;
    int slot_count;
    double clock, clock_read;
} Scheduler;

/* Seconds of running. A long gap between two looks is Ctrl-Z, in which no test could get on either. */
static double read_clock(Scheduler *scheduler) {
    double now = gf_seconds();
    scheduler->clock += GF_MIN(now - scheduler->clock_read, LONGEST_STEP_SECONDS);
    scheduler->clock_read = now;
    return scheduler->clock;
}

static int shortest_first(const void *a, const void *b) {
    const Entry *left = a, *right = b;
    if (left->seconds != right->seconds)
        return left->seconds < right->seconds ? -1 : 1;
    return left->job > right->job ? -1 : 1;
}

static int longest_first(const void *a, const void *b) {
    const Group *left = a, *right = b;
    if (left->seconds != right->seconds)
        return left->seconds > right->seconds ? -1 : 1;
    return left->waiting[0].job < right->waiting[0].job ? -1 : 1;
}

static void make_groups(Scheduler *scheduler, const double *seconds) {
    GfJob *jobs = scheduler->plan->jobs;
    const GfScriptRom *rom = NULL;
    for (ptrdiff_t i = 0; i < arrlen(jobs); i++) {
        if (!jobs[i].test) {
            gf_progress_test(scheduler->progress, &jobs[i].result);
            continue;
        }
        if (gf_job_rom(&jobs[i]) != rom)
            arrput(scheduler->groups, (Group){0});
        rom = gf_job_rom(&jobs[i]);
        Group *group = &arrlast(scheduler->groups);
        arrput(group->waiting, ((Entry){&jobs[i], seconds[i]}));
        group->seconds += seconds[i];
    }
    for (ptrdiff_t i = 0; i < arrlen(scheduler->groups); i++)
        qsort(scheduler->groups[i].waiting, arrlenu(scheduler->groups[i].waiting), sizeof(Entry),
              shortest_first);
    if (scheduler->groups)
        qsort(scheduler->groups, arrlenu(scheduler->groups), sizeof(Group), longest_first);
}

/* It takes the result over. */
static void conclude(Scheduler *scheduler, GfJob *job, GfTestResult result) {
    gf_job_conclude(scheduler->plan->desc, job, result);
    if (!gf_interrupt())
        gf_progress_test(scheduler->progress, &job->result);
}

/* One fault ends all the tests that have not started. It takes the result over. */
static void conclude_waiting(Scheduler *scheduler, Group *group, GfTestResult result) {
    while (arrlen(group->waiting)) {
        conclude(scheduler, arrpop(group->waiting).job, gf_test_result_copy(&result));
        result.is_repeat = true;
    }
    gf_test_result_clear(&result);
}

/* A failure at the line of the test, or with no test at the group's `rom` line. */
static GfTestResult failure(const Group *group, const GfJob *job, GfErrorKind kind, const char *text) {
    if (job)
        return gf_result_of_failure_at(job->file, job->test->line, kind, text);
    const GfJob *any = group->waiting[0].job;
    return gf_result_of_failure_at(any->file, gf_job_rom(any)->line, kind, text);
}

/* Puts the reason why it was stopped before the failures that the stop caused. */
static void add_timeout(const Task *task, GfTestResult *result) {
    GfFailure *failures = failure(task->group, task->job, GF_ERROR_TIMEOUT, task->reason).failures;
    /* A process that had to be killed has nothing to add but that it was. */
    if (result->has_machine)
        gf_failures_add_all(&failures, result->failures);
    gf_failures_free(result->failures);
    result->failures = failures;
}

/* Frees the slot of a test or a setup that has ended, and takes its result over. */
static void finish(Scheduler *scheduler, Task *task, GfTestResult result) {
    Group *group = task->group;
    bool passed = gf_verdict(result.failures) == GF_TEST_PASSED;
    if (task->stopped && !passed)
        add_timeout(task, &result);
    if (task->job) {
        result.seconds = read_clock(scheduler) - task->started;
        conclude(scheduler, task->job, result);
    } else if (!passed) {
        conclude_waiting(scheduler, group, result);
    } else {
        group->state = READY;
        gf_test_result_clear(&result);
    }
    group->running--;
    task->group = NULL;
}

/* The worker has ended unasked, and its copies with it. */
static void fail_group(Scheduler *scheduler, Group *group) {
    GfError error = {.message = "the emulator's process ended before the test did"};
    gf_child_finish(&group->worker, &error);
    group->state = ENDED;
    for (Task *task = scheduler->tasks; task < scheduler->tasks + scheduler->slot_count; task++)
        if (task->group == group)
            finish(scheduler, task, failure(group, task->job, GF_ERROR_CRASH, error.message));
    if (arrlen(group->waiting))
        conclude_waiting(scheduler, group, failure(group, NULL, GF_ERROR_CRASH, error.message));
}

static void receive_result(Scheduler *scheduler, Group *group) {
    int slot;
    GfTestResult result;
    if (gf_receive_result(group->worker.socket, &slot, &result, &scheduler->plan->coverage))
        finish(scheduler, &scheduler->tasks[slot], result);
    else
        fail_group(scheduler, group);
}

/* The first group that has a test ready to start or has not been set up, or NULL. */
static Group *next_group(const Scheduler *scheduler) {
    for (Group *group = scheduler->groups; group < scheduler->groups + arrlen(scheduler->groups); group++)
        if (group->state == NOT_STARTED || (group->state == READY && arrlen(group->waiting)))
            return group;
    return NULL;
}

static void start(Scheduler *scheduler, int slot, Group *group) {
    Task *task = &scheduler->tasks[slot];
    double now = read_clock(scheduler);
    *task = (Task){.group = group, .started = now, .last_beat = now};
    scheduler->slots[slot].pid = scheduler->slots[slot].frame = 0;
    scheduler->slots[slot].second_run_seconds = 0;
    group->running++;
    if (group->state == READY) {
        task->job = arrpop(group->waiting).job;
        gf_send_order(group->worker.socket, (GfOrder){slot, (int)(task->job - scheduler->plan->jobs)});
        return;
    }
    GfWorkerDesc worker = {scheduler->plan, arrlast(group->waiting).job, scheduler->slots, slot};
    GfError error;
    bool started = gf_child_start(&group->worker, gf_worker_main, &worker, &error);
    group->state = started ? SETTING_UP : ENDED;
    if (started)
        scheduler->slots[slot].pid = group->worker.pid;
    else
        finish(scheduler, task, gf_result_of_failure(GF_ERROR_CANNOT_RUN, error.message));
}

/* How long the task has run, less its second runs: explaining a failure must not turn it into a time-out.
   Only so much is taken off, so that an endless loop of second runs still ends. */
static double own_seconds(const Task *task, const GfSlot *slot, double now, int limit) {
    double most = (double)limit * MOST_SECOND_RUNS + GF_TEST_SECONDS;
    return now - task->started - GF_MIN(slot->second_run_seconds, most);
}

/* Stops the slot's process if it has hung or the user has interrupted, and kills it if it does not stop. */
static void watch(Scheduler *scheduler, int index) {
    Task *task = &scheduler->tasks[index];
    const GfSlot *slot = &scheduler->slots[index];
    double now = read_clock(scheduler);
    pid_t pid = slot->pid;
    if (slot->beats != task->beats) {
        task->beats = slot->beats;
        task->last_beat = now;
    }
    if (!task->group || !pid)
        return;
    if (task->stopped) {
        if (now - task->stopped > GRACE_SECONDS)
            kill(pid, SIGKILL);
        return;
    }
    int timeout =
        task->job && task->job->test->timeout ? task->job->test->timeout : scheduler->plan->desc->timeout;
    int longest = timeout ? timeout : GF_TEST_SECONDS;
    bool stalled = !timeout && now - task->last_beat > gf_hang_seconds();
    if (!gf_interrupt() && !stalled && own_seconds(task, slot, now, longest) <= longest)
        return;
    snprintf(task->reason, sizeof task->reason,
             "the %s timed out: %s %d s, at frame %s; if it needs longer, give --timeout",
             task->job ? "test" : "setup", stalled ? "no frame ended for" : "it ran for",
             stalled ? gf_hang_seconds() : longest, GF_GROUPED(slot->frame));
    task->stopped = now;
    kill(pid, gf_interrupt() ? SIGTERM : GF_SCRIPT_STOP_SIGNAL);
}

/* A start that fails leaves the slot free for the next group. */
static void fill_slot(Scheduler *scheduler, int slot) {
    while (!gf_interrupt() && !scheduler->tasks[slot].group) {
        Group *group = next_group(scheduler);
        if (!group)
            return;
        start(scheduler, slot, group);
    }
}

/* Starts what can start, and handles what comes next. False when nothing is left. */
static bool step(Scheduler *scheduler) {
    for (int slot = 0; slot < scheduler->slot_count; slot++) {
        fill_slot(scheduler, slot);
        watch(scheduler, slot);
    }
    int *sockets = NULL;
    Group **busy_groups = NULL;
    for (Group *group = scheduler->groups; group < scheduler->groups + arrlen(scheduler->groups); group++) {
        if (group->running) {
            arrput(sockets, group->worker.socket);
            arrput(busy_groups, group);
        } else if (group->worker.pid > 0 && (gf_interrupt() || !arrlen(group->waiting))) {
            gf_child_finish(&group->worker, &(GfError){0});
            group->state = ENDED;
        }
    }
    if (!sockets)
        return false;
    int ready = gf_wait_for_message(sockets, arrlenu(sockets), WATCH_MILLISECONDS);
    if (ready >= 0)
        receive_result(scheduler, busy_groups[ready]);
    arrfree(sockets);
    arrfree(busy_groups);
    return true;
}

int gf_schedule(GfPlan *plan, const double *seconds, GfProgress *progress) {
    int jobs = plan->desc->jobs ? plan->desc->jobs : gf_cpu_count();
    Scheduler scheduler = {plan, progress, .slot_count = GF_MAX(1, GF_MIN(jobs, (int)arrlen(plan->jobs)))};
    size_t shared_size = (size_t)scheduler.slot_count * sizeof(GfSlot);
    scheduler.slots = gf_allocated(gf_shared_new(shared_size, &(GfError){0}));
    scheduler.tasks = gf_alloc((size_t)scheduler.slot_count, sizeof(Task));
    make_groups(&scheduler, seconds);

    gf_interrupts_catch();
    while (step(&scheduler))
        continue;
    int interrupt = gf_interrupts_release();

    for (ptrdiff_t i = 0; i < arrlen(scheduler.groups); i++)
        arrfree(scheduler.groups[i].waiting);
    arrfree(scheduler.groups);
    free(scheduler.tasks);
    gf_shared_free(scheduler.slots, shared_size);
    return interrupt;
}
