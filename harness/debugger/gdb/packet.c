#include "debugger/gdb/packet.h"

#include <string.h>

enum { CONTROL_C = 3 };

static GfPacketEvent begin_packet(GfPacketReader *reader) {
    reader->state = GF_IN_TEXT;
    reader->length = 0;
    reader->sum = 0;
    reader->is_too_long = false;
    return GF_PACKET_NOTHING;
}

static GfPacketEvent feed_text(GfPacketReader *reader, uint8_t byte) {
    if (byte == '#') {
        reader->state = GF_AT_FIRST_DIGIT;
        return GF_PACKET_NOTHING;
    }
    reader->sum += byte;
    if (reader->length == GF_LONGEST_PACKET)
        reader->is_too_long = true;
    else
        reader->text[reader->length++] = (char)byte;
    return GF_PACKET_NOTHING;
}

static GfPacketEvent end_packet(GfPacketReader *reader, int second_digit) {
    reader->state = GF_BETWEEN_PACKETS;
    reader->text[reader->length] = '\0';
    if (reader->first_digit < 0 || second_digit < 0 || reader->first_digit * 16 + second_digit != reader->sum)
        return GF_PACKET_DAMAGED;
    return reader->is_too_long ? GF_PACKET_TOO_LONG : GF_PACKET_READY;
}

GfPacketEvent gf_packet_feed(GfPacketReader *reader, uint8_t byte) {
    /* No text holds this byte unescaped, so it also ends a packet that was cut short. */
    if (byte == '$')
        return begin_packet(reader);
    switch (reader->state) {
    case GF_BETWEEN_PACKETS:
        if (byte == CONTROL_C)
            return GF_PACKET_INTERRUPT;
        return byte == '-' ? GF_PACKET_RESEND : GF_PACKET_NOTHING;
    case GF_IN_TEXT:
        return feed_text(reader, byte);
    case GF_AT_FIRST_DIGIT:
        reader->first_digit = g_ascii_xdigit_value((char)byte);
        reader->state = GF_AT_SECOND_DIGIT;
        return GF_PACKET_NOTHING;
    case GF_AT_SECOND_DIGIT:
        return end_packet(reader, g_ascii_xdigit_value((char)byte));
    }
    g_assert_not_reached();
}

void gf_packet_frame(GString *packet, const char *bytes, size_t count) {
    g_string_assign(packet, "$");
    for (size_t i = 0; i < count; i++) {
        bool has_meaning = bytes[i] && strchr("$#}*", bytes[i]);
        if (has_meaning)
            g_string_append_c(packet, GF_PACKET_ESCAPE);
        g_string_append_c(packet, has_meaning ? bytes[i] ^ GF_PACKET_ESCAPED_BIT : bytes[i]);
    }
    uint8_t sum = 0;
    for (size_t i = 1; i < packet->len; i++)
        sum += (uint8_t)packet->str[i];
    g_string_append_c(packet, '#');
    gf_append_hex(packet, &sum, 1);
}

void gf_append_hex(GString *text, const void *bytes, size_t count) {
    static const char digits[] = "0123456789abcdef";
    for (const uint8_t *byte = bytes; count > 0; byte++, count--) {
        g_string_append_c(text, digits[*byte >> 4]);
        g_string_append_c(text, digits[*byte & 15]);
    }
}
