#include "runner/schedule.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

#include "base/interrupts.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/text.h"
#include "base/watchdog.h"
#include "runner/worker.h"

enum { GRACE_SECONDS = 2, WATCH_MILLISECONDS = 200, LONGEST_STEP_SECONDS = 1 };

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

/* What the scheduler knows of a slot. */
typedef struct {
    Group *group; /* NULL while it is free */
    GfJob *job;   /* NULL for a setup */
    double started, last_beat;
    unsigned beats;
    double stopped;   /* when it was told to stop, or 0 */
    char reason[160]; /* why */
} Place;

typedef struct {
    GfPlan *plan;
    GfProgress *progress;
    Group *groups;
    Place *places;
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
        if (jobs[i].result) {
            gf_progress_test(scheduler->progress, jobs[i].result);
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

static void conclude(Scheduler *scheduler, GfJob *job, json_t *outcome) {
    gf_job_conclude(scheduler->plan->desc, job, outcome);
    if (!gf_interrupt())
        gf_progress_test(scheduler->progress, job->result);
}

/* One fault ends all the tests that have not started. Those after the first say that it "repeats". */
static void conclude_waiting(Scheduler *scheduler, Group *group, const json_t *outcome) {
    for (bool first = true; arrlen(group->waiting); first = false) {
        json_t *copy = json_deep_copy(outcome);
        if (!first)
            json_object_set_new(copy, "repeats", json_true());
        conclude(scheduler, arrpop(group->waiting).job, copy);
    }
}

/* A failure at the line of the test, or with no test at the group's `rom` line. */
static json_t *failure(const Group *group, const GfJob *job, const char *text) {
    const GfJob *any = job ? job : group->waiting[0].job;
    GF_AUTO char *message =
        gf_format("%s:%d: %s", any->file->path, job ? job->test->line : gf_job_rom(any)->line, text);
    return gf_outcome_of("failed", message);
}

/* Frees the place. `outcome` is NULL for a setup that ended well, and is taken over. */
static void finish(Scheduler *scheduler, Place *place, json_t *outcome) {
    Group *group = place->group;
    if (outcome && place->stopped && strcmp(gf_json_string(outcome, "status"), "passed") != 0) {
        json_t *hang = failure(group, place->job, place->reason);
        /* A process that had to be killed has nothing to add but that it was. */
        if (json_object_get(outcome, "checks"))
            json_array_extend(json_object_get(hang, "messages"), json_object_get(outcome, "messages"));
        json_object_update_new(outcome, hang);
    }
    if (place->job) {
        json_object_set_new(outcome, "seconds", json_real(read_clock(scheduler) - place->started));
        conclude(scheduler, place->job, outcome);
    } else if (outcome) {
        conclude_waiting(scheduler, group, outcome);
        json_decref(outcome);
    } else {
        group->state = READY;
    }
    group->running--;
    place->group = NULL;
}

/* The worker has ended unasked, and its copies with it. */
static void lose_group(Scheduler *scheduler, Group *group) {
    GfError error = {.message = "the emulator's process ended before the test did"};
    gf_child_finish(&group->worker, &error);
    group->state = ENDED;
    for (Place *place = scheduler->places; place < scheduler->places + scheduler->slot_count; place++)
        if (place->group == group)
            finish(scheduler, place, failure(group, place->job, error.message));
    if (arrlen(group->waiting)) {
        json_auto_t *outcome = failure(group, NULL, error.message);
        conclude_waiting(scheduler, group, outcome);
    }
}

static void hear_from(Scheduler *scheduler, Group *group) {
    json_auto_t *message = gf_receive(group->worker.socket);
    if (!message) {
        lose_group(scheduler, group);
        return;
    }
    finish(scheduler, &scheduler->places[gf_json_integer(message, "slot")],
           json_incref(json_object_get(message, "outcome")));
}

static Group *next_group(const Scheduler *scheduler) {
    Group *fresh = NULL;
    for (Group *group = scheduler->groups; group < scheduler->groups + arrlen(scheduler->groups) && !fresh;
         group++) {
        if (group->state == READY && arrlen(group->waiting))
            return group;
        if (group->state == NOT_STARTED)
            fresh = group;
    }
    return fresh;
}

static void start(Scheduler *scheduler, int slot, Group *group) {
    Place *place = &scheduler->places[slot];
    double now = read_clock(scheduler);
    *place = (Place){.group = group, .started = now, .last_beat = now};
    scheduler->slots[slot].pid = scheduler->slots[slot].frame = 0;
    group->running++;
    if (group->state == READY) {
        place->job = arrpop(group->waiting).job;
        gf_send(group->worker.socket,
                json_pack("{sisi}", "slot", slot, "job", (int)(place->job - scheduler->plan->jobs)));
        return;
    }
    GfWorkerDesc worker = {scheduler->plan, arrlast(group->waiting).job, scheduler->slots, slot};
    GfError error;
    bool started = gf_child_start(&group->worker, gf_worker_main, &worker, &error);
    group->state = started ? SETTING_UP : ENDED;
    if (started)
        scheduler->slots[slot].pid = group->worker.pid;
    else
        finish(scheduler, place, gf_outcome_of("error", error.message));
}

static void watch(Scheduler *scheduler, int index) {
    Place *place = &scheduler->places[index];
    const GfSlot *slot = &scheduler->slots[index];
    double now = read_clock(scheduler);
    pid_t pid = slot->pid;
    if (slot->beats != place->beats) {
        place->beats = slot->beats;
        place->last_beat = now;
    }
    if (!place->group || !pid)
        return;
    if (place->stopped) {
        if (now - place->stopped > GRACE_SECONDS)
            kill(pid, SIGKILL);
        return;
    }
    int timeout =
        place->job && place->job->test->timeout ? place->job->test->timeout : scheduler->plan->desc->timeout;
    int longest = timeout ? timeout : GF_TEST_SECONDS;
    bool stalled = !timeout && now - place->last_beat > gf_hang_seconds();
    if (!gf_interrupt() && !stalled && now - place->started <= longest)
        return;
    snprintf(place->reason, sizeof place->reason,
             "the %s timed out: %s %d s, at frame %s; if it needs longer, give --timeout",
             place->job ? "test" : "setup", stalled ? "no frame ended for" : "it ran for",
             stalled ? gf_hang_seconds() : longest, GF_GROUPED(slot->frame));
    place->stopped = now;
    kill(pid, gf_interrupt() ? SIGTERM : GF_SCRIPT_STOP_SIGNAL);
}

/* Starts what can start, and handles what comes next. False when nothing is left. */
static bool step(Scheduler *scheduler) {
    for (int slot = 0; slot < scheduler->slot_count; slot++) {
        for (Group *group;
             !gf_interrupt() && !scheduler->places[slot].group && (group = next_group(scheduler));)
            start(scheduler, slot, group);
        watch(scheduler, slot);
    }
    struct pollfd *waits = NULL;
    Group **heard = NULL;
    for (Group *group = scheduler->groups; group < scheduler->groups + arrlen(scheduler->groups); group++) {
        if (group->running) {
            arrput(waits, ((struct pollfd){.fd = group->worker.socket, .events = POLLIN}));
            arrput(heard, group);
        } else if (group->worker.pid > 0 && (gf_interrupt() || !arrlen(group->waiting))) {
            gf_child_finish(&group->worker, &(GfError){0});
            group->state = ENDED;
        }
    }
    bool busy = arrlen(waits) > 0;
    if (busy && poll(waits, arrlenu(waits), WATCH_MILLISECONDS) > 0)
        for (ptrdiff_t i = 0; i < arrlen(waits); i++)
            if (waits[i].revents)
                hear_from(scheduler, heard[i]);
    arrfree(waits);
    arrfree(heard);
    return busy;
}

int gf_schedule(GfPlan *plan, const double *seconds, GfProgress *progress) {
    int jobs = plan->desc->jobs ? plan->desc->jobs : gf_cpu_count();
    Scheduler scheduler = {plan, progress, .slot_count = GF_MAX(1, GF_MIN(jobs, (int)arrlen(plan->jobs)))};
    size_t shared_size = (size_t)scheduler.slot_count * sizeof(GfSlot);
    void *shared = mmap(NULL, shared_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    scheduler.slots = gf_allocated(shared == MAP_FAILED ? NULL : shared);
    scheduler.places = gf_alloc((size_t)scheduler.slot_count, sizeof(Place));
    make_groups(&scheduler, seconds);

    gf_interrupts_catch();
    while (step(&scheduler))
        continue;
    int interrupt = gf_interrupts_release();

    for (ptrdiff_t i = 0; i < arrlen(scheduler.groups); i++)
        arrfree(scheduler.groups[i].waiting);
    arrfree(scheduler.groups);
    free(scheduler.places);
    munmap(shared, shared_size);
    return interrupt;
}
