#include "debugger/gdb/server.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "debugger/gdb/request.h"
#include "debugger/monitor.h"
#include "debugger/motion.h"
#include "debugger/z80_frames.h"

/* The protocol's own numbers, whatever the host's are. */
enum { SIGNAL_INT = 2, SIGNAL_ILL = 4, SIGNAL_TRAP = 5, SIGNAL_ABRT = 6, SIGNAL_BUS = 10, SIGNAL_SEGV = 11 };

enum { MOST_BYTES_IN_PACKET = GF_LONGEST_PACKET / 2 - 1 };

typedef struct {
    GfGdbLink *link;
    GfDebugger *debugger;
    const GfGdbTarget *target;
    const char *symbol_file;
    bool names_breakpoints; /* gdb takes "swbreak" and "hwbreak" as reasons for a stop */
    size_t hazards_listed;
    GfGdbRequest request;
    GString *answer;
    GfError error;
} Server;

static bool answer_ok(Server *server) {
    g_string_assign(server->answer, "OK");
    return true;
}

/* gdb shows it, during a run or a monitor command. */
static void print(Server *server, const char *text) {
    g_autoptr(GString) packet = g_string_new(NULL);
    for (size_t left = strlen(text), count; left > 0; text += count, left -= count) {
        count = GF_MIN(left, MOST_BYTES_IN_PACKET);
        g_string_assign(packet, "O");
        gf_append_hex(packet, text, count);
        gf_gdb_link_send(server->link, packet->str, packet->len);
    }
}

static void print_line(Server *server, const char *text) {
    GF_AUTO char *line = gf_format("%s\n", text);
    print(server, line);
}

static bool list_features(Server *server) {
    server->names_breakpoints = strstr((const char *)server->request.data, "swbreak+") != NULL;
    g_string_printf(server->answer,
                    "PacketSize=%x;QStartNoAckMode+;qXfer:features:read+;qXfer:exec-file:read+;swbreak+;"
                    "hwbreak+;vContSupported+;ReverseStep+;ReverseContinue+",
                    GF_LONGEST_PACKET);
    return true;
}

static bool give_part_of(Server *server, const char *text) {
    size_t length = strlen(text), start = GF_MIN(server->request.address, length);
    size_t count = GF_MIN(GF_MIN(server->request.count, MOST_BYTES_IN_PACKET), length - start);
    g_string_assign(server->answer, start + count == length ? "l" : "m");
    g_string_append_len(server->answer, text + start, (gssize)count);
    return true;
}

static bool give_description(Server *server) {
    GF_AUTO char *xml = gf_gdb_target_xml(server->target);
    return give_part_of(server, xml);
}

/* The one register that the request names, or else all that gdb gets at once. */
static const GfGdbRegister *find_registers(const Server *server, bool is_one, size_t *count) {
    const GfGdbRegister *first = gf_gdb_register(server->target, is_one ? server->request.number : 0);
    for (*count = 1; !is_one && first[*count].name;)
        ++*count;
    return first;
}

static bool read_registers(Server *server, bool is_one) {
    size_t count;
    const GfGdbRegister *first = find_registers(server, is_one, &count);
    GfRegisters registers;
    if (!first || !gf_debugger_registers(server->debugger, &registers, &server->error))
        return false;
    for (size_t i = 0; i < count; i++)
        gf_gdb_register_format(server->target, &first[i], &registers, server->answer);
    return true;
}

static bool write_registers(Server *server, bool is_one) {
    size_t count, used = 0;
    const GfGdbRegister *first = find_registers(server, is_one, &count);
    GfRegisters before;
    if (!first || !gf_debugger_registers(server->debugger, &before, &server->error))
        return false;
    GfRegisters after = before;
    for (size_t i = 0; i < count; i++) {
        gf_gdb_register_store(server->target, &first[i], server->request.data + used, &after);
        used += (size_t)first[i].bits / 8;
    }
    if (used != server->request.size)
        return false;
    bool is_changed = memcmp(&before, &after, sizeof before) != 0;
    if (is_changed && !gf_debugger_set_registers(server->debugger, &after, &server->error))
        return false;
    return answer_ok(server);
}

