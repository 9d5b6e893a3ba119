/* Measuring a machine: a profiler listens to it while frames run. */
#include "machine/profiling.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "machine/hang/hang.h"
#include "machine/profile_z80.h"
#include "machine/state.h"
#include "machine/whereabouts.h"

enum { TRUSTED_FRAMES = 60 };
/* Each copy costs a search of the ROM. */
enum { FINGERPRINT_BYTES = 12, MOST_COPIES = 256 };

/* What some names stand for. Both are stb_ds arrays. */
typedef struct {
    uint32_t *entries;
    const GfSourceFunction **inlined;
} Named;

static bool find_named(GfSymbols *symbols, const char *const *names, Named *named, GfError *error) {
    for (; names && *names; names++) {
        bool is_inlined = gf_symbols_is_inlined(symbols, *names);
        if (is_inlined)
            gf_symbols_functions_named(symbols, *names, &named->inlined);
        bool is_called = gf_symbols_entries(symbols, *names, &named->entries, is_inlined ? NULL : error);
        if (!is_called && !is_inlined)
            return false;
    }
    return true;
}

static GfProfiler *attach(GfMachine *machine, GfProfilerDesc desc, const Named *listed, const Named *idle,
                          GfError *error) {
    desc.symbols = gf_machine_symbols(machine);
    desc.first_frame = gf_frame(machine) + 1;
    desc.frame_cycles = gf_info(machine)->frame_cycles;
    desc.request = (GfTraceRequest){desc.request.wants, listed->entries, arrlenu(listed->entries),
                                    idle->entries, arrlenu(idle->entries)};
    desc.listed_inlined = listed->inlined;
    desc.idle_inlined = idle->inlined;
    GfTraceRequest request = desc.request;
    desc.follows_inlined |= listed->inlined || idle->inlined;
    desc.tick_entries = machine->tick_entries;
    /* A tap knows nothing of inlined functions, or of what starts a tick, so it may leave nothing out. */
    if (listed->inlined || idle->inlined || desc.tick_entries)
        request =
            (GfTraceRequest){.wants = (request.wants | GF_TRACE_FLOW) & ~(unsigned)GF_TRACE_NO_INNER_JUMPS};
    GfProfiler *profiler = gf_profiler_new(&desc);
    if (gf_machine_listen(machine, &request, gf_profiler_feed, profiler, error))
        return profiler;
    gf_profiler_free(profiler);
    return NULL;
}

GfProfiler *gf_profiler_attach(GfMachine *machine, GfProfilerDesc desc, const GfProfileDesc *names,
                               GfError *error) {
    Named listed = {0}, idle = {0};
    bool are_known = find_named(gf_machine_symbols(machine), names->functions, &listed, error);
    if (are_known)
        are_known = find_named(gf_machine_symbols(machine), names->idle, &idle, error);
    GfProfiler *profiler = are_known ? attach(machine, desc, &listed, &idle, error) : NULL;
    arrfree(listed.entries);
    arrfree(listed.inlined);
    arrfree(idle.entries);
    arrfree(idle.inlined);
    return profiler;
}

void gf_profiler_detach(GfMachine *machine, GfProfiler *profiler) {
    gf_machine_unlisten(machine, gf_profiler_feed, profiler);
    gf_profiler_free(profiler);
}

static bool has_inlined_calls(GfMachine *machine) {
    size_t count;
    gf_symbols_inlined_calls(gf_machine_symbols(machine), &count);
    return count > 0;
}

GfProfile *gf_profile_begin_detailed(GfMachine *machine, const GfProfileDesc *desc, GfProfileDetail detail,
                                     GfError *error) {
    desc = desc ? desc : &(GfProfileDesc){0};
    bool lists_functions = desc->functions && desc->functions[0];
    GfProfile profile = {.machine = machine,
                         .symbols = gf_machine_symbols(machine),
                         .frame_cycles = gf_info(machine)->frame_cycles,
                         .power_cycles = machine->power_cycles,
                         .lists_functions = lists_functions,
                         .follows_video = desc->video || (!lists_functions && !detail.skips_video),
                         .is_measuring = true,
                         .has_tick_function = machine->tick_function};
    GfProfilerDesc wanted = {
        .request.wants = GF_TRACE_FLOW | GF_TRACE_LOAD | GF_TRACE_CONSOLE_LOAD |
                         (profile.follows_video ? GF_TRACE_VIDEO | GF_TRACE_BUS : 0),
        .keeps_history = true,
        .wants_detail = detail.on_frame != NULL,
        /* A tap that keeps to listed functions does not say where the rest of the cycles went. */
        .follows_inlined = !lists_functions && has_inlined_calls(machine),
        .counts_blocks = !lists_functions && detail.counts_blocks,
        .on_frame = detail.on_frame,
        .user = detail.user,
    };
    if (!wanted.follows_inlined && !wanted.counts_blocks)
        wanted.request.wants |= GF_TRACE_NO_INNER_JUMPS;
    if (desc->z80 || desc->z80_symbols) {
        profile.z80 = gf_z80_profile_begin(machine, desc->z80_symbols, detail, error);
        if (!profile.z80)
            return NULL;
    }
    profile.profiler = gf_profiler_attach(machine, wanted, desc, error);
    if (!profile.profiler) {
        gf_z80_profile_free(profile.z80);
        return NULL;
    }
    profile.figures = gf_profiler_figures(profile.profiler);
    profile.idle = g_strdupv((char **)desc->idle);
    return gf_memdup(&profile, sizeof profile);
}

