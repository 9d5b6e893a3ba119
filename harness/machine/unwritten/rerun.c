#include "machine/unwritten/rerun.h"

#include "base/hash.h"
#include "base/pack.h"
#include "machine/checkpoint/checkpoints.h"
#include "machine/checkpoint/server.h"
#include "machine/timeline/second_run.h"
#include "machine/timeline/seek.h"

enum { CALL_START, CALL_RUN_TO, CALL_PARK };

/* A picture from an emulator in another process costs as much as many frames. */
enum { FRAMES_TO_A_SLOW_PICTURE = 16 };
/* A run that skims still takes some, for effects in mid-frame. */
enum { FRAMES_TO_A_SKIMMED_PICTURE = 256 };

/* The copy's side. */
typedef struct {
    GfMachine *machine;
    GfRerunDesc desc;
    uint64_t pictures, sound;
    bool is_parking;
} Player;

static void hash_sound(void *user, const int16_t *stereo, size_t frames) {
    Player *player = user;
    /* Sample by sample, since a proxy hands them over in other batches than a core does. */
    for (size_t i = 0; i < frames; i++)
        player->sound = gf_hash_more(player->sound, stereo + 2 * i, 2 * sizeof *stereo);
}

static void hash_sound_writes(void *user, const GfEvent *events, size_t count) {
    Player *player = user;
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind != GF_EVENT_SOUND)
            continue;
        GfSoundWrite write = events[i].sound;
        uint64_t word = (uint64_t)write.chip << 48 | (uint64_t)write.reg << 32 | write.value;
        player->sound = gf_hash_more(player->sound, &word, sizeof word);
    }
}

/* Makes the twin the only checkpoint. */
static void adopt_twin(GfMachine *machine, const GfCheckpoint *twin) {
    GfCheckpoint adopted = *twin;
    machine->unwritten.twins[twin - machine->unwritten.twins] = (GfCheckpoint){0};
    gf_checkpoints_drop_from(machine, 0);
    arrput(machine->checkpoints.list, adopted);
}

static bool apply_poison(const Player *player, GfError *error) {
    GfEmulator *emulator = player->machine->emulator;
    return emulator->ops->poison(emulator, &player->desc.poison, error);
}

static bool start(Player *player, GfError *error) {
    GfMachine *machine = player->machine;
    const GfRerunDesc *desc = &player->desc;
    if (desc->twin)
        adopt_twin(machine, desc->twin);
    /* A stored machine keeps no record of what has been written. */
    int latest = machine->checkpoints.forks_cheaply && !desc->hears ? desc->start : 0;
    if (!gf_timeline_rewind_before(machine, latest + 1, error))
        return false;
    if (!apply_poison(player, error))
        return false;
    if (desc->hears)
        gf_machine_hear(machine, hash_sound, player);
    if (gf_timeline_advance(machine, desc->start - machine->frame, (GfInput){0}, false, error) ==
        GF_FRAMES_FAILED)
        return false;
    if (desc->hears)
        return true;
    if (!gf_emulator_can(machine->emulator, GF_CAN_TRACE, NULL)) {
        gf_machine_hear(machine, hash_sound, player);
        return true;
    }
    return gf_machine_listen(machine, &(GfTraceRequest){.wants = GF_TRACE_SOUND}, hash_sound_writes, player,
                             error);
}

static bool needs_picture(const Player *player, int frames) {
    int frames_since_last = player->machine->frame % FRAMES_TO_A_SKIMMED_PICTURE;
    return !player->desc.skims || frames_since_last + frames >= FRAMES_TO_A_SKIMMED_PICTURE;
}

static uint64_t hash_display(GfMachine *machine, bool is_drawn) {
    uint64_t hash = 0;
    if (is_drawn)
        gf_emulator_screen_hash(machine->emulator, &hash, &(GfError){0});
    else
        gf_machine_video_hash(machine, &hash, &(GfError){0});
    return hash;
}

