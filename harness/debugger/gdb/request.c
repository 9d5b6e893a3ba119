#include "debugger/gdb/request.h"

#include <string.h>

/* What is left of a packet. After a part that is missing or wrong, it stays bad. */
typedef struct {
    const char *next, *end;
    bool is_bad;
} Cursor;

static bool accept(Cursor *in, const char *text) {
    size_t length = strlen(text);
    if ((size_t)(in->end - in->next) < length || memcmp(in->next, text, length) != 0)
        return false;
    in->next += length;
    return true;
}

static void expect(Cursor *in, const char *text) {
    in->is_bad |= !accept(in, text);
}

static bool is_at_digit(const Cursor *in) {
    return in->next < in->end && g_ascii_isxdigit(*in->next);
}

static uint32_t read_number(Cursor *in) {
    in->is_bad |= !is_at_digit(in);
    uint32_t number = 0;
    for (; is_at_digit(in); in->next++) {
        in->is_bad |= number > UINT32_MAX / 16;
        number = number << 4 | (uint32_t)g_ascii_xdigit_value(*in->next);
    }
    return number;
}

static void parse_nothing(Cursor *in, GfGdbRequest *request) {
    (void)in, (void)request;
}

static void skip_rest(Cursor *in, GfGdbRequest *request) {
    (void)request;
    in->next = in->end;
}

static void parse_hex_data(Cursor *in, GfGdbRequest *request) {
    for (; in->end - in->next >= 2; in->next += 2) {
        int high = g_ascii_xdigit_value(in->next[0]), low = g_ascii_xdigit_value(in->next[1]);
        in->is_bad |= high < 0 || low < 0;
        request->data[request->size++] = (uint8_t)(high * 16 + low);
    }
}

static void parse_binary_data(Cursor *in, GfGdbRequest *request) {
    while (in->next < in->end) {
        bool is_escaped = *in->next == GF_PACKET_ESCAPE;
        if (is_escaped && in->end - in->next < 2)
            return;
        in->next += is_escaped;
        request->data[request->size++] = (uint8_t)*in->next++ ^ (is_escaped ? GF_PACKET_ESCAPED_BIT : 0);
    }
}

static void parse_number(Cursor *in, GfGdbRequest *request) {
    request->number = read_number(in);
}

static void parse_register_value(Cursor *in, GfGdbRequest *request) {
    parse_number(in, request);
    expect(in, "=");
    parse_hex_data(in, request);
}

static void parse_range(Cursor *in, GfGdbRequest *request) {
    request->address = read_number(in);
    expect(in, ",");
    request->count = read_number(in);
}

static void parse_hex_write(Cursor *in, GfGdbRequest *request) {
    parse_range(in, request);
    expect(in, ":");
    parse_hex_data(in, request);
    in->is_bad |= request->size != request->count;
}

static void parse_binary_write(Cursor *in, GfGdbRequest *request) {
    parse_range(in, request);
    expect(in, ":");
    parse_binary_data(in, request);
    in->is_bad |= request->size != request->count;
}

static void parse_point(Cursor *in, GfGdbRequest *request) {
    parse_number(in, request);
    in->is_bad |= request->number > GF_GDB_ACCESS_WATCHPOINT;
    expect(in, ",");
    parse_range(in, request);
}

static void parse_description_range(Cursor *in, GfGdbRequest *request) {
    expect(in, "target.xml:");
    parse_range(in, request);
}

/* There is one process, whichever gdb names. */
static void parse_file_name_range(Cursor *in, GfGdbRequest *request) {
    if (is_at_digit(in))
        read_number(in);
    expect(in, ":");
    parse_range(in, request);
}

static void parse_backwards(Cursor *in, GfGdbRequest *request) {
    (void)in;
    request->is_backwards = true;
}

