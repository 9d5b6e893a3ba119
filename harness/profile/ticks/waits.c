#include "profile/ticks/waits.h"

#include "base/memory.h"

enum {
    MOST_SITES = 64, /* a crashed program can halt anywhere */
    LONGEST_RUN = 4096,
    LONGEST_LOOP = 32,
    LONGEST_SET_UP = 8 /* bytes between a first test and its loop */
};

static void add_site(GfWaitSites *waits, GfWaitSite site) {
    for (GfWaitSite *known = waits->sites; known < waits->sites + arrlen(waits->sites); known++) {
        if (known->head != site.head)
            continue;
        known->test = GF_MAX(known->test, site.test);
        waits->highest = GF_MAX(waits->highest, site.test);
        return;
    }
    if (arrlen(waits->sites) == MOST_SITES)
        return;
    waits->lowest = waits->sites ? GF_MIN(waits->lowest, site.head) : site.head;
    waits->highest = GF_MAX(waits->highest, site.test);
    arrput(waits->sites, site);
}

void gf_wait_sites_add(GfWaitSites *waits, uint32_t head) {
    add_site(waits, (GfWaitSite){head, head});
}

static bool closes_wait(const GfSymbols *symbols, const GfRunStep *step, GfReading reading) {
    const GfInstruction *branch = &step->instruction;
    if (branch->flow != GF_JUMPS || !branch->is_conditional || !branch->has_target || !branch->only_tests)
        return false;
    if (step->address - branch->target > LONGEST_LOOP)
        return false;
    return gf_symbols_rom(symbols)->console->is_wait_loop(
        reading.code, (branch->target - reading.bank) | reading.pointer_flags, step->address - reading.bank);
}

void gf_wait_sites_find(GfWaitSites *waits, const GfSymbols *symbols, GfRange run) {
    GfRange *cached = &waits->read_runs[((run.start * 31 + run.end) * 0x9E3779B1U >> 16) % GF_READ_RUNS];
    if (cached->start == run.start && cached->end == run.end)
        return;
    *cached = run;
    GfReading reading;
    GfRunStep *steps = gf_symbols_read_run(symbols, run.start, run.end, &reading);
    for (const GfRunStep *step = steps; step < steps + arrlen(steps); step++)
        if (closes_wait(symbols, step, reading))
            add_site(waits, (GfWaitSite){step->instruction.target, step->address});
    arrfree(steps);
}

bool gf_function_waits(const GfSymbols *symbols, const GfSymbol *function) {
    bool waits = false;
    for (uint32_t address = function->address; address - function->address < function->size && !waits;) {
        GfReading reading;
        GfRunStep *step = gf_symbols_read_run(symbols, address, address + 1, &reading);
        if (!step)
            break;
        waits = closes_wait(symbols, step, reading);
        address += step->instruction.size;
        arrfree(step);
    }
    return waits;
}

static bool skips(const GfEvent *jump, const GfWaitSite *site) {
    return site->head - jump->from <= LONGEST_SET_UP && jump->to > site->test &&
           jump->to - jump->from <= GF_LONGEST_SKIPPED_WAIT;
}

const GfWaitSite *gf_wait_sites_search(const GfWaitSites *waits, GfRange run, const GfEvent *event) {
    if (run.end - run.start > LONGEST_RUN)
        return NULL;
    bool is_jump = event->kind == GF_EVENT_JUMP;
    for (const GfWaitSite *site = waits->sites; site < waits->sites + arrlen(waits->sites); site++) {
        /* A tap may report a wait's first turns as plain jumps. */
        bool takes_turn = is_jump && event->to == site->head;
        if (gf_range_holds(run, site->test) && !takes_turn)
            return site;
        if (is_jump && skips(event, site))
            return site;
    }
    return NULL;
}

void gf_wait_sites_free(GfWaitSites *waits) {
    arrfree(waits->sites);
}
