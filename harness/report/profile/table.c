#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "check/budget/budget.h"
#include "machine/profile_z80.h"
#include "report/output/text.h"
#include "report/profile/bus.h"
#include "report/profile/hot_lines.h"
#include "report/profile/report.h"

enum { MOST_LAG_RUNS = 8 };

static void print_load(FILE *file, const GfProfile *profile, const char *label, const char *name) {
    GfCycles cycles;
    if (!gf_profile_cycles(profile, name, &cycles, &(GfError){0}) || !cycles.total)
        return;
    double percent = 100.0 / gf_budget_frame_cycles(profile, name);
    fprintf(file, "%-10s mean %s (%.1f%%), most %s (%.1f%%) in frame %s\n", label, GF_GROUPED(cycles.mean),
            (double)cycles.mean * percent, GF_GROUPED(cycles.max), (double)cycles.max * percent,
            GF_GROUPED(cycles.max_frame));
}

static void print_lag(FILE *file, const GfFigures *figures) {
    const GfFrameLoad *frames = figures->frames;
    fprintf(file, "%-10s %s frame%s", "lag", GF_GROUPED(figures->lag_frames), gf_plural(figures->lag_frames));
    int runs = 0;
    for (ptrdiff_t i = 0; i < arrlen(frames) && runs <= MOST_LAG_RUNS; i++) {
        if (!frames[i].lag)
            continue;
        ptrdiff_t first = i;
        while (i + 1 < arrlen(frames) && frames[i + 1].lag)
            i++;
        fputs(runs ? ", " : ": ", file);
        if (runs++ == MOST_LAG_RUNS)
            fputs("...", file);
        else
            fprintf(file, i > first ? "%d-%d" : "%d", frames[first].frame, frames[i].frame);
    }
    bool has_waits = figures->functions[GF_ROW_WAITING].self || arrlen(figures->ticks);
    fputs(has_waits ? "\n" : " (no wait was seen; name one with --idle)\n", file);
}

/* Only where a console differs from the emulator. */
static void print_console_load(FILE *file, const GfProfile *profile) {
    const GfFigures *figures = profile->figures;
    bool differs = false;
    for (ptrdiff_t i = 0; i < arrlen(figures->frames); i++)
        differs |= figures->frames[i].console_busy != figures->frames[i].busy;
    if (differs)
        print_load(file, profile, "on console", GF_CONSOLE_FIGURE);
    int more = figures->console_lag_frames - figures->lag_frames;
    if (more)
        fprintf(file, "%-10s where %s frame%s would lag that did not here\n", "", GF_GROUPED(more),
                gf_plural(more));
}

static void print_ticks(FILE *file, const GfProfile *profile) {
    const GfTick *slowest = gf_profile_slowest_tick(profile);
    if (!slowest) {
        fprintf(file, "%-10s none%s; --tick names a function that starts one\n", "ticks",
                gf_profile_tick_count(profile) ? " after the boot" : " seen");
        return;
    }
    size_t first = gf_profile_first_tick(profile);
    fprintf(file, "%-10s %s", "ticks", GF_GROUPED(arrlenu(profile->figures->ticks) - first));
    if (gf_profile_has_boot(profile))
        fprintf(file, " after the boot, from frame %s", GF_GROUPED(profile->figures->ticks[first].frame));
    fprintf(file, ", which is %.1f a second", gf_profile_tick_rate(profile));
    double percent = 100.0 / profile->frame_cycles;
    int64_t mean = gf_profile_mean_tick(profile);
    fprintf(file, "\n%-10s mean %s (%.1f%%), slowest %s (%.1f%%) from frame %s\n", "tick load",
            GF_GROUPED(mean), (double)mean * percent, GF_GROUPED(slowest->console_busy),
            (double)slowest->console_busy * percent, GF_GROUPED(slowest->frame));
}

