#include "machine/timeline/seek.h"

#include "base/watchdog.h"
#include "machine/breakpoints.h"
#include "machine/checkpoint/checkpoints.h"
#include "machine/checkpoint/proxy.h"
#include "machine/events.h"

/* A seek that leaves dense checkpoints runs its last frames in ever shorter steps: each is this part of
   what is left. A later step back that lands in such a gap runs it again, so it bounds the longest wait. */
enum { PARTS = 8, SHORTEST_STEP = 2 };

static void close_emulator(GfEmulator **emulator) {
    if (*emulator)
        (*emulator)->ops->close(*emulator);
    *emulator = NULL;
}

void gf_timeline_power_off(GfMachine *machine) {
    close_emulator(&machine->emulator);
    gf_checkpoints_drop_from(machine, 0);
    gf_reap_children(&machine->checkpoints.ending, true);
    close_emulator(&machine->retired);
}

/* Puts the machine back to what it was at the checkpoint, or at power-on if that is zeroed. */
static void rewind_state(GfMachine *machine, const GfCheckpoint *checkpoint) {
    machine->frame = checkpoint->frame;
    machine->rewinds++;
    machine->crashed = false;
    machine->journal.actions_done = checkpoint->actions_done;
    gf_log_clear(&machine->log);
    machine->log = gf_log_copy(&checkpoint->log);
}

static bool adopt_emulator(GfMachine *machine, GfEmulator *emulator, bool is_tracing, GfError *error) {
    machine->emulator = emulator;
    machine->info.emulator = emulator->name;
    machine->info.emulator_version = emulator->version;
    /* An emulator with no tap still runs the game. Only the SDKs' assert screens then go unseen. */
    if (arrlen(machine->journal.rules) || gf_is_proxy(emulator))
        gf_machine_arm_watches(machine, &(GfError){0});
    if (arrlen(machine->breakpoints.users) && !gf_machine_arm_breakpoints(machine, error))
        return false;
    if (machine->sound_sink)
        gf_machine_hear(machine, machine->sound_sink, machine->sound_user);
    if (!is_tracing && !arrlen(machine->listeners))
        return true;
    return gf_machine_arm_trace(machine, error);
}

bool gf_timeline_power_on(GfMachine *machine, GfError *error) {
    gf_timeline_power_off(machine);
    machine->info.emulator = machine->adapter->name;
    machine->info.emulator_version = "";
    rewind_state(machine, &(GfCheckpoint){0});
    gf_watchdog_start();
    GfEmulator *emulator = machine->adapter->open(&machine->desc, error);
    gf_watchdog_stop();
    if (!emulator)
        return false;
    machine->checkpoints.forks_cheaply = gf_emulator_offers(emulator, GF_CAN_FORK_CHEAPLY);
    return adopt_emulator(machine, emulator, false, error);
}

bool gf_timeline_rewind_before(GfMachine *machine, int frame, GfError *error) {
    for (;;) {
        gf_checkpoints_drop_from(machine, frame);
        const GfCheckpoint *checkpoint = gf_checkpoints_last(machine);
        if (!checkpoint)
            return gf_timeline_power_on(machine, error);
        GfEmulator *proxy = gf_proxy_open(&checkpoint->parked, machine->emulator, &machine->desc, error);
        if (proxy) {
            if (gf_emulator_offers(machine->emulator, GF_CAN_FORK_CHEAPLY))
                machine->retired = machine->emulator;
            else
                close_emulator(&machine->emulator);
            rewind_state(machine, checkpoint);
            return adopt_emulator(machine, proxy, checkpoint->was_tracing, error);
        }
        /* Its process has been killed, but an older one may still be there. */
        frame = checkpoint->frame;
    }
}

GfFramesEnd gf_timeline_seek(GfMachine *machine, int frame, GfError *error) {
    if (machine->phase != GF_BETWEEN_SLICES) {
        gf_fail_as(error, GF_ERROR_MISTAKE, "a hook cannot go to another frame");
        return GF_FRAMES_FAILED;
    }
    /* A checkpoint of that very frame will not do: its picture may not have been drawn, and it may hold the
       writes that followed the frame. */
    if (frame < machine->frame && !gf_timeline_rewind_before(machine, frame, error))
        return GF_FRAMES_FAILED;
    /* Checkpoints are taken only between steps, and the next seek is likely to be for a frame near this. */
    while (machine->checkpoints.spacing == GF_CHECKPOINTS_DENSE && frame - machine->frame > SHORTEST_STEP) {
        int step = GF_MAX((frame - machine->frame) / PARTS, SHORTEST_STEP);
        GfFramesEnd end = gf_timeline_advance(machine, step, (GfInput){0}, false, error);
        if (end != GF_FRAMES_RAN)
            return end;
    }
    return gf_timeline_advance(machine, frame - machine->frame, (GfInput){0}, true, error);
}
