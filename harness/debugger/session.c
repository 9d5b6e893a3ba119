#include "debugger/session.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/watchdog.h"
#include "debugger/gdb/connection.h"
#include "debugger/gdb/server.h"
#include "debugger/gdb/symbol_file.h"
#include "debugger/monitor.h"
#include "debugger/opening.h"
#include "report/output/text.h"

typedef struct {
    const GfDebugDesc *desc;
    GfGdbLink link; /* open from the start if gdb has started goldframe */
    GfDebugger debugger;
    const GfGdbTarget *target;
    char *folder, *symbol_file;
} Session;

/* The process that Ctrl-C ends. Once gdb has the terminal there is none, and checkpoints never are. */
static volatile pid_t interruptible;

static void on_interrupt(int number) {
    if (getpid() != interruptible)
        return;
    signal(number, SIG_DFL);
    raise(number);
}

static void ignore_signal(int number) {
    (void)number;
}

static void keep_link_alive(void *link) {
    gf_gdb_link_keep_alive(link);
}

static void serve(Session *session) {
    gf_machine_heartbeat(session->debugger.machine, keep_link_alive, &session->link);
    gf_gdb_serve(&session->link, &session->debugger, session->target, session->symbol_file);
    gf_machine_heartbeat(session->debugger.machine, NULL, NULL);
}

/* It takes -1 too, for a connection that failed. */
static bool serve_socket(Session *session, int socket) {
    if (socket < 0)
        return false;
    gf_gdb_link_open(&session->link, socket, socket);
    serve(session);
    gf_gdb_link_close(&session->link);
    close(socket);
    return true;
}

static bool launch_and_serve(Session *session, GfError *error) {
    GfGdbLaunch launch = {.program = session->desc->gdb,
                          .target = session->target,
                          .symbol_file = session->symbol_file,
                          .folder = session->folder,
                          .arguments = session->desc->gdb_arguments};
    interruptible = 0;
    pid_t gdb = 0;
    bool has_served = serve_socket(session, gf_gdb_launch(&launch, &gdb, error));
    int status = 0;
    if (gdb > 0)
        waitpid(gdb, &status, 0);
    if (!has_served)
        return false;
    return status == 0 || gf_fail_silently(error, GF_FAILED);
}

static bool meet_gdb(Session *session, GfError *error) {
    session->symbol_file = gf_gdb_symbol_file(gf_machine_symbols(session->debugger.machine), session->target,
                                              session->folder, error);
    if (!session->symbol_file)
        return false;
    if (session->desc->port != GF_NO_PORT)
        return serve_socket(session, gf_gdb_await_on_port(session->desc->port, error));
    if (!session->desc->uses_stdio)
        return launch_and_serve(session, error);
    serve(session);
    return true;
}

static bool go_to_failure(GfDebugger *debugger, const GfOpenTest *test, GfError *error) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s\nOpening it at ", test->message);
    if (!gf_debugger_go_to_failure(debugger, test, error) || !gf_monitor_where(debugger, text, error))
        return false;
    gf_print_plain(stdout, text->str, "");
    fflush(stdout);
    return true;
}

/* `test` is NULL for a ROM. */
static bool debug_machine(Session *session, GfMachine *machine, const GfOpenTest *test, GfError *error) {
    session->target = gf_gdb_target(gf_main_cpu(gf_machine_console(machine)));
    if (!session->target)
        return gf_error(
            error, "goldframe debug knows the CPUs of the Mega Drive, the GBA and the MSX, and no other");
    if (!gf_debugger_open(&session->debugger, machine, error))
        return false;
    if (test && !go_to_failure(&session->debugger, test, error))
        return false;
    session->folder = gf_make_temp_folder(error);
    if (!session->folder)
        return false;
    bool succeeded = meet_gdb(session, error);
    gf_remove_tree(session->folder);
    return succeeded;
}

static bool debug_rom(Session *session, GfError *error) {
    const GfRunDesc *run = &session->desc->run;
    GfMachineDesc desc = run->machine;
    desc.rom = run->paths[0];
    GfMachine *machine = gf_machine_open_with_input(&desc, run->input, run->replay, error);
    if (!machine)
        return false;
    bool succeeded = debug_machine(session, machine, NULL, error);
    gf_close(machine);
    return succeeded;
}

static bool debug_test(Session *session, GfError *error) {
    GfOpenTest test = {.checkpoints = GF_CHECKPOINTS_DENSE};
    if (session->desc->uses_stdio) {
        test.beat = keep_link_alive;
        test.beat_user = &session->link;
    }
    bool succeeded = gf_test_open(&test, &session->desc->run, error);
    if (succeeded)
        succeeded = debug_machine(session, test.machine, &test, error);
    gf_test_close(&test);
    return succeeded;
}

/* Whatever a core, a test or goldframe prints must not reach gdb as a packet. */
static void take_over_stdio(GfGdbLink *link) {
    gf_gdb_link_open(link, STDIN_FILENO, fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

bool gf_debug(const GfDebugDesc *desc, GfError *error) {
    interruptible = getpid();
    signal(SIGINT, on_interrupt);
    /* A handler, unlike SIG_IGN, does not pass on to gdb. A write to a gdb that has gone then just fails. */
    signal(SIGPIPE, ignore_signal);
    gf_watchdog_enable();
    Session session = {.desc = desc};
    if (desc->uses_stdio)
        take_over_stdio(&session.link);
    bool succeeded =
        gf_names_tests(desc->run.paths[0]) ? debug_test(&session, error) : debug_rom(&session, error);
    if (desc->uses_stdio)
        gf_gdb_link_close(&session.link);
    gf_debugger_close(&session.debugger);
    free(session.symbol_file);
    free(session.folder);
    return succeeded;
}