static bool read_frame_table(Server *server, uint32_t offset, uint32_t count) {
    GfZ80Frame frames[GF_MOST_Z80_FRAMES];
    if (offset >= sizeof frames || !gf_find_z80_frames(server->debugger, frames, &server->error))
        return false;
    for (size_t i = 0; i < GF_COUNT(frames); i++)
        frames[i] = (GfZ80Frame){GUINT32_TO_LE(frames[i].top), GUINT32_TO_LE(frames[i].return_address)};
    gf_append_hex(server->answer, (const uint8_t *)frames + offset, GF_MIN(count, sizeof frames - offset));
    return true;
}

/* gdb asks again for what an answer lacks. */
static bool read_memory(Server *server) {
    uint8_t bytes[MOST_BYTES_IN_PACKET];
    uint32_t address = server->request.address, count = GF_MIN(server->request.count, sizeof bytes);
    if (server->target->has_frame_table && address >= GF_GDB_FRAME_TABLE)
        return read_frame_table(server, address - GF_GDB_FRAME_TABLE, count);
    if (count == 0 || address > UINT32_MAX - count)
        return false;
    if (!gf_debugger_read(server->debugger, address, bytes, count, &server->error))
        return false;
    gf_append_hex(server->answer, bytes, count);
    return true;
}

static bool write_memory(Server *server) {
    const GfGdbRequest *request = &server->request;
    /* gdb tries the packet out with no bytes. */
    if (request->count == 0)
        return answer_ok(server);
    if (!gf_debugger_write(server->debugger, request->address, request->data, request->count, &server->error))
        return false;
    return answer_ok(server);
}

static bool change_point(Server *server, bool inserts) {
    const GfGdbRequest *request = &server->request;
    GfGdbPointType type = request->number;
    GfPoint point = {.is_code = type == GF_GDB_SOFTWARE_BREAKPOINT || type == GF_GDB_HARDWARE_BREAKPOINT,
                     .on_store = type == GF_GDB_WRITE_WATCHPOINT || type == GF_GDB_ACCESS_WATCHPOINT,
                     .on_load = type == GF_GDB_READ_WATCHPOINT || type == GF_GDB_ACCESS_WATCHPOINT,
                     .type = type,
                     .address = request->address};
    uint32_t start = request->address & server->target->cpu->address_mask;
    point.range = (GfRange){start, start + (point.is_code ? 1 : request->count)};
    if (point.range.end <= point.range.start)
        return false;
    if (!inserts)
        gf_debugger_remove_point(server->debugger, point);
    else if (!gf_debugger_add_point(server->debugger, point, &server->error))
        return false;
    return answer_ok(server);
}

static int signal_of_crash(GfFaultKind kind) {
    switch (kind) {
    case GF_CRASH_ILLEGAL_INSTRUCTION:
    case GF_CRASH_TRAP:
        return SIGNAL_ILL;
    case GF_CRASH_ADDRESS_ERROR:
    case GF_CRASH_LOCK_UP:
        return SIGNAL_BUS;
    case GF_CRASH_FATAL_CALL:
        return SIGNAL_ABRT;
    default:
        return SIGNAL_SEGV;
    }
}

static void append_point(Server *server, const GfPoint *point) {
    static const char *const names[] = {"swbreak", "hwbreak", "watch", "rwatch", "awatch"};
    if (!point->is_code)
        g_string_append_printf(server->answer, "%s:%x;", names[point->type], point->address);
    else if (server->names_breakpoints)
        g_string_append_printf(server->answer, "%s:;", names[point->type]);
}

static int signal_of_pause(const Server *server, GfPause pause) {
    if (pause.reason == GF_PAUSE_CRASH)
        return signal_of_crash(server->debugger->crash.kind);
    /* gdb would take a trap in the middle of `next` for the end of one step, and go on. */
    if (pause.reason == GF_PAUSE_FAILURE || pause.reason == GF_PAUSE_ERROR)
        return SIGNAL_ABRT;
    return pause.reason == GF_PAUSE_INTERRUPTED ? SIGNAL_INT : SIGNAL_TRAP;
}

static bool report_pause(Server *server, GfPause pause) {
    if (pause.reason == GF_PAUSE_CRASH)
        print_line(server, server->debugger->crash.text);
    if (pause.reason == GF_PAUSE_FAILURE)
        print_line(server, server->debugger->failure.text);
    if (pause.reason == GF_PAUSE_ERROR)
        print_line(server, server->error.message);
    g_string_printf(server->answer, "T%02x", signal_of_pause(server, pause));
    if (pause.reason == GF_PAUSE_POINT)
        append_point(server, pause.point);
    if (pause.reason == GF_PAUSE_POWER_ON)
        g_string_append(server->answer, "replaylog:begin;");
    return true;
}

