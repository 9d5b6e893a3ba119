/* Reading a profile that has ended. */
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "machine/profile_z80.h"

bool gf_profile_is_ready(const GfProfile *profile, GfError *error) {
    if (profile->is_measuring)
        return gf_fail_as(error, GF_ERROR_MISTAKE,
                          "the profile is still measuring; call gf_profile_end first");
    if (!arrlen(profile->figures->frames))
        return gf_fail_as(error, GF_ERROR_MISTAKE, "the profile holds no frame; run some inside it");
    return true;
}

bool gf_profile_can_be_checked(const GfProfile *profile, GfError *error) {
    if (!gf_profile_is_ready(profile, error))
        return false;
    if (!profile->is_frozen)
        return true;
    const GfFrameLoad *frames = profile->figures->frames;
    return gf_fail_as(
        error, GF_ERROR_BUDGET,
        "the game never woke in frames %s to %s, so their profile satisfies no budget or golden; "
        "profile frames in which it runs",
        GF_GROUPED(frames[0].frame), GF_GROUPED(arrlast(frames).frame));
}

bool gf_profile_has_video(const GfProfile *profile, GfError *error) {
    if (profile->follows_video)
        return true;
    return gf_fail_as(error, GF_ERROR_MISTAKE,
                      "a profile that lists `functions` does not follow the video hardware; add "
                      "`video = true` to its options");
}

GfProfileSummary gf_profile_summary(const GfProfile *profile) {
    const GfFigures *figures = profile->figures;
    GfProfileSummary summary = {.first_frame = arrlen(figures->frames) ? figures->frames[0].frame : 0,
                                .frames = (int)arrlen(figures->frames),
                                .lag_frames = figures->lag_frames,
                                .console_lag_frames = figures->console_lag_frames,
                                .stack = (int)figures->stack_bytes};
    for (int i = 0; i < summary.frames; i++)
        summary.late_transfers += figures->frames[i].transfer_end > (uint32_t)profile->blank_cycles;
    return summary;
}

GfFrameCycles gf_profile_frame(const GfProfile *profile, int index) {
    if (index < 0 || index >= arrlen(profile->figures->frames))
        return (GfFrameCycles){0};
    const GfFrameLoad *load = &profile->figures->frames[index];
    return (GfFrameCycles){.frame = load->frame,
                           .busy = (int)load->busy,
                           .engine = (int)load->engine,
                           .lag = load->lag,
                           .console_busy = (int)load->console_busy,
                           .dma_bytes = (int)load->bus.dma_bytes,
                           .z80_held = (int)load->bus.z80_held,
                           .z80_busy = profile->z80 ? (int)profile->z80->busy[index] : 0};
}

bool gf_profile_commands(const GfProfile *profile, const GfEngineCommand **commands, size_t *count,
                         GfError *error) {
    *commands = profile->figures->commands;
    *count = arrlenu(profile->figures->commands);
    if (!gf_profile_is_ready(profile, error))
        return false;
    return gf_profile_has_video(profile, error);
}

bool gf_profile_z80_holds(const GfProfile *profile, const GfZ80Hold **holds, size_t *count, GfError *error) {
    *holds = profile->z80_holds;
    *count = arrlenu(profile->z80_holds);
    if (!gf_profile_is_ready(profile, error))
        return false;
    return gf_profile_has_z80_bus(profile, error);
}

static const GfFunction *row_named(const GfProfile *profile, const char *name, bool is_section) {
    const GfFunction *rows = profile->figures->functions;
    for (ptrdiff_t i = 0; i < arrlen(rows); i++)
        if (rows[i].is_section == is_section && strcmp(rows[i].name, name) == 0)
            return &rows[i];
    return NULL;
}

static const GfFunction *row_entered_at(const GfProfile *profile, uint32_t address) {
    const GfFunction *rows = profile->figures->functions;
    for (ptrdiff_t i = 0; i < arrlen(rows); i++)
        if (rows[i].is_unnamed && rows[i].address == address)
            return &rows[i];
    GfCodeRange range = gf_symbols_range_at(profile->symbols, address);
    const GfSymbol *symbol = range.label ? range.label : range.symbol;
    return symbol ? row_named(profile, symbol->name, false) : NULL;
}

static void list_sections(const GfProfile *profile, GfError *error) {
    enum { MOST_LISTED = 8 };
    const GfFunction **sections = gf_profile_rows(profile, true);
    for (ptrdiff_t i = 0; i < GF_MIN(arrlen(sections), MOST_LISTED); i++)
        gf_error_append(error, "%s\"%s\"",
                        i ? ", " : "\n  the marked sections that ran: ", sections[i]->name);
    arrfree(sections);
}

/* A name may stand for several functions, of which at most one may have run. `rows` may hold NULLs. */
static const GfFunction *choose_row(const GfProfile *profile, const char *name, const GfFunction **rows,
                                    GfError *error) {
    static const GfFunction never_ran;
    const GfFunction *ran = NULL;
    bool is_measured = !profile->lists_functions;
    for (ptrdiff_t i = 0; i < arrlen(rows); i++) {
        const GfFunction *row = rows[i];
        is_measured |= row && row->is_listed;
        if (!row || row == ran || !gf_function_ran(row))
            continue;
        if (ran) {
            gf_fail_as(error, GF_ERROR_MISTAKE, "two functions called \"%s\" ran; write \"%s\" or \"%s\"",
                       name, ran->name, row->name);
            return NULL;
        }
        ran = row;
    }
    if (!is_measured) {
        gf_fail_as(error, GF_ERROR_MISTAKE, "%s was not measured; add it to the profile's `functions`", name);
        return NULL;
    }
    return ran ? ran : &never_ran;
}

