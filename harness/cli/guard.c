#include "cli/guard.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/interrupts.h"
#include "base/process.h"
#include "base/watchdog.h"

enum { WATCH_MILLISECONDS = 200, GRACE_MILLISECONDS = 2000, REPORT_MILLISECONDS = 30000 };

typedef struct {
    const GfCommand *command;
    const GfInvocation *call;
} GuardedCommand;

/* A command that failed is an answer like any other, so that it can be told from a child that failed. */
typedef struct {
    bool succeeded;
    GfError error;
} Answer;

static void run_command(int socket, void *user) {
    const GuardedCommand *guarded = user;
    /* The parent hears Ctrl-C too, and knows whether it is meant to be ignored. */
    signal(SIGINT, SIG_IGN);
    gf_watchdog_enable();
    Answer answer = {.error.status = GF_CANNOT_RUN};
    answer.succeeded = guarded->command->run(guarded->call, &answer.error);
    gf_send_message(socket, &answer, sizeof answer);
    /* Unlike a return from here, this runs what libraries and leak checkers do at a program's end. */
    exit(0);
}

/* Returns once the child has answered or ended. After an interrupt it is asked to end, and then made to. */
static void wait_for_command(const GfCommand *command, const GfChild *child) {
    while (!gf_interrupt())
        if (gf_wait_for_message(&child->socket, 1, WATCH_MILLISECONDS) == 0)
            return;
    kill(child->pid, SIGTERM);
    /* One signal may come twice, as from `timeout`. A later one ends the wait. */
    g_usleep(command->reports_on_interrupt ? WATCH_MILLISECONDS * G_TIME_SPAN_MILLISECOND : 0);
    int grace = command->reports_on_interrupt ? REPORT_MILLISECONDS : GRACE_MILLISECONDS;
    if (gf_wait_for_message(&child->socket, 1, grace) < 0)
        kill(child->pid, SIGKILL);
}

/* As `head` does once it has enough. That ends the child by SIGPIPE, which is no crash. */
static bool has_reader_left(const GfError *ending) {
    struct pollfd output = {.fd = STDOUT_FILENO};
    return g_str_has_suffix(ending->message, strsignal(SIGPIPE)) && poll(&output, 1, 0) == 1 &&
           (output.revents & POLLERR);
}

bool gf_run_guarded(const GfCommand *command, const GfInvocation *call, GfError *error) {
    GfChild child;
    gf_interrupts_catch();
    if (!gf_child_start(&child, run_command, &(GuardedCommand){command, call}, error))
        return false;
    wait_for_command(command, &child);
    g_autoptr(GBytes) message = gf_child_collect(&child, "command", error);
    const Answer *answer = message ? g_bytes_get_data(message, NULL) : NULL;
    int interrupt = gf_interrupts_release();
    if (answer && answer->succeeded)
        return true;
    gf_remove_abandoned_folders();
    if (interrupt)
        gf_end_by_interrupt(interrupt);
    if (!answer && has_reader_left(error))
        return gf_fail_silently(error, GF_CANNOT_RUN);
    if (!answer)
        return gf_error_prefix(error, "goldframe %s", command->name);
    *error = answer->error;
    return false;
}
