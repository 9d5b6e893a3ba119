#include "starter/first_budget.h"

#include <goldframe/render.h>

#include "base/memory.h"
#include "base/quote.h"
#include "base/text.h"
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

static void put_budget_when_all_frames_lag(GString *out, const GfProfile *profile, GfProfileSummary summary) {
    g_string_append_printf(
        out,
        "  -- %d of these frames lag, so no frame budget can hold. If the game waits for the next frame in\n"
        "  -- a function, name it: m:profile(%d, { idle = \"wait_frame\" }), then p:budget(\"frame\", "
        "\"90%%\").\n",
        summary.lag_frames, summary.frames);
    const GfFunction *work = busiest_function(profile);
    double rate = picture_rate(profile->machine, summary);
    int least_rate = (int)(rate / headroom);
    if (least_rate > 1)
        g_string_append_printf(
            out, "  p:budget(\"picture_rate\", { mean = %d }) -- new pictures a second; it drew %.1f\n",
            least_rate, rate);
    if (work) {
        GF_AUTO char *call = gf_format("%s()", work->name);
        GF_AUTO char *name = gf_lua_quote(call);
        g_string_append_printf(out, "  p:budget(%s, %ld) -- its slowest call took %s cycles\n", name,
                               with_headroom((double)work->slowest_call.cycles, 100),
                               GF_GROUPED(work->slowest_call.cycles));
    } else if (least_rate <= 1) {
        g_string_append_printf(out, "  p:budget(\"stack\", %ld) -- bytes; it used %d\n",
                               with_headroom(summary.stack, 32), summary.stack);
    }
}

static void put_budget(GString *out, const GfProfile *profile, const GfCycles *busy) {
    GfProfileSummary summary = gf_profile_summary(profile);
    long lag_limit = with_headroom(summary.lag_frames, 1);
    g_string_append_printf(out, "  local p = m:profile(%d)\n", summary.frames);
    if (summary.lag_frames == 0) {
        double percent = 100.0 * (double)busy->max / profile->frame_cycles;
        g_string_append_printf(
            out,
            "  p:budget(\"frame\", \"%ld%%\") -- the slowest frame was %.1f%% busy; a lag frame fails too\n",
            GF_MIN(with_headroom(percent, 5), 100), percent);
    } else if (summary.lag_frames < summary.frames - summary.frames / 10) {
        g_string_append_printf(
            out,
            "  -- %d of these frames lagged. Once none does, hold them to p:budget(\"frame\", \"90%%\").\n"
            "  p:budget(\"lag_frames\", %ld)\n",
            summary.lag_frames, GF_MIN(lag_limit, (summary.lag_frames + summary.frames + 1) / 2));
    } else {
        put_budget_when_all_frames_lag(out, profile, summary);
    }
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
