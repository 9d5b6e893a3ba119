#include "emulator/tap/overrun.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum {
    /* Stores this few cycles apart come from a loop whose turns are alike. */
    TIGHT_PAUSE = 128,
    /* Stores that are further apart than this keep to no pace. */
    LONGEST_TURN = 4096,
    /* A sweep that has not stored for this many cycles is over. */
    LONGEST_INTERRUPTION = 4096,
    /* An unrolled loop leaves up to this much at either end of a section to other instructions. */
    SECTION_SLACK = 32,
    /* A loop that counts down has made this many stores inside its array before it is believed. */
    FEWEST_STEPS_DOWN = 3,
    /* A sweep this long that covers a section is a clear of a memory, whenever it comes. */
    MEMORY_CLEAR = 16 * 1024
};

/* The code that has cleared or copied a whole section. */
typedef struct GfSweep {
    uint32_t section, pc, caller;
} GfSweep;

void gf_overruns_forget(GfOverruns *overruns) {
    for (size_t i = 0; i < GF_STORE_RUN_CACHE; i++)
        overruns->cache[i] = &overruns->no_run;
    g_hash_table_remove_all(overruns->runs);
    overruns->open.run = NULL;
}

void gf_overruns_init(GfOverruns *overruns, GfOverrunsDesc desc) {
    *overruns = (GfOverruns){.desc = desc};
    overruns->runs = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    gf_overruns_forget(overruns);
}

void gf_overruns_free(GfOverruns *overruns) {
    g_clear_pointer(&overruns->runs, g_hash_table_unref);
    arrfree(overruns->sweeps);
}

static bool is_start_up(const GfOverruns *overruns) {
    return overruns->desc.layout->main.end != 0 && !overruns->main_has_started;
}

static bool has_swept(const GfOverruns *overruns, GfSweep sweep) {
    for (ptrdiff_t i = 0; i < arrlen(overruns->sweeps); i++)
        if (memcmp(&overruns->sweeps[i], &sweep, sizeof sweep) == 0)
            return true;
    return false;
}

static bool is_swept(const GfOverruns *overruns, uint32_t section) {
    for (ptrdiff_t i = 0; i < arrlen(overruns->sweeps); i++)
        if (overruns->sweeps[i].section == section)
            return true;
    return false;
}

/* Whether stores that begin with `first` may be a sweep of the section there. Start-up may skip what it
   keeps, and does so again after a reset. */
static bool may_be_sweep(const GfOverruns *overruns, GfStore first, uint32_t stride, GfRange *section) {
    if (!gf_ranges_find(overruns->desc.layout->sections, first.address, section))
        return false;
    if (first.address - section->start < GF_MAX(stride, SECTION_SLACK))
        return true;
    return is_start_up(overruns) || has_swept(overruns, (GfSweep){section->start, first.pc, first.caller});
}

/* In a small program, an overrun of a section's first array can cover the section. It differs from a sweep
   in that it comes after `main` has started, from other code than has swept the section before. */
static bool accept_sweep(GfOverruns *overruns, GfSweep sweep, uint32_t size) {
    if (has_swept(overruns, sweep))
        return true;
    if (is_swept(overruns, sweep.section) && overruns->main_has_started && size < MEMORY_CLEAR)
        return false;
    arrput(overruns->sweeps, sweep);
    return true;
}

/* Judges stores that began in an array and have ended past it. `stored` holds them all. */
static bool is_overrun(GfOverruns *overruns, GfStore stored, uint32_t stride) {
    GfRange section;
    if (may_be_sweep(overruns, stored, stride, &section) &&
        stored.address + stored.size + SECTION_SLACK >= section.end) {
        if (accept_sweep(overruns, (GfSweep){section.start, stored.pc, stored.caller}, stored.size))
            return false;
    }
    return overruns->desc.layout->is_array(overruns->desc.layout->user, stored.address);
}

static GfOverrun describe(GfStore store, GfRange array) {
    uint32_t first_past = GF_MAX(store.address, array.end);
    return (GfOverrun){store.pc, first_past, store.address + store.size - first_past, array};
}

