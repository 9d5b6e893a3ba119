#include "emulator/mgba/log.h"

#include <glib.h>
#include <string.h>

#include "base/memory.h"
#include "console/log.h"
#include "emulator/mgba/crashes.h"
#include "emulator/mgba/turns.h"

/* The write that sends a line gives its level, from 0 for Fatal to 4 for Debug. */
enum { LOG_FLAGS = 0x04FFF700, LOG_LEVEL = 7, LOG_SEND = 1 << 8 };

typedef struct Logger Logger;
struct Logger {
    void (*log)(Logger *logger, int category, int level, const char *format, va_list arguments);
    void *filter;
};

static Logger core_logger;
static bool was_called;
static const char *whole_line; /* while the core's logger is passing on its first part */
static GfLogLevel next_level;

void gf_mgba_note_log_level(GbaAccess write) {
    if (write.address == LOG_FLAGS && write.value & LOG_SEND)
        next_level = GF_MIN(GF_LOG_FATAL + (write.value & LOG_LEVEL), GF_LOG_DEBUG);
}

static GfEventKind kind_of_line(const char *line) {
    if (g_str_has_prefix(line, "gf_begin:"))
        return GF_EVENT_SECTION_BEGIN;
    if (g_str_has_prefix(line, "gf_end:"))
        return GF_EVENT_SECTION_END;
    return GF_EVENT_LOG;
}

static void send_line(GfEvents *events, const char *line, GfLogLevel level) {
    GfEventKind kind = kind_of_line(line);
    if (kind != GF_EVENT_LOG && !gf_mgba_stream.wants)
        return;
    uint64_t time = gf_mgba_catch_up_for_notice();
    if (kind != GF_EVENT_LOG) {
        gf_events_text(events, kind, time, strchr(line, ':') + 1);
        return;
    }
    gf_events_add(events, (GfEvent){.time = time, .kind = kind, .to = level, .text = line});
    gf_events_flush(events);
    if (level == GF_LOG_FATAL)
        gf_mgba_crash_by_log_line(line);
}

/* The core logs everything as "%s: %s\n", a category and a message. */
void gf_mgba_take_log(GfRetro *retro, const char *format, va_list arguments) {
    if (strcmp(format, "%s: %s\n") != 0)
        return;
    const char *category = va_arg(arguments, const char *);
    if (strcmp(category, "GBA Debug") != 0)
        return;
    send_line(&retro->events, whole_line ? whole_line : va_arg(arguments, const char *), next_level);
    next_level = GF_LOG_NO_LEVEL;
}

/* A game's lines have the format "%s". They go on to the core's logger, which alone can name a category. */
static void on_log(Logger *logger, int category, int level, const char *format, va_list arguments) {
    was_called = true;
    if (strcmp(format, "%s") != 0)
        return;
    va_list copy;
    va_copy(copy, arguments);
    whole_line = va_arg(copy, const char *);
    va_end(copy);
    core_logger.log(logger, category, level, format, arguments);
    whole_line = NULL;
}

static bool is_logger_in(const GfCore *core, const GfSegment *segment, const Logger *logger) {
    uintptr_t offset = (uintptr_t)logger - (uintptr_t)segment->start;
    if (offset > segment->size - sizeof *logger || (uintptr_t)logger % sizeof(void *) != 0)
        return false;
    const void *code;
    memcpy(&code, &logger->log, sizeof code);
    return !logger->filter && gf_core_holds_code(core, code);
}

/* A read from nowhere changes nothing, and the core logs it. */
static bool try_logger(Logger *logger) {
    core_logger = *logger;
    if (!gf_core_patch(logger, &(Logger){on_log, NULL}, sizeof *logger))
        return false;
    was_called = false;
    gf_mgba_core_bus()->load8(gf_mgba.cpu, GBA_BUS_END, NULL);
    if (!was_called)
        gf_core_patch(logger, &core_logger, sizeof *logger);
    return was_called;
}

/* The logger is a global that another global points at. Both are zero until the core starts, and so lie
   towards the end of its data. */
static bool replace_logger_in(const GfCore *core, const GfSegment *segment) {
    uint8_t *end = segment->start + segment->size;
    Logger **slot = (Logger **)(end - (uintptr_t)end % sizeof(void *));
    for (slot--; (uint8_t *)slot >= segment->start; slot--)
        if (is_logger_in(core, segment, *slot) && try_logger(*slot))
            return true;
    return false;
}

void gf_mgba_replace_logger(const GfCore *core) {
    for (ptrdiff_t i = 0; i < arrlen(core->segments); i++)
        if (core->segments[i].writable && replace_logger_in(core, &core->segments[i]))
            return;
}
