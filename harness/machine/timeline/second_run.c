#include "machine/timeline/second_run.h"

#include "base/pack.h"
#include "machine/checkpoint/checkpoints.h"
#include "machine/timeline/seek.h"

typedef struct {
    GfMachine *machine;
    GfMachineMain child_main;
    void *user;
} Fork;

static void run_copy(int socket, void *user) {
    const Fork *fork = user;
    GfMachine *machine = fork->machine;
    GfError error;
    gf_checkpoints_after_fork(machine);
    if (gf_emulator_after_fork(machine->emulator, &error))
        fork->child_main(machine, socket, fork->user);
    else
        gf_send_error(socket, &error);
    gf_timeline_power_off(machine);
}

bool gf_machine_fork(GfMachine *machine, GfChild *child, GfMachineMain child_main, void *user,
                     GfError *error) {
    if (machine->phase != GF_BETWEEN_SLICES)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "a hook in the middle of a frame cannot do this");
    if (!gf_machine_is_on(machine, error) || !gf_emulator_before_fork(machine->emulator, error))
        return false;
    return gf_child_start(child, run_copy, &(Fork){machine, child_main, user}, error);
}

void gf_timeline_begin_second_run(GfMachine *copy) {
    gf_machine_detach(copy);
    copy->in_callback = copy->explains_crashes = false;
    gf_machine_keep_checkpoints(copy, GF_CHECKPOINTS_NONE);
}

typedef struct {
    GfSecondRun run;
    void *user;
} SecondRun;

static void answer_in_copy(GfMachine *copy, int socket, void *user) {
    const SecondRun *second = user;
    gf_timeline_begin_second_run(copy);
    GfError error = {0};
    g_autoptr(GByteArray) answer = g_byte_array_new();
    bool succeeded = second->run(copy, second->user, answer, &error);
    gf_send_answer(socket, succeeded, answer, &error);
}

GBytes *gf_machine_second_run(GfMachine *machine, GfSecondRun run, void *user, GfError *error) {
    GfChild child;
    if (!gf_machine_fork(machine, &child, answer_in_copy, &(SecondRun){run, user}, error))
        return NULL;
    GBytes *answer = gf_child_collect(&child, "second run", error);
    gf_machine_checkpoint_here(machine);
    return answer;
}

typedef struct {
    GfSecondRunInPlace run;
    void *data;
    size_t size;
} InPlace;

static bool answer_in_place(GfMachine *copy, void *user, GByteArray *answer, GfError *error) {
    const InPlace *second = user;
    if (!second->run(copy, second->data, error))
        return false;
    gf_pack(answer, second->data, second->size);
    return true;
}

bool gf_machine_second_run_in_place(GfMachine *machine, GfSecondRunInPlace run, void *data, size_t size,
                                    GfError *error) {
    g_autoptr(GBytes) answer =
        gf_machine_second_run(machine, answer_in_place, &(InPlace){run, data, size}, error);
    if (!answer)
        return false;
    GfUnpacker in = gf_unpacker(answer);
    gf_unpack(&in, data, size);
    return true;
}
