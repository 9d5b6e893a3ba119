/* Ports 0x2E and 0x2F, on which MSXgl and other programs print in the manner of openMSX's debug device,
   and ports 0x2C and 0x2D, on which MSXgl marks sections for a profiler. */
#pragma once

#include <stdbool.h>

#include "console/trace.h"

enum { GF_MSX_DEBUG_MODE_PORT = 0x2E, GF_MSX_DEBUG_DATA_PORT = 0x2F, GF_MSX_LONGEST_LINE = 4000 };

/* Starts zeroed, but for `print` and `user`. */
typedef struct {
    void (*print)(void *user, const char *line);
    void *user;
    uint8_t mode;
    bool follows_line_feed; /* the line began after a line feed of the program's own */
    uint64_t last_write;
    size_t length;
    char line[GF_MSX_LONGEST_LINE + 64];
} GfMsxDebugPort;

/* `time` is in CPU cycles. */
void gf_msx_debug_write(GfMsxDebugPort *port, int address, uint8_t value, uint64_t time);
/* Call when the machine stops. MSXgl ends a line only by starting the next, so one that has not grown for a
   while is taken to be finished. A program that ends its own lines is given longer. */
void gf_msx_debug_pause(GfMsxDebugPort *port, uint64_t time);

enum {
    GF_MSX_SECTION_PORT = 0x2C,
    GF_MSX_FRAME_PORT = 0x2D,
    GF_MSX_LABEL_POINTER = 0xF931,
    GF_MSX_LONGEST_LABEL = 63
};

typedef struct {
    GfEventKind kind;
    char name[GF_MSX_LONGEST_LABEL + 1];
} GfMsxMarker;

/* What an access to a marker port means. `value` is the byte written, or A for a read. `label` is the text at
   the label pointer if the program has set that since its last marker, and else NULL. */
GfMsxMarker gf_msx_marker(int port, bool is_write, uint8_t value, const char *label);
