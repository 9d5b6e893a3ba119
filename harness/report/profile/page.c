#include "report/profile/page.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "machine/profile_z80.h"
#include "report/page/page.h"
#include "report/profile/bus.h"
#include "report/profile/hot_lines.h"
#include "report/profile/page_tables.h"
#include "report/profile/report.h"

extern const char gf_file_report_profile_page_profile_css[], gf_file_report_profile_page_figures_js[],
    gf_file_report_profile_page_bars_js[], gf_file_report_profile_page_flame_js[],
    gf_file_report_profile_page_frame_js[], gf_file_report_profile_page_tables_js[],
    gf_file_report_profile_page_main_js[];

enum { MOST_ROWS = 2000, SMALLEST_NODE_DIVISOR = 100000 /* of all cycles */ };

/* With the one that the engine was still working on when the frame began, whose start is then negative. */
static json_t *commands_json(const GfFigures *figures, int frame) {
    int64_t frame_start = (int64_t)figures->frames[frame - figures->frames[0].frame].start;
    json_t *list = json_array();
    size_t first = gf_first_command(figures, frame);
    for (size_t i = first - (first > 0);
         i < arrlenu(figures->commands) && figures->commands[i].frame <= frame; i++) {
        const GfEngineCommand *command = &figures->commands[i];
        int64_t start = (int64_t)gf_command_start(figures, command) - frame_start;
        if (i < first && start + command->cycles <= 0)
            continue;
        json_t *entry = gf_command_json(command);
        json_object_set_new(entry, "start", json_integer(start));
        json_array_append_new(list, entry);
    }
    return list;
}

typedef struct {
    json_t *by_frame;
    GfHotLines *lines;
    GfPageTexts texts;
} Details;

static void add_details(Details *details, const GfKeptFrame *list, const GfProfile *profile) {
    for (const GfKeptFrame *kept = list; list && kept < list + arrlen(list); kept++) {
        GF_AUTO char *key = gf_format("%d", kept->frame);
        json_t *detail =
            json_pack("{so so so so so so so}", "picture", gf_json_base64(kept->picture, kept->picture_size),
                      "slices", gf_page_slices(kept->slices), "sections", gf_page_slices(kept->sections),
                      "z80", gf_page_slices(kept->z80_slices), "lines",
                      gf_hot_lines_of(details->lines, kept->blocks, arrlenu(kept->blocks)), "commands",
                      commands_json(profile->figures, kept->frame), "dma",
                      gf_page_dma_of_frame(profile, kept->frame, &details->texts));
        json_object_set_new(details->by_frame, key, detail);
    }
}

static json_t *rows_json(const GfProfile *profile, bool sections) {
    const GfFunction **rows = gf_profile_rows(profile, sections);
    json_t *list = json_array();
    for (ptrdiff_t i = 0; i < GF_MIN(arrlen(rows), MOST_ROWS); i++)
        json_array_append_new(list, gf_function_json(profile, rows[i]));
    arrfree(rows);
    return list;
}

/* [id, parent or -1, row, calls, self, total] */
static json_t *tree_json(const GfFigures *figures) {
    GF_AUTO uint64_t *totals = gf_node_totals(figures);
    uint64_t smallest = (totals[GF_ROW_OTHER] + totals[GF_ROW_INTERRUPTS]) / SMALLEST_NODE_DIVISOR;
    json_t *list = json_array();
    for (int i = 0; i < arrlen(figures->nodes); i++) {
        const GfNode *node = &figures->nodes[i];
        if (totals[i] > smallest)
            json_array_append_new(list, json_pack("[iiiIII]", i, i < GF_ROOT_NODES ? -1 : (int)node->parent,
                                                  (int)node->function, (json_int_t)node->calls,
                                                  (json_int_t)node->self, (json_int_t)totals[i]));
    }
    return list;
}

/* What the page shows of either CPU. */
static json_t *cpu_json(const GfProfile *profile) {
    json_t *names = json_array();
    for (ptrdiff_t i = 0; i < arrlen(profile->figures->functions); i++)
        json_array_append_new(names, gf_json_text(profile->figures->functions[i].name));
    return json_pack("{si so so so}", "frame_cycles", profile->frame_cycles, "names", names, "functions",
                     rows_json(profile, false), "tree", tree_json(profile->figures));
}

static json_t *details_json(GfKeptFrames *kept, const GfProfile *profile) {
    json_auto_t *positions = json_object();
    Details details = {json_object(), gf_hot_lines_new(profile->symbols), {json_array(), positions}};
    add_details(&details, gf_kept_frames_finish(kept, profile->figures), profile);
    GfBlock *blocks = gf_profiler_blocks(profile->profiler);
    json_t *hot_lines = gf_hot_lines_of(details.lines, blocks, arrlenu(blocks));
    arrfree(blocks);
    gf_hot_lines_free(details.lines);
    return json_pack("{so so so}", "details", details.by_frame, "texts", details.texts.list, "hot_lines",
                     hot_lines);
}

bool gf_profile_page_write(GfKeptFrames *kept, const GfProfile *profile, int64_t budget, const char *path,
                           GfError *error) {
    GfTiming timing = gf_machine_console(profile->machine)->timing[gf_machine_region(profile->machine)];
    json_auto_t *data = gf_profile_facts(profile);
    json_object_update_new(data, cpu_json(profile));
    json_object_update_new(data, details_json(kept, profile));
    json_object_update_new(data, json_pack("{sI si si si s{si si}}", "budget", (json_int_t)budget, "lines",
                                           timing.lines, "blank_cycles", gf_blank_cycles(profile->machine),
                                           "first_frame", profile->figures->frames[0].frame, "fixed_rows",
                                           "waiting", GF_ROW_WAITING, "stalls", GF_ROW_STALLS));
    json_object_set_new(data, "figures", gf_page_frame_figures(profile));
    json_object_set_new(data, "top_functions", gf_page_top_functions(profile));
    json_object_set_new(data, "ticks", gf_page_ticks(profile));
    json_object_set_new(data, "sections", rows_json(profile, true));
    json_object_set_new(data, "dma", gf_page_dma_totals(profile));
    json_object_set_new(data, "z80_holds", gf_z80_holds_json(profile));
    json_object_set_new(data, "z80", profile->z80 ? cpu_json(&profile->z80->profile) : json_null());
    GF_AUTO char *title = gf_format("%s: profile", gf_path_name(gf_info(profile->machine)->rom));
    const char *const scripts[] = {gf_file_report_profile_page_figures_js,
                                   gf_file_report_profile_page_bars_js,
                                   gf_file_report_profile_page_flame_js,
                                   gf_file_report_profile_page_frame_js,
                                   gf_file_report_profile_page_tables_js,
                                   gf_file_report_profile_page_main_js,
                                   NULL};
    return gf_page_write(&(GfPage){.title = title,
                                   .style = gf_file_report_profile_page_profile_css,
                                   .scripts = scripts,
                                   .data = data},
                         path, error);
}
