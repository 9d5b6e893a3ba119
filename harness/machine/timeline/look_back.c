#include "machine/timeline/look_back.h"

#include "machine/breakpoints.h"
#include "machine/checkpoint/checkpoints.h"
#include "machine/events.h"
#include "machine/timeline/second_run.h"
#include "machine/timeline/seek.h"

typedef struct {
    GfMachine *machine;
    int frame;
    GfSecondRun run;
    void *user;
} LookBack;

static void leave_open(GfEmulator *emulator) {
    (void)emulator;
}

/* An emulator in another process is still the parent's. What takes its place only says what kind it was. */
static void let_go_of_emulator(GfMachine *copy) {
    static GfEmulatorOps ops;
    static GfEmulator model;
    gf_machine_drop_breakpoints(copy);
    gf_machine_drop_listeners(copy);
    copy->sound_sink = NULL;
    if (gf_emulator_offers(copy->emulator, GF_CAN_FORK_CHEAPLY))
        return;
    ops = *copy->emulator->ops;
    ops.close = leave_open;
    model = (GfEmulator){.ops = &ops, .name = copy->emulator->name, .version = copy->emulator->version};
    copy->emulator = &model;
}

static void end_journal_here(GfMachine *copy) {
    GfJournal *journal = &copy->journal;
    gf_journal_truncate(journal, copy->frame);
    if (copy->phase == GF_IN_FRAME) {
        journal->last_frame++;
        gf_spans_extend(&journal->input, (GfSpan){copy->playing, journal->last_frame, journal->last_frame});
    }
    copy->phase = GF_BETWEEN_SLICES;
    copy->stop = (GfMachineStop){0};
    copy->is_stop_armed = false;
}

/* The process ends after this, and never returns into the frame that it may have been forked in. */
static void answer_in_copy(int socket, void *user) {
    const LookBack *look = user;
    GfMachine *copy = look->machine;
    let_go_of_emulator(copy);
    end_journal_here(copy);
    gf_timeline_begin_second_run(copy);
    gf_machine_keep_checkpoints(copy, GF_CHECKPOINTS_SEARCH);
    GfError error = {0};
    g_autoptr(GByteArray) answer = g_byte_array_new();
    bool succeeded = gf_timeline_rewind_before(copy, look->frame, &error);
    if (succeeded)
        succeeded = look->run(copy, look->user, answer, &error);
    gf_send_answer(socket, succeeded, answer, &error);
    gf_timeline_power_off(copy);
}

GBytes *gf_machine_look_back(GfMachine *machine, int frame, GfSecondRun run, void *user, GfError *error) {
    GfChild child;
    if (!gf_machine_is_on(machine, error))
        return NULL;
    if (!gf_child_start(&child, answer_in_copy, &(LookBack){machine, frame, run, user}, error))
        return NULL;
    GBytes *answer = gf_child_collect(&child, "second run", error);
    if (machine->phase == GF_BETWEEN_SLICES)
        gf_machine_checkpoint_here(machine);
    return answer;
}
