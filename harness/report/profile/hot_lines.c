#include "report/profile/hot_lines.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "report/output/source_text.h"

enum { MOST_LINES = 10, LONGEST_TEXT = 160 };

typedef struct {
    char *text;
    char **lines;
} Source;

struct GfHotLines {
    GfSymbols *symbols;
    struct {
        const char *key;
        Source value;
    } * sources;
};

GfHotLines *gf_hot_lines_new(GfSymbols *symbols) {
    return gf_memdup(&(GfHotLines){.symbols = symbols}, sizeof(GfHotLines));
}

void gf_hot_lines_free(GfHotLines *lines) {
    for (ptrdiff_t i = 0; i < shlen(lines->sources); i++) {
        free(lines->sources[i].value.text);
        arrfree(lines->sources[i].value.lines);
    }
    shfree(lines->sources);
    free(lines);
}

static Source read_source(const char *path) {
    Source source = {.text = gf_read_source(path)};
    char *rest = source.text;
    for (char *line; rest && (line = gf_next_line(&rest));)
        arrput(source.lines, line);
    return source;
}

char *gf_hot_line_text(GfHotLines *lines, GfSourceFrame at) {
    if (!at.file)
        return NULL;
    if (shgeti(lines->sources, at.file) < 0)
        shput(lines->sources, at.file, read_source(at.file));
    char **texts = shget(lines->sources, at.file).lines;
    if (at.line < 1 || at.line > arrlen(texts))
        return NULL;
    return gf_format("%.*s", LONGEST_TEXT, texts[at.line - 1]);
}

json_t *gf_hot_lines_of(GfHotLines *lines, const GfBlock *blocks, size_t count) {
    GfLineCycles *found = gf_cycles_by_line(lines->symbols, blocks, count);
    json_t *hottest = json_array();
    for (ptrdiff_t i = 0; i < GF_MIN(arrlen(found), MOST_LINES); i++) {
        GfSourceFrame source = found[i].source;
        GF_AUTO char *location = source.file ? gf_format("%s:%d", gf_path_name(source.file), source.line)
                                             : gf_format("0x%04X", found[i].address);
        GF_AUTO char *text = gf_hot_line_text(lines, source);
        json_array_append_new(
            hottest, json_pack("{so so sI so*}", "location", gf_json_text(location), "function",
                               gf_json_text(source.function ? source.function : ""), "cycles",
                               (json_int_t)found[i].cycles, "text", text ? gf_json_text(text) : NULL));
    }
    arrfree(found);
    return hottest;
}

GfLineCycles *gf_profile_lines(const GfProfile *profile) {
    GfBlock *blocks = gf_profiler_blocks(profile->profiler);
    GfLineCycles *lines = gf_cycles_by_line(gf_machine_symbols(profile->machine), blocks, arrlenu(blocks));
    arrfree(blocks);
    size_t kept = 0;
    for (ptrdiff_t i = 0; i < arrlen(lines); i++)
        if (lines[i].source.file)
            lines[kept++] = lines[i];
    arrsetlen(lines, kept);
    return lines;
}
