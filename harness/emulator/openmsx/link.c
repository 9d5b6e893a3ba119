#include "emulator/openmsx/link.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/process.h"
#include "base/watchdog.h"

/* A message from the child is one of these, a 32-bit length, and that many bytes. */
enum { RETURNED = 'R', FAILED = 'F', ASKS = 'A', HEADER_SIZE = 5 };

void gf_link_close(GfLink *link) {
    gf_openmsx_child_close(&link->child);
    arrfree(link->reply);
}

static bool send_bytes(const GfLink *link, const uint8_t *bytes, size_t size, GfError *error) {
    if (gf_send_bytes(link->child.files[GF_OPENMSX_CALLS], bytes, size))
        return true;
    return gf_openmsx_child_ended(&link->child, error);
}

/* openMSX can hang in any call, and not only in those that run frames, which the machine watches. */
static bool receive_bytes(const GfLink *link, uint8_t *bytes, size_t size, GfError *error) {
    bool was_watched = gf_watchdog_is_running();
    if (!was_watched)
        gf_watchdog_start();
    bool has_come = gf_receive_bytes(link->child.files[GF_OPENMSX_REPLIES], bytes, size);
    if (!was_watched)
        gf_watchdog_stop();
    if (has_come)
        return true;
    return gf_openmsx_child_ended(&link->child, error);
}

static void add_word(GByteArray *message, const void *bytes, size_t size) {
    uint32_t length = GUINT32_TO_LE(size);
    g_byte_array_append(message, (const uint8_t *)&length, sizeof length);
    if (size)
        g_byte_array_append(message, bytes, (guint)size);
}

static void add_text(GByteArray *message, const char *text) {
    add_word(message, text, text ? strlen(text) : 0);
}

/* A call is a count of words, then each word's 32-bit length and bytes. */
static bool send_call(const GfLink *link, const char *procedure, const char *types, va_list *arguments,
                      GfError *error) {
    g_autoptr(GByteArray) message = g_byte_array_new();
    g_byte_array_append(message, &(uint8_t){(uint8_t)(1 + strlen(types))}, 1);
    add_text(message, procedure);
    for (const char *type = types; *type; type++) {
        if (*type == 'b') {
            GfByteView bytes = va_arg(*arguments, GfByteView);
            add_word(message, bytes.data, bytes.size);
        } else if (*type == 's') {
            add_text(message, va_arg(*arguments, const char *));
        } else {
            char number[16];
            snprintf(number, sizeof number, "%d", va_arg(*arguments, int));
            add_text(message, number);
        }
    }
    return send_bytes(link, message->data, message->len, error);
}

/* The message's bytes become the reply. */
static bool receive_message(GfLink *link, uint8_t *kind, GfError *error) {
    uint8_t header[HEADER_SIZE];
    if (!receive_bytes(link, header, sizeof header, error))
        return false;
    *kind = header[0];
    size_t size = gf_le32(header + 1);
    arrsetlen(link->reply, size + 1);
    link->reply[size] = 0;
    return receive_bytes(link, link->reply, size, error);
}

static bool answer_question(GfLink *link, GfError *error) {
    /* The answer's own calls replace the reply. */
    GfByteView reply = gf_link_reply(link);
    GF_AUTO uint8_t *question = gf_memdup(reply.data, reply.size);
    return link->answer(link->user, (GfByteView){question, reply.size}, error);
}

/* After a question that could not be answered, the call still runs to its end, so that the two sides stay in
 * step. */
static bool await_reply(GfLink *link, GfError *error) {
    static const uint8_t call_of_no_words = 0;
    bool has_answered_all = true;
    uint8_t kind = 0;
    while (receive_message(link, &kind, error)) {
        if (kind == FAILED && has_answered_all)
            return gf_error(error, "%s", (char *)link->reply);
        if (kind != ASKS)
            return has_answered_all;
        if (has_answered_all)
            has_answered_all = answer_question(link, error);
        if (!send_bytes(link, &call_of_no_words, 1, error))
            return false;
    }
    return false;
}

bool gf_link_call(GfLink *link, GfError *error, const char *procedure, const char *types, ...) {
    if (!link->child.pid)
        return gf_error(error, "openMSX is not running");
    va_list arguments;
    va_start(arguments, types);
    bool sent = send_call(link, procedure, types, &arguments, error);
    va_end(arguments);
    if (!sent)
        return false;
    return await_reply(link, error);
}

static bool is_yes(GfLink *link, const char *procedure) {
    return gf_link_call(link, &(GfError){0}, procedure, "") && gf_link_reply_number(link);
}

int gf_link_park(GfLink *link) {
    if (!is_yes(link, "can_fork"))
        return -1;
    int parked = gf_openmsx_child_offer_socket(&link->child);
    if (parked < 0 || is_yes(link, "park"))
        return parked;
    close(parked);
    return -1;
}

bool gf_link_copy(GfLink *link, int parked, GfError *error) {
    if (!gf_openmsx_child_copy(&link->child, parked, error) || !await_reply(link, error))
        return false;
    link->child.pid = (pid_t)gf_link_reply_number(link);
    return true;
}

GfByteView gf_link_reply(const GfLink *link) {
    return (GfByteView){link->reply, arrlenu(link->reply) - 1};
}

uint64_t gf_link_reply_number(const GfLink *link) {
    return g_ascii_strtoull((const char *)link->reply, NULL, 10);
}
