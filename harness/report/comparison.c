#include "report/comparison.h"

#include <string.h>

#include "base/json.h"
#include "base/memory.h"
#include "base/text.h"
#include "report/output/text.h"

enum { MOST_ROWS = 30 };

typedef struct {
    const char *name;
    const GfFunctionCycles *old, *new; /* NULL where it did not run */
    int64_t change;
} Row;

bool gf_comparison_is_alike(const GfComparison *comparison) {
    if (arrlen(comparison->differences) > 0 || comparison->sound.summary)
        return false;
    return !comparison->crashes[GF_OLD] && !comparison->crashes[GF_NEW];
}

static void print_difference(const GfViewDifference *difference, const char *out_dir) {
    GfRect bounds = difference->bounds;
    if (difference->tick)
        printf("tick %s (frames %s and %s)", GF_GROUPED(difference->tick), GF_GROUPED(difference->frame),
               GF_GROUPED(difference->new_frame));
    else
        printf("frame %s", GF_GROUPED(difference->frame));
    printf(": %s differs in %s pixel%s, within %dx%d at (%d, %d)\n  %s/%s.{old,new,diff}.png\n",
           difference->view, GF_GROUPED(difference->pixels), gf_plural((size_t)difference->pixels),
           bounds.width, bounds.height, bounds.x, bounds.y, out_dir, difference->view);
}

static int largest_first(const void *a, const void *b) {
    const Row *left = a, *right = b;
    if (llabs(left->change) != llabs(right->change))
        return llabs(left->change) > llabs(right->change) ? -1 : 1;
    return strcmp(left->name, right->name);
}

static void add_if_changed(Row **rows, const char *name, GfFunctionCycles *old, GfFunctionCycles *new) {
    Row row = {.name = name, .old = shgetp_null(old, name), .new = shgetp_null(new, name)};
    row.change = (row.new ? row.new->total : 0) - (row.old ? row.old->total : 0);
    if (row.change || !row.old || !row.new || row.old->calls != row.new->calls ||
        row.old->max != row.new->max)
        arrput(*rows, row);
}

static Row *changed_rows(GfFunctionCycles *old, GfFunctionCycles *new) {
    Row *rows = NULL;
    for (ptrdiff_t i = 0; i < shlen(old); i++)
        add_if_changed(&rows, old[i].key, old, new);
    for (ptrdiff_t i = 0; i < shlen(new); i++)
        if (shgeti(old, new[i].key) < 0)
            add_if_changed(&rows, new[i].key, old, new);
    if (rows)
        qsort(rows, arrlenu(rows), sizeof *rows, largest_first);
    return rows;
}

static void print_row(const Row *row) {
    const GfFunctionCycles *old = row->old, *new = row->new;
    GF_AUTO char *change = gf_format("%s%s", row->change > 0 ? "+" : "", GF_GROUPED(row->change));
    GF_AUTO char *share = NULL;
    if (old && old->total)
        share = gf_format("%+.1f%%", 100.0 * (double)row->change / (double)old->total);
    printf("%12s %8s", change, share ? share : "");
    printf(" %12s %12s", old ? GF_GROUPED(old->total) : "-", new ? GF_GROUPED(new->total) : "-");
    printf(" %9s %9s  ", old ? GF_GROUPED(old->max) : "-", new ? GF_GROUPED(new->max) : "-");
    gf_print_plain(stdout, row->name, NULL);
    putchar('\n');
}

static void print_cycles(const GfSideCycles *old, const GfSideCycles *new) {
    const char *why_uncounted = old->why_uncounted ? old->why_uncounted : new->why_uncounted;
    if (why_uncounted) {
        printf("Cycles were not compared: %s\n", why_uncounted);
        return;
    }
    Row *rows = changed_rows(old->functions, new->functions);
    if (!rows)
        puts("No function's cycles changed.");
    else
        printf("%12s %8s %12s %12s %9s %9s  %s\n", "change", "", "total: old", "new", "max: old", "new",
               "function");
    for (ptrdiff_t i = 0; i < GF_MIN(arrlen(rows), MOST_ROWS); i++)
        print_row(&rows[i]);
    if (arrlen(rows) > MOST_ROWS)
        printf("... and %s smaller changes, which --json lists\n", GF_GROUPED(arrlen(rows) - MOST_ROWS));
    arrfree(rows);
    printf("Lag frames: %d before, %d now.\n", old->lag_frames, new->lag_frames);
}

static void print_ticks_of(const char *label, const GfTickCycles *ticks, int from) {
    if (!arrlen(ticks))
        return;
    int64_t frames = 0, total = 0;
    const GfTickCycles *slowest = ticks;
    for (const GfTickCycles *tick = ticks; tick < ticks + arrlen(ticks); tick++) {
        frames += tick->frames;
        total += tick->busy;
        slowest = tick->busy > slowest->busy ? tick : slowest;
    }
    printf("%s: %s ticks in %s frames, of %s cycles on average; the slowest, tick %s, took %s.\n", label,
           GF_GROUPED(arrlen(ticks)), GF_GROUPED(frames), GF_GROUPED(total / arrlen(ticks)),
           GF_GROUPED(from + (slowest - ticks)), GF_GROUPED(slowest->busy));
}

