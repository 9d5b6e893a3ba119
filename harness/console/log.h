/* How much a line of a game's log matters. A GF_EVENT_LOG has it in `to`. */
#pragma once

typedef enum {
    GF_LOG_NO_LEVEL, /* the way that it was printed has no levels */
    GF_LOG_FATAL,
    GF_LOG_ERROR,
    GF_LOG_WARNING,
    GF_LOG_INFO,
    GF_LOG_DEBUG
} GfLogLevel;
