#include "machine/checkpoint/checkpoints.h"

#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "machine/checkpoint/proxy.h"
#include "machine/checkpoint/server.h"

/* Seconds of emulation between two checkpoints. A fork costs about 2 ms, with the pages that are then copied,
   and storing openMSX's machine ten times that. The more are kept, the smaller is each gap for its age. */
static const struct {
    double forked, stored;
    int most_kept;
} spacings[] = {
    [GF_CHECKPOINTS_SPARSE] = {0.4, 4, 16},
    [GF_CHECKPOINTS_SEARCH] = {0.05, 0.5, 64},
    [GF_CHECKPOINTS_DENSE] = {0.008, 0.25, 64},
};

static double interval_of(const GfCheckpoints *checkpoints, GfCheckpointSpacing spacing) {
    return checkpoints->forks_cheaply ? spacings[spacing].forked : spacings[spacing].stored;
}

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void restart_interval(GfCheckpoints *checkpoints) {
    checkpoints->own_seconds = 0;
    checkpoints->cpu_at_start = cpu_seconds();
}

/* A parked process ends only after its servers, and a twin may be holding one. So this does not wait. */
void gf_checkpoint_release(GfCheckpoints *checkpoints, GfCheckpoint *checkpoint) {
    if (!checkpoint->owner)
        return;
    gf_reap_children(&checkpoints->ending, false);
    if (checkpoint->owner == getpid()) {
        shutdown(checkpoint->parked.socket, SHUT_RDWR);
        arrput(checkpoints->ending, checkpoint->parked.pid);
    }
    close(checkpoint->parked.socket);
    gf_log_clear(&checkpoint->log);
    *checkpoint = (GfCheckpoint){0};
}

static void drop(GfCheckpoints *checkpoints, ptrdiff_t index) {
    gf_checkpoint_release(checkpoints, &checkpoints->list[index]);
    arrdel(checkpoints->list, index);
}

/* Drops the one that leaves the smallest gap for its age, so that gaps grow in step with age. */
static void thin_out(GfCheckpoints *checkpoints) {
    const GfCheckpoint *list = checkpoints->list;
    ptrdiff_t newest = arrlen(list) - 1, chosen = 0;
    double least = G_MAXDOUBLE;
    for (ptrdiff_t i = 0; i < newest; i++) {
        int before = i > 0 ? list[i - 1].frame : 0;
        double gap_for_age = (double)(list[i + 1].frame - before) / (list[newest].frame - list[i].frame);
        if (gap_for_age < least) {
            least = gap_for_age;
            chosen = i;
        }
    }
    drop(checkpoints, chosen);
}

static bool park(GfMachine *machine, GfChild *parked, GfError *error) {
    if (gf_is_proxy(machine->emulator))
        return gf_proxy_park(machine->emulator, parked, error);
    if (!gf_emulator_before_fork(machine->emulator, error))
        return false;
    return gf_child_start(parked, gf_parked_main, machine, error);
}

/* Storing openMSX's machine runs it on and rewinds it, which can date the end of a running video command a
   few cycles late. Checkpoints fall where the host's speed puts them, and no figure may depend on that. */
static bool would_disturb_trace(const GfMachine *machine) {
    if (machine->checkpoints.forks_cheaply)
        return false;
    for (ptrdiff_t i = 0; i < arrlen(machine->listeners); i++)
        if (machine->listeners[i].wants & GF_TRACE_VIDEO)
            return true;
    return false;
}

/* One that cannot be taken is no fault: a second run then starts further back. */
static void take(GfMachine *machine) {
    GfCheckpoints *checkpoints = &machine->checkpoints;
    GfCheckpoint checkpoint = {.frame = machine->frame,
                               .actions_done = machine->journal.actions_done,
                               .was_tracing = arrlen(machine->listeners) > 0,
                               .owner = getpid()};
    if (machine->crashed || would_disturb_trace(machine))
        return;
    if (park(machine, &checkpoint.parked, &(GfError){0})) {
        checkpoint.log = gf_log_copy(&machine->log);
        arrput(checkpoints->list, checkpoint);
    }
    if (arrlen(checkpoints->list) > spacings[checkpoints->spacing].most_kept)
        thin_out(checkpoints);
    checkpoints->seconds_since_last = 0;
    restart_interval(checkpoints);
}

void gf_checkpoints_note_run(GfMachine *machine, double seconds) {
    GfCheckpoints *checkpoints = &machine->checkpoints;
    if (checkpoints->spacing == GF_CHECKPOINTS_NONE)
        return;
    checkpoints->seconds_since_last += seconds;
    checkpoints->own_seconds += seconds;
    double interval = interval_of(checkpoints, checkpoints->spacing);
    if (checkpoints->own_seconds < interval)
        return;
    /* On a busy host, a part of that time went to other processes. The CPU's clock tells how much, if the
       emulator is in this process, but costs too much to read after every frame. */
    if (gf_emulator_offers(machine->emulator, GF_CAN_FORK_CHEAPLY))
        checkpoints->own_seconds = cpu_seconds() - checkpoints->cpu_at_start;
    if (checkpoints->own_seconds >= interval)
        take(machine);
}

void gf_machine_checkpoint_here(GfMachine *machine) {
    const GfCheckpoints *checkpoints = &machine->checkpoints;
    if (checkpoints->spacing == GF_CHECKPOINTS_NONE)
        return;
    if (checkpoints->seconds_since_last >= interval_of(checkpoints, GF_CHECKPOINTS_DENSE))
        take(machine);
}

void gf_checkpoints_after_fork(GfMachine *machine) {
    restart_interval(&machine->checkpoints);
}

void gf_machine_keep_checkpoints(GfMachine *machine, GfCheckpointSpacing spacing) {
    machine->checkpoints.spacing = gf_has_threads() ? GF_CHECKPOINTS_NONE : spacing;
    machine->checkpoints.seconds_since_last = 0;
    restart_interval(&machine->checkpoints);
}

const GfCheckpoint *gf_checkpoints_last(const GfMachine *machine) {
    const GfCheckpoint *list = machine->checkpoints.list;
    return arrlen(list) ? &arrlast(list) : NULL;
}

void gf_checkpoints_drop_twins(GfMachine *machine) {
    for (int i = 0; i < GF_POISON_VARIANTS; i++)
        gf_checkpoint_release(&machine->checkpoints, &machine->unwritten.twins[i]);
}

/* What was judged may not hold of the frames that take the place of those from `frame` on. */
static void forget_judged(GfMachine *machine, int frame) {
    GfUnwritten *unwritten = &machine->unwritten;
    g_clear_pointer(&unwritten->unwritten_vram, g_bytes_unref);
    if (unwritten->frame >= frame) {
        gf_checkpoints_drop_twins(machine);
        *unwritten = (GfUnwritten){0};
    }
    unwritten->are_dates_stale = arrlen(machine->hazards.list) > 0;
}

void gf_checkpoints_drop_from(GfMachine *machine, int frame) {
    forget_judged(machine, frame);
    GfCheckpoints *checkpoints = &machine->checkpoints;
    while (arrlen(checkpoints->list) && arrlast(checkpoints->list).frame >= frame)
        drop(checkpoints, arrlen(checkpoints->list) - 1);
    if (!arrlen(checkpoints->list))
        arrfree(checkpoints->list);
    checkpoints->seconds_since_last = 0;
    restart_interval(checkpoints);
}
