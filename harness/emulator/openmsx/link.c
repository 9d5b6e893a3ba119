#include "emulator/openmsx/link.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/text.h"

#define SCRIPTS(X) \
    X(link) X(machine) X(frames) X(input) X(alarms) X(tap) X(tap_flow) X(tap_named) X(tap_video)
#define DECLARE(name) extern const char gf_file_emulator_openmsx_##name##_tcl[];
#define LIST(name) gf_file_emulator_openmsx_##name##_tcl,
SCRIPTS(DECLARE)
extern const char gf_file_emulator_openmsx_settings_xml_in[];

/* The child's file descriptors, by number: link.tcl and the command line below name them too. */
enum { CALLS, LOG, ERROR_LOG, REPLIES, SETTINGS, SCRIPT, MEDIUM, EXCHANGE, FILES };
/* A message from the child is one of these, a 32-bit length, and that many bytes. */
enum { RETURNED = 'R', FAILED = 'F', ASKS = 'A', HEADER_SIZE = 5 };

struct GfLink {
    pid_t pid, owner;
    int files[FILES]; /* our ends */
    GfLinkHelper helper;
    void *user;
    uint8_t *reply; /* an stb_ds array, ended by a zero byte */
};

static bool write_whole(int file, GfBytes bytes) {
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

static uint8_t *read_whole(int file, size_t *size) {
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

static GfBytes text_bytes(const char *text) {
    return (GfBytes){(const uint8_t *)text, text ? strlen(text) : 0};
}

static bool make_files(GfLink *link, GfBytes medium, int theirs[FILES]) {
    static const char *const scripts[] = {SCRIPTS(LIST)};
    GF_AUTO char *script = gf_strdup("");
    for (size_t i = 0; i < GF_COUNT(scripts); i++) {
        GF_AUTO char *before = script;
        script = gf_format("%s%s", before, scripts[i]);
    }
    const GfBytes contents[FILES] = {[SETTINGS] = text_bytes(gf_file_emulator_openmsx_settings_xml_in),
                                     [SCRIPT] = text_bytes(script),
                                     [MEDIUM] = medium};
    for (int i = 0; i < FILES; i++) {
        int ends[2];
        if (i == CALLS || i == REPLIES) {
            /* Only a socket can be written without SIGPIPE, and only a pipe can be opened by Tcl. */
            if (i == CALLS ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)
                           : pipe2(ends, O_CLOEXEC))
                return false;
            link->files[i] = ends[0];
            theirs[i] = ends[1];
        } else {
            theirs[i] = link->files[i] = memfd_create("goldframe", MFD_CLOEXEC);
            if (theirs[i] < 0 || !write_whole(theirs[i], contents[i]))
                return false;
        }
    }
    return true;
}

static void become_openmsx(const char *program, const char *machine, int theirs[FILES], pid_t parent) {
    gf_die_with_parent(parent);
    setpgid(0, 0); /* Ctrl-C is for goldframe to handle */
    for (int i = 0; i < FILES; i++)
        theirs[i] = fcntl(theirs[i], F_DUPFD_CLOEXEC, FILES);
    for (int i = 0; i < FILES; i++)
        dup2(theirs[i], i);
    closefrom(FILES);

    /* Nothing can be made below /dev/null, not even by root. That also keeps the control socket shut. */
    static const char *const settings[][2] = {{"HOME", "/dev/null"},
                                              {"OPENMSX_HOME", "/dev/null"},
                                              {"OPENMSX_USER_DATA", "/dev/null"},
                                              {"TMPDIR", "/dev/null"},
                                              {"SDL_VIDEODRIVER", "dummy"},
                                              {"SDL_AUDIODRIVER", "dummy"},
                                              {"SDL_RENDER_DRIVER", "software"}};
    for (size_t i = 0; i < GF_COUNT(settings); i++)
        setenv(settings[i][0], settings[i][1], true);
    execl(program, program, "-setting", "/proc/self/fd/4", "-script", "/proc/self/fd/5", "-machine", machine,
          (char *)NULL);
    dprintf(ERROR_LOG, "cannot run %s: %s\n", program, strerror(errno));
    _exit(GF_CANNOT_RUN);
}

GfLink *gf_link_open(const char *program, const char *machine, GfBytes medium, GfLinkHelper helper,
                     void *user, GfError *error) {
    GfLink *link = gf_alloc(1, sizeof *link);
    *link = (GfLink){.pid = -1, .owner = getpid(), .helper = helper, .user = user};
    int theirs[FILES];
    for (int i = 0; i < FILES; i++)
        theirs[i] = link->files[i] = -1;
    if (make_files(link, medium, theirs))
        link->pid = fork();
    if (link->pid == 0)
        become_openmsx(program, machine, theirs, link->owner);
    if (link->pid < 0)
        gf_error(error, "cannot start openMSX: %s", strerror(errno));
    close(theirs[CALLS]);
    close(theirs[REPLIES]);
    if (link->pid > 0)
        return link;
    gf_link_close(link);
    return NULL;
}

void gf_link_close(GfLink *link) {
    if (!link)
        return;
    if (link->pid > 0 && link->owner == getpid()) {
        kill(link->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(link->pid, NULL, 0));
    }
    for (int i = 0; i < FILES; i++)
        close(link->files[i]);
    arrfree(link->reply);
    free(link);
}

/* openMSX says why it gives up on the last line that it prints. */
static bool report_end(const GfLink *link, GfError *error) {
    size_t size;
    GF_AUTO char *log = (char *)read_whole(link->files[ERROR_LOG], &size);
    const char *fatal = log ? strstr(log, "Fatal error: ") : NULL, *last = "";
    for (char *rest = fatal ? NULL : log, *line; rest && (line = gf_next_line(&rest));)
        last = *line ? line : last;
    return gf_error(error, "openMSX ended unexpectedly; its last words were: %.1000s", fatal ? fatal : last);
}

static bool receive(const GfLink *link, uint8_t *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(read(link->files[REPLIES], bytes + done, size - done));
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

static void add_word(uint8_t **message, GfBytes word) {
    uint8_t *at = arraddnptr(*message, 4 + word.size);
    for (int i = 0; i < 4; i++)
        at[i] = (uint8_t)(word.size >> 8 * i);
    if (word.size)
        memcpy(at + 4, word.data, word.size);
}

/* A call is a count of words, then each word's 32-bit length and bytes. */
static bool send_call(const GfLink *link, const char *procedure, const char *types, va_list *arguments) {
    uint8_t *message = NULL;
    arrput(message, (uint8_t)(1 + strlen(types)));
    add_word(&message, text_bytes(procedure));
    for (const char *type = types; *type; type++) {
        char number[16];
        if (*type == 'i')
            snprintf(number, sizeof number, "%d", va_arg(*arguments, int));
        add_word(&message, *type == 'b'
                               ? va_arg(*arguments, GfBytes)
                               : text_bytes(*type == 's' ? va_arg(*arguments, const char *) : number));
    }
    bool sent = gf_send_bytes(link->files[CALLS], message, arrlenu(message));
    arrfree(message);
    return sent;
}

static bool await_reply(GfLink *link, GfError *error) {
    for (bool helped = true;;) {
        uint8_t header[HEADER_SIZE];
        if (!receive(link, header, sizeof header))
            return report_end(link, error);
        size_t size = gf_le32(header + 1);
        arrsetlen(link->reply, size + 1);
        link->reply[size] = 0;
        if (!receive(link, link->reply, size))
            return report_end(link, error);
        if (header[0] != ASKS)
            return helped && (header[0] == RETURNED || gf_error(error, "%s", (char *)link->reply));

        GF_AUTO uint8_t *question = gf_memdup(link->reply, size + 1);
        helped = helped && link->helper(link->user, (GfBytes){question, size}, error);
        const uint8_t no_words = 0;
        if (!gf_send_bytes(link->files[CALLS], &no_words, 1))
            return report_end(link, error);
    }
}

bool gf_link_call(GfLink *link, GfError *error, const char *procedure, const char *types, ...) {
    va_list arguments;
    va_start(arguments, types);
    bool sent = send_call(link, procedure, types, &arguments);
    va_end(arguments);
    return sent ? await_reply(link, error) : report_end(link, error);
}

GfBytes gf_link_reply(const GfLink *link) {
    return (GfBytes){link->reply, arrlenu(link->reply) - 1};
}

uint8_t *gf_link_read_file(const GfLink *link, GfLinkFile file, size_t *size, GfError *error) {
    /* Each picture and state adds warnings about the missing home to the logs, which would grow for ever. */
    for (int log = LOG; log <= ERROR_LOG; log++)
        if (ftruncate(link->files[log], 0) == 0)
            lseek(link->files[log], 0, SEEK_SET);
    uint8_t *data = read_whole(link->files[MEDIUM + file], size);
    if (!data)
        gf_error(error, "cannot read what openMSX wrote: %s", strerror(errno));
    return data;
}

bool gf_link_write_file(const GfLink *link, GfLinkFile file, GfBytes bytes, GfError *error) {
    return write_whole(link->files[MEDIUM + file], bytes) ||
           gf_error(error, "cannot pass a file to openMSX: %s", strerror(errno));
}
