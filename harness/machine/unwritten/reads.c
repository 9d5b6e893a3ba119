/* Judges the suspected reads of unwritten RAM: first all at once, and only if that shows, which it was. */
#include "machine/checkpoint/checkpoints.h"
#include "machine/timeline/seek.h"
#include "machine/unwritten/judge.h"
#include "machine/unwritten/true_run.h"

/* Oldest first. Both are stb_ds arrays of one length. */
typedef struct {
    GfHazard *hazards;
    uint32_t *pcs;
} Suspects;

static Suspects list_suspects(const GfMachine *machine) {
    Suspects suspects = {0};
    const GfHazard *hazards = gf_machine_hazards(machine);
    for (ptrdiff_t i = 0; i < arrlen(hazards); i++) {
        if (hazards[i].status != GF_HAZARD_SUSPECTED)
            continue;
        arrput(suspects.hazards, hazards[i]);
        arrput(suspects.pcs, hazards[i].fault.instruction);
    }
    return suspects;
}

static GfPoison poison_of(const Suspects *suspects, int variant) {
    return (GfPoison){.variant = variant, .pcs = suspects->pcs, .pc_count = arrlenu(suspects->pcs)};
}

/* `frame`, or the last frame before any suspect was met if that is later. */
static int skip_to_first_read(const GfMachine *machine, const Suspects *suspects, int frame) {
    if (machine->unwritten.are_dates_stale || !machine->checkpoints.forks_cheaply)
        return frame;
    return GF_MAX(frame, suspects->hazards[0].frame - 1);
}

/* The search for the read behind a poison that shows by `last_frame`. */
typedef struct {
    GfTrueRun *true_run;
    GfPoison poison;
    int last_frame;
    size_t too_few;   /* with only so many of the first instructions, it is known not to show by then */
    bool has_culprit; /* one has been confirmed, and stood just after those */
} Search;

/* Samples, and pictures from openMSX, are slow to make. They wait until a poison has changed what the sound
   chip or the video chip is told. */
static bool compare(GfTrueRun *true_run, GfPoisonedRun run, GfPoisonOutcome *outcome, GfError *error) {
    do {
        if (!gf_true_run_compare(true_run, run, outcome, error))
            return false;
    } while (gf_true_run_look_closer(true_run, *outcome));
    return true;
}

static bool try_poison(const Search *search, GfPoison poison, bool *shows, GfError *error) {
    GfPoisonedRun run = {.poison = poison, .last_frame = search->last_frame};
    GfPoisonOutcome outcome;
    if (!compare(search->true_run, run, &outcome, error))
        return false;
    *shows = outcome.effect == GF_POISON_SHOWS;
    return true;
}

/* Keeps the fewest of the first instructions with which the poison still shows, so the last of them matters.
 */
static bool narrow_instructions(Search *search, GfError *error) {
    /* Culprits come in rows, as when one buffer is read in many places, so the next is tried first. */
    bool tries_next = search->has_culprit;
    while (search->poison.pc_count - search->too_few > 1) {
        GfPoison fewer = search->poison;
        fewer.pc_count = tries_next ? search->too_few + 1 : (search->too_few + fewer.pc_count) / 2;
        tries_next = false;
        bool shows;
        if (!try_poison(search, fewer, &shows, error))
            return false;
        if (shows)
            search->poison = fewer;
        else
            search->too_few = fewer.pc_count;
    }
    return true;
}

/* The variable at an address, or else the access itself. */
static GfRange variable_of(const GfMachine *machine, const GfFault *fault) {
    const GfSymbol *symbol = gf_symbols_symbol_at(machine->symbols, fault->address);
    if (symbol)
        return (GfRange){symbol->address, symbol->address + symbol->size};
    return (GfRange){fault->address, fault->address + GF_MAX(fault->size, 1)};
}

/* Halves a range in which the poison shows down to its lowest byte that matters. */
static bool find_byte(const Search *search, GfPoison poison, uint32_t *address, GfError *error) {
    uint32_t too_low = poison.addresses.start;
    while (poison.addresses.end - too_low > 1) {
        GfPoison lower = poison;
        lower.addresses.end = too_low + (poison.addresses.end - too_low) / 2;
        bool shows;
        if (!try_poison(search, lower, &shows, error))
            return false;
        if (shows)
            poison = lower;
        else
            too_low = lower.addresses.end;
    }
    *address = too_low;
    return true;
}

/* A tap gives the first address that an instruction read. In a shared routine such as memcpy, the one that
   matters can be in another variable. */
