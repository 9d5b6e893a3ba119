#include "machine/profile_z80.h"

#include "base/memory.h"
#include "base/text.h"

static bool needs_z80(GfMachine *machine, GfError *error) {
    const GfConsole *console = gf_machine_console(machine);
    if (console->second_cpu)
        return true;
    return gf_fail_as(error, GF_ERROR_MISTAKE,
                      "only the Mega Drive has a Z80 as a second CPU, and not the %s", console->name);
}

static void end_frame(void *user, const GfFrameLoad *load, const GfFrameDetail *detail) {
    GfZ80Profile *z80 = user;
    uint64_t held = z80->profile.figures->functions[GF_ROW_STALLS].self;
    arrput(z80->busy, load->busy - (uint32_t)(held - z80->held));
    z80->held = held;
    if (z80->detail.on_z80_frame)
        z80->detail.on_z80_frame(z80->detail.user, detail);
}

/* The code that is loaded now tells the symbols' routines from their labels. */
static bool load_symbols(GfZ80Profile *z80, const char *path, GfError *error) {
    GfMachine *machine = z80->profile.machine;
    const GfConsole *console = gf_machine_console(machine);
    z80->code = (GfRom){.path = gf_strdup("the Z80's RAM"),
                        .data = gf_alloc(console->second_cpu->areas->size, 1),
                        .size = console->second_cpu->areas->size,
                        .console = console->second_cpu};
    if (path && !gf_bytes(machine, console->second_cpu_memory, z80->code.data, z80->code.size, error))
        return false;
    z80->profile.symbols = path ? gf_symbols_load(&z80->code, path, error) : gf_symbols_none(&z80->code);
    return z80->profile.symbols != NULL;
}

static bool attach(GfZ80Profile *z80, GfError *error) {
    GfProfile *profile = &z80->profile;
    profile->profiler = gf_profiler_new(&(GfProfilerDesc){.symbols = profile->symbols,
                                                          .cpu = GF_SECOND_CPU,
                                                          .first_frame = gf_frame(profile->machine) + 1,
                                                          .frame_cycles = profile->frame_cycles,
                                                          .request.wants = GF_TRACE_FLOW | GF_TRACE_LOAD,
                                                          .keeps_history = true,
                                                          .wants_detail = z80->detail.on_z80_frame != NULL,
                                                          .on_frame = end_frame,
                                                          .user = z80});
    profile->figures = gf_profiler_figures(profile->profiler);
    profile->is_measuring = gf_machine_listen(profile->machine, &(GfTraceRequest){.wants = GF_TRACE_Z80},
                                              gf_profiler_feed, profile->profiler, error);
    return profile->is_measuring;
}

GfZ80Profile *gf_z80_profile_begin(GfMachine *machine, const char *symbols, GfProfileDetail detail,
                                   GfError *error) {
    if (!needs_z80(machine, error))
        return NULL;
    GfTiming timing = gf_machine_console(machine)->second_cpu->timing[gf_machine_region(machine)];
    GfZ80Profile *z80 = gf_alloc(1, sizeof *z80);
    z80->detail = detail;
    /* Second runs measure the main CPU alone. A count of power cycles that no machine has rules them out. */
    z80->profile = (GfProfile){.machine = machine, .frame_cycles = timing.frame_cycles, .power_cycles = -1};
    if (load_symbols(z80, symbols, error) && attach(z80, error))
        return z80;
    gf_z80_profile_free(z80);
    return NULL;
}

void gf_z80_profile_stop(GfZ80Profile *z80) {
    if (!z80 || !z80->profile.is_measuring)
        return;
    gf_machine_unlisten(z80->profile.machine, gf_profiler_feed, z80->profile.profiler);
    z80->profile.is_measuring = false;
}

void gf_z80_profile_free(GfZ80Profile *z80) {
    if (!z80)
        return;
    gf_z80_profile_stop(z80);
    gf_profiler_free(z80->profile.profiler);
    gf_symbols_free(z80->profile.symbols);
    free(z80->code.path);
    free(z80->code.data);
    arrfree(z80->busy);
    free(z80);
}

static int by_total(const void *first, const void *second) {
    const GfZ80Hold *a = first, *b = second;
    if (a->total != b->total)
        return a->total < b->total ? 1 : -1;
    return strcmp(a->backtrace, b->backtrace);
}

GfZ80Hold *gf_list_z80_holds(const GfFigures *figures) {
    GfZ80Hold *holds = NULL;
    for (ptrdiff_t i = 0; i < arrlen(figures->bus.callers); i++) {
        const GfCaller *caller = &figures->bus.callers[i];
        GfZ80Hold hold = {.caller = caller->text,
                          .backtrace = caller->backtrace,
                          .holds = (int64_t)caller->holds,
                          .total = (int64_t)caller->held,
                          .max = (int64_t)caller->longest_hold,
                          .max_frame = caller->longest_hold_frame};
        if (hold.total)
            arrput(holds, hold);
    }
    if (holds)
        qsort(holds, arrlenu(holds), sizeof *holds, by_total);
    return holds;
}

bool gf_profile_follows_z80_bus(const GfProfile *profile) {
    return profile->follows_video && gf_machine_console(profile->machine)->second_cpu;
}

bool gf_profile_has_z80_bus(const GfProfile *profile, GfError *error) {
    if (!needs_z80(profile->machine, error))
        return false;
    if (profile->follows_video)
        return true;
    return gf_fail_as(error, GF_ERROR_MISTAKE,
                      "a profile that lists `functions` does not follow the Z80's bus; add `video = true` to "
                      "its options");
}

bool gf_profile_has_z80(const GfProfile *profile, GfError *error) {
    if (!needs_z80(profile->machine, error))
        return false;
    if (profile->z80)
        return true;
    return gf_fail_as(error, GF_ERROR_MISTAKE,
                      "the Z80 was not measured; add `z80 = true` to the profile's options");
}
