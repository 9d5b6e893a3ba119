#include "cli/guard.h"

#include <poll.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/interrupts.h"
#include "base/watchdog.h"

enum { WATCH_MILLISECONDS = 200, GRACE_MILLISECONDS = 2000 };

typedef struct {
    const GfCommand *command;
    const GfInvocation *call;
} Job;

static void run_job(int socket, void *user) {
    const Job *job = user;
    /* The parent hears Ctrl-C too, and knows whether it is meant to be ignored. */
    signal(SIGINT, SIG_IGN);
    gf_watchdog_enable();
    GfError error = {.status = GF_CANNOT_RUN};
    gf_send(socket, job->command->run(job->call, &error) ? json_object() : gf_json_of_error(&error));
    /* Unlike a return from here, this runs what libraries and leak checkers do at a program's end. */
    exit(0);
}

static bool has_answered(const GfChild *child, int milliseconds) {
    return poll(&(struct pollfd){.fd = child->socket, .events = POLLIN}, 1, milliseconds) > 0;
}

/* NULL if the child ended without one. */
static json_t *await_answer(const GfChild *child) {
    while (!gf_interrupt())
        if (has_answered(child, WATCH_MILLISECONDS))
            return gf_receive(child->socket);
    kill(child->pid, SIGTERM);
    if (!has_answered(child, GRACE_MILLISECONDS))
        kill(child->pid, SIGKILL);
    return gf_receive(child->socket);
}

bool gf_run_guarded(const GfCommand *command, const GfInvocation *call, GfError *error) {
    GfChild child;
    gf_interrupts_catch();
    if (!gf_child_start(&child, run_job, &(Job){command, call}, error))
        return false;
    json_auto_t *answer = await_answer(&child);
    bool ended_well = gf_child_finish(&child, error);
    int interrupt = gf_interrupts_release();
    if (ended_well && answer && !json_object_get(answer, "error"))
        return true;
    gf_remove_abandoned_folders();
    if (interrupt)
        gf_end_by_interrupt(interrupt);
    if (ended_well && answer)
        return gf_error_of_json(error, answer);
    if (ended_well)
        gf_error(error, "the emulator's process ended before the command did");
    return gf_error_prefix(error, "goldframe %s", command->name);
}
