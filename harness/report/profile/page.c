#include "report/profile/page.h"

#include "base/file.h"
#include "base/image.h"
#include "base/memory.h"
#include "base/text.h"
#include "report/page/page.h"
#include "report/profile/hot_lines.h"
#include "report/profile/report.h"

extern const char gf_file_report_profile_page_profile_css[], gf_file_report_profile_page_bars_js[],
    gf_file_report_profile_page_frame_js[], gf_file_report_profile_page_tables_js[],
    gf_file_report_profile_page_main_js[];

enum {
    ALL_FRAMES_UP_TO = 600,
    SAMPLED_FRAMES = 150,
    SLOWEST_FRAMES = 150,
    MOST_LAG_IN_A_ROW = 3, /* so that one loading screen does not crowd out the other slow frames */
    MOST_SLICES = 1000,
    MOST_BLOCKS = 400,
    MOST_ROWS = 2000,
    SMALLEST_NODE_DIVISOR = 100000 /* of all cycles */
};

typedef struct {
    int frame;
    uint32_t busy;
    GfSlice *slices, *sections;
    GfBlock *blocks;
    uint8_t *picture;
    size_t picture_size;
} KeptFrame;

struct GfProfilePage {
    GfMachine *machine;
    int stride, frames_seen, lag_in_a_row;
    uint32_t most_busy;
    KeptFrame *sampled, *slowest;
    KeptFrame *needs_picture;
};

/* A picture cannot be had from inside the emulator's run, where the frame's detail comes. */
static bool take_picture(GfMachine *machine, void *user, GfError *error) {
    GfProfilePage *page = user;
    KeptFrame *kept = page->needs_picture;
    page->needs_picture = NULL;
    if (!kept)
        return true;
    const GfImage *screen = gf_machine_screen(machine, error);
    if (!screen)
        return false;
    kept->picture = gf_png_encode(screen, &kept->picture_size);
    return true;
}

GfProfilePage *gf_profile_page_new(GfMachine *machine, int frames) {
    GfProfilePage *page = gf_alloc(1, sizeof *page);
    page->machine = machine;
    page->stride = frames <= ALL_FRAMES_UP_TO ? 1 : (frames + SAMPLED_FRAMES - 1) / SAMPLED_FRAMES;
    gf_each_frame(machine, take_picture, page);
    return page;
}

static void free_frame(KeptFrame *kept) {
    arrfree(kept->slices);
    arrfree(kept->sections);
    arrfree(kept->blocks);
    free(kept->picture);
}

static void free_frames(KeptFrame *list) {
    for (ptrdiff_t i = 0; i < arrlen(list); i++)
        free_frame(&list[i]);
    arrfree(list);
}

void gf_profile_page_free(GfProfilePage *page) {
    if (!page)
        return;
    gf_remove_hook(page->machine, take_picture, page);
    free_frames(page->sampled);
    free_frames(page->slowest);
    free(page);
}

/* Where to keep a frame, or NULL if it is not wanted. */
static KeptFrame *slot_for(GfProfilePage *page, const GfFrameLoad *load) {
    page->lag_in_a_row = load->lag ? page->lag_in_a_row + 1 : 0;
    bool is_sampled = page->frames_seen % page->stride == 0;
    page->frames_seen++;
    if (is_sampled)
        return arraddnptr(page->sampled, 1);
    bool is_record = load->busy > page->most_busy;
    page->most_busy = GF_MAX(page->most_busy, load->busy);
    if (page->lag_in_a_row > MOST_LAG_IN_A_ROW && !is_record)
        return NULL;
    if (arrlen(page->slowest) < SLOWEST_FRAMES)
        return arraddnptr(page->slowest, 1);
    KeptFrame *fastest = page->slowest;
    for (KeptFrame *kept = page->slowest; kept < page->slowest + SLOWEST_FRAMES; kept++)
        if (kept->busy < fastest->busy)
            fastest = kept;
    if (load->busy <= fastest->busy)
        return NULL;
    free_frame(fastest);
    return fastest;
}

/* A caller is never shorter than its callee, so leaving out the shortest leaves no callee without its caller.
 */
static GfSlice *longest_slices(const GfSlice *slices) {
    GfSlice *kept = NULL;
    for (uint32_t shortest = 1; shortest == 1 || arrlen(kept) > MOST_SLICES; shortest *= 2) {
        arrfree(kept);
        for (ptrdiff_t i = 0; i < arrlen(slices); i++)
            if (slices[i].cycles >= shortest)
                arrput(kept, slices[i]);
    }
    return kept;
}

