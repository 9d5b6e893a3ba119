#include "console/msx/debug_port.h"

#include <stdio.h>

#include "console/msx/msx.h"

enum { MODE_SAME_LINE = 0x40, MODE_KIND = 0x30, MODE_SINGLE = 0x10, MODE_STREAM = 0x20 };
/* A stream's mode holds one of these, and a single byte's a bit for each. */
typedef enum { HEX, BINARY, DECIMAL, CHARACTER, FORMATS } Format;
enum { SILENCE_CYCLES = 2000, LONG_SILENCE_CYCLES = 10 * GF_MSX_CPU_HERTZ };

static void end_line(GfMsxDebugPort *port) {
    port->line[port->length] = '\0';
    if (port->length)
        port->print(port->user, port->line);
    port->length = 0;
    port->follows_line_feed = false;
}

static void put_number(GfMsxDebugPort *port, uint8_t value, Format format) {
    char *end = port->line + port->length;
    size_t room = sizeof port->line - port->length;
    char bits[9] = "";
    for (int i = 0; i < 8; i++)
        bits[i] = value << i & 0x80 ? '1' : '0';
    if (format == BINARY)
        port->length += (size_t)snprintf(end, room, "%sb ", bits);
    else
        port->length += (size_t)snprintf(end, room, format == HEX ? "%02xh " : "%03d ", value);
}

static void put(GfMsxDebugPort *port, uint8_t value, Format format) {
    if (format != CHARACTER)
        put_number(port, value, format);
    else if (value != '\0' && value != '\r' && value != '\n')
        port->line[port->length++] = (char)value;
    bool is_line_feed = format == CHARACTER && value == '\n';
    if (is_line_feed || port->length >= GF_MSX_LONGEST_LINE)
        end_line(port);
    port->follows_line_feed |= is_line_feed;
}

void gf_msx_debug_write(GfMsxDebugPort *port, int address, uint8_t value, uint64_t time) {
    port->last_write = time;
    if (address == GF_MSX_DEBUG_MODE_PORT) {
        if ((value & MODE_KIND) != MODE_KIND)
            port->mode = value;
        if (!(value & MODE_SAME_LINE))
            end_line(port);
    } else if ((port->mode & MODE_KIND) == MODE_STREAM) {
        put(port, value, port->mode % FORMATS);
    } else if ((port->mode & MODE_KIND) == MODE_SINGLE) {
        for (Format format = HEX; format < FORMATS; format++)
            if (port->mode >> format & 1)
                put(port, value, format);
        end_line(port);
    }
}

void gf_msx_debug_pause(GfMsxDebugPort *port, uint64_t time) {
    if (time - port->last_write > (port->follows_line_feed ? LONG_SILENCE_CYCLES : SILENCE_CYCLES))
        end_line(port);
}

/* MSXgl has two conventions. With labels, one port begins a section and the other ends it. Without, reading
   begins and writing ends a numbered section on one port, and the frame on the other. */
GfMsxMarker gf_msx_marker(int port, bool is_write, uint8_t value, const char *label) {
    bool is_labelled = label && is_write, begins = is_labelled ? port == GF_MSX_SECTION_PORT : !is_write;
    GfMsxMarker marker = {begins ? GF_EVENT_SECTION_BEGIN : GF_EVENT_SECTION_END, "FRAME"};
    if (is_labelled && *label)
        snprintf(marker.name, sizeof marker.name, "%s", label);
    else if (is_labelled || port == GF_MSX_SECTION_PORT)
        snprintf(marker.name, sizeof marker.name, "section %d", value);
    return marker;
}
