#include "machine/hang/source.h"

#include <string.h>

#include "base/hash.h"
#include "base/memory.h"

GfMainRelation gf_relation_to_main(GfSymbols *symbols, uint32_t address) {
    GfSourceFrame *frames = gf_symbols_frames_at(symbols, address);
    GfMainRelation relation = GF_NOT_IN_MAIN;
    for (ptrdiff_t i = 0; i < arrlen(frames); i++)
        if (strcmp(frames[i].function, "main") == 0)
            relation = i == 0 ? GF_IN_MAIN_ITSELF : GF_INLINED_INTO_MAIN;
    arrfree(frames);
    return relation;
}

/* Of two instructions of one function, from the outermost of their frames inwards. */
typedef struct {
    int shared; /* frames that are of the same line */
    bool is_later;
} Comparison;

static Comparison compare(const GfSourceFrame *frames, const GfSourceFrame *other) {
    Comparison result = {0};
    for (ptrdiff_t i = arrlen(frames) - 1, k = arrlen(other) - 1; i >= 0 && k >= 0; i--, k--) {
        if (strcmp(frames[i].function, other[k].function) != 0 ||
            g_strcmp0(frames[i].file, other[k].file) != 0)
            break;
        result.is_later = frames[i].line > other[k].line;
        if (frames[i].line != other[k].line)
            break;
        result.shared++;
    }
    return result;
}

bool gf_is_in_source_of_loop(GfSymbols *symbols, GfRange loop, uint32_t address) {
    GfSourceFrame *wanted = gf_symbols_frames_at(symbols, address);
    int first_shared = -1;
    bool is_inside = false;
    for (uint32_t at = loop.start; at < loop.end && !is_inside;) {
        GfSourceLine line = gf_symbols_line_at(symbols, at);
        if (!line.file)
            break;
        GfSourceFrame *frames = gf_symbols_frames_at(symbols, at);
        Comparison comparison = compare(frames, wanted);
        arrfree(frames);
        if (first_shared < 0)
            first_shared = comparison.shared;
        is_inside = comparison.is_later || comparison.shared != first_shared;
        at += line.bytes_left;
    }
    arrfree(wanted);
    return is_inside;
}

bool gf_hash_source_place(GfSymbols *symbols, uint32_t address, uint64_t *hash) {
    GfSourceFrame *frames = gf_symbols_frames_at(symbols, address);
    bool has_line = frames && frames[0].file;
    for (ptrdiff_t i = 0; has_line && i < arrlen(frames); i++) {
        *hash = gf_hash_more(*hash, frames[i].function, strlen(frames[i].function));
        *hash = gf_hash_more(*hash, &frames[i].line, sizeof frames[i].line);
    }
    arrfree(frames);
    return has_line;
}
