#include "player/tick_start.h"

#include "base/memory.h"
#include "machine/profiling.h"

enum {
    LATEST_START = 3600, /* m:run_until_call waits so many frames by default */
    FEWEST_TICKS = 4     /* in which a function must have run, to count as a part of the loop */
};

typedef struct {
    GfProfile *profile;
    int *first_frames; /* in which each row ran; 0 if it has not */
} Watch;

static void note_frame(void *user, const GfFrameLoad *load, const GfFrameDetail *detail) {
    (void)detail;
    Watch *watch = user;
    const GfFunction *rows = watch->profile->figures->functions;
    for (ptrdiff_t i = 0; i < arrlen(rows); i++) {
        if (i == arrlen(watch->first_frames))
            arrput(watch->first_frames, 0);
        if (!watch->first_frames[i] && gf_function_ran(&rows[i]))
            watch->first_frames[i] = load->frame;
    }
}

/* The one under way in that frame counts too. */
static int count_ticks_from(const GfProfile *profile, int frame) {
    const GfTick *ticks = profile->figures->ticks;
    int count = 0;
    for (ptrdiff_t i = 0; i < arrlen(ticks); i++)
        count += ticks[i].frame + GF_MAX(ticks[i].frames, 1) > frame;
    return count;
}

/* Whether it was called once in each of so many ticks. The profile may have cut its last call short. */
static bool runs_each_tick(const GfProfile *profile, const GfFunction *row, int ticks) {
    if (row->is_unnamed || row->is_section || row->is_helper)
        return false;
    if (ticks < FEWEST_TICKS || llabs((int64_t)row->calls - ticks) > 1)
        return false;
    uint32_t *entries = NULL;
    bool has_one_entry =
        gf_symbols_entries(gf_machine_symbols(profile->machine), row->name, &entries, NULL) &&
        arrlen(entries) == 1;
    arrfree(entries);
    return has_one_entry;
}

/* Of those that began in the latest tick, the one with the most cycles is the nearest to the loop itself. */
static void choose(const Watch *watch, char **function, int *frame) {
    const GfFunction *rows = watch->profile->figures->functions, *best = NULL;
    int fewest_ticks = 0;
    for (ptrdiff_t i = GF_FIRST_FUNCTION; i < arrlen(watch->first_frames); i++) {
        int first = watch->first_frames[i];
        int ticks = first ? count_ticks_from(watch->profile, first) : 0;
        bool is_better =
            !best || ticks < fewest_ticks || (ticks == fewest_ticks && rows[i].total > best->total);
        if (is_better && runs_each_tick(watch->profile, &rows[i], ticks)) {
            best = &rows[i];
            fewest_ticks = ticks;
            *frame = first;
        }
    }
    *function = best ? gf_strdup(best->name) : NULL;
}

bool gf_find_tick_start(GfMachine *machine, int last_frame, char **function, int *frame, GfError *error) {
    const GfSpan *input = gf_machine_input_spans(machine);
    int end = GF_MIN(GF_MIN(last_frame, LATEST_START), arrlen(input) ? input->first - 1 : last_frame);
    *function = NULL;
    *frame = 0;
    if (end < FEWEST_TICKS || !gf_symbols_path(gf_machine_symbols(machine)))
        return true;
    Watch watch = {0};
    watch.profile = gf_profile_begin_detailed(
        machine, NULL, (GfProfileDetail){.on_frame = note_frame, .user = &watch}, error);
    bool ran = watch.profile ? gf_machine_seek(machine, end, error) : false;
    if (ran)
        choose(&watch, function, frame);
    gf_profile_free(watch.profile);
    arrfree(watch.first_frames);
    return ran;
}
