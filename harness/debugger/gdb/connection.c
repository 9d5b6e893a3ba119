#include "debugger/gdb/connection.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/text.h"

extern const char gf_file_debugger_gdb_start_gdb_in[];

enum { LOOK_MILLISECONDS = 100 };

static int listen_at(const struct sockaddr *address, socklen_t size, const char *name, GfError *error) {
    int listener = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (bind(listener, address, size) == 0 && listen(listener, 1) == 0)
        return listener;
    gf_error(error, "cannot wait for gdb on %s: %s", name, strerror(errno));
    close(listener);
    return -1;
}

/* Closes the listener. */
static int accept_one(int listener, GfError *error) {
    int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (connection < 0)
        gf_error(error, "gdb could not connect: %s", strerror(errno));
    close(listener);
    return connection;
}

int gf_gdb_await_on_port(int port, GfError *error) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    GF_AUTO char *name = gf_format("port %d", port);
    int listener = listen_at((struct sockaddr *)&address, sizeof address, name, error);
    if (listener < 0)
        return -1;
    getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    printf("Waiting for gdb: target remote 127.0.0.1:%d\n", ntohs(address.sin_port));
    fflush(stdout);
    int connection = accept_one(listener, error);
    /* Each step is several small packets, and none may wait for the next. */
    setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return connection;
}

static bool knows_target(const char *program, const GfGdbTarget *target) {
    GF_AUTO char *command = gf_format("set architecture %s", target->architecture);
    const char *arguments[] = {program, "-nx", "-batch", "-ex", command, NULL};
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    int status;
    return g_spawn_sync(NULL, (char **)arguments, NULL, flags, NULL, NULL, NULL, NULL, &status, NULL) &&
           status == 0;
}

static const char *find_gdb(const GfGdbTarget *target, GfError *error) {
    for (const char *const *program = target->programs; *program; program++)
        if (knows_target(*program, target))
            return *program;
    gf_error(error, "no gdb on PATH can debug the %s; install gdb-multiarch, or name your SDK's with --gdb",
             target->cpu->name);
    return NULL;
}

static void end_with_parent(void *parent) {
    gf_die_with_parent(*(const pid_t *)parent);
}

static bool start_gdb(const GfGdbLaunch *launch, const char *socket_path, pid_t *gdb, GfError *error) {
    const char *program = launch->program ? launch->program : find_gdb(launch->target, error);
    if (!program)
        return false;
    GF_AUTO char *script = gf_path_join(launch->folder, "start.gdb");
    const char *text = gf_file_debugger_gdb_start_gdb_in;
    if (!gf_write_file(script, text, strlen(text), error))
        return false;
    GF_AUTO char *connect = gf_format("target remote %s", socket_path);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, program, "-q", launch->symbol_file, "-x", script, "-ex", connect, NULL);
    g_strv_builder_addv(builder, (const char **)launch->arguments);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autoptr(GError) failure = NULL;
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CHILD_INHERITS_STDIN;
    if (g_spawn_async(NULL, arguments, NULL, flags, end_with_parent, &(pid_t){getpid()}, gdb, &failure))
        return true;
    return gf_error(error, "cannot start gdb: %s", failure->message);
}

static bool has_exited(pid_t child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static int launch_through(const GfGdbLaunch *launch, int folder, pid_t *gdb, GfError *error) {
    /* The folder's own path may be too long for a socket, or hold a colon, which gdb takes for a port's. */
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/%d/fd/%d/socket", (int)getpid(), folder);
    int listener = listen_at((struct sockaddr *)&address, sizeof address, launch->folder, error);
    if (listener < 0)
        return -1;
    bool is_coming = start_gdb(launch, address.sun_path, gdb, error);
    while (is_coming && gf_wait_for_message(&listener, 1, LOOK_MILLISECONDS) < 0)
        if (has_exited(*gdb))
            is_coming = gf_error(error, "gdb ended before it had connected");
    if (is_coming)
        return accept_one(listener, error);
    close(listener);
    return -1;
}

int gf_gdb_launch(const GfGdbLaunch *launch, pid_t *gdb, GfError *error) {
    int folder = open(launch->folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    int connection = launch_through(launch, folder, gdb, error);
    close(folder);
    return connection;
}
