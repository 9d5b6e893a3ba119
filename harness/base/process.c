#include "base/process.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/watchdog.h"

void gf_die_with_parent(pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(GF_CANNOT_RUN);
}

bool gf_has_ended(pid_t process) {
    if (process <= 0)
        return false;
    if (kill(process, 0) != 0)
        return errno == ESRCH;
    /* In many containers nothing reaps an orphan. It keeps its id for ever, but has no program any more. */
    GF_AUTO char *program = gf_format("/proc/%d/exe", process);
    struct stat status;
    return lstat(program, &status) == 0 && readlink(program, (char[1]){0}, 1) < 0 && errno == ENOENT;
}

bool gf_child_start(GfChild *child, GfChildMain child_main, void *user, GfError *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return gf_error(error, "cannot start a worker: %s", strerror(errno));
    fflush(NULL);
    pid_t parent = getpid(), pid = fork();
    if (pid == 0) {
        gf_die_with_parent(parent);
        /* A handler of the parent's, such as cmocka's, would run the rest of the parent's job in here. */
        static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGINT, SIGTERM, SIGHUP};
        for (size_t i = 0; i < GF_COUNT(faults); i++)
            if (signal(faults[i], SIG_DFL) == SIG_IGN && faults[i] == SIGHUP)
                signal(SIGHUP, SIG_IGN); /* under nohup */
        close(ends[0]);
        child_main(ends[1], user);
        fflush(NULL);
        _exit(0);
    }
    if (pid < 0) {
        gf_error(error, "cannot start a worker: %s", strerror(errno));
        close(ends[0]);
    }
    close(ends[1]);
    *child = (GfChild){pid, ends[0]};
    return pid > 0;
}

bool gf_child_finish(GfChild *child, GfError *error) {
    /* Younger siblings hold copies of this end, so closing alone would not hang up. */
    shutdown(child->socket, SHUT_RDWR);
    close(child->socket);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child->pid, &status, 0));
    *child = (GfChild){0, -1};
    if (WIFSIGNALED(status) && WTERMSIG(status) == GF_WATCHDOG_SIGNAL)
        return gf_error(
            error, "the emulator hung: no frame ended for %d s; if it is only slow, set " GF_HANG_VARIABLE,
            gf_hang_seconds());
    if (WIFSIGNALED(status))
        return gf_error(error, "the emulator's process crashed: %s", strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) != 0)
        return gf_error(error, "the emulator's process ended with status %d", WEXITSTATUS(status));
    return true;
}

void gf_child_kill(GfChild *child) {
    if (child->pid <= 0)
        return;
    kill(child->pid, SIGKILL);
    gf_child_finish(child, &(GfError){0});
}

bool gf_send_bytes(int socket, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count =
            TEMP_FAILURE_RETRY(send(socket, (const char *)bytes + done, size - done, MSG_NOSIGNAL));
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

static bool receive_all(int socket, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(recv(socket, (char *)bytes + done, size - done, 0));
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

bool gf_send(int socket, json_t *message) {
    GF_AUTO char *text = gf_allocated(json_dumps(message, JSON_COMPACT));
    json_decref(message);
    size_t size = strlen(text);
    return gf_send_bytes(socket, &size, sizeof size) && gf_send_bytes(socket, text, size);
}

json_t *gf_receive(int socket) {
    size_t size;
    if (!receive_all(socket, &size, sizeof size))
        return NULL;
    GF_AUTO char *text = gf_realloc(NULL, size);
    return receive_all(socket, text, size) ? json_loadb(text, size, 0, NULL) : NULL;
}

int gf_cpu_count(void) {
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1;
}

double gf_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