static GfPause move(Server *server) {
    const GfGdbRequest *request = &server->request;
    if (request->kind == GF_GDB_CONTINUE)
        return gf_debugger_continue(server->debugger, request->is_backwards, &server->error);
    if (request->count == 0)
        return gf_debugger_step(server->debugger, request->is_backwards, &server->error);
    uint32_t start = request->address & server->target->cpu->address_mask;
    return gf_debugger_step_through(server->debugger, (GfRange){start, start + request->count},
                                    &server->error);
}

static void print_new_hazards(Server *server) {
    g_autoptr(GString) text = g_string_new(NULL);
    gf_monitor_list_hazards(server->debugger, &server->hazards_listed, text);
    print(server, text->str);
}

static bool resume(Server *server) {
    GfPause pause = move(server);
    print_new_hazards(server);
    return report_pause(server, pause);
}

static bool monitor(Server *server) {
    g_autoptr(GString) text = g_string_new(NULL);
    bool succeeded =
        gf_monitor_run(server->debugger, (const char *)server->request.data, text, &server->error);
    print(server, text->str);
    if (succeeded)
        return answer_ok(server);
    print_line(server, server->error.message);
    return false;
}

static bool fill_answer(Server *server) {
    GfGdbRequestKind kind = server->request.kind;
    switch (kind) {
    case GF_GDB_MALFORMED:
        return false;
    case GF_GDB_CONSTANT:
        g_string_assign(server->answer, server->request.answer);
        return true;
    case GF_GDB_SUPPORTED:
        return list_features(server);
    case GF_GDB_STOP_REASON:
        return report_pause(server, (GfPause){.reason = GF_PAUSE_STEPPED});
    case GF_GDB_READ_DESCRIPTION:
        return give_description(server);
    case GF_GDB_READ_FILE_NAME:
        return give_part_of(server, server->symbol_file);
    case GF_GDB_READ_REGISTERS:
    case GF_GDB_READ_REGISTER:
        return read_registers(server, kind == GF_GDB_READ_REGISTER);
    case GF_GDB_WRITE_REGISTERS:
    case GF_GDB_WRITE_REGISTER:
        return write_registers(server, kind == GF_GDB_WRITE_REGISTER);
    case GF_GDB_READ_MEMORY:
        return read_memory(server);
    case GF_GDB_WRITE_MEMORY:
        return write_memory(server);
    case GF_GDB_INSERT_POINT:
    case GF_GDB_REMOVE_POINT:
        return change_point(server, kind == GF_GDB_INSERT_POINT);
    case GF_GDB_STEP:
    case GF_GDB_CONTINUE:
        return resume(server);
    case GF_GDB_MONITOR:
        return monitor(server);
    case GF_GDB_STOP_ACKS:
    case GF_GDB_DETACH:
    case GF_GDB_KILL:
        return answer_ok(server);
    }
    g_assert_not_reached();
}

static bool is_interrupted(void *link) {
    return gf_gdb_link_is_interrupted(link);
}

void gf_gdb_serve(GfGdbLink *link, GfDebugger *debugger, const GfGdbTarget *target, const char *symbol_file) {
    g_autoptr(GString) answer = g_string_new(NULL);
    Server server = {.link = link,
                     .debugger = debugger,
                     .target = target,
                     .symbol_file = symbol_file,
                     .hazards_listed = arrlenu(gf_machine_hazards(debugger->machine)),
                     .answer = answer};
    debugger->stops_before_access = target->stops_before_access;
    debugger->walker.interruption = (GfInterruption){is_interrupted, link};
    while (server.request.kind != GF_GDB_DETACH && gf_gdb_link_receive(link)) {
        gf_gdb_request_parse(link->reader.text, link->reader.length, &server.request);
        if (server.request.kind == GF_GDB_KILL)
            return;
        g_string_truncate(answer, 0);
        if (!fill_answer(&server))
            g_string_assign(answer, GF_GDB_ERROR);
        gf_gdb_link_send(link, answer->str, answer->len);
        if (server.request.kind == GF_GDB_STOP_ACKS)
            link->acknowledges = false;
    }
}