GfFault gf_overrun_fault(const GfOverrun *overrun) {
    return (GfFault){.kind = GF_HAZARD_ARRAY_OVERRUN,
                     .instruction = overrun->pc,
                     .access = GF_ACCESS_WRITE,
                     .address = overrun->address,
                     .size = overrun->size,
                     .detail = "past the end of",
                     .subject_kind = GF_SUBJECT_DATA,
                     .subject = overrun->array.start};
}

bool gf_overruns_check_block(GfOverruns *overruns, GfStore block, GfOverrun *overrun) {
    GfRange array;
    if (!gf_ranges_find(overruns->desc.layout->variables, block.address, &array))
        return false;
    if (block.size <= array.end - block.address)
        return false;
    *overrun = describe(block, array);
    return is_overrun(overruns, block, 1);
}

static void judge(GfOverruns *overruns, const GfOpenOverrun *open) {
    GfStore stored = {.pc = open->overrun.pc,
                      .address = open->first,
                      .size = open->last + open->stride - open->first,
                      .caller = open->caller};
    if (is_overrun(overruns, stored, open->stride))
        overruns->desc.found(&open->overrun);
}

static void close_open_overrun(GfOverruns *overruns) {
    if (!overruns->open.run)
        return;
    overruns->open.run = NULL;
    judge(overruns, &overruns->open);
}

void gf_overruns_finish_frame(GfOverruns *overruns, uint32_t time) {
    const GfStoreRun *run = overruns->open.run;
    /* A sweep that is under way goes on in the next frame. The last instruction may have ended past `time`.
     */
    if (run && (int32_t)(time - run->time) > LONGEST_INTERRUPTION)
        close_open_overrun(overruns);
}

/* A `caller` that changes all the time may only be a loop's counter. */
static bool has_new_caller(const GfOverruns *overruns, const GfStoreRun *run, GfStore store) {
    if (store.caller == run->caller)
        return false;
    if (run->caller == run->previous_caller)
        return true;
    return overruns->desc.follows_call(store.caller) && overruns->desc.follows_call(run->caller);
}

/* Whether the store comes later than the next turn of the run's loop would. */
static bool is_late(const GfStoreRun *run, GfStore store) {
    uint32_t pause = store.time - run->time;
    /* Nested loops reach the end of an array with the same pause as the end of each row. */
    if (run->long_pause && pause + GF_PAUSE_SLACK / 2 - run->long_pause <= GF_PAUSE_SLACK)
        return false;
    /* An interrupt may have lengthened either pause. */
    bool has_two_pauses = run->last - run->first > run->stride;
    uint32_t shorter = has_two_pauses ? GF_MIN(run->pauses[0], run->pauses[1]) : run->pauses[0];
    if (shorter <= TIGHT_PAUSE)
        return pause > shorter + GF_PAUSE_SLACK;
    /* Each store may be a call of its own, and two of those are too few to go by. */
    if (!has_two_pauses)
        return true;
    return shorter <= LONGEST_TURN && pause > GF_MAX(run->pauses[0], run->pauses[1]) + GF_PAUSE_SLACK;
}

/* Whether the store that would go on with the run belongs to a new call of a shared routine. */
static bool is_new_call(const GfOverruns *overruns, const GfStoreRun *run, GfStore store) {
    return has_new_caller(overruns, run, store) || is_late(run, store);
}

static void restart(GfStoreRun *run, GfStore store) {
    run->first = run->last = store.address;
    run->stride = 0;
    run->time = store.time;
    run->caller = run->previous_caller = store.caller;
}

/* The store, which `run` already holds, is the first past the end of the run's array. */
static void leave_array(GfOverruns *overruns, GfStoreRun *run, GfStore store) {
    GfOpenOverrun left = {.overrun = describe(store, run->range),
                          .run = run,
                          .first = run->first,
                          .stride = run->stride,
                          .caller = run->caller,
                          .last = run->last};
    GfRange section;
    GfStore first = {.pc = run->pc, .address = run->first, .caller = run->caller};
    if (!may_be_sweep(overruns, first, run->stride, &section)) {
        judge(overruns, &left);
        return;
    }
    close_open_overrun(overruns);
    overruns->open = left;
}

