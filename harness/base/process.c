#include "base/process.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/descriptors.h"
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

static bool cannot_start(GfError *error) {
    return gf_error(error, "cannot start a worker: %s", strerror(errno));
}

/* Leaves alone a signal that is ignored on purpose, as SIGHUP is under nohup. */
static void drop_handler(int number) {
    if (signal(number, SIG_DFL) == SIG_IGN)
        signal(number, SIG_IGN);
}

static void leave_parent(pid_t parent) {
    gf_die_with_parent(parent);
    gf_watchdog_after_fork();
    /* A handler of the parent's, such as cmocka's, would run the rest of the parent's job in here. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGINT, SIGTERM};
    for (size_t i = 0; i < GF_COUNT(faults); i++)
        signal(faults[i], SIG_DFL);
    drop_handler(SIGHUP);
}

void gf_run_in_fork(void (*job)(void *user), void *user) {
    pid_t parent = getpid(), pid = fork();
    if (pid == 0) {
        leave_parent(parent);
        job(user);
        _exit(0);
    }
    if (pid > 0)
        TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
}

static _Noreturn void become_child(pid_t parent, int socket, GfChildMain child_main, void *user) {
    leave_parent(parent);
    child_main(socket, user);
    fflush(NULL);
    _exit(0);
}

bool gf_child_start(GfChild *child, GfChildMain child_main, void *user, GfError *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return cannot_start(error);
    fflush(NULL);
    pid_t parent = getpid(), pid = fork();
    if (pid == 0) {
        close(ends[0]);
        become_child(parent, ends[1], child_main, user);
    }
    if (pid < 0) {
        cannot_start(error);
        close(ends[0]);
    }
    close(ends[1]);
    *child = (GfChild){pid, ends[0]};
    return pid > 0;
}

bool gf_receive_bytes(int socket, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(read(socket, (char *)bytes + done, size - done));
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

bool gf_child_request(int socket, GfChild *child, GfError *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return cannot_start(error);
    gf_send_descriptors(socket, &ends[1], 1);
    close(ends[1]);
    /* If the request was lost or the fork failed, nobody holds the other end now, and this returns at once.
     */
    pid_t pid;
    if (!gf_receive_bytes(ends[0], &pid, sizeof pid)) {
        close(ends[0]);
        return gf_error(error, "cannot start a worker: the process to copy has ended, or cannot fork");
    }
    *child = (GfChild){pid, ends[0]};
    return true;
}

/* A fork whose parent is this process's parent. It skips the C library's handlers of a fork, which is safe in
   a process with one thread, as every child is. With no other argument, their order on each CPU does not
   matter. */
static pid_t fork_sibling(void) {
    return (pid_t)syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0);
}

bool gf_child_grant(int socket, GfChildMain child_main, void *user) {
    pid_t requester;
    int attached;
    int received = gf_receive_descriptors(socket, &requester, &attached, 1);
    if (received < 0)
        return false;
    if (received == 0)
        return true; /* there was no room for another descriptor, and the requester sees it closed */

    bool is_for_parent = requester == getppid();
    pid_t parent = is_for_parent ? requester : getpid();
    pid_t pid = is_for_parent ? fork_sibling() : fork();
    if (pid == 0) {
        close(socket);
        pid = getpid();
        gf_send_bytes(attached, &pid, sizeof pid);
        become_child(parent, attached, child_main, user);
    }
    close(attached);
    return true;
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

void gf_reap_children(pid_t **children, bool waits) {
    for (ptrdiff_t i = arrlen(*children) - 1; i >= 0; i--)
        if (TEMP_FAILURE_RETRY(waitpid((*children)[i], NULL, waits ? 0 : WNOHANG)) != 0)
            arrdelswap(*children, i);
    if (arrlen(*children) == 0)
        arrfree(*children);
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

typedef struct {
    size_t size;
    size_t is_error; /* as wide as `size`, so that no padding is sent */
} Header;

static bool send_framed(int socket, Header header, const void *bytes) {
    if (!gf_send_bytes(socket, &header, sizeof header))
        return false;
    return gf_send_bytes(socket, bytes, header.size);
}

bool gf_send_message(int socket, const void *bytes, size_t size) {
    return send_framed(socket, (Header){.size = size}, bytes);
}

bool gf_send_error(int socket, const GfError *error) {
    return send_framed(socket, (Header){.size = sizeof *error, .is_error = true}, error);
}

void gf_send_answer(int socket, bool succeeded, const GByteArray *answer, const GfError *error) {
    if (succeeded)
        gf_send_message(socket, answer->data, answer->len);
    else
        gf_send_error(socket, error);
}

bool gf_receive_message_or_error(int socket, GBytes **message, GfError *error) {
    Header header;
    if (!gf_receive_bytes(socket, &header, sizeof header))
        return false;
    if (header.is_error)
        return gf_receive_bytes(socket, error, sizeof *error);
    g_autofree void *bytes = g_malloc(header.size);
    if (!gf_receive_bytes(socket, bytes, header.size))
        return false;
    *message = g_bytes_new_take(g_steal_pointer(&bytes), header.size);
    return true;
}

GBytes *gf_receive_message(int socket, GfError *error) {
    GBytes *message = NULL;
    if (!gf_receive_message_or_error(socket, &message, error))
        gf_error(error, "the emulator's process ended with no answer");
    return message;
}

GBytes *gf_child_collect(GfChild *child, const char *job, GfError *error) {
    g_autoptr(GBytes) message = NULL;
    if (!gf_receive_message_or_error(child->socket, &message, error))
        gf_error(error, "the emulator's process ended before the %s did", job);
    if (!gf_child_finish(child, error))
        return NULL;
    return g_steal_pointer(&message);
}

int gf_wait_for_message(const int *sockets, size_t count, int milliseconds) {
    GF_AUTO struct pollfd *waits = gf_alloc(count, sizeof *waits);
    for (size_t i = 0; i < count; i++)
        waits[i] = (struct pollfd){.fd = sockets[i], .events = POLLIN};
    while (poll(waits, count, milliseconds) <= 0)
        if (milliseconds != GF_WAIT_FOREVER)
            return -1;
    int ready = 0;
    while (!waits[ready].revents)
        ready++;
    return ready;
}

bool gf_has_threads(void) {
    /* A folder has two links, and one more for each folder in it. */
    struct stat threads;
    return stat("/proc/self/task", &threads) == 0 && threads.st_nlink > 3;
}

/* Before GLib 2.78, g_get_num_processors counts the CPUs that the process may not use too. */
int gf_cpu_count(void) {
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1;
}

double gf_seconds(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}