static int by_cycles(const void *first, const void *second) {
    const GfBlock *a = first, *b = second;
    if (a->cycles != b->cycles)
        return a->cycles > b->cycles ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

static GfBlock *hottest_blocks(const GfBlock *blocks) {
    size_t count = arrlenu(blocks);
    if (count == 0)
        return NULL;
    GF_AUTO GfBlock *sorted = gf_memdup(blocks, count * sizeof *blocks);
    qsort(sorted, count, sizeof *sorted, by_cycles);
    GfBlock *kept = NULL;
    for (size_t i = 0; i < GF_MIN(count, MOST_BLOCKS); i++)
        arrput(kept, sorted[i]);
    return kept;
}

void gf_profile_page_add_frame(GfProfilePage *page, const GfFrameLoad *load, const GfFrameDetail *detail) {
    page->needs_picture = slot_for(page, load);
    if (page->needs_picture)
        *page->needs_picture =
            (KeptFrame){load->frame, load->busy, longest_slices(detail->slices),
                        longest_slices(detail->sections), .blocks = hottest_blocks(detail->blocks)};
}

/* Long tables of numbers go as 32-bit words in base64, which the page reads without parsing. */
static void put_words(GByteArray *bytes, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t word = GUINT32_TO_LE(words[i]);
        g_byte_array_append(bytes, (const guint8 *)&word, sizeof word);
    }
}

static json_t *slices_json(const GfSlice *slices) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (ptrdiff_t i = 0; i < arrlen(slices); i++)
        put_words(bytes, (uint32_t[]){slices[i].function, slices[i].depth, slices[i].start, slices[i].cycles},
                  4);
    return gf_json_base64(bytes->data, bytes->len);
}

static json_t *frames_json(const GfFrameLoad *frames) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (const GfFrameLoad *frame = frames; frame < frames + arrlen(frames); frame++) {
        put_words(bytes, (uint32_t[]){frame->busy, frame->lag, frame->engine}, 3);
        for (int i = 0; i < GF_TOP_FUNCTIONS; i++)
            put_words(bytes, (uint32_t[]){frame->top[i].index, frame->top[i].cycles}, 2);
    }
    return gf_json_base64(bytes->data, bytes->len);
}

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

static void add_details(json_t *details, const KeptFrame *list, const GfProfile *profile, GfHotLines *lines) {
    for (const KeptFrame *kept = list; list && kept < list + arrlen(list); kept++) {
        GF_AUTO char *key = gf_format("%d", kept->frame);
        json_object_set_new(details, key,
                            json_pack("{so so so so so}", "picture",
                                      gf_json_base64(kept->picture, kept->picture_size), "slices",
                                      slices_json(kept->slices), "sections", slices_json(kept->sections),
                                      "lines", gf_hot_lines_of(lines, kept->blocks, arrlenu(kept->blocks)),
                                      "commands", commands_json(profile->figures, kept->frame)));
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

bool gf_profile_page_write(GfProfilePage *page, const GfProfile *profile, int64_t budget, const char *path,
                           GfError *error) {
    const GfFigures *figures = profile->figures;
    json_t *names = json_array(), *details = json_object();
    for (ptrdiff_t i = 0; i < arrlen(figures->functions); i++)
        json_array_append_new(names, gf_json_text(figures->functions[i].name));
    GfHotLines *lines = gf_hot_lines_new(gf_machine_symbols(page->machine));
    add_details(details, page->sampled, profile, lines);
    add_details(details, page->slowest, profile, lines);
    GfBlock *blocks = gf_profiler_blocks(profile->profiler);
    json_t *hot_lines = gf_hot_lines_of(lines, blocks, arrlenu(blocks));
    arrfree(blocks);
    gf_hot_lines_free(lines);

    GfTiming timing = gf_machine_console(page->machine)->timing[gf_machine_region(page->machine)];
    json_auto_t *data = gf_profile_facts(profile);
    json_object_update_new(
        data, json_pack("{sI si si si so so so so so so}", "budget", (json_int_t)budget, "lines",
                        timing.lines, "blank_cycles", gf_blank_cycles(page->machine), "first_frame",
                        figures->frames[0].frame, "names", names, "frames", frames_json(figures->frames),
                        "details", details, "functions", rows_json(profile, false), "sections",
                        rows_json(profile, true), "tree", tree_json(figures)));
    json_object_set_new(data, "hot_lines", hot_lines);
    json_object_set_new(data, "fixed_rows",
                        json_pack("{si si}", "waiting", GF_ROW_WAITING, "stalls", GF_ROW_STALLS));
    GF_AUTO char *title = gf_format("%s: profile", gf_path_name(gf_info(page->machine)->rom));
    const char *const scripts[] = {gf_file_report_profile_page_bars_js, gf_file_report_profile_page_frame_js,
                                   gf_file_report_profile_page_tables_js, gf_file_report_profile_page_main_js,
                                   NULL};
    return gf_page_write(&(GfPage){.title = title,
                                   .style = gf_file_report_profile_page_profile_css,
                                   .scripts = scripts,
                                   .data = data},
                         path, error);
}
