/* What gdb sends: the framing of packets, and the requests in them. */
#include <string.h>

#include "debugger/gdb/request.h"
#include "fuzz.h"

static GfGdbRequest request;

static void check_request(const char *text, size_t length) {
    /* With no byte to spare, so that a read past its end is seen. */
    char *copy = g_memdup2(text, length);
    gf_gdb_request_parse(length ? copy : "", length, &request);
    g_free(copy);
    HOLDS(request.size <= length && request.data[request.size] == 0);
    if (request.kind == GF_GDB_CONSTANT)
        HOLDS(request.answer);
    if (request.kind == GF_GDB_WRITE_MEMORY)
        HOLDS(request.size == request.count);
    if (request.kind == GF_GDB_INSERT_POINT || request.kind == GF_GDB_REMOVE_POINT)
        HOLDS(request.number <= GF_GDB_ACCESS_WATCHPOINT);
}

static GfPacketEvent feed(GfPacketReader *reader, const uint8_t *bytes, size_t size) {
    GfPacketEvent event = GF_PACKET_NOTHING;
    for (size_t i = 0; i < size; i++) {
        event = gf_packet_feed(reader, bytes[i]);
        HOLDS(reader->length <= GF_LONGEST_PACKET);
        if (event == GF_PACKET_READY)
            check_request(reader->text, reader->length);
    }
    return event;
}

/* Whatever came before, a sound packet is read, and any bytes survive the journey. */
static void check_round_trip(GfPacketReader *reader, const uint8_t *data, size_t size) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) packet = g_string_new(NULL);
    g_string_printf(text, "X0,%zx:", size);
    g_string_append_len(text, (const char *)data, (gssize)size);
    gf_packet_frame(packet, text->str, text->len);
    GfPacketEvent event = feed(reader, (const uint8_t *)packet->str, packet->len);
    if (packet->len - strlen("$#00") > GF_LONGEST_PACKET) {
        HOLDS(event == GF_PACKET_TOO_LONG);
        return;
    }
    HOLDS(event == GF_PACKET_READY && request.kind == GF_GDB_WRITE_MEMORY);
    HOLDS(request.size == size && (size == 0 || memcmp(request.data, data, size) == 0));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    GfPacketReader reader = {0};
    feed(&reader, data, size);
    /* A fuzzer seldom gets a checksum right. */
    check_request((const char *)data, MIN(size, GF_LONGEST_PACKET));
    check_round_trip(&reader, data, size);
    return 0;
}
