#include "emulator/openmsx/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/text.h"

/* In the order in which they are loaded. Each uses only those before it. */
// clang-format off
#define SCRIPTS(X) \
    X(link) X(hooks) X(cpu) X(memory) X(vdp) X(frames) X(display) X(input) X(notices) X(machine) X(stops) \
    X(breakpoints) X(calls) X(samples) X(forks) \
    X(faults) X(check_machine) X(check_rom) X(check_stack) X(check_ram) X(check_ram_flags) X(check_registers) X(check_races) X(checks) \
    X(tap_markers) X(tap_interrupts) X(tap_code) X(tap_flow) X(tap_named) X(tap_video) X(tap_sound) X(tap) \
    X(session)
// clang-format on
#define DECLARE(name) extern const char gf_file_emulator_openmsx_tcl_##name##_tcl[];
#define LIST(name) gf_file_emulator_openmsx_tcl_##name##_tcl,
SCRIPTS(DECLARE)
extern const char gf_file_emulator_openmsx_settings_xml_in[];
extern const char gf_openmsx_plugin[];
extern const unsigned gf_openmsx_plugin_size;

/* For a child's forks to end, which they do unless a checkpoint still needs one. */
enum { FORKS_END_MILLISECONDS = 100 };

static bool replace_contents(int file, GfByteView bytes) {
    if (ftruncate(file, 0) != 0)
        return false;
    for (size_t done = 0; done < bytes.size;) {
        ssize_t count = pwrite(file, bytes.data + done, bytes.size - done, (off_t)done);
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

static uint8_t *read_contents(int file, size_t *size) {
    struct stat status;
    if (fstat(file, &status) != 0)
        return NULL;
    *size = (size_t)status.st_size;
    uint8_t *data = gf_alloc(*size + 1, 1);
    if (pread(file, data, *size, 0) == status.st_size)
        return data;
    free(data);
    return NULL;
}

/* Only a socket can be written without SIGPIPE, and only a pipe can be opened by Tcl. */
static bool make_file(GfOpenMsxFile file, GfByteView contents, int *ours, int *theirs) {
    int ends[2] = {-1, -1};
    int status = 0;
    if (file == GF_OPENMSX_CALLS || file == GF_OPENMSX_FORKS)
        status = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
    else if (file == GF_OPENMSX_REPLIES)
        status = pipe2(ends, O_CLOEXEC);
    else
        ends[0] = ends[1] = memfd_create("goldframe", MFD_CLOEXEC);
    *ours = ends[0];
    *theirs = ends[1];
    if (status != 0 || *ours < 0)
        return false;
    return contents.size == 0 ? true : replace_contents(*ours, contents);
}

static bool make_files(GfOpenMsxChild *child, GfByteView medium, int theirs[GF_OPENMSX_FILES]) {
    GF_AUTO char *script = g_strconcat(SCRIPTS(LIST) NULL);
    const char *settings = gf_file_emulator_openmsx_settings_xml_in;
    const GfByteView contents[GF_OPENMSX_FILES] = {
        [GF_OPENMSX_SETTINGS] = {(const uint8_t *)settings, strlen(settings)},
        [GF_OPENMSX_SCRIPT] = {(const uint8_t *)script, strlen(script)},
        [GF_OPENMSX_PLUGIN] = {(const uint8_t *)gf_openmsx_plugin, gf_openmsx_plugin_size},
        [GF_OPENMSX_MEDIUM] = medium};
    for (GfOpenMsxFile file = 0; file < GF_OPENMSX_FILES; file++)
        if (!make_file(file, contents[file], &child->files[file], &theirs[file]))
            return false;
    return true;
}

static void become_openmsx(const char *program, const char *machine, int theirs[GF_OPENMSX_FILES],
                           pid_t parent) {
    gf_die_with_parent(parent);
    setpgid(0, 0); /* Ctrl-C is for goldframe to handle */
    for (int i = 0; i < GF_OPENMSX_FILES; i++)
        theirs[i] = fcntl(theirs[i], F_DUPFD_CLOEXEC, GF_OPENMSX_FILES);
    for (int i = 0; i < GF_OPENMSX_FILES; i++)
        dup2(theirs[i], i);
    closefrom(GF_OPENMSX_FILES);

    /* Nothing can be made below /dev/null, not even by root. That also keeps the control socket shut. */
    static const char *const settings[][2] = {
        {"HOME", "/dev/null"},
        {"OPENMSX_HOME", "/dev/null"},
        {"OPENMSX_USER_DATA", "/dev/null"},
        {"TMPDIR", "/dev/null"},
        /* Freed memory is overwritten, or peek.c could take a deleted machine for the running one. */
        {"MALLOC_PERTURB_", "255"},
        /* From version 20 openMSX needs OpenGL, but its raw screenshots are drawn by the
           CPU. So it gets a window off the screen, and a Mesa that draws nothing. */
        {"SDL_VIDEODRIVER", "offscreen"},
        {"LP_NUM_THREADS", "0"},
        {"GALLIUM_NOOP", "1"},
        {"MESA_SHADER_CACHE_DISABLE", "true"},
        {"SDL_FRAMEBUFFER_ACCELERATION", "0"},
        {"SDL_AUDIODRIVER", "dummy"},
        {"SDL_RENDER_DRIVER", "software"}};
    for (size_t i = 0; i < GF_COUNT(settings); i++)
        setenv(settings[i][0], settings[i][1], true);
    execl(program, program, "-setting", "/proc/self/fd/8", "-script", "/proc/self/fd/9", "-machine", machine,
          (char *)NULL);
    dprintf(GF_OPENMSX_ERROR_LOG, "cannot run %s: %s\n", program, strerror(errno));
    _exit(GF_CANNOT_RUN);
}

static void close_files(const GfOpenMsxChild *child) {
    for (int i = 0; i < GF_OPENMSX_FILES; i++)
        close(child->files[i]);
}

static void clear_files(GfOpenMsxChild *child, int theirs[GF_OPENMSX_FILES]) {
    *child = (GfOpenMsxChild){.owner = getpid()};
    for (int i = 0; i < GF_OPENMSX_FILES; i++)
        theirs[i] = child->files[i] = -1;
}

static void close_their_ends(const int theirs[GF_OPENMSX_FILES]) {
    close(theirs[GF_OPENMSX_CALLS]);
    close(theirs[GF_OPENMSX_REPLIES]);
    close(theirs[GF_OPENMSX_FORKS]);
}

bool gf_openmsx_child_start(GfOpenMsxChild *child, const char *program, const char *machine,
                            GfByteView medium, GfError *error) {
    int theirs[GF_OPENMSX_FILES];
    clear_files(child, theirs);
    pid_t pid = -1;
    if (make_files(child, medium, theirs))
        pid = fork();
    if (pid == 0)
        become_openmsx(program, machine, theirs, child->owner);
    if (pid < 0) {
        gf_error(error, "cannot start openMSX: %s", strerror(errno));
        close_files(child);
    } else {
        child->pid = pid;
    }
    close_their_ends(theirs);
    return pid > 0;
}

int gf_openmsx_child_offer_socket(GfOpenMsxChild *child) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    bool is_sent = gf_send_descriptors(child->files[GF_OPENMSX_FORKS], &ends[1], 1);
    close(ends[1]);
    child->has_forked |= is_sent;
    if (is_sent)
        return ends[0];
    close(ends[0]);
    return -1;
}

bool gf_openmsx_child_copy(GfOpenMsxChild *child, int parked, GfError *error) {
    int theirs[GF_OPENMSX_FILES];
    clear_files(child, theirs);
    bool ok = true;
    for (GfOpenMsxFile file = 0; ok && file < GF_OPENMSX_OWN_FILES; file++)
        ok = make_file(file, (GfByteView){0}, &child->files[file], &theirs[file]);
    if (ok)
        ok = gf_send_descriptors(parked, theirs, GF_OPENMSX_OWN_FILES);
    if (!ok) {
        gf_error(error, "cannot copy openMSX: %s", strerror(errno));
        close_files(child);
    }
    close_their_ends(theirs);
    child->pid = ok ? -1 : 0;
    child->is_copy = true;
    return ok;
}

/* Other forks of goldframe hold this end too, so closing it would not hang up. */
static void end_child(const GfOpenMsxChild *child) {
    shutdown(child->files[GF_OPENMSX_CALLS], SHUT_RDWR);
    if (child->is_copy)
        return;
    if (child->has_forked)
        poll(&(struct pollfd){.fd = child->files[GF_OPENMSX_REPLIES]}, 1, FORKS_END_MILLISECONDS);
    gf_child_kill(&(GfChild){child->pid, .socket = -1});
}

void gf_openmsx_child_close(GfOpenMsxChild *child) {
    if (!child->pid)
        return;
    if (child->owner == getpid())
        end_child(child);
    close_files(child);
    child->pid = 0;
}

/* openMSX says why it gives up in a fatal error, or else on the last line that it prints. */
static const char *last_words(char *log) {
    const char *fatal = strstr(log, "Fatal error: ");
    if (fatal)
        return fatal;
    char *line_break = strrchr(g_strchomp(log), '\n');
    return g_strchug(line_break ? line_break + 1 : log);
}

bool gf_openmsx_child_ended(const GfOpenMsxChild *child, GfError *error) {
    size_t size;
    GF_AUTO char *log = (char *)read_contents(child->files[GF_OPENMSX_ERROR_LOG], &size);
    const char *words = log ? last_words(log) : "";
    gf_error(error, "openMSX ended unexpectedly; its last words were: %.1000s", words);
    if (strstr(words, "create window") || strstr(words, "openGL"))
        gf_error_append(error, "; from version 20 it needs Mesa's EGL: install Debian's libegl1");
    return false;
}

static void empty_log(int log) {
    if (ftruncate(log, 0) == 0)
        lseek(log, 0, SEEK_SET);
}

uint8_t *gf_openmsx_read_file(const GfOpenMsxChild *child, GfOpenMsxFile file, size_t *size, GfError *error) {
    /* Each picture and state adds warnings about the missing home to the logs, which would grow for ever. */
    empty_log(child->files[GF_OPENMSX_LOG]);
    empty_log(child->files[GF_OPENMSX_ERROR_LOG]);
    uint8_t *data = read_contents(child->files[file], size);
    if (!data)
        gf_error(error, "cannot read what openMSX wrote: %s", strerror(errno));
    return data;
}

bool gf_openmsx_write_file(const GfOpenMsxChild *child, GfOpenMsxFile file, GfByteView bytes,
                           GfError *error) {
    if (replace_contents(child->files[file], bytes))
        return true;
    return gf_error(error, "cannot pass a file to openMSX: %s", strerror(errno));
}
