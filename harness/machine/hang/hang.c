#include "machine/hang/hang.h"

#include "base/hash.h"
#include "machine/fault/crash_rules.h"
#include "machine/hang/verdict.h"

enum {
    SAMPLE_PERIOD = 300,  /* two samples then fall within the 600 frames that make a hang */
    LOOK_GROWTH = 4,      /* a picture that has been still for n frames is looked into again at 4n */
    LONGEST_DELAY = 6000, /* a look on openMSX starts a second one, and costs as much as 1,500 frames */
    HANDLER_FRAMES = 120, /* in which a crash screen is drawn */
    PC_SIGN_SHIFT = 8     /* a wait is a few instructions, and any of them may be the next */
};

static bool can_judge(const GfMachine *machine) {
    if (!machine->emulator || machine->crashed || machine->frame == 0)
        return false;
    return gf_emulator_offers(machine->emulator, GF_CAN_TRACE);
}

static bool looks_for_hangs(const GfMachine *machine) {
    if (!can_judge(machine) || machine->hangs.is_excused || machine->frame <= machine->hangs.excused_until)
        return false;
    return !gf_machine_allows_crash(machine, GF_CRASH_HANG);
}

bool gf_machine_check_hang(GfMachine *machine, GfHangCheck check, GfError *error) {
    machine->hangs.is_look_due = false;
    if (!looks_for_hangs(machine))
        return true;
    GfHangVerdict verdict;
    if (!gf_hang_judge(machine, check, false, &verdict, error))
        return false;
    if (verdict.state != GF_GAME_HANGS || verdict.crash.frame <= machine->hangs.excused_until)
        return true;
    machine->crashed = true;
    machine->crash = verdict.crash;
    return gf_machine_report_crash(machine, error);
}

bool gf_machine_make_due_look(GfMachine *machine, GfError *error) {
    if (!machine->hangs.is_look_due || machine->phase != GF_BETWEEN_SLICES)
        return true;
    return gf_machine_check_hang(machine, GF_KEEP_MACHINE, error);
}

bool gf_machine_has_stopped(GfMachine *machine, bool *has_stopped, GfError *error) {
    *has_stopped = machine->crashed;
    if (!can_judge(machine))
        return true;
    GfHangVerdict verdict;
    if (!gf_hang_judge(machine, GF_KEEP_MACHINE, true, &verdict, error))
        return false;
    *has_stopped = verdict.state != GF_GAME_RUNS;
    return true;
}

bool gf_machine_learn_ending(GfMachine *machine, GfError *error) {
    if (machine->hangs.is_look_due)
        return gf_machine_make_due_look(machine, error);
    if (!looks_for_hangs(machine))
        return true;
    return gf_hang_judge(machine, GF_KEEP_MACHINE, false, &(GfHangVerdict){0}, error);
}

int gf_machine_next_sample(const GfMachine *machine) {
    return (machine->frame / SAMPLE_PERIOD + 1) * SAMPLE_PERIOD;
}

static uint64_t hash_ram(GfMachine *machine) {
    GfEmulator *emulator = machine->emulator;
    uint64_t hash = 0;
    for (const GfMemoryArea *area = machine->rom->console->areas; area->name; area++) {
        if (!area->is_ram)
            continue;
        GF_AUTO uint8_t *bytes = gf_alloc(area->size, 1);
        if (emulator->ops->read(emulator, area->start, bytes, area->size, &(GfError){0}))
            hash = gf_hash_more(hash, bytes, area->size);
    }
    return hash;
}

/* Roughly where the CPU is, and whether anything still writes to RAM. A game that hangs behind a picture that
   was still already changes one of them, as a rule. */
static uint64_t take_sign(GfMachine *machine) {
    uint64_t ram_hash = hash_ram(machine);
    bool is_frozen = ram_hash == machine->hangs.ram_hash;
    machine->hangs.ram_hash = ram_hash;
    const GfCpu *cpu = gf_main_cpu(machine->rom->console);
    GfRegisters registers = {0};
    machine->emulator->ops->registers(machine->emulator, &registers, &(GfError){0});
    uint64_t pc_part = registers.values[cpu->pc] >> PC_SIGN_SHIFT;
    return (uint64_t)registers.values[cpu->sp] << 32 | pc_part << 1 | is_frozen;
}

static bool is_cleared(const GfHangWatch *watch, uint64_t sign) {
    for (int i = 0; i < GF_MIN(watch->cleared_count, GF_MOST_CLEARED_SIGNS); i++)
        if (watch->cleared_signs[i] == sign)
            return true;
    return false;
}

static bool look_behind_still_picture(GfMachine *machine, GfError *error) {
    GfHangWatch *watch = &machine->hangs;
    uint64_t sign = take_sign(machine);
    int still_frames = machine->frame - watch->still_since;
    if (machine->frame >= watch->next_look || !is_cleared(watch, sign)) {
        watch->cleared_signs[watch->cleared_count % GF_MOST_CLEARED_SIGNS] = sign;
        watch->cleared_count++;
        watch->next_look = watch->still_since + LOOK_GROWTH * still_frames;
        watch->is_look_due = true;
    }
    if (!machine->checkpoints.forks_cheaply && still_frames % LONGEST_DELAY != 0)
        return true;
    return gf_machine_make_due_look(machine, error);
}

static bool take_sample(GfMachine *machine, GfError *error) {
    GfHangWatch *watch = &machine->hangs;
    /* It stands for the picture, which would have to be drawn, and which openMSX gives only by a rewind. */
    uint64_t video_hash = 0;
    gf_machine_video_hash(machine, &video_hash, &(GfError){0});
    bool is_still = watch->sampled_frame == machine->frame - SAMPLE_PERIOD && watch->video_hash == video_hash;
    watch->sampled_frame = machine->frame;
    watch->video_hash = video_hash;
    if (is_still)
        return look_behind_still_picture(machine, error);
    watch->still_since = machine->frame;
    watch->cleared_count = 0;
    watch->is_look_due = false;
    return true;
}

bool gf_machine_watch_for_hang(GfMachine *machine, GfError *error) {
    if (machine->hangs.is_excused) {
        machine->hangs.is_excused = false;
        machine->hangs.excused_until = machine->frame + HANDLER_FRAMES;
    }
    if (gf_hang_is_suspected(&machine->hangs)) {
        machine->hangs.is_halt_judged = true;
        return gf_machine_check_hang(machine, GF_KEEP_MACHINE, error);
    }
    if (machine->frame % SAMPLE_PERIOD != 0 || !looks_for_hangs(machine))
        return true;
    return take_sample(machine, error);
}