static void print_by_side(char *const texts[GF_SIDES]) {
    static const char *const labels[] = {[GF_OLD] = "old: ", [GF_NEW] = "new: "};
    for (int side = 0; side < GF_SIDES; side++) {
        g_auto(GStrv) lines = g_strsplit(texts[side] ? texts[side] : "", "\n", -1);
        for (char **line = lines; *line; line++) {
            fputs(**line == ' ' ? "" : labels[side], stdout);
            gf_print_plain(stdout, *line, NULL);
            putchar('\n');
        }
    }
}

void gf_comparison_print(const GfComparison *comparison, int from, const char *out_dir) {
    for (ptrdiff_t i = 0; i < arrlen(comparison->differences); i++)
        print_difference(&comparison->differences[i], out_dir);
    const GfSoundComparison *sound = &comparison->sound;
    if (sound->summary)
        printf("frame %s: sound differs: %s\n", GF_GROUPED(sound->frame), sound->summary);
    print_by_side(comparison->hazards);
    print_by_side(comparison->crashes);
    if (gf_comparison_is_alike(comparison))
        printf("No view differs in %s %s-%s.%s\n", comparison->counts_ticks ? "ticks" : "frames",
               GF_GROUPED(from), GF_GROUPED(comparison->last),
               sound->was_compared ? " The sound is the same." : "");
    if (sound->why_not)
        printf("Sound was not compared: %s\n", sound->why_not);
    putchar('\n');
    print_cycles(&comparison->cycles[GF_OLD], &comparison->cycles[GF_NEW]);
    if (comparison->counts_ticks) {
        print_ticks_of("Before", comparison->cycles[GF_OLD].ticks, from);
        print_ticks_of("Now", comparison->cycles[GF_NEW].ticks, from);
    }
}

static json_t *differences_json(const GfViewDifference *differences) {
    json_t *list = json_array();
    for (ptrdiff_t i = 0; i < arrlen(differences); i++) {
        const GfViewDifference *difference = &differences[i];
        GfRect bounds = difference->bounds;
        json_array_append_new(list, json_pack("{ss si si si si si si}", "view", difference->view, "frame",
                                              difference->frame, "pixels", difference->pixels, "x", bounds.x,
                                              "y", bounds.y, "width", bounds.width, "height", bounds.height));
        if (difference->tick) {
            json_object_set_new(json_array_get(list, (size_t)i), "tick", json_integer(difference->tick));
            json_object_set_new(json_array_get(list, (size_t)i), "new_frame",
                                json_integer(difference->new_frame));
        }
    }
    return list;
}

static json_t *sound_json(const GfSoundComparison *sound) {
    if (sound->why_not)
        return json_pack("{so}", "error", gf_json_text(sound->why_not));
    if (!sound->was_compared)
        return json_null();
    if (!sound->summary)
        return json_pack("{sb}", "differs", false);
    return json_pack("{sb si ss}", "differs", true, "frame", sound->frame, "text", sound->summary);
}

static json_t *cycles_json(const GfSideCycles *cycles) {
    if (cycles->why_uncounted)
        return json_pack("{so si}", "error", gf_json_text(cycles->why_uncounted), "status",
                         (int)cycles->status);
    json_t *functions = json_object();
    for (ptrdiff_t i = 0; i < shlen(cycles->functions); i++) {
        const GfFunctionCycles *function = &cycles->functions[i];
        GF_AUTO char *name = g_utf8_make_valid(function->key, -1);
        json_object_set_new(functions, name,
                            json_pack("{sI sI sI}", "calls", (json_int_t)function->calls, "total",
                                      (json_int_t)function->total, "max", (json_int_t)function->max));
    }
    json_t *ticks = json_array();
    for (const GfTickCycles *tick = cycles->ticks; tick < cycles->ticks + arrlen(cycles->ticks); tick++)
        json_array_append_new(ticks, json_pack("{si si sI sI}", "frame", tick->frame, "frames", tick->frames,
                                               "busy", (json_int_t)tick->busy, "console_busy",
                                               (json_int_t)tick->console_busy));
    return json_pack("{si so so}", "lag_frames", cycles->lag_frames, "functions", functions, "ticks", ticks);
}

bool gf_comparison_write_json(const GfComparison *comparison, const char *path, GfError *error) {
    json_auto_t *file = json_pack(
        "{so s[oo] s[oo] si s[oo]}", "differences", differences_json(comparison->differences), "stopped",
        gf_json_text(comparison->crashes[GF_OLD]), gf_json_text(comparison->crashes[GF_NEW]), "hazards",
        gf_json_text(comparison->hazards[GF_OLD]), gf_json_text(comparison->hazards[GF_NEW]),
        comparison->counts_ticks ? "ticks" : "frames", comparison->last, "cycles",
        cycles_json(&comparison->cycles[GF_OLD]), cycles_json(&comparison->cycles[GF_NEW]));
    json_object_set_new(file, "sound", sound_json(&comparison->sound));
    return gf_json_save(file, path, error);
}

void gf_side_cycles_free(GfSideCycles *cycles) {
    free(cycles->why_uncounted);
    arrfree(cycles->ticks);
    shfree(cycles->functions);
}

void gf_comparison_free(GfComparison *comparison) {
    for (ptrdiff_t i = 0; i < arrlen(comparison->differences); i++)
        free(comparison->differences[i].view);
    arrfree(comparison->differences);
    free(comparison->sound.why_not);
    free(comparison->sound.summary);
    for (int side = 0; side < GF_SIDES; side++) {
        free(comparison->crashes[side]);
        free(comparison->hazards[side]);
        gf_side_cycles_free(&comparison->cycles[side]);
    }
}
