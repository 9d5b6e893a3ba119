#include "starter/abilities.h"

#include <goldframe/profile.h>
#include <poll.h>

#include "base/image.h"
#include "base/memory.h"
#include "starter/trial_rom.h"

enum { FRAMES = 10, PATIENCE_SECONDS = 60 };

static bool read_counter(GfMachine *machine, uint8_t *count, GfError *error) {
    return gf_bytes(machine, gf_machine_console(machine)->trial->counter, count, 1, error);
}

static bool try_memory(GfMachine *machine, GfError *error) {
    uint8_t count;
    if (!gf_write(machine, gf_machine_console(machine)->trial->counter, 1, 0, error) ||
        !gf_run(machine, FRAMES, error) || !read_counter(machine, &count, error))
        return false;
    return count == FRAMES || gf_error(error, "a count of frames read %d after %d frames", count, FRAMES);
}

static bool try_views(GfMachine *machine, GfError *error) {
    const GfVideo *video = gf_machine_video(machine, error);
    GF_AUTO GfImage *drawn = video ? gf_machine_console(machine)->compose(video, NULL) : NULL;
    const GfImage *screen = drawn ? gf_machine_screen(machine, error) : NULL;
    return screen &&
           (gf_image_equal(drawn, screen) || gf_error(error, "its video memory does not match its screen"));
}

static bool try_cycles(GfMachine *machine, GfError *error) {
    GfProfile *profile = gf_profile_begin(machine, NULL, error);
    GfCycles busy;
    bool counted = profile && gf_run(machine, FRAMES, error) && gf_profile_end(profile, error) &&
                   gf_profile_cycles(profile, "frame", &busy, error);
    gf_profile_free(profile);
    if (counted && (busy.calls != FRAMES || busy.min == 0 || busy.max > gf_info(machine)->frame_cycles / 4))
        return gf_error(error, "the cycles that it gave for a nearly idle ROM cannot be right");
    return counted;
}

static bool try_states(GfMachine *machine, GfError *error) {
    uint8_t before, after;
    GfSnapshot *snapshot = gf_snapshot_take(machine, error);
    bool loaded = snapshot && read_counter(machine, &before, error) && gf_run(machine, FRAMES, error) &&
                  gf_snapshot_load(machine, snapshot, error) && read_counter(machine, &after, error);
    gf_snapshot_free(snapshot);
    return loaded && (before == after || gf_error(error, "loading a state did not bring its memory back"));
}

static void count_samples(void *user, const int16_t *stereo, size_t frames) {
    (void)stereo;
    *(size_t *)user += frames;
}

static bool try_sound(GfMachine *machine, GfError *error) {
    static size_t samples;
    GfEmulator *emulator = gf_machine_emulator(machine);
    if (emulator->ops->hear)
        emulator->ops->hear(emulator, count_samples, &samples);
    return gf_run(machine, FRAMES, error) && (samples || gf_error(error, "it hands over no sound"));
}

static bool try_crashes(GfMachine *machine, GfError *error) {
    gf_machine_explain_crashes(machine, false);
    if (gf_hold(machine, "up", error) && gf_run(machine, FRAMES, error))
        return gf_error(error, "a planted crash was not noticed");
    return gf_machine_crash(machine);
}

static json_t *try_each(GfMachine *machine) {
    const GfEmulatorOps *ops = gf_machine_emulator(machine)->ops;
    const struct {
        const char *name;
        bool (*attempt)(GfMachine *machine, GfError *error);
        bool expected;
        const char *loss;
    } trials[] = {
        {"memory", try_memory, true, "tests cannot read or write variables"},
        {"views", try_views, ops->video, "only the screen can be checked"},
        {"cycles", try_cycles, ops->trace, "profiles, budgets and run_ticks fail"},
        {"states", try_states, ops->save_state, "explore cannot run"},
        {"sound", try_sound, ops->hear, "play is silent"},
        {"crashes", try_crashes, ops->watch, "crashes go unseen, so a test of a crashed game can pass"},
    };
    json_t *abilities = json_array();
    json_array_append_new(abilities, json_pack("{ss sb}", "name", "screen", "works", true));
    for (size_t i = 0; i < GF_COUNT(trials); i++) {
        GfError why = {0};
        bool works = trials[i].attempt(machine, &why);
        json_t *ability = json_pack("{ss sb}", "name", trials[i].name, "works", works);
        if (!works)
            json_object_update_new(ability, json_pack("{so ss sb}", "why", gf_json_text(why.message), "loss",
                                                      trials[i].loss, "expected", trials[i].expected));
        json_array_append_new(abilities, ability);
    }
    return abilities;
}

typedef struct {
    const GfAdapter *adapter;
    const char *core;
} Subject;

static void try_in_child(int socket, void *user) {
    const Subject *subject = user;
    GfError error;
    GfMachineDesc desc = {.emulator = subject->adapter->name, .core = subject->core};
    GfMachine *machine = gf_trial_rom_open(subject->adapter->console, desc, &error);
    json_t *findings = machine && gf_trial_rom_boot(machine, NULL, &error)
                           ? json_pack("{so so}", "version", gf_json_text(gf_info(machine)->emulator_version),
                                       "abilities", try_each(machine))
                           : gf_json_of_error(&error);
    gf_close(machine);
    gf_send(socket, findings);
}

json_t *gf_try_emulator(const GfAdapter *adapter, const char *core, GfError *error) {
    GfChild child;
    if (!gf_child_start(&child, try_in_child, &(Subject){adapter, core}, error))
        return NULL;
    if (poll(&(struct pollfd){.fd = child.socket, .events = POLLIN}, 1, PATIENCE_SECONDS * 1000) == 0) {
        gf_child_kill(&child);
        gf_error(error, "it hung: a trial of a second had not ended after %d", PATIENCE_SECONDS);
        return NULL;
    }
    json_auto_t *findings = gf_receive(child.socket);
    if (!gf_child_finish(&child, error))
        return NULL;
    if (json_object_get(findings, "abilities"))
        return json_incref(findings);
    if (findings)
        gf_error_of_json(error, findings);
    else
        gf_error(error, "it ended its process in the middle of the trial");
    return NULL;
}
