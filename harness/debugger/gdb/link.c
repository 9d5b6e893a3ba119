#include "debugger/gdb/link.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/process.h"

static const double longest_silence = 1; /* seconds */

void gf_gdb_link_open(GfGdbLink *link, int input, int output) {
    *link = (GfGdbLink){.input = input,
                        .output = output,
                        .acknowledges = true,
                        .last_sent = gf_seconds(),
                        .sent = g_string_new(NULL)};
}

void gf_gdb_link_close(GfGdbLink *link) {
    g_string_free(link->sent, TRUE);
}

static void write_all(GfGdbLink *link, const char *bytes, size_t count) {
    link->last_sent = gf_seconds();
    while (count > 0) {
        ssize_t written = write(link->output, bytes, count);
        if (written < 0 && errno == EINTR)
            continue;
        /* The end of the input will tell that gdb has gone. */
        if (written < 0)
            return;
        bytes += written;
        count -= (size_t)written;
    }
}

void gf_gdb_link_send(GfGdbLink *link, const char *bytes, size_t count) {
    gf_packet_frame(link->sent, bytes, count);
    write_all(link, link->sent->str, link->sent->len);
}

static void acknowledge(GfGdbLink *link, const char *sign) {
    if (link->acknowledges)
        write_all(link, sign, 1);
}

/* Waits for more bytes, and puts them after those that are unread. */
static void read_more(GfGdbLink *link) {
    size_t kept = link->unread_end - link->unread_start;
    memmove(link->unread, link->unread + link->unread_start, kept);
    link->unread_start = 0;
    link->unread_end = kept;
    ssize_t count = read(link->input, link->unread + kept, sizeof link->unread - kept);
    if (count > 0)
        link->unread_end += (size_t)count;
    else
        link->has_ended = count == 0 || errno != EINTR;
}

/* Gives whether the byte completes a packet that wants an answer. */
static bool take_byte(GfGdbLink *link) {
    switch (gf_packet_feed(&link->reader, link->unread[link->unread_start++])) {
    case GF_PACKET_NOTHING:
        break;
    case GF_PACKET_READY:
        acknowledge(link, "+");
        return true;
    case GF_PACKET_TOO_LONG:
        acknowledge(link, "+");
        gf_gdb_link_send(link, GF_GDB_ERROR, strlen(GF_GDB_ERROR));
        break;
    case GF_PACKET_DAMAGED:
        acknowledge(link, "-");
        if (!link->acknowledges)
            gf_gdb_link_send(link, GF_GDB_ERROR, strlen(GF_GDB_ERROR));
        break;
    case GF_PACKET_RESEND:
        if (link->acknowledges)
            write_all(link, link->sent->str, link->sent->len);
        break;
    case GF_PACKET_INTERRUPT:
        link->is_interrupted = true;
        break;
    }
    return false;
}

bool gf_gdb_link_receive(GfGdbLink *link) {
    while (link->unread_start < link->unread_end || !link->has_ended) {
        if (link->unread_start == link->unread_end) {
            read_more(link);
        } else if (take_byte(link)) {
            link->is_interrupted = false;
            link->last_sent = gf_seconds();
            return true;
        }
    }
    return false;
}

/* A script may close its end of a pipe after its last packet, and still read the answers. */
static bool has_gone(const GfGdbLink *link) {
    struct pollfd output = {.fd = link->output, .events = POLLRDHUP};
    return link->has_ended && poll(&output, 1, 0) > 0;
}

bool gf_gdb_link_is_interrupted(GfGdbLink *link) {
    struct pollfd input = {.fd = link->input, .events = POLLIN};
    bool has_room = link->unread_end - link->unread_start < sizeof link->unread;
    if (has_room && poll(&input, 1, 0) > 0)
        read_more(link);
    /* A packet that has come early waits for its turn. */
    while (link->unread_start < link->unread_end && link->unread[link->unread_start] != '$')
        take_byte(link);
    return link->is_interrupted || has_gone(link);
}

/* Between packets gdb passes over an acknowledgement that it does not need, and starts its wait again. */
void gf_gdb_link_keep_alive(GfGdbLink *link) {
    if (gf_seconds() - link->last_sent > longest_silence)
        write_all(link, "+", 1);
}
