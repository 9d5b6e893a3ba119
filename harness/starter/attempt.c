#include "starter/attempt.h"

#include "base/memory.h"
#include "profile/coverage/branch_hash.h"

/* A trace of openMSX costs as much for each frame as ten frames without. */
enum { TRACED_FRAMES = 12, TRACED_FRAMES_IF_SLOW = 3 };

int gf_branch_set_size(const GfBranchSet *code) {
    return gf_branch_set_count_new(code, &(GfBranchSet){0});
}

void gf_branch_set_add(GfBranchSet *code, const GfBranchSet *added) {
    for (size_t i = 0; i < GF_COUNT(code->bits); i++)
        code->bits[i] |= added->bits[i];
}

void gf_branch_set_remove(GfBranchSet *code, const GfBranchSet *removed) {
    for (size_t i = 0; i < GF_COUNT(code->bits); i++)
        code->bits[i] &= ~removed->bits[i];
}

int gf_branch_set_count_new(const GfBranchSet *code, const GfBranchSet *known) {
    int count = 0;
    for (size_t i = 0; i < GF_COUNT(code->bits); i++)
        count += __builtin_popcountll(code->bits[i] & ~known->bits[i]);
    return count;
}

typedef struct {
    GfBranchHasher hasher;
    GfBranchSet *code;
} Recorder;

static void take_events(void *user, const GfEvent *events, size_t count) {
    Recorder *recorder = user;
    for (size_t i = 0; i < count; i++) {
        uint32_t hash;
        if (gf_branch_hash(&recorder->hasher, &events[i], &hash))
            recorder->code->bits[hash / 64 % GF_COUNT(recorder->code->bits)] |= 1ULL << hash % 64;
    }
}

static bool run_traced(GfMachine *machine, int frames, GfInput input, GfBranchSet *code, GfError *error) {
    Recorder recorder = {.code = code};
    GfTraceRequest request = {.wants = GF_TRACE_FLOW | GF_TRACE_LOAD};
    bool listens = gf_machine_listen(machine, &request, take_events, &recorder, &(GfError){0});
    bool ran = gf_machine_advance(machine, frames, input, true, error);
    if (listens)
        gf_machine_unlisten(machine, take_events, &recorder);
    return ran;
}

static bool play(GfMachine *machine, GfInput input, int held_frames, GfBranchSet *code, GfError *error) {
    bool is_quick = gf_machine_can(machine, GF_CAN_FORK_CHEAPLY, &(GfError){0});
    int traced = is_quick ? TRACED_FRAMES : TRACED_FRAMES_IF_SLOW;
    int untraced = GF_ATTEMPT_FRAMES - traced;
    int pressed = GF_MIN(held_frames, untraced);
    if (!gf_machine_advance(machine, pressed, input, false, error))
        return false;
    if (!gf_machine_advance(machine, untraced - pressed, (GfInput){0}, false, error))
        return false;
    return run_traced(machine, traced, held_frames > untraced ? input : (GfInput){0}, code, error);
}

GfAttempt gf_attempt(GfMachine *machine, const GfSnapshot *start, const char *buttons, int held_frames) {
    GfAttempt attempt = {0};
    GfError error;
    GfInput input = {0};
    if (buttons && !gf_input_parse(gf_machine_console(machine), buttons, &input, &error))
        return attempt;
    if (start && !gf_snapshot_load(machine, start, &error))
        return attempt;
    if (!play(machine, input, held_frames, &attempt.code, &error))
        return attempt;
    const GfImage *screen = gf_machine_screen(machine, &error);
    attempt.picture = screen ? gf_image_copy(screen) : NULL;
    return attempt;
}

bool gf_attempt_keeps_scene(const GfAttempt *attempt, const GfAttempt *idle) {
    return gf_branch_set_count_new(&idle->code, &attempt->code) * 2 <= gf_branch_set_size(&idle->code);
}

void gf_attempt_free(GfAttempt *attempt) {
    gf_image_free(attempt->picture);
    attempt->picture = NULL;
}