static bool correct_address(const Search *search, GfFault *fault, GfError *error) {
    const GfMachine *machine = search->true_run->machine;
    GfPoison own = {search->poison.variant, &fault->instruction, 1, variable_of(machine, fault)};
    bool shows;
    if (!try_poison(search, own, &shows, error))
        return false;
    for (const GfMemoryArea *area = machine->rom->console->areas; area->name && !shows; area++) {
        if (!area->is_ram)
            continue;
        own.addresses = (GfRange){area->start, area->start + area->size};
        if (!try_poison(search, own, &shows, error))
            return false;
        if (shows)
            return find_byte(search, own, &fault->address, error);
    }
    return true;
}

/* Confirms one suspect, and takes it off the list. */
static bool confirm_culprit(Search *search, Suspects *suspects, GfError *error) {
    GfMachine *machine = search->true_run->machine;
    if (!narrow_instructions(search, error))
        return false;
    size_t index = search->poison.pc_count - 1;
    GfHazard culprit = suspects->hazards[index];
    bool needs_variable =
        machine->desc.layout.variables.count > 0 && !gf_machine_excuses_hazard(machine, &culprit.fault);
    if (needs_variable && !correct_address(search, &culprit.fault, error))
        return false;
    gf_machine_confirm_hazard(machine, &culprit.fault, GF_MIN(culprit.frame, search->last_frame));
    search->has_culprit = true;
    arrdel(suspects->hazards, index);
    arrdel(suspects->pcs, index);
    return true;
}

/* The poisoned runs of all the variants. */
typedef struct {
    bool shows, lingers;
    bool lacks_twin; /* one lingers, and could not be parked */
    GfCheckpoint twins[GF_POISON_VARIANTS];
} Round;

static void drop_round(GfMachine *machine, Round *round) {
    for (int i = 0; i < GF_POISON_VARIANTS; i++)
        gf_checkpoint_release(&machine->checkpoints, &round->twins[i]);
    *round = (Round){0};
}

static void note_outcome(Round *round, int variant, GfPoisonOutcome outcome) {
    round->shows |= outcome.effect == GF_POISON_SHOWS || outcome.effect == GF_POISON_MAY_SOUND;
    round->lingers |= outcome.effect == GF_POISON_LINGERS;
    round->lacks_twin |= outcome.effect == GF_POISON_LINGERS && !round->twins[variant - 1].owner;
}

/* Goes on with the poisoned runs that the last call parked, until one shows. */
static bool continue_twins(GfMachine *machine, const Suspects *suspects, Round *round, GfError *error) {
    GfTrueRun true_run = {.machine = machine, .start = machine->unwritten.resume_frame};
    bool ran = true;
    for (int variant = 1; variant <= GF_POISON_VARIANTS && ran && !round->shows; variant++) {
        const GfCheckpoint *twin = &machine->unwritten.twins[variant - 1];
        GfPoisonedRun run = {poison_of(suspects, variant), machine->frame, twin->owner ? twin : NULL,
                             &round->twins[variant - 1]};
        GfPoisonOutcome outcome;
        ran = gf_true_run_compare(&true_run, run, &outcome, error);
        if (ran)
            note_outcome(round, variant, outcome);
    }
    gf_true_run_end(&true_run);
    gf_checkpoints_drop_twins(machine);
    return ran;
}

/* Confirms culprits until the variant shows with none of the suspects that are left. */
static bool exhaust_variant(GfTrueRun *true_run, int variant, Suspects *suspects, Round *round,
                            GfError *error) {
    Search search = {.true_run = true_run};
    while (arrlen(suspects->pcs) > 0) {
        search.poison = poison_of(suspects, variant);
        GfPoisonedRun run = {search.poison, true_run->machine->frame, NULL, &round->twins[variant - 1]};
        GfPoisonOutcome outcome;
        if (!compare(true_run, run, &outcome, error))
            return false;
        if (outcome.effect != GF_POISON_SHOWS) {
            note_outcome(round, variant, outcome);
            return true;
        }
        if (outcome.frame > search.last_frame || search.too_few == search.poison.pc_count)
            search = (Search){.true_run = true_run, .poison = search.poison};
        search.last_frame = outcome.frame;
        if (!confirm_culprit(&search, suspects, error))
            return false;
    }
    return true;
}

/* A variant that does not show will not with fewer suspects either, so each runs to the end only once. */
static bool confirm_culprits(GfTrueRun *true_run, Suspects *suspects, Round *round, GfError *error) {
    drop_round(true_run->machine, round);
    for (int variant = 1; variant <= GF_POISON_VARIANTS; variant++)
        if (!exhaust_variant(true_run, variant, suspects, round, error))
            return false;
    if (arrlen(suspects->pcs) == 0)
        drop_round(true_run->machine, round);
    return true;
}

