/* Forks of openMSX. A parked fork holds the machine as it stood, and
   forks a running copy for each process of goldframe that asks. tcl/forks.tcl uses it.

   Each process waits for its own forks before it ends, so that none is left to init. */
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "emulator/openmsx/files.h"
#include "emulator/openmsx/plugin/commands.h"

enum { COPIES_BEFORE_PREPARING = 2 };

static int copies;
static int listener = -1; /* in a parked fork, the socket on which copies are asked for */

static void reap_ended_forks(void) {
    while (waitpid(-1, NULL, WNOHANG) > 0)
        continue;
}

static _Noreturn void end_after_forks(void) {
    while (wait(NULL) > 0 || errno == EINTR)
        continue;
    _exit(0);
}

/* A copy is no child of its goldframe, and may be hung or in a long run when that ends. */
static void *end_at_hang_up(void *unused) {
    (void)unused;
    while (poll(&(struct pollfd){GF_OPENMSX_CALLS, .events = POLLRDHUP}, 1, -1) < 1)
        continue;
    end_after_forks();
}

static int answer(Tcl_Interp *tcl, int value) {
    Tcl_SetObjResult(tcl, Tcl_NewIntObj(value));
    return TCL_OK;
}

/* Gives what fork does. */
static int fork_to_park(void *user, Tcl_Interp *tcl, int count, Tcl_Obj *const words[]) {
    (void)user, (void)count, (void)words;
    reap_ended_forks();
    pid_t asker;
    if (gf_receive_descriptors(GF_OPENMSX_FORKS, &asker, &listener, 1) != 1)
        return answer(tcl, -1);
    copies = 0;
    pid_t pid = fork();
    if (pid != 0)
        close(listener);
    return answer(tcl, pid);
}

static void become_copy(const int files[GF_OPENMSX_OWN_FILES], pid_t asker) {
    close(listener);
    for (int i = 0; i < GF_OPENMSX_OWN_FILES; i++)
        dup2(files[i], i);
    /* Under Yama, only an ancestor could read the frames in this process's memory. */
    prctl(PR_SET_PTRACER, asker);
    pthread_t thread;
    if (pthread_create(&thread, NULL, end_at_hang_up, NULL) != 0)
        _exit(1);
}

/* For the parked fork. In each copy it gives the process's id. In the parked fork itself it returns only
   once, with 0, when it has made enough copies for it to pay to prepare for more. */
static int await_copies(void *user, Tcl_Interp *tcl, int count, Tcl_Obj *const words[]) {
    (void)user, (void)count, (void)words;
    /* The files of the process that parked must close when that ends. Their numbers stay taken. */
    for (int i = 0; i < GF_OPENMSX_OWN_FILES; i++)
        dup2(GF_OPENMSX_SETTINGS, i);
    for (;;) {
        if (++copies == COPIES_BEFORE_PREPARING + 1)
            return answer(tcl, 0);
        int files[GF_OPENMSX_OWN_FILES];
        pid_t asker, pid = -1;
        int received = gf_receive_descriptors(listener, &asker, files, GF_OPENMSX_OWN_FILES);
        if (received < 0)
            end_after_forks();
        reap_ended_forks();
        if (received == GF_OPENMSX_OWN_FILES)
            pid = fork();
        if (pid == 0)
            become_copy(files, asker);
        for (int i = 0; i < received; i++)
            close(files[i]);
        if (pid == 0)
            return answer(tcl, getpid());
    }
}

static int end_session(void *user, Tcl_Interp *tcl, int count, Tcl_Obj *const words[]) {
    (void)user, (void)tcl, (void)count, (void)words;
    end_after_forks();
}

void gf_plugin_add_forks(Tcl_Interp *tcl) {
    Tcl_CreateObjCommand(tcl, "fork_to_park", fork_to_park, NULL, NULL);
    Tcl_CreateObjCommand(tcl, "await_copies", await_copies, NULL, NULL);
    Tcl_CreateObjCommand(tcl, "end_after_forks", end_session, NULL, NULL);
}
