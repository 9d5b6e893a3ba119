/* Spans as text: --input, and replay files. */
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "console/input.h"

enum { REPLAY_VERSION = 1 };

#define START_WORD "after"

static bool take_tick_mark(char **text) {
    *text = gf_trim(*text);
    bool has_mark = g_ascii_tolower(**text) == 't';
    *text += has_mark;
    return has_mark;
}

static bool parse_number(char *text, bool is_tick, int *value, GfError *error) {
    int64_t number;
    text = gf_trim(text);
    if (!gf_parse_integer(text, 1, GF_LAST_FRAME, &number))
        return gf_error(error, "\"%.40s\" is not a %s; they count from 1 to %s", text,
                        is_tick ? "tick" : "frame", GF_GROUPED(GF_LAST_FRAME));
    *value = (int)number;
    return true;
}

static bool parse_span(const GfConsole *console, char *text, GfReplay *replay, GfError *error) {
    char *range = strrchr(text, '@');
    if (!range)
        return gf_error(
            error, "\"%.40s\" has no frames; write it like right@10-200 or a+b@50, or in ticks right@t10-200",
            text);
    *range++ = '\0';
    char *first = strsep(&range, "-");
    bool is_in_ticks = take_tick_mark(&first);
    if (range && is_in_ticks)
        take_tick_mark(&range);
    GfSpan span;
    if (!gf_input_parse(console, text, &span.input, error))
        return false;
    if (!parse_number(first, is_in_ticks, &span.first, error))
        return false;
    if (!parse_number(range ? range : first, is_in_ticks, &span.last, error))
        return false;
    if (span.first > span.last)
        return gf_error(error, "the span %d-%d ends before it starts", span.first, span.last);
    GfSpan **list = is_in_ticks ? &replay->ticks : &replay->frames;
    arrput(*list, span);
    return true;
}

static bool parse_item(const GfConsole *console, char *text, GfReplay *replay, GfError *error) {
    size_t length = strlen(START_WORD);
    if (g_ascii_strncasecmp(text, START_WORD, length) != 0 || !g_ascii_isspace(text[length]))
        return parse_span(console, text, replay, error);
    if (replay->start)
        return gf_error(error, "ticks already count from after %.40s, and can have only one start",
                        replay->start);
    replay->start = gf_strdup(gf_trim(text + length));
    return true;
}

static bool parse_line(const GfConsole *console, char *line, GfReplay *replay, GfError *error) {
    int64_t version;
    if (strncasecmp(line, GF_REPLAY_HEADING, strlen(GF_REPLAY_HEADING)) == 0 &&
        gf_parse_integer(line + strlen(GF_REPLAY_HEADING), REPLAY_VERSION + 1, INT64_MAX, &version))
        return gf_error(error, "this replay is in a newer format; update goldframe");
    for (char *rest = strsep(&line, "#"); rest;) {
        char *text = gf_trim(strsep(&rest, ","));
        if (*text && !parse_item(console, text, replay, error))
            return false;
    }
    return true;
}

bool gf_replay_parse(const GfConsole *console, const char *text, const char *source, GfReplay *replay,
                     GfError *error) {
    GF_AUTO char *copy = gf_strdup(text);
    char *rest = copy;
    for (int number = 1; rest; number++) {
        if (parse_line(console, gf_next_line(&rest), replay, error))
            continue;
        bool is_only_line = number == 1 && !rest;
        if (is_only_line)
            return gf_error_prefix(error, "%s", source);
        return gf_error_prefix(error, "%s:%d", source, number);
    }
    return true;
}

bool gf_replay_load(const GfConsole *console, const char *path, GfReplay *replay, GfError *error) {
    GF_AUTO char *text = gf_read_text(path, GF_REPLAY_LIMIT, error);
    if (!text)
        return false;
    ptrdiff_t before = arrlen(replay->frames) + arrlen(replay->ticks);
    if (!gf_replay_parse(console, text, path, replay, error))
        return false;
    /* The recording of a run in which nothing was pressed is its heading alone. */
    if (arrlen(replay->frames) + arrlen(replay->ticks) == before && !strcasestr(text, GF_REPLAY_HEADING))
        return gf_error(error, "%s: the replay is empty; it needs spans such as right@10-200", path);
    return true;
}

static void put_spans(GString *text, const GfConsole *console, const GfSpan *spans, const char *mark) {
    for (ptrdiff_t i = 0; i < arrlen(spans); i++) {
        GF_AUTO char *buttons = gf_input_format(console, spans[i].input);
        g_string_append_printf(text, "%s@%s%d", buttons, mark, spans[i].first);
        if (spans[i].last > spans[i].first)
            g_string_append_printf(text, "-%d", spans[i].last);
        g_string_append_c(text, '\n');
    }
}

char *gf_replay_format(const GfConsole *console, const GfReplay *replay) {
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, GF_REPLAY_HEADING "%d\n", REPLAY_VERSION);
    put_spans(text, console, replay->frames, "");
    if (replay->start)
        g_string_append_printf(text, START_WORD " %s\n", replay->start);
    put_spans(text, console, replay->ticks, "t");
    return g_string_free(text, false);
}

char *gf_spans_format(const GfConsole *console, const GfSpan *spans) {
    return gf_replay_format(console, &(GfReplay){.frames = (GfSpan *)spans});
}

void gf_replay_clear(GfReplay *replay) {
    arrfree(replay->frames);
    arrfree(replay->ticks);
    g_clear_pointer(&replay->start, free);
}