GfProfile *gf_profile_begin(GfMachine *machine, const GfProfileDesc *desc, GfError *error) {
    return gf_profile_begin_detailed(machine, desc, (GfProfileDetail){0}, error);
}

/* 0 if that is not known. */
static int active_lines(GfMachine *machine) {
    const GfConsole *console = gf_machine_console(machine);
    const GfVideo *video = console->active_lines ? gf_machine_video(machine, &(GfError){0}) : NULL;
    return video ? console->active_lines(video) : 0;
}

int gf_blank_cycles(GfMachine *machine) {
    GfTiming timing = gf_machine_console(machine)->timing[gf_machine_region(machine)];
    int lines = active_lines(machine);
    return lines ? timing.frame_cycles * (timing.lines - lines) / timing.lines : 0;
}

bool gf_profile_can_be_replayed(const GfProfile *profile) {
    return profile->power_cycles == profile->machine->power_cycles;
}

static void stop(GfProfile *profile) {
    if (!profile->is_measuring)
        return;
    gf_z80_profile_stop(profile->z80);
    gf_machine_unlisten(profile->machine, gf_profiler_feed, profile->profiler);
    gf_profiler_finish(profile->profiler);
    profile->z80_holds = gf_list_z80_holds(profile->figures);
    profile->is_measuring = false;
}

/* The function whose first bytes are those at an address in RAM, if they occur just once in the ROM. */
static const GfSymbol *original_of(GfMachine *machine, uint32_t address) {
    const GfRom *rom = gf_machine_rom(machine);
    const GfMemoryArea *area = gf_area_at(rom->console, address), *cartridge = rom->console->areas;
    uint8_t code[FINGERPRINT_BYTES];
    if (!area || !area->is_ram || !gf_bytes(machine, address, code, sizeof code, &(GfError){0}))
        return NULL;
    const uint8_t *found = memmem(rom->data, rom->size, code, sizeof code);
    if (!found || memmem(found + 1, rom->size - (size_t)(found + 1 - rom->data), code, sizeof code))
        return NULL;
    uint32_t entry = cartridge->start + (uint32_t)(found - rom->data);
    const GfSymbol *function = gf_symbols_function_at(gf_machine_symbols(machine), entry);
    return function && function->address == entry ? function : NULL;
}

/* The linker knows nothing of a function that the program itself copies to RAM. */
static void name_copied_code(GfProfile *profile) {
    if (!gf_symbols_path(gf_machine_symbols(profile->machine)))
        return;
    for (uint32_t row = 0, tried = 0; row < arrlenu(profile->figures->functions) && tried < MOST_COPIES;
         row++) {
        const GfFunction *function = &profile->figures->functions[row];
        if (!function->is_unnamed || function->is_listed || !gf_function_ran(function))
            continue;
        tried++;
        const GfSymbol *original = original_of(profile->machine, function->address);
        if (original)
            gf_profiler_name_row(profile->profiler, row, original->name);
    }
}

/* A game that does not wake may also be loading, or live in its interrupt, so its future has to tell. */
static bool find_whether_frozen(GfProfile *profile, GfError *error) {
    const GfFrameLoad *frames = profile->figures->frames;
    for (ptrdiff_t i = 0; i < arrlen(frames); i++)
        if (frames[i].has_woken)
            return true;
    return gf_machine_has_stopped(profile->machine, &profile->is_frozen, error);
}

/* An MSX game can switch between 50 and 60 Hz, whatever the region. Shares of a frame then follow the game.
 */
