#include "base/memory.h"
#include "machine/profile_z80.h"
#include "report/output/json_stream.h"
#include "report/profile/bus.h"
#include "report/profile/hot_lines.h"
#include "report/profile/report.h"

enum { VERSION = 1 };

json_t *gf_profile_facts(const GfProfile *profile) {
    const GfMachineInfo *info = gf_info(profile->machine);
    GfProfileSummary summary = gf_profile_summary(profile);
    json_t *facts = json_pack(
        "{si so so ss so so ss si si si so so}", "version", VERSION, "rom", gf_json_text(info->rom),
        "symbols", gf_json_text(gf_symbols_path(gf_machine_symbols(profile->machine))), "console",
        info->console, "emulator", gf_json_text(info->emulator), "emulator_version",
        gf_json_text(info->emulator_version), "region", info->region, "frame_cycles", profile->frame_cycles,
        "lag_frames", summary.lag_frames, "console_lag_frames", summary.console_lag_frames, "late_transfers",
        profile->follows_video ? json_integer(summary.late_transfers) : json_null(), "stack",
        profile->lists_functions ? json_null() : json_integer(summary.stack));
    const GfTick *slowest = gf_profile_slowest_tick(profile);
    json_object_set_new(facts, "tick_rate", json_real(gf_profile_tick_rate(profile)));
    json_object_set_new(facts, "slowest_tick",
                        slowest ? json_integer(slowest - profile->figures->ticks) : json_null());
    return facts;
}

json_t *gf_tick_json(const GfProfile *profile, const GfTick *tick) {
    return json_pack("{si si sI sI sI}", "frame", tick->frame, "frames", tick->frames, "busy",
                     (json_int_t)tick->busy, "console_busy", (json_int_t)tick->console_busy, "start",
                     (json_int_t)gf_profile_start_in_frame(profile, tick));
}

/* The line of its first instruction, or that of its name if it is only inlined, or begins with another's
 * code. */
static GfSourceLine source_of(GfSymbols *symbols, const GfFunction *row) {
    if (row->address && gf_symbols_inlined_range_at(symbols, row->address).inlined_call == GF_NOT_INLINED)
        return gf_symbols_line_at(symbols, row->address);
    const GfSourceFunction **functions = NULL;
    gf_symbols_functions_named(symbols, row->name, &functions);
    GfSourceLine source = {0};
    for (ptrdiff_t i = 0; i < arrlen(functions); i++)
        if (i == 0 || gf_ranges_hold(functions[i]->ranges, row->address))
            source = (GfSourceLine){functions[i]->file, .line = functions[i]->line};
    arrfree(functions);
    return source;
}

json_t *gf_function_json(const GfProfile *profile, const GfFunction *row) {
    json_t *value = json_pack(
        "{so sI sI sI sI sI sI si sI}", "name", gf_json_text(row->name), "calls", (json_int_t)row->calls,
        "self", (json_int_t)row->self, "total", (json_int_t)row->total, "min", (json_int_t)row->min, "mean",
        (json_int_t)gf_function_mean(row), "max", (json_int_t)row->slowest_call.cycles, "max_frame",
        row->slowest_call.frame, "per_frame", (json_int_t)row->busiest_frame.cycles);
    if (row->is_section || row->is_unnamed || row - profile->figures->functions < GF_FIRST_FUNCTION)
        return value;
    GfSourceLine source = source_of(profile->symbols, row);
    if (row->slowest_inlined.is_known)
        json_object_set_new(value, "inlined", json_true());
    if (source.file) {
        json_object_set_new(value, "file", gf_json_text(source.file));
        json_object_set_new(value, "line", json_integer(source.line));
    }
    return value;
}

json_t *gf_command_json(const GfEngineCommand *command) {
    return json_pack("{si si si sb ss ss? si si si si si si si}", "frame", command->frame, "start",
                     command->start, "cycles", command->cycles, "unfinished", command->unfinished, "name",
                     command->name, "operator", command->operation, "page", command->page, "x", command->x,
                     "y", command->y, "width", command->width, "height", command->height, "source_x",
                     command->source_x, "source_y", command->source_y);
}

static void begin_entry(FILE *file, ptrdiff_t index) {
    fputs(index ? ",\n    " : "\n    ", file);
}

static void write_ticks(FILE *file, const GfProfile *profile) {
    fputs("],\n  \"ticks\": [", file);
    for (ptrdiff_t i = 0; i < arrlen(profile->figures->ticks); i++) {
        begin_entry(file, i);
        gf_stream_value(file, gf_tick_json(profile, &profile->figures->ticks[i]));
    }
}

static void write_row_entries(FILE *file, const GfProfile *profile, bool sections) {
    const GfFunction **rows = gf_profile_rows(profile, sections);
    for (ptrdiff_t i = 0; i < arrlen(rows); i++) {
        begin_entry(file, i);
        gf_stream_value(file, gf_function_json(profile, rows[i]));
    }
    arrfree(rows);
}

