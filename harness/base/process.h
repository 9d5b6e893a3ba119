/* Forked children that exchange messages with their parent, and never outlive it. */
#pragma once

#include <glib.h>
#include <sys/types.h>

#include "base/error.h"

typedef struct {
    pid_t pid;
    int socket; /* to the child; readable when a message waits or the child has ended */
} GfChild;

/* Runs in the child, which ends when it returns. */
typedef void (*GfChildMain)(int socket, void *user);

bool gf_child_start(GfChild *child, GfChildMain child_main, void *user, GfError *error);
/* Starts a child that is a fork of another process: the one that calls gf_child_grant on the other end of
   `socket`. If that process is the caller's child, so is the new one, which may then outlive it. Otherwise
   the new one is that process's to reap, and gf_child_finish only hangs up on it. */
bool gf_child_request(int socket, GfChild *child, GfError *error);
/* Waits for one request, and forks for it. False if the other end has gone. */
bool gf_child_grant(int socket, GfChildMain child_main, void *user);

/* For a job that prints nothing and answers in shared memory. It has ended on return, or could not start.
   Unlike gf_child_start, this flushes no stream, and so never waits for a thread that is reading one. */
void gf_run_in_fork(void (*job)(void *user), void *user);

/* Hangs up and waits for the child. Fails, saying how, if it did not end by returning. */
bool gf_child_finish(GfChild *child, GfError *error);
/* Reaps the children of an stb_ds array that have ended, or if `waits` all, and takes them off it. */
void gf_reap_children(pid_t **children, bool waits);
void gf_child_kill(GfChild *child);
/* Receives the child's last message and finishes it. Fails if the child sent an error, ended badly, or sent
   nothing. `job` names what the child was doing, for that last case: "test". */
GBytes *gf_child_collect(GfChild *child, const char *job, GfError *error);

enum { GF_WAIT_FOREVER = -1 };

/* The index of the first socket on which a message waits or whose other end has gone. A wait with a limit
   gives -1 when the time is up or a signal comes. */
int gf_wait_for_message(const int *sockets, size_t count, int milliseconds);

/* A message is bytes, or an error in their place. Each send is false if the other end has gone. */
bool gf_send_message(int socket, const void *bytes, size_t size);
bool gf_send_error(int socket, const GfError *error);
/* For a child whose work is done: sends the answer if it succeeded, and else the error. */
void gf_send_answer(int socket, bool succeeded, const GByteArray *answer, const GfError *error);
/* Waits for a message. Fails with the error that was sent, or because the other end has gone. */
GBytes *gf_receive_message(int socket, GfError *error);
/* The same, but false only if the other end has gone. An error that was sent leaves `message` alone. */
bool gf_receive_message_or_error(int socket, GBytes **message, GfError *error);

/* Bytes with no framing, for a child that is another program. */
bool gf_send_bytes(int socket, const void *bytes, size_t size);
/* Waits for all of them, from a socket or a pipe. */
bool gf_receive_bytes(int socket, void *bytes, size_t size);

/* Call first after a fork: the kernel then kills this process when `parent` ends. */
void gf_die_with_parent(pid_t parent);
bool gf_has_ended(pid_t process);

/* Whether this process has more than one. */
bool gf_has_threads(void);
/* The CPUs that this process may use. */
int gf_cpu_count(void);
/* Seconds on a clock that never steps. */
double gf_seconds(void);