static void adopt_measured_rate(GfProfile *profile) {
    const GfFrameLoad *frames = profile->figures->frames;
    if (arrlen(frames) == 0)
        return;
    int64_t total = 0;
    for (ptrdiff_t i = 0; i < arrlen(frames); i++)
        total += frames[i].cycles;
    int64_t mean = total / arrlen(frames);
    const GfTiming *timing = gf_machine_console(profile->machine)->timing;
    int ntsc = timing[GF_NTSC].frame_cycles, pal = timing[GF_PAL].frame_cycles;
    if (ntsc == 0 || pal == 0)
        return;
    profile->frame_cycles = llabs(mean - ntsc) < llabs(mean - pal) ? ntsc : pal;
    profile->machine->info.frame_cycles = profile->frame_cycles;
}

bool gf_profile_end(GfProfile *profile, GfError *error) {
    stop(profile);
    adopt_measured_rate(profile);
    name_copied_code(profile);
    for (ptrdiff_t i = 0; i < arrlen(profile->figures->frames); i++) {
        if (profile->figures->frames[i].transfer_end) {
            profile->blank_cycles = gf_blank_cycles(profile->machine);
            break;
        }
    }
    if (profile->figures->bus.dma)
        profile->active_lines = active_lines(profile->machine);
    if (!gf_profile_is_ready(profile, error))
        return false;
    return find_whether_frozen(profile, error);
}

void gf_profile_free(GfProfile *profile) {
    if (!profile)
        return;
    stop(profile);
    gf_profiler_free(profile->profiler);
    gf_z80_profile_free(profile->z80);
    arrfree(profile->z80_holds);
    g_strfreev(profile->idle);
    free(profile);
}

typedef struct {
    int ticks, lag_since_tick;
    int sleep_since_wake; /* frames that did not lag, and in which the game did not wake either */
} TickCount;

static void count_tick(void *user, const GfFrameLoad *load, const GfFrameDetail *detail) {
    (void)detail;
    TickCount *count = user;
    count->ticks += !load->lag;
    count->lag_since_tick = load->lag ? count->lag_since_tick + 1 : 0;
    count->sleep_since_wake = load->has_woken ? 0 : count->sleep_since_wake + !load->lag;
}

/* Frames in which the game slept count only if it has not stopped for good. One that runs at 30 ticks a
   second, or lives in its interrupt, would be asked at every call, so its answer holds for a while. */
static bool check_that_game_runs(GfMachine *machine, const TickCount *count, GfError *error) {
    int frames_left = machine->hangs.runs_until - machine->frame;
    bool is_trusted = frames_left >= 0 && frames_left <= TRUSTED_FRAMES && count->sleep_since_wake <= 1;
    if (count->sleep_since_wake == 0 || is_trusted)
        return true;
    bool has_stopped;
    if (!gf_machine_has_stopped(machine, &has_stopped, error))
        return false;
    if (!has_stopped) {
        machine->hangs.runs_until = machine->frame + TRUSTED_FRAMES;
        return true;
    }
    if (!gf_machine_check_hang(machine, GF_KEEP_MACHINE, error))
        return false;
    gf_fail(error, "run_ticks: the game never woke in the %s frames up to frame %s, so they are no ticks",
            GF_GROUPED(count->sleep_since_wake), GF_GROUPED(machine->frame));
    return gf_machine_append_whereabouts(machine, error);
}

static bool run_to_tick(GfMachine *machine, int ticks, const TickCount *count, GfError *error) {
    while (count->ticks < ticks) {
        int frames_left = GF_MOST_FRAMES_WITHOUT_TICK - count->lag_since_tick;
        if (frames_left <= 0) {
            gf_fail(error,
                    "run_ticks: the %s frames up to frame %s all lagged; if the game waits in some "
                    "other way, name its waiting function with `idle`",
                    GF_GROUPED(count->lag_since_tick), GF_GROUPED(gf_frame(machine)));
            return gf_machine_append_whereabouts(machine, error);
        }
        if (!gf_run(machine, GF_MIN(ticks - count->ticks, frames_left), error))
            return false;
    }
    return true;
}

bool gf_run_ticks(GfMachine *machine, int ticks, const char *const *idle, GfError *error) {
    if (ticks < 0)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "cannot run %s ticks", GF_GROUPED(ticks));
    TickCount count = {0};
    GfProfilerDesc wanted = {.request.wants = GF_TRACE_LOAD, .on_frame = count_tick, .user = &count};
    GfProfiler *profiler = gf_profiler_attach(machine, wanted, &(GfProfileDesc){.idle = idle}, error);
    if (!profiler)
        return false;
    bool ran = run_to_tick(machine, ticks, &count, error);
    gf_profiler_detach(machine, profiler);
    return ran ? check_that_game_runs(machine, &count, error) : false;
}
