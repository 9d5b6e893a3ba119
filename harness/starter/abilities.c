#include "starter/abilities.h"

#include "base/image.h"
#include "base/pack.h"
#include "machine/fault/hazard_report.h"
#include "starter/measure.h"
#include "starter/trial_rom.h"

enum { FRAMES = 10, TIME_LIMIT_SECONDS = 60 };

static bool read_counter(GfMachine *machine, uint8_t *count, GfError *error) {
    return gf_bytes(machine, gf_machine_console(machine)->trial->counter, count, 1, error);
}

static bool try_screen(GfMachine *machine, GfError *error) {
    return gf_machine_screen(machine, error);
}

static bool try_memory(GfMachine *machine, GfError *error) {
    uint8_t count;
    if (!gf_write(machine, gf_machine_console(machine)->trial->counter, 1, 0, error))
        return false;
    if (!gf_run(machine, FRAMES, error))
        return false;
    if (!read_counter(machine, &count, error))
        return false;
    if (count != FRAMES)
        return gf_error(error, "a count of frames read %d after %d frames", count, FRAMES);
    return true;
}

static bool try_views(GfMachine *machine, GfError *error) {
    const GfVideo *video = gf_machine_video(machine, error);
    if (!video)
        return false;
    GF_AUTO GfImage *drawn = gf_machine_console(machine)->compose(video, NULL);
    const GfImage *screen = gf_machine_screen(machine, error);
    if (!screen)
        return false;
    if (!drawn || !gf_image_equal(drawn, screen))
        return gf_error(error, "its video memory does not match its screen");
    return true;
}

static bool try_cycles(GfMachine *machine, GfError *error) {
    GfCycles busy;
    GfProfile *profile = gf_measure_frames(machine, FRAMES, &busy, error);
    if (!profile)
        return false;
    gf_profile_free(profile);
    if (busy.calls != FRAMES || busy.min == 0 || busy.max > gf_info(machine)->frame_cycles / 4)
        return gf_error(error, "the cycles that it gave for a nearly idle ROM cannot be right");
    return true;
}

static bool check_snapshot(GfMachine *machine, const GfSnapshot *snapshot, GfError *error) {
    uint8_t before, after;
    if (!read_counter(machine, &before, error))
        return false;
    if (!gf_run(machine, FRAMES, error))
        return false;
    if (!gf_snapshot_load(machine, snapshot, error))
        return false;
    if (!read_counter(machine, &after, error))
        return false;
    if (before != after)
        return gf_error(error, "loading a state did not bring its memory back");
    return true;
}

static bool try_states(GfMachine *machine, GfError *error) {
    GfSnapshot *snapshot = gf_snapshot_take(machine, error);
    if (!snapshot)
        return false;
    bool works = check_snapshot(machine, snapshot, error);
    gf_snapshot_free(snapshot);
    return works;
}

static void count_samples(void *user, const int16_t *stereo, size_t frames) {
    (void)stereo;
    *(size_t *)user += frames;
}

static bool try_sound(GfMachine *machine, GfError *error) {
    if (!gf_emulator_can(gf_machine_emulator(machine), GF_CAN_HEAR, error))
        return false;
    size_t samples = 0;
    gf_machine_hear(machine, count_samples, &samples);
    bool ran = gf_run(machine, FRAMES, error);
    gf_machine_hear(machine, NULL, NULL);
    if (!ran)
        return false;
    if (samples == 0)
        return gf_error(error, "it hands over no sound");
    return true;
}

static bool try_crashes(GfMachine *machine, GfError *error) {
    gf_machine_explain_crashes(machine, false);
    if (!gf_hold(machine, "up", error))
        return false;
    if (gf_run(machine, FRAMES, error))
        return gf_error(error, "a planted crash was not noticed");
    return gf_machine_crash(machine);
}