/* Through the symbols, which know other ways to write a name, and why one is missing. */
static const GfFunction *find_by_symbol(const GfProfile *profile, const char *name, GfError *error) {
    GfSymbols *symbols = profile->symbols;
    const GfSourceFunction **functions = NULL;
    uint32_t *entries = NULL;
    gf_symbols_functions_named(symbols, name, &functions);
    bool is_called = gf_symbols_entries(symbols, name, &entries, functions ? NULL : error);
    if (!is_called && !functions) {
        list_sections(profile, error);
        return NULL;
    }
    const GfFunction **rows = NULL;
    for (ptrdiff_t i = 0; i < arrlen(entries); i++)
        arrput(rows, row_entered_at(profile, entries[i]));
    for (ptrdiff_t i = 0; i < arrlen(functions); i++)
        arrput(rows, row_named(profile, functions[i]->name, false));
    const GfFunction *row = choose_row(profile, name, rows, error);
    arrfree(rows);
    arrfree(entries);
    arrfree(functions);
    return row;
}

const GfFunction *gf_profile_find(const GfProfile *profile, const char *name, GfError *error) {
    if (!gf_profile_is_ready(profile, error))
        return NULL;
    if (g_str_has_prefix(name, GF_Z80_PREFIX)) {
        if (!gf_profile_has_z80(profile, error))
            return NULL;
        profile = &profile->z80->profile;
        name += strlen(GF_Z80_PREFIX);
    }
    const GfFunction *row = row_named(profile, name, false);
    if (row && (gf_function_ran(row) || row - profile->figures->functions < GF_FIRST_FUNCTION))
        return row;
    row = row_named(profile, name, true);
    return row ? row : find_by_symbol(profile, name, error);
}

/* A figure that each frame has. */
typedef struct {
    const char *name;
    size_t offset;                                                 /* of an int in GfFrameCycles */
    bool (*is_measured)(const GfProfile *profile, GfError *error); /* NULL if it always is */
} FrameFigure;

static const FrameFigure frame_figures[] = {
    {GF_FRAME_FIGURE, offsetof(GfFrameCycles, busy), NULL},
    {GF_CONSOLE_FIGURE, offsetof(GfFrameCycles, console_busy), NULL},
    {GF_ENGINE_FIGURE, offsetof(GfFrameCycles, engine), gf_profile_has_video},
    {GF_Z80_HELD_FIGURE, offsetof(GfFrameCycles, z80_held), gf_profile_has_z80_bus},
    {GF_Z80_BUSY_FIGURE, offsetof(GfFrameCycles, z80_busy), gf_profile_has_z80},
};

static GfCycles cycles_of_frames(const GfProfile *profile, const FrameFigure *figure) {
    GfCycles cycles = {.calls = arrlen(profile->figures->frames), .min = INT64_MAX, .max = -1};
    for (int i = 0; i < cycles.calls; i++) {
        GfFrameCycles frame = gf_profile_frame(profile, i);
        int used;
        memcpy(&used, (const char *)&frame + figure->offset, sizeof used);
        cycles.total += used;
        cycles.min = GF_MIN(cycles.min, used);
        if (used > cycles.max) {
            cycles.max = cycles.per_frame = used;
            cycles.max_frame = frame.frame;
        }
    }
    cycles.self = cycles.total;
    cycles.mean = (cycles.total + cycles.calls - 1) / cycles.calls;
    return cycles;
}

bool gf_profile_cycles(const GfProfile *profile, const char *name, GfCycles *cycles, GfError *error) {
    if (!gf_profile_is_ready(profile, error))
        return false;
    for (const FrameFigure *figure = frame_figures; figure < frame_figures + GF_COUNT(frame_figures);
         figure++) {
        if (strcmp(name, figure->name) != 0)
            continue;
        if (figure->is_measured && !figure->is_measured(profile, error))
            return false;
        *cycles = cycles_of_frames(profile, figure);
        return true;
    }
    const GfFunction *row = gf_profile_find(profile, name, error);
    if (row)
        *cycles = (GfCycles){.self = (int64_t)row->self,
                             .total = (int64_t)row->total,
                             .calls = (int64_t)row->calls,
                             .min = (int64_t)row->min,
                             .mean = (int64_t)gf_function_mean(row),
                             .max = (int64_t)row->slowest_call.cycles,
                             .max_frame = row->slowest_call.frame,
                             .per_frame = (int64_t)row->busiest_frame.cycles};
    return row;
}

static int by_cost(const void *first, const void *second) {
    const GfFunction *a = *(const GfFunction *const *)first, *b = *(const GfFunction *const *)second;
    if (a->self != b->self)
        return a->self < b->self ? 1 : -1;
    if (a->total != b->total)
        return a->total < b->total ? 1 : -1;
    return strcmp(a->name, b->name);
}

const GfFunction **gf_profile_rows(const GfProfile *profile, bool sections) {
    const GfFunction *all = profile->figures->functions, **rows = NULL;
    for (ptrdiff_t i = 0; i < arrlen(all); i++)
        if (all[i].is_section == sections && gf_function_ran(&all[i]))
            arrput(rows, &all[i]);
    if (rows)
        qsort(rows, arrlenu(rows), sizeof *rows, by_cost);
    return rows;
}