static bool hash_frames(Player *player, int goal, GfError *error) {
    GfMachine *machine = player->machine;
    int step = machine->checkpoints.forks_cheaply ? 1 : FRAMES_TO_A_SLOW_PICTURE;
    while (machine->frame < goal) {
        int frames = GF_MIN(step, goal - machine->frame);
        bool draws = needs_picture(player, frames);
        GfFramesEnd end = gf_timeline_advance(machine, frames, (GfInput){0}, draws, error);
        if (end == GF_FRAMES_FAILED)
            return false;
        if (end == GF_FRAMES_CRASHED) {
            player->pictures = gf_hash_more(player->pictures, &machine->frame, sizeof machine->frame);
            return true;
        }
        uint64_t picture = hash_display(machine, draws);
        player->pictures = gf_hash_more(player->pictures, &picture, sizeof picture);
    }
    return true;
}

static uint64_t hash_state(const Player *player) {
    GfEmulator *emulator = player->machine->emulator;
    if (!player->machine->checkpoints.forks_cheaply || !gf_emulator_offers(emulator, GF_CAN_SAVE_STATE))
        return 0;
    /* This takes the poison out of the bytes that are still unwritten, until they are read again. */
    if (!apply_poison(player, &(GfError){0}))
        return 0;
    size_t size;
    GF_AUTO uint8_t *state = emulator->ops->save_state(emulator, &size, &(GfError){0});
    return state ? gf_hash_more(1, state, size) : 0;
}

static bool run_to(Player *player, const int *goal, GByteArray *result, GfError *error) {
    player->pictures = player->sound = 0;
    if (!hash_frames(player, *goal, error))
        return false;
    GfMachine *machine = player->machine;
    GfStretch stretch = {.pictures = player->pictures,
                         .sound = player->sound,
                         .state = hash_state(player),
                         .suspect_reads = machine->emulator->ops->suspect_reads(machine->emulator),
                         .actions_done = machine->journal.actions_done};
    GF_PACK(result, stretch);
    return true;
}

static bool handle(void *user, const GfRpcCall *call, GfError *error) {
    Player *player = user;
    if (call->call == CALL_START)
        return start(player, error);
    if (call->call == CALL_RUN_TO)
        return run_to(player, call->arguments, call->result, error);
    gf_machine_detach(player->machine);
    player->is_parking = gf_emulator_before_fork(player->machine->emulator, error);
    return player->is_parking;
}

static void play(GfMachine *copy, int socket, void *desc) {
    gf_timeline_begin_second_run(copy);
    Player player = {.machine = copy, .desc = *(const GfRerunDesc *)desc};
    GfRpc rpc = {.socket = socket, .handle = handle, .user = &player};
    while (!player.is_parking)
        if (!gf_rpc_serve_one(&rpc))
            return;
    gf_parked_main(socket, copy);
}

bool gf_rerun_start(GfRerun *rerun, GfMachine *machine, GfRerunDesc desc, GfError *error) {
    *rerun = (GfRerun){0};
    GfChild child;
    if (!gf_machine_fork(machine, &child, play, &desc, error))
        return false;
    *rerun = (GfRerun){.child = child, .rpc = {.socket = child.socket}};
    g_autoptr(GBytes) done = gf_rpc_call(&rerun->rpc, CALL_START, NULL, 0, error);
    return done != NULL;
}

bool gf_rerun_run_to(GfRerun *rerun, int frame, GfStretch *stretch, GfError *error) {
    g_autoptr(GBytes) result = gf_rpc_call(&rerun->rpc, CALL_RUN_TO, &frame, sizeof frame, error);
    if (!result)
        return false;
    GfUnpacker in = gf_unpacker(result);
    GF_UNPACK(&in, *stretch);
    return true;
}

bool gf_rerun_park(GfRerun *rerun, GfChild *parked, GfError *error) {
    g_autoptr(GBytes) done = gf_rpc_call(&rerun->rpc, CALL_PARK, NULL, 0, error);
    if (!done)
        return false;
    *parked = rerun->child;
    *rerun = (GfRerun){0};
    return true;
}

void gf_rerun_stop(GfRerun *rerun) {
    if (rerun->child.pid > 0)
        gf_child_finish(&rerun->child, &(GfError){0});
    *rerun = (GfRerun){0};
}