/* The crash comes last, since the machine runs no further after it. */
static GfAbilityResult *try_each(GfMachine *machine) {
    const GfEmulator *emulator = gf_machine_emulator(machine);
    const struct {
        const char *name;
        bool (*attempt)(GfMachine *machine, GfError *error);
        bool is_offered;
        const char *loss;
    } trials[] = {
        {"screen", try_screen, true, "no picture can be checked"},
        {"memory", try_memory, true, "tests cannot read or write variables"},
        {"views", try_views, gf_emulator_offers(emulator, GF_CAN_READ_VIDEO),
         "only the screen can be checked"},
        {"cycles", try_cycles, gf_emulator_offers(emulator, GF_CAN_TRACE),
         "profiles, budgets and run_ticks fail"},
        {"states", try_states, gf_emulator_offers(emulator, GF_CAN_SAVE_STATE), "init cannot look for play"},
        {"sound", try_sound, gf_emulator_offers(emulator, GF_CAN_HEAR), "play is silent"},
        {"crashes", try_crashes, gf_emulator_offers(emulator, GF_CAN_WATCH),
         "crashes go unseen, so a test of a crashed game can pass"},
    };
    GfAbilityResult *results = NULL;
    for (size_t i = 0; i < GF_COUNT(trials); i++) {
        GfAbilityResult result = {trials[i].name, trials[i].loss, .is_offered = trials[i].is_offered};
        result.works = trials[i].attempt(machine, &result.why_not);
        arrput(results, result);
    }
    return results;
}

typedef struct {
    const GfAdapter *adapter;
    const char *core;
} Subject;

/* A result's names are literals, which lie at the same address in the parent. */
static void pack_report(GByteArray *out, const GfEmulatorReport *report) {
    gf_pack_text(out, report->version);
    GF_PACK_ARRAY(out, report->abilities);
    for (ptrdiff_t i = 0; i < arrlen(report->unchecked); i++)
        gf_pack_text(out, report->unchecked[i]);
}

static void unpack_report(GfUnpacker in, GfEmulatorReport *report) {
    *report = (GfEmulatorReport){.version = gf_unpack_text(&in)};
    GF_UNPACK_ARRAY(&in, report->abilities);
    while (in.left)
        arrput(report->unchecked, gf_unpack_text(&in));
}

void gf_emulator_report_free(GfEmulatorReport *report) {
    free(report->version);
    arrfree(report->abilities);
    gf_free_strings(report->unchecked);
}

static bool run_trial(const Subject *subject, GByteArray *answer, GfError *error) {
    GfMachineDesc desc = {.emulator = subject->adapter->name, .core = subject->core};
    GfMachine *machine = gf_trial_rom_boot(subject->adapter->console, desc, NULL, error);
    if (!machine)
        return false;
    GfEmulatorReport report = {.version = gf_strdup(gf_info(machine)->emulator_version)};
    report.unchecked = gf_machine_unchecked(machine);
    report.abilities = try_each(machine);
    gf_close(machine);
    pack_report(answer, &report);
    gf_emulator_report_free(&report);
    return true;
}

static void child_main(int socket, void *user) {
    GfError error;
    g_autoptr(GByteArray) answer = g_byte_array_new();
    bool succeeded = run_trial(user, answer, &error);
    gf_send_answer(socket, succeeded, answer, &error);
}

bool gf_try_emulator(const GfAdapter *adapter, const char *core, GfEmulatorReport *report, GfError *error) {
    GfChild child;
    if (!gf_child_start(&child, child_main, &(Subject){adapter, core}, error))
        return false;
    if (gf_wait_for_message(&child.socket, 1, TIME_LIMIT_SECONDS * 1000) < 0) {
        gf_child_kill(&child);
        return gf_error(error, "it hung: a trial of a second had not ended after %d s", TIME_LIMIT_SECONDS);
    }
    g_autoptr(GBytes) answer = gf_child_collect(&child, "trial", error);
    if (!answer)
        return false;
    unpack_report(gf_unpacker(answer), report);
    return true;
}
