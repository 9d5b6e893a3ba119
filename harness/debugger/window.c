#include "debugger/window.h"

#include <string.h>

#include "base/memory.h"
#include "machine/breakpoints.h"

typedef struct {
    GfWindow *window;
    GfMachine *machine;
    uint32_t end;
    size_t actions_done; /* at the latest copy of RAM */
    bool has_failed;
    GfError *error;
} Recorder;

/* Where an area starts in a copy of RAM. With NULL, it gives the size of a copy. */
static size_t offset_of_area(const GfConsole *console, const GfMemoryArea *wanted) {
    size_t offset = 0;
    for (const GfMemoryArea *area = console->areas; area->name && area != wanted; area++)
        offset += area->is_ram ? area->size : 0;
    return offset;
}

static bool copy_ram(Recorder *recorder) {
    GfWindow *window = recorder->window;
    const GfConsole *console = gf_machine_console(recorder->machine);
    GfRamCopy copy = {gf_alloc(offset_of_area(console, NULL), 1), arrlenu(window->accesses)};
    arrput(window->copies, copy);
    recorder->actions_done = gf_machine_actions_done(recorder->machine);
    for (const GfMemoryArea *area = console->areas; area->name; area++) {
        uint8_t *bytes = copy.bytes + offset_of_area(console, area);
        if (area->is_ram && !gf_bytes(recorder->machine, area->start, bytes, area->size, recorder->error))
            return false;
    }
    return true;
}

static bool log_access(GfMachine *machine, const GfHit *hit, void *user, GfError *error) {
    const Recorder *recorder = user;
    GfLoggedAccess access = {.kind = hit->kind, .range = {hit->address, hit->address + hit->size}};
    if (hit->kind == GF_HIT_STORE && !gf_bytes(machine, hit->address, access.stored, hit->size, error))
        return false;
    arrput(recorder->window->accesses, access);
    return true;
}

static bool start_logging(Recorder *recorder) {
    const GfWindow *window = recorder->window;
    GfRange *stores = NULL;
    for (const GfMemoryArea *area = gf_machine_console(recorder->machine)->areas; area->name; area++)
        if (area->is_ram)
            arrput(stores, ((GfRange){area->start, area->start + area->size}));
    for (ptrdiff_t i = 0; i < arrlen(window->stores); i++)
        arrput(stores, window->stores[i]);
    GfBreakpoints request = {.stores = stores,
                             .store_count = arrlenu(stores),
                             .loads = window->loads,
                             .load_count = arrlenu(window->loads)};
    bool is_set =
        gf_machine_set_breakpoints(recorder->machine, &request, log_access, recorder, recorder->error);
    arrfree(stores);
    return is_set;
}

static bool add_step(Recorder *recorder, uint32_t cycle) {
    GfWindow *window = recorder->window;
    bool is_first = arrlen(window->steps) == 0;
    if (is_first && !start_logging(recorder))
        return false;
    bool was_changed = gf_machine_actions_done(recorder->machine) != recorder->actions_done;
    if ((is_first || was_changed) && !copy_ram(recorder))
        return false;
    GfStep step = {
        .cycle = cycle, .first_access = arrlenu(window->accesses), .copy = arrlenu(window->copies) - 1};
    if (!gf_machine_registers(recorder->machine, &step.registers, recorder->error))
        return false;
    arrput(window->steps, step);
    return true;
}

static void on_instruction(void *user, uint32_t cycle) {
    Recorder *recorder = user;
    if (cycle >= recorder->end) {
        recorder->window->end = cycle;
        gf_machine_clear_breakpoints(recorder->machine, log_access, recorder);
        return;
    }
    recorder->has_failed = !add_step(recorder, cycle);
    if (!recorder->has_failed)
        recorder->has_failed = !gf_machine_stop_in_slice(recorder->machine, cycle + 1, on_instruction,
                                                         recorder, recorder->error);
}

bool gf_window_record(GfWindow *window, GfMachine *machine, GfMoment start, uint32_t end, GfError *error) {
    gf_window_clear(window);
    Recorder recorder = {.window = window, .machine = machine, .end = end, .error = error};
    if (!gf_machine_seek_slice(machine, start, error))
        return false;
    if (!gf_machine_stop_in_slice(machine, start.cycle, on_instruction, &recorder, error))
        return false;
    window->start = start;
    window->end = GF_SLICE_END;
    bool played = gf_machine_play_slice(machine, false, error);
    gf_machine_clear_breakpoints(machine, log_access, &recorder);
    window->crashed = gf_machine_crash(machine) != NULL;
    if (played && !recorder.has_failed)
        return true;
    gf_window_clear(window);
    return false;
}

void gf_window_clear(GfWindow *window) {
    for (ptrdiff_t i = 0; i < arrlen(window->copies); i++)
        free(window->copies[i].bytes);
    arrfree(window->copies);
    arrfree(window->accesses);
    arrfree(window->steps);
    *window = (GfWindow){.stores = window->stores, .loads = window->loads};
}

void gf_window_free(GfWindow *window) {
    gf_window_clear(window);
    arrfree(window->stores);
    arrfree(window->loads);
}

void gf_window_log(GfWindow *window, const GfConsole *console, GfHitKind kind, GfRange range) {
    if (kind == GF_HIT_STORE && gf_window_holds(console, range))
        return;
    GfRange **ranges = kind == GF_HIT_STORE ? &window->stores : &window->loads;
    for (ptrdiff_t i = 0; i < arrlen(*ranges); i++)
        if ((*ranges)[i].start == range.start && (*ranges)[i].end == range.end)
            return;
    arrput(*ranges, range);
    gf_window_clear(window);
}

bool gf_window_covers(const GfWindow *window, GfMoment moment) {
    if (!gf_is_same_slice(window->start, moment))
        return false;
    return moment.cycle >= window->start.cycle && moment.cycle < window->end;
}

size_t gf_window_steps_before(const GfWindow *window, uint32_t cycle) {
    size_t low = 0, high = arrlenu(window->steps);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (window->steps[middle].cycle < cycle)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const GfLoggedAccess *gf_window_accesses(const GfWindow *window, const GfStep *step, size_t *count) {
    size_t end = step == &arrlast(window->steps) ? arrlenu(window->accesses) : step[1].first_access;
    *count = end - step->first_access;
    return *count > 0 ? &window->accesses[step->first_access] : NULL;
}

bool gf_window_holds(const GfConsole *console, GfRange range) {
    const GfMemoryArea *area = gf_area_at(console, range.start);
    return area && area->is_ram && range.end - area->start <= area->size;
}

void gf_window_read(const GfWindow *window, const GfConsole *console, const GfStep *step, GfRange range,
                    uint8_t *bytes) {
    const GfMemoryArea *area = gf_area_at(console, range.start);
    const GfRamCopy *copy = &window->copies[step->copy];
    memcpy(bytes, copy->bytes + offset_of_area(console, area) + (range.start - area->start),
           range.end - range.start);
    for (size_t i = copy->first_access; i < step->first_access; i++) {
        const GfLoggedAccess *access = &window->accesses[i];
        uint32_t start = GF_MAX(range.start, access->range.start), end = GF_MIN(range.end, access->range.end);
        if (access->kind == GF_HIT_STORE && start < end)
            memcpy(bytes + (start - range.start), access->stored + (start - access->range.start),
                   end - start);
    }
}
