#include "machine/hooks.h"

#include "machine/breakpoints.h"
#include "machine/events.h"

/* A hook that looks at the screen mostly does so from the start. One that begins later costs a second run or
   two, and has every frame drawn from then on. */
enum { FRAMES_ON_TRIAL = 8 };

static void sweep_removed_hooks(GfMachine *machine) {
    for (ptrdiff_t i = arrlen(machine->hooks) - 1; i >= 0; i--)
        if (!machine->hooks[i].call)
            arrdel(machine->hooks, i);
}

bool gf_machine_call_hooks(GfMachine *machine, GfError *error) {
    bool succeeded = true;
    machine->in_callback = true;
    for (ptrdiff_t i = 0, count = arrlen(machine->hooks); succeeded && i < count; i++) {
        if (!machine->hooks[i].call)
            continue;
        machine->hooks[i].frames_followed = GF_MIN(machine->hooks[i].frames_followed + 1, FRAMES_ON_TRIAL);
        machine->was_screen_taken = false;
        error->kind = GF_ERROR_ASSERTION; /* for a hook that fills in only the status and the message */
        succeeded = machine->hooks[i].call(machine, machine->hooks[i].user, error);
        machine->hooks[i].has_looked |= machine->was_screen_taken;
    }
    machine->in_callback = false;
    sweep_removed_hooks(machine);
    return succeeded;
}

bool gf_machine_hooks_may_look(const GfMachine *machine) {
    for (ptrdiff_t i = 0; i < arrlen(machine->hooks); i++) {
        const GfHook *hook = &machine->hooks[i];
        if (hook->has_looked || hook->frames_followed < FRAMES_ON_TRIAL ||
            !machine->checkpoints.forks_cheaply)
            return true;
    }
    return false;
}

void gf_each_frame(GfMachine *machine, GfFrameHook hook, void *user) {
    arrput(machine->hooks, ((GfHook){.call = hook, .user = user}));
}

void gf_remove_hook(GfMachine *machine, GfFrameHook hook, void *user) {
    for (ptrdiff_t i = 0; i < arrlen(machine->hooks); i++)
        if (machine->hooks[i].call == hook && machine->hooks[i].user == user)
            machine->hooks[i].call = NULL;
    if (!machine->in_callback)
        sweep_removed_hooks(machine);
}

void gf_machine_heartbeat(GfMachine *machine, void (*beat)(void *user), void *user) {
    machine->beat = beat;
    machine->beat_user = user;
}

void gf_machine_detach(GfMachine *machine) {
    arrfree(machine->hooks);
    if (arrlen(machine->breakpoints.users)) {
        gf_machine_drop_breakpoints(machine);
        gf_machine_arm_breakpoints(machine, &(GfError){0});
    }
    if (machine->sound_sink)
        gf_machine_hear(machine, NULL, NULL);
    if (arrlen(machine->listeners)) {
        gf_machine_drop_listeners(machine);
        gf_machine_arm_trace(machine, &(GfError){0});
    }
}