static bool replay_with_no_pictures(GfMachine *copy, void *suspect_reads, GfError *error) {
    int frame = copy->frame;
    if (!gf_timeline_power_on(copy, error))
        return false;
    if (gf_timeline_advance(copy, frame, (GfInput){0}, false, error) == GF_FRAMES_FAILED)
        return false;
    *(uint64_t *)suspect_reads = copy->emulator->ops->suspect_reads(copy->emulator);
    return true;
}

/* openMSX forgets what has been written whenever it is stored or gives a picture, and then suspects each byte
   that was written with the value it had. One plain run clears those, at far less than a poisoned one's cost.
 */
static bool are_all_mistaken(GfMachine *machine) {
    if (machine->checkpoints.forks_cheaply)
        return false;
    uint64_t reads = 0;
    if (!gf_machine_second_run_in_place(machine, replay_with_no_pictures, &reads, sizeof reads,
                                        &(GfError){0}))
        return false;
    return reads == 0;
}

static bool judge(GfMachine *machine, Suspects *suspects, Round *round, GfError *error) {
    const GfUnwritten *unwritten = &machine->unwritten;
    if (are_all_mistaken(machine))
        return true;
    if (unwritten->resume_frame > unwritten->settled_frame) {
        if (!continue_twins(machine, suspects, round, error))
            return false;
        if (!round->shows)
            return true;
    }
    GfTrueRun true_run = {.machine = machine,
                          .start = skip_to_first_read(machine, suspects, unwritten->settled_frame),
                          .skims = !machine->checkpoints.forks_cheaply};
    bool judged = confirm_culprits(&true_run, suspects, round, error);
    gf_true_run_end(&true_run);
    return judged;
}

/* Notes where the next call goes on from, and takes over the round's twins. */
static void keep_round(GfMachine *machine, const Suspects *suspects, Round *round) {
    GfUnwritten *unwritten = &machine->unwritten;
    unwritten->frame = machine->frame;
    unwritten->suspect_count = arrlenu(suspects->pcs);
    if (round->lacks_twin) {
        unwritten->resume_frame = unwritten->settled_frame;
        return;
    }
    unwritten->resume_frame = machine->frame;
    unwritten->suspect_reads = machine->emulator->ops->suspect_reads(machine->emulator);
    if (!round->lingers)
        unwritten->settled_frame = machine->frame;
    memcpy(unwritten->twins, round->twins, sizeof round->twins);
    *round = (Round){0};
    gf_machine_checkpoint_here(machine);
}

static bool has_confirmed_read(const GfMachine *machine) {
    const GfHazard *hazards = gf_machine_hazards(machine);
    for (ptrdiff_t i = 0; i < arrlen(hazards); i++)
        if (hazards[i].fault.kind == GF_HAZARD_UNINITIALISED_READ && hazards[i].status != GF_HAZARD_SUSPECTED)
            return true;
    return false;
}

/* Whether all that is left to do is to look again at suspects that could fail nobody, when the results list
   such a read already. */
static bool is_listed_enough(GfMachine *machine, const Suspects *suspects) {
    if (arrlenu(suspects->pcs) > machine->unwritten.suspect_count || !has_confirmed_read(machine))
        return false;
    for (ptrdiff_t i = 0; i < arrlen(suspects->hazards); i++)
        if (!gf_machine_excuses_hazard(machine, &suspects->hazards[i].fault))
            return false;
    return true;
}

static bool needs_judging(GfMachine *machine, const Suspects *suspects) {
    const GfUnwritten *unwritten = &machine->unwritten;
    if (arrlen(suspects->pcs) == 0 || !machine->emulator || unwritten->frame == machine->frame)
        return false;
    if (!gf_emulator_offers(machine->emulator, GF_CAN_POISON))
        return false;
    bool has_new_reads = machine->emulator->ops->suspect_reads(machine->emulator) != unwritten->suspect_reads;
    if (unwritten->frame > 0 && unwritten->settled_frame == unwritten->frame && !has_new_reads)
        return false;
    return !is_listed_enough(machine, suspects);
}

bool gf_machine_judge_reads(GfMachine *machine, GfError *error) {
    Suspects suspects = list_suspects(machine);
    bool judged = true;
    if (needs_judging(machine, &suspects)) {
        Round round = {0};
        judged = judge(machine, &suspects, &round, error);
        if (judged)
            keep_round(machine, &suspects, &round);
        else
            gf_error_prefix(error, "cannot judge the reads of unwritten RAM");
        drop_round(machine, &round);
    }
    arrfree(suspects.hazards);
    arrfree(suspects.pcs);
    return judged;
}