static void write_rows(FILE *file, const GfProfile *profile, bool sections) {
    fprintf(file, "],\n  \"%s\": [", sections ? "sections" : "functions");
    write_row_entries(file, profile, sections);
}

static void write_lines(FILE *file, const GfProfile *profile) {
    GfLineCycles *lines = gf_profile_lines(profile);
    fputs("],\n  \"lines\": [", file);
    for (ptrdiff_t i = 0; i < arrlen(lines); i++) {
        GfSourceFrame source = lines[i].source;
        begin_entry(file, i);
        gf_stream_value(file, json_pack("{so si so sI}", "file", gf_json_text(source.file), "line",
                                        source.line, "function", gf_json_text(source.function), "cycles",
                                        (json_int_t)lines[i].cycles));
    }
    arrfree(lines);
}

uint64_t *gf_node_totals(const GfFigures *figures) {
    uint64_t *totals = gf_alloc(arrlenu(figures->nodes), sizeof *totals);
    for (uint32_t node = 0; node < arrlenu(figures->nodes); node++) {
        uint32_t at = node;
        for (; at >= GF_ROOT_NODES; at = figures->nodes[at].parent)
            totals[at] += figures->nodes[node].self;
        totals[at] += figures->nodes[node].self;
    }
    return totals;
}

static void write_tree(FILE *file, const GfFigures *figures) {
    GF_AUTO uint64_t *totals = gf_node_totals(figures);
    fputs("],\n  \"tree\": [", file);
    for (ptrdiff_t i = 0, written = 0; i < arrlen(figures->nodes); i++) {
        const GfNode *node = &figures->nodes[i];
        if (!totals[i])
            continue;
        begin_entry(file, written++);
        gf_stream_value(file, json_pack("{sI so so sI sI sI}", "id", (json_int_t)i, "parent",
                                        i < GF_ROOT_NODES ? json_null() : json_integer(node->parent), "name",
                                        gf_json_text(figures->functions[node->function].name), "calls",
                                        (json_int_t)node->calls, "self", (json_int_t)node->self, "total",
                                        (json_int_t)totals[i]));
    }
}

static void write_dma(FILE *file, const GfProfile *profile) {
    fputs("],\n  \"dma\": [", file);
    for (ptrdiff_t i = 0; i < arrlen(profile->figures->bus.dma); i++) {
        GfDma dma = gf_profile_dma(profile, (size_t)i);
        begin_entry(file, i);
        gf_stream_value(file, gf_dma_json(&dma));
    }
}

static void write_z80(FILE *file, const GfProfile *profile) {
    fputs("],\n  \"z80_holds\": ", file);
    gf_stream_value(file, gf_z80_holds_json(profile));
    if (!profile->z80)
        return;
    const GfProfile *z80 = &profile->z80->profile;
    fprintf(file, ",\n  \"z80\": {\"frame_cycles\": %d,\n  \"functions\": [", z80->frame_cycles);
    write_row_entries(file, z80, false);
    write_tree(file, z80->figures);
    fputs("]}", file);
}

bool gf_profile_write_json(const GfProfile *profile, const char *path, GfError *error) {
    FILE *file = gf_stream_open(path, error);
    if (!file)
        return false;
    const GfFigures *figures = profile->figures;
    json_auto_t *facts = gf_profile_facts(profile);
    fputs("{\n  ", file);
    json_dumpf(facts, file, JSON_EMBED);
    fputs(",\n  \"frames\": [", file);
    for (ptrdiff_t i = 0; i < arrlen(figures->frames); i++) {
        const GfFrameLoad *frame = &figures->frames[i];
        begin_entry(file, i);
        fprintf(file, "{\"frame\": %d, \"busy\": %u, \"console_busy\": %u, \"lag\": %s, \"cycles\": %u",
                frame->frame, frame->busy, frame->console_busy, frame->lag ? "true" : "false", frame->cycles);
        if (profile->follows_video)
            fprintf(file, ", \"engine\": %u", frame->engine);
        gf_write_bus_figures(file, profile, (int)i);
        fputc('}', file);
    }
    write_ticks(file, profile);
    write_rows(file, profile, false);
    write_rows(file, profile, true);
    write_lines(file, profile);
    write_tree(file, figures);
    fputs("],\n  \"commands\": [", file);
    for (ptrdiff_t i = 0; i < arrlen(figures->commands); i++) {
        begin_entry(file, i);
        gf_stream_value(file, gf_command_json(&figures->commands[i]));
    }
    write_dma(file, profile);
    write_z80(file, profile);
    fputs("\n}\n", file);
    return gf_stream_close(file, path, error);
}

static int by_start(const void *first, const void *second) {
    const GfSlice *a = first, *b = second;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (int)a->depth - (int)b->depth;
}

GfSlice *gf_slices_in_order(const GfSlice *slices, size_t count) {
    if (count == 0)
        return NULL;
    GfSlice *sorted = gf_memdup(slices, count * sizeof *slices);
    qsort(sorted, count, sizeof *sorted, by_start);
    return sorted;
}
