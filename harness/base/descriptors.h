/* File descriptors over a Unix socket, with the sender's process id. They go in one send, so several
   processes can share the socket. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

enum { GF_MOST_DESCRIPTORS = 8 };

bool gf_send_descriptors(int socket, const int *files, int count);
/* Waits, and gives how many came: fewer than were sent if the process has no room. -1 if the other end has
   gone. */
int gf_receive_descriptors(int socket, pid_t *sender, int *files, int most);
