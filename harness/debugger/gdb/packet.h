/* The framing of gdb's remote protocol: "$text#checksum", with single bytes between packets. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Bytes of text. gdb is told so, and a longer packet is refused. */
enum { GF_LONGEST_PACKET = 0x4000 };

typedef enum {
    GF_PACKET_NOTHING,  /* more bytes are needed */
    GF_PACKET_READY,    /* the reader's `text` holds it */
    GF_PACKET_TOO_LONG, /* it is sound, and has been dropped */
    GF_PACKET_DAMAGED,  /* its checksum is wrong */
    GF_PACKET_RESEND,   /* gdb asks for the last packet again */
    GF_PACKET_INTERRUPT /* the user has pressed Ctrl-C */
} GfPacketEvent;

/* Zeroed, it is between packets. */
typedef struct {
    enum { GF_BETWEEN_PACKETS, GF_IN_TEXT, GF_AT_FIRST_DIGIT, GF_AT_SECOND_DIGIT } state;
    char text[GF_LONGEST_PACKET + 1]; /* a zero byte follows it, and it may hold others */
    size_t length;
    bool is_too_long;
    uint8_t sum;
    int first_digit;
} GfPacketReader;

GfPacketEvent gf_packet_feed(GfPacketReader *reader, uint8_t byte);

/* Replaces `packet` with one that carries the bytes, with those escaped that the framing gives a meaning. */
void gf_packet_frame(GString *packet, const char *bytes, size_t count);
/* Appends two hexadecimal digits for each byte. */
void gf_append_hex(GString *text, const void *bytes, size_t count);

/* The escape, and the bit that it flips in the byte that follows. */
enum { GF_PACKET_ESCAPE = '}', GF_PACKET_ESCAPED_BIT = 0x20 };