static GfStoreRun *find_run(GfOverruns *overruns, GfStore store) {
    GfStoreRun **slot = &overruns->cache[store.pc / 2 % GF_STORE_RUN_CACHE];
    if (*slot != &overruns->no_run && (*slot)->pc == store.pc)
        return *slot;
    *slot = g_hash_table_lookup(overruns->runs, GUINT_TO_POINTER(store.pc));
    if (*slot)
        return *slot;
    *slot = g_new0(GfStoreRun, 1);
    (*slot)->pc = store.pc;
    restart(*slot, store);
    g_hash_table_insert(overruns->runs, GUINT_TO_POINTER(store.pc), *slot);
    if (gf_range_holds(overruns->desc.layout->main, store.pc)) {
        close_open_overrun(overruns);
        overruns->main_has_started = true;
    }
    return *slot;
}

/* Gives false once the run has ended. Until then its range stays empty, so that each store comes here. */
static bool extend_open_overrun(GfOverruns *overruns, GfStoreRun *run, GfStore store) {
    if (store.time != run->time && store.address - run->last != run->stride) {
        close_open_overrun(overruns);
        return false;
    }
    gf_store_run_add(run, store);
    overruns->open.last = run->last;
    return true;
}

/* Whether the run, which now holds its second store, began one element past the end of the variable that it
   has reached. A sweep from the top of a section begins like that too. */
static bool enters_from_above(const GfOverruns *overruns, const GfStoreRun *run) {
    bool is_second = run->last - run->first == run->stride;
    if (!run->is_variable || !is_second || run->first < run->range.end || is_start_up(overruns))
        return false;
    if (run->pauses[0] > TIGHT_PAUSE || run->caller != run->previous_caller)
        return false;
    GfRange section;
    if (!gf_ranges_find(overruns->desc.layout->sections, run->first, &section))
        return true;
    return section.end - run->first > (run->first - run->last) + SECTION_SLACK;
}

/* Gives false if the store is not the next turn of the loop that counts down. */
static bool step_down(GfOverruns *overruns, GfStoreRun *run, GfStore store) {
    if (store.time == run->time)
        return true;
    const GfRamLayout *layout = overruns->desc.layout;
    GfRange array;
    gf_ranges_find(layout->variables, run->last, &array);
    bool keeps_pace = abs((int32_t)(store.time - run->time - run->pauses[0])) <= GF_PAUSE_SLACK;
    bool keeps_stride = store.address - run->last == run->stride;
    if (!keeps_pace || !keeps_stride || store.caller != run->caller || store.address < array.start) {
        run->steps_down = 0;
        run->range = array;
        return false;
    }
    gf_store_run_add(run, store);
    run->steps_down++;
    if (run->steps_down < FEWEST_STEPS_DOWN)
        return true;
    run->steps_down = 0;
    run->range = array;
    if (layout->is_array(layout->user, store.address))
        overruns->desc.found(&(GfOverrun){store.pc, run->first, store.size, array});
    return true;
}

void gf_overruns_store_slowly(GfOverruns *overruns, GfStore store) {
    GfStoreRun *run = find_run(overruns, store);
    if (run == overruns->open.run && extend_open_overrun(overruns, run, store))
        return;
    if (run->steps_down > 0 && step_down(overruns, run, store))
        return;
    if (store.address >= run->range.start && store.address + store.size <= run->range.end) {
        gf_store_run_add(run, store);
        return;
    }
    bool is_part_of_last = store.time == run->time;
    bool keeps_stride = is_part_of_last || store.address - run->last == run->stride;
    bool goes_on = keeps_stride && run->first < run->last;
    /* No new call begins with a store that straddles the end of a variable. */
    bool straddles = is_part_of_last || store.address < run->range.end;
    if (goes_on && !straddles && is_new_call(overruns, run, store))
        restart(run, store);
    else
        gf_store_run_add(run, store);

    bool began_in_variable = run->is_variable && gf_range_holds(run->range, run->first);
    if (goes_on && began_in_variable && store.address + store.size > run->range.end)
        leave_array(overruns, run, store);
    /* By its last byte, so that a run that has straddled the end is no longer in the array. */
    uint32_t last_byte = store.address + store.size - 1;
    run->is_variable = gf_ranges_find(overruns->desc.layout->variables, last_byte, &run->range);
    if (!is_part_of_last && enters_from_above(overruns, run))
        run->steps_down = 1;
    if (run == overruns->open.run || run->steps_down > 0)
        run->range = (GfRange){0};
}
