/* Forked workers that exchange JSON messages with their parent, and never outlive it. */
#pragma once

#include <sys/types.h>

#include "base/json.h"

typedef struct {
    pid_t pid;
    int socket; /* to the child; readable when a message waits or the child has ended */
} GfChild;

/* Runs in the child, which ends when it returns. */
typedef void (*GfChildMain)(int socket, void *user);

bool gf_child_start(GfChild *child, GfChildMain child_main, void *user, GfError *error);
/* Hangs up and waits for the child. Fails, saying how, if it did not end by returning. */
bool gf_child_finish(GfChild *child, GfError *error);
void gf_child_kill(GfChild *child);

/* Takes over the message, an object or an array. False if the other end has gone. */
bool gf_send(int socket, json_t *message);
/* Plain bytes, for a child that is another program. */
bool gf_send_bytes(int socket, const void *bytes, size_t size);
/* Waits for a message. NULL if the other end has gone. */
json_t *gf_receive(int socket);

/* Call first after a fork: the kernel then kills this process when `parent` ends. */
void gf_die_with_parent(pid_t parent);
bool gf_has_ended(pid_t process);

/* The CPUs that this process may use. */
int gf_cpu_count(void);
/* Seconds on a clock that never steps. */
double gf_seconds(void);