/* There is one thread, so the first action is for it. A signal means nothing to a console. */
static void parse_actions(Cursor *in, GfGdbRequest *request) {
    if (accept(in, "c")) {
        request->kind = GF_GDB_CONTINUE;
    } else if (accept(in, "C")) {
        request->kind = GF_GDB_CONTINUE;
        read_number(in);
    } else if (accept(in, "S")) {
        read_number(in);
    } else if (accept(in, "r")) {
        parse_range(in, request);
        in->is_bad |= request->count < request->address;
        request->count -= request->address;
    } else {
        expect(in, "s");
    }
    if (accept(in, ":") || accept(in, ";"))
        skip_rest(in, request);
}

/* The first whose start fits counts. */
static const struct {
    const char *start;
    GfGdbRequestKind kind;
    void (*parse)(Cursor *in, GfGdbRequest *request);
    const char *answer;
} forms[] = {
    {"m", GF_GDB_READ_MEMORY, parse_range, NULL},
    {"M", GF_GDB_WRITE_MEMORY, parse_hex_write, NULL},
    {"X", GF_GDB_WRITE_MEMORY, parse_binary_write, NULL},
    {"g", GF_GDB_READ_REGISTERS, parse_nothing, NULL},
    {"G", GF_GDB_WRITE_REGISTERS, parse_hex_data, NULL},
    {"p", GF_GDB_READ_REGISTER, parse_number, NULL},
    {"P", GF_GDB_WRITE_REGISTER, parse_register_value, NULL},
    {"Z", GF_GDB_INSERT_POINT, parse_point, NULL},
    {"z", GF_GDB_REMOVE_POINT, parse_point, NULL},
    {"s", GF_GDB_STEP, parse_nothing, NULL},
    {"S", GF_GDB_STEP, parse_number, NULL},
    {"c", GF_GDB_CONTINUE, parse_nothing, NULL},
    {"C", GF_GDB_CONTINUE, parse_number, NULL},
    {"bs", GF_GDB_STEP, parse_backwards, NULL},
    {"bc", GF_GDB_CONTINUE, parse_backwards, NULL},
    {"vCont;", GF_GDB_STEP, parse_actions, NULL},
    {"vCont?", GF_GDB_CONSTANT, parse_nothing, "vCont;c;C;s;S;r"},
    {"?", GF_GDB_STOP_REASON, parse_nothing, NULL},
    {"H", GF_GDB_CONSTANT, skip_rest, "OK"}, /* chooses a thread */
    {"T", GF_GDB_CONSTANT, skip_rest, "OK"}, /* asks whether one lives */
    {"qAttached", GF_GDB_CONSTANT, skip_rest, "1"},
    {"qSupported", GF_GDB_SUPPORTED, parse_binary_data, NULL},
    {"QStartNoAckMode", GF_GDB_STOP_ACKS, parse_nothing, NULL},
    {"qXfer:features:read:", GF_GDB_READ_DESCRIPTION, parse_description_range, NULL},
    {"qXfer:exec-file:read:", GF_GDB_READ_FILE_NAME, parse_file_name_range, NULL},
    {"qRcmd,", GF_GDB_MONITOR, parse_hex_data, NULL},
    {"D", GF_GDB_DETACH, skip_rest, NULL},
    {"vKill;", GF_GDB_DETACH, skip_rest, NULL},
    {"k", GF_GDB_KILL, parse_nothing, NULL},
    {"", GF_GDB_CONSTANT, skip_rest, ""},
};

void gf_gdb_request_parse(const char *text, size_t length, GfGdbRequest *request) {
    memset(request, 0, offsetof(GfGdbRequest, data));
    Cursor in = {.next = text, .end = text + length};
    size_t form = 0;
    while (!accept(&in, forms[form].start))
        form++;
    request->kind = forms[form].kind;
    request->answer = forms[form].answer;
    forms[form].parse(&in, request);
    request->data[request->size] = 0;
    if (in.is_bad || in.next != in.end)
        request->kind = GF_GDB_MALFORMED;
}