static void print_heading(FILE *file, const GfProfile *profile) {
    const GfMachineInfo *info = gf_info(profile->machine);
    GfProfileSummary summary = gf_profile_summary(profile);
    gf_print_plain(file, gf_path_name(info->rom), NULL);
    fprintf(file, ", frames %s to %s on %s (%s, %s cycles a frame)\n\n", GF_GROUPED(summary.first_frame),
            GF_GROUPED(summary.first_frame + summary.frames - 1), info->emulator, info->region,
            GF_GROUPED(profile->frame_cycles));
    print_load(file, profile, "busy", "frame");
    print_console_load(file, profile);
    print_load(file, profile, "engine", "engine");
    print_lag(file, profile->figures);
    print_ticks(file, profile);
    if (profile->blank_cycles)
        fprintf(file, "%-10s past the vertical blank in %s frame%s\n", "transfers",
                GF_GROUPED(summary.late_transfers), gf_plural(summary.late_transfers));
    gf_print_dma_load(file, profile);
    print_load(file, profile, "Z80 held", GF_Z80_HELD_FIGURE);
    print_load(file, profile, "Z80 busy", GF_Z80_BUSY_FIGURE);
    if (!profile->lists_functions)
        fprintf(file, "%-10s %s bytes\n", "stack", GF_GROUPED(summary.stack));
}

#define ROW "%6s %14s %14s %10s %9s %9s %9s  "

static void print_rows(FILE *file, const GfProfile *profile, bool sections, const char *heading, int most) {
    const GfFunction **rows = gf_profile_rows(profile, sections);
    const GfFrameLoad *last = &arrlast(profile->figures->frames);
    if (rows)
        fprintf(file, "\n" ROW "%s\n", "share", sections ? "" : "self", "total", "calls", "min", "mean",
                "max", heading);
    for (ptrdiff_t i = 0; i < GF_MIN(arrlen(rows), most); i++) {
        const GfFunction *row = rows[i];
        GF_AUTO char *share = gf_format("%.1f%%", 100.0 * (double)(sections ? row->total : row->self) /
                                                      (double)(last->start + last->cycles));
        fprintf(file, ROW, share, sections ? "" : GF_GROUPED(row->self), GF_GROUPED(row->total),
                row->calls ? GF_GROUPED(row->calls) : "-", row->calls ? GF_GROUPED(row->min) : "-",
                row->calls ? GF_GROUPED(gf_function_mean(row)) : "-",
                row->calls ? GF_GROUPED(row->slowest_call.cycles) : "-");
        gf_print_plain(file, row->name, NULL);
        fputc('\n', file);
    }
    if (arrlen(rows) > most)
        fprintf(file, "and %s more; --top lists them\n", GF_GROUPED(arrlen(rows) - most));
    arrfree(rows);
}

static void print_lines(FILE *file, const GfProfile *profile, int most) {
    GfLineCycles *lines = gf_profile_lines(profile);
    GfHotLines *sources = gf_hot_lines_new(gf_machine_symbols(profile->machine));
    const GfFrameLoad *last = &arrlast(profile->figures->frames);
    for (ptrdiff_t i = 0; i < GF_MIN(arrlen(lines), most); i++) {
        if (i == 0)
            fprintf(file, "\n%6s %14s  %s\n", "share", "cycles", "line");
        fprintf(file, "%5.1f%% %14s  ",
                100.0 * (double)lines[i].cycles / (double)(last->start + last->cycles),
                GF_GROUPED(lines[i].cycles));
        GF_AUTO char *where = gf_source_frame_text(lines[i].source);
        GF_AUTO char *text = gf_hot_line_text(sources, lines[i].source);
        GF_AUTO char *row = text ? gf_format("%s: %s", where, text) : gf_strdup(where);
        gf_print_plain(file, row, NULL);
        fputc('\n', file);
    }
    gf_hot_lines_free(sources);
    arrfree(lines);
}

void gf_profile_print(FILE *file, const GfProfile *profile, int rows, int lines, bool lists_all_dma) {
    print_heading(file, profile);
    print_rows(file, profile, false, "function", rows);
    print_rows(file, profile, true, "section", rows);
    print_lines(file, profile, lines);
    gf_print_dma(file, profile, lists_all_dma);
    gf_print_z80_holds(file, profile);
    if (profile->z80)
        print_rows(file, &profile->z80->profile, false, "function of the Z80, in its cycles", rows);
    if (!gf_symbols_path(gf_machine_symbols(profile->machine)))
        fputs("\nNo symbols were found, so functions are named by address; name a file with --symbols.\n",
              file);
}
