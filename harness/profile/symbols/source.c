/* Between addresses and the source's functions, inlined ones included. */
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "profile/symbols/table.h"

const GfSourceFunction *gf_symbols_functions(GfSymbols *symbols, size_t *count) {
    const GfSourceIndex *index = gf_source_index(symbols);
    *count = arrlenu(index->functions);
    return index->functions;
}

const GfInlinedCall *gf_symbols_inlined_calls(GfSymbols *symbols, size_t *count) {
    const GfSourceIndex *index = gf_source_index(symbols);
    *count = arrlenu(index->inlined_calls);
    return index->inlined_calls;
}

GfInlinedRange gf_symbols_inlined_range_at(GfSymbols *symbols, uint32_t address) {
    return gf_index_range_at(gf_source_index(symbols), address);
}

bool gf_inlined_call_holds(GfSymbols *symbols, uint32_t inlined_call, uint32_t address) {
    uint32_t call = gf_symbols_inlined_range_at(symbols, address).inlined_call;
    while (call != GF_NOT_INLINED && call != inlined_call)
        call = symbols->source.inlined_calls[call].caller;
    return call != GF_NOT_INLINED;
}

GfSourceFrame *gf_symbols_frames_at(GfSymbols *symbols, uint32_t address) {
    const GfSymbol *symbol = gf_symbols_function_at(symbols, address);
    if (!symbol)
        return NULL;
    const GfSourceIndex *index = gf_source_index(symbols);
    GfSourceLine source = gf_symbols_line_at(symbols, address);
    GfSourceFrame *frames = NULL;
    uint32_t position = gf_symbols_inlined_range_at(symbols, address).inlined_call;
    while (position != GF_NOT_INLINED) {
        const GfInlinedCall *call = &index->inlined_calls[position];
        arrput(frames, ((GfSourceFrame){index->functions[call->function].name, source.file, source.line}));
        source = (GfSourceLine){call->file, .line = call->line};
        position = call->caller;
    }
    arrput(frames, ((GfSourceFrame){symbol->name, source.file, source.line}));
    return frames;
}

char *gf_source_frame_text(GfSourceFrame frame) {
    if (!frame.file)
        return gf_strdup(frame.function);
    return gf_format("%s (%s:%d)", frame.function, gf_path_name(frame.file), frame.line);
}

/* Whether `name`, with or without a file in front, stands for the function. */
static bool is_named(const GfSourceFunction *function, const char *name) {
    const char *own = gf_name_after_file(function->name), *bare = gf_name_after_file(name);
    if (strcmp(own ? own : function->name, bare ? bare : name) != 0)
        return false;
    if (!bare || strcmp(function->name, name) == 0)
        return true;
    GF_AUTO char *file = g_strndup(name, (size_t)(bare - 1 - name));
    return function->file && strcmp(gf_path_name(function->file), file) == 0;
}

void gf_symbols_functions_named(GfSymbols *symbols, const char *name, const GfSourceFunction ***found) {
    const GfSourceFunction *functions = gf_source_index(symbols)->functions;
    for (ptrdiff_t i = 0; i < arrlen(functions); i++)
        if (is_named(&functions[i], name))
            arrput(*found, &functions[i]);
}

bool gf_symbols_is_inlined(GfSymbols *symbols, const char *name) {
    const GfSourceIndex *index = gf_source_index(symbols);
    for (ptrdiff_t i = 0; i < arrlen(index->inlined_calls); i++)
        if (!index->inlined_calls[i].is_part &&
            is_named(&index->functions[index->inlined_calls[i].function], name))
            return true;
    return false;
}

static void add_entry(GfEntry **entries, ptrdiff_t first, GfEntry entry) {
    for (ptrdiff_t i = first; i < arrlen(*entries); i++)
        if ((*entries)[i].address == entry.address)
            return;
    arrput(*entries, entry);
}

bool gf_symbols_all_entries(GfSymbols *symbols, const char *name, GfEntry **entries, GfError *error) {
    const GfSourceFunction **functions = NULL;
    gf_symbols_functions_named(symbols, name, &functions);
    ptrdiff_t first = arrlen(*entries);
    for (ptrdiff_t i = 0; i < arrlen(functions); i++)
        for (ptrdiff_t k = 0; k < arrlen(functions[i]->entries); k++)
            add_entry(entries, first, functions[i]->entries[k]);
    arrfree(functions);
    if (arrlen(*entries) > first)
        return true;
    /* The symbols also know addresses, aliases, labels and the linker's spelling of a name. */
    uint32_t *addresses = NULL;
    bool is_known = gf_symbols_entries(symbols, name, &addresses, error);
    for (ptrdiff_t i = 0; i < arrlen(addresses); i++)
        add_entry(entries, first, (GfEntry){addresses[i], GF_ENTRY_PLAIN, GF_NOT_INLINED});
    arrfree(addresses);
    return is_known;
}
