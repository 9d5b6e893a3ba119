#include "starter/first_budget.h"

#include <goldframe/render.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/quote.h"
#include "base/text.h"
#include "check/budget/ticks.h"
#include "machine/profiling.h"
#include "starter/measure.h"

static const double headroom = 1.25;

/* The figure with its headroom, rounded up to a step. */
static long with_headroom(double figure, int step) {
    return ((long)(figure * headroom / step) + 1) * step;
}

/* A name that no symbol file gives, such as an address, would not outlast a rebuild. */
static bool is_named_function(const GfMachine *machine, const GfFunction *row) {
    uint32_t *entries = NULL;
    bool is_known = gf_symbols_entries(gf_machine_symbols(machine), row->name, &entries, NULL);
    arrfree(entries);
    return is_known && !row->is_unnamed;
}

/* The function with the most cycles, among those that were called again and again. */
static const GfFunction *busiest_function(const GfProfile *profile) {
    const GfFunction **rows = gf_profile_rows(profile, false), *best = NULL;
    for (ptrdiff_t i = 0; !best && i < arrlen(rows); i++)
        if (rows[i]->calls > 1 && is_named_function(profile->machine, rows[i]))
            best = rows[i];
    arrfree(rows);
    return best;
}

/* Plays the measured frames again, to count their new pictures a second. Gives 0 where it cannot. */
static double picture_rate(GfMachine *machine, GfProfileSummary summary) {
    GfError error;
    if (!gf_machine_seek(machine, summary.first_frame - 1, &error))
        return 0;
    GfPictureCounter *counter = gf_picture_counter_start(machine, &error);
    if (!counter)
        return 0;
    gf_run(machine, summary.frames, &error);
    GfPictureCount count = gf_picture_counter_stop(counter);
    return count.hertz * count.fresh / summary.frames;
}

/* A limit of 1 a second would hold nothing. Says whether it wrote one. */
static bool put_rate(GString *out, const char *budget, double rate, const char *unit) {
    int least = (int)(rate / headroom);
    if (least <= 1)
        return false;
    g_string_append_printf(out, "  p:budget(\"%s\", { mean = %d }) -- %s a second; it made %.1f\n", budget,
                           least, unit, rate);
    return true;
}

static void put_frame_budget(GString *out, const GfProfile *profile, const GfCycles *busy) {
    double percent = 100.0 * (double)busy->max / profile->frame_cycles;
    g_string_append_printf(
        out, "  p:budget(\"frame\", \"%ld%%\") -- the slowest frame was %.1f%% busy; a lag frame fails too\n",
        GF_MIN(with_headroom(percent, 5), 100), percent);
}

static void put_tick_budget(GString *out, const GfProfile *profile) {
    uint64_t slowest = gf_profile_slowest_tick(profile)->console_busy;
    uint64_t lead_in = gf_tick_lead_in(profile).console_busy;
    double percent = 100.0 * (double)GF_MAX(slowest, lead_in) / profile->frame_cycles;
    g_string_append_printf(
        out, "  p:budget(\"tick_cycles\", \"%ld%%\") -- the slowest tick took %.1f%% of a frame\n",
        with_headroom(percent, 5), percent);
}

static void put_budget_without_ticks(GString *out, const GfProfile *profile, GfProfileSummary summary) {
    g_string_append(
        out, "  -- The main loop's ticks were not found. If it calls a function once in each, name it:\n"
             "  -- rom(..., { tick = \"update\" }), then p:budget(\"tick_rate\", 30).\n");
    const GfFunction *work = busiest_function(profile);
    bool has_rate = put_rate(out, "picture_rate", picture_rate(profile->machine, summary), "new pictures");
    if (work) {
        GF_AUTO char *call = gf_format("%s()", work->name);
        GF_AUTO char *name = gf_lua_quote(call);
        g_string_append_printf(out, "  p:budget(%s, %ld) -- its slowest call took %s cycles\n", name,
                               with_headroom((double)work->slowest_call.cycles, 100),
                               GF_GROUPED(work->slowest_call.cycles));
    } else if (!has_rate) {
        puts("The game neither ticks nor draws steadily there, so the budget cannot hold its speed.");
        g_string_append_printf(out, "  p:budget(\"stack\", %ld) -- bytes; it used %d\n",
                               with_headroom(summary.stack, 32), summary.stack);
    }
}

/* A tick in each frame with never a wait is an interrupt's, and more ticks than frames are waits that take no
   time. Neither slows down when the game does. */
static bool ticks_show_speed(const GfProfile *profile, GfProfileSummary summary) {
    int ticks = gf_profile_tick_count(profile);
    if (summary.lag_frames == summary.frames)
        return ticks < summary.frames;
    return ticks <= summary.frames + 1;
}

/* A load alone would let a game halve its rate, by waiting twice or by missing a blank that it barely made.
 */
static void put_budget(GString *out, const GfProfile *profile, const GfCycles *busy) {
    GfProfileSummary summary = gf_profile_summary(profile);
    g_string_append_printf(out, "  local p = m:profile(%d)\n", summary.frames);
    bool has_rate = false;
    if (ticks_show_speed(profile, summary))
        has_rate = put_rate(out, "tick_rate", gf_console_tick_rate(profile), "ticks");
    if (summary.console_lag_frames == 0)
        put_frame_budget(out, profile, busy);
    else if (has_rate)
        put_tick_budget(out, profile);
    else
        put_budget_without_ticks(out, profile, summary);
}

bool gf_put_first_budget(GString *out, GfMachine *machine, int frames, bool *has_stopped, GfError *error) {
    GfCycles busy;
    GfProfile *profile = gf_measure_frames(machine, frames, &busy, error);
    if (!profile)
        return false;
    *has_stopped = profile->is_frozen;
    if (!*has_stopped)
        put_budget(out, profile, &busy);
    gf_profile_free(profile);
    return true;
}
