#include "machine/unwritten/true_run.h"

#include <unistd.h>

/* Most poison shows or fades within a few frames, so the first stretches are short. */
enum { FIRST_STRETCH = 2, LONGEST_STRETCH = 32 };

static int end_of_stretch_after(const GfTrueRun *true_run, int frame) {
    int length = CLAMP(frame - true_run->start, FIRST_STRETCH, LONGEST_STRETCH);
    return GF_MIN(frame + length, true_run->machine->frame);
}

static const GfStretch *true_stretch(GfTrueRun *true_run, ptrdiff_t index, int end, GfError *error) {
    if (index < arrlen(true_run->stretches))
        return &true_run->stretches[index];
    GfRerunDesc desc = {.start = true_run->start, .hears = true_run->hears, .skims = true_run->skims};
    if (index == 0 && !gf_rerun_start(&true_run->rerun, true_run->machine, desc, error))
        return NULL;
    GfStretch stretch;
    if (!gf_rerun_run_to(&true_run->rerun, end, &stretch, error))
        return NULL;
    arrput(true_run->stretches, stretch);
    return &arrlast(true_run->stretches);
}

/* Twins are checkpoints, so a machine that keeps none has none. */
static void park_twin(const GfMachine *machine, GfRerun *rerun, size_t actions_done, GfCheckpoint *twin) {
    const GfCheckpoints *checkpoints = &machine->checkpoints;
    if (checkpoints->spacing == GF_CHECKPOINTS_NONE || !checkpoints->forks_cheaply || machine->crashed)
        return;
    GfChild parked;
    if (gf_rerun_park(rerun, &parked, &(GfError){0}))
        *twin = (GfCheckpoint){machine->frame, actions_done, .parked = parked, .owner = getpid()};
}

static bool compare(GfTrueRun *true_run, GfRerun *rerun, GfPoisonedRun run, GfPoisonOutcome *outcome,
                    GfError *error) {
    GfMachine *machine = true_run->machine;
    uint64_t all_reads = machine->emulator->ops->suspect_reads(machine->emulator);
    GfStretch poisoned = {0};
    *outcome = (GfPoisonOutcome){GF_POISON_LINGERS, true_run->start};
    for (ptrdiff_t index = 0; outcome->frame < run.last_frame; index++) {
        outcome->frame = end_of_stretch_after(true_run, outcome->frame);
        const GfStretch *truth = true_stretch(true_run, index, outcome->frame, error);
        if (!truth)
            return false;
        /* The true run has got this far, so a failure is the poison's: wild code can kill an emulator. */
        bool has_run = gf_rerun_run_to(rerun, outcome->frame, &poisoned, &(GfError){0});
        if (!has_run || poisoned.pictures != truth->pictures) {
            outcome->effect = true_run->skims ? GF_POISON_MAY_SHOW : GF_POISON_SHOWS;
            return true;
        }
        if (poisoned.sound != truth->sound) {
            outcome->effect = true_run->hears ? GF_POISON_SHOWS : GF_POISON_MAY_SOUND;
            return true;
        }
        bool is_last_read_past = truth->suspect_reads == all_reads || outcome->frame == machine->frame;
        if (is_last_read_past && truth->state && poisoned.state == truth->state) {
            outcome->effect = GF_POISON_FADES;
            return true;
        }
    }
    /* One that has heard is no twin of the runs to come, which may not. */
    if (run.new_twin && !true_run->hears)
        park_twin(machine, rerun, poisoned.actions_done, run.new_twin);
    return true;
}

bool gf_true_run_compare(GfTrueRun *true_run, GfPoisonedRun run, GfPoisonOutcome *outcome, GfError *error) {
    GfRerunDesc desc = {.start = true_run->start,
                        .poison = run.poison,
                        .hears = true_run->hears,
                        .skims = true_run->skims,
                        .twin = run.twin};
    GfRerun rerun;
    bool compared = gf_rerun_start(&rerun, true_run->machine, desc, error);
    if (compared)
        compared = compare(true_run, &rerun, run, outcome, error);
    gf_rerun_stop(&rerun);
    return compared;
}

void gf_true_run_end(GfTrueRun *true_run) {
    gf_rerun_stop(&true_run->rerun);
    arrfree(true_run->stretches);
}

bool gf_true_run_look_closer(GfTrueRun *true_run, GfPoisonOutcome outcome) {
    if (outcome.effect == GF_POISON_MAY_SHOW)
        true_run->skims = false;
    else if (outcome.effect == GF_POISON_MAY_SOUND)
        true_run->hears = true;
    else
        return false;
    gf_true_run_end(true_run);
    return true;
}
