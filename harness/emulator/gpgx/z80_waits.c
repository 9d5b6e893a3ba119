#include "emulator/gpgx/z80_waits.h"

#include <string.h>

#include "emulator/gpgx/emit.h"

/* A look steps through the code, which is slow, so a driver that works gets only a few short ones. */
enum { MOST_STEPS = 64, LOOKS_IN_A_FRAME = 4, HALT_CYCLES = 4 };

typedef struct {
    int32_t clocks;
    uint8_t fetches; /* of opcodes, which the register R counts */
} Turn;

static struct {
    const GpgxZ80 *z80;
    int looks_left;
    uint64_t skips;

    bool is_looking, has_worked;
    int steps;
    GpgxZ80Registers mark; /* as they were at an earlier step */

    Turn turn;
    int32_t skipped_turns, skipped_to;
} waits;

static void end_look(void) {
    if (waits.is_looking)
        gf_gpgx_z80_unhook();
    waits.is_looking = false;
}

static void add_turns(int32_t turns) {
    GpgxZ80Registers *registers = waits.z80->registers;
    registers->clock += turns * waits.turn.clocks;
    registers->r += turns * waits.turn.fetches;
}

static void skip(Turn turn) {
    const GpgxZ80Registers *registers = waits.z80->registers;
    int32_t last_line = (gf_gpgx_trace.frame_lines - 1) * VDP_CLOCKS_PER_LINE;
    waits.skips++;
    waits.turn = turn;
    waits.skipped_turns = GF_MAX(last_line - (int32_t)registers->clock, 0) / turn.clocks;
    add_turns(waits.skipped_turns);
    waits.skipped_to = (int32_t)registers->clock;
    end_look();
}

/* It leaves the Z80 just behind the 68000, and the core runs the rest. */
static void take_back_turns(void) {
    int32_t ahead = waits.skipped_to - *gf_gpgx_cpu.clock;
    if (ahead >= 0 && waits.skipped_turns > 0)
        add_turns(-GF_MIN(ahead / waits.turn.clocks + 1, waits.skipped_turns));
    waits.skipped_turns = 0;
}

/* The hook is told of such an instruction only once, so its turn cannot be measured. */
static bool jumps_to_itself(const GfZ80Instruction *instruction, const GpgxZ80Registers *registers) {
    if (instruction->flow == GF_Z80_JUMP && instruction->source == GF_Z80_FROM_HL)
        return registers->hl == registers->pc;
    return gf_z80_jumps_to(instruction, registers->pc, (uint8_t)registers->af);
}

static bool is_back_at_mark(const GpgxZ80Registers *registers) {
    return waits.steps > 0 && memcmp(registers, &waits.mark, offsetof(GpgxZ80Registers, r)) == 0;
}

static void before_instruction(const GfZ80Instruction *instruction) {
    const GpgxZ80Registers *registers = waits.z80->registers;
    bool has_prefix = waits.z80->ram[registers->pc % MEGADRIVE_Z80_RAM_SIZE] != instruction->bytes[0];
    /* Extended instructions reach R and the other registers that are not compared. */
    if (waits.has_worked || registers->iff1 || instruction->bytes[0] == GF_Z80_EXTENDED ||
        waits.steps == MOST_STEPS) {
        end_look();
    } else if (!has_prefix && instruction->flow == GF_Z80_HALT) {
        skip((Turn){HALT_CYCLES * MEGADRIVE_Z80_CLOCKS_PER_CYCLE, 1});
    } else if (!has_prefix && jumps_to_itself(instruction, registers)) {
        skip((Turn){instruction->cycles * MEGADRIVE_Z80_CLOCKS_PER_CYCLE, 1});
    } else if (is_back_at_mark(registers)) {
        skip((Turn){(int32_t)(registers->clock - waits.mark.clock), registers->r - waits.mark.r});
    } else {
        /* The mark moves on ever more rarely, so it comes to lie inside a loop, and outlasts a turn of it. */
        if ((waits.steps & (waits.steps - 1)) == 0)
            waits.mark = *registers;
        waits.steps++;
    }
}

static void note_work(void) {
    waits.has_worked = true;
}

static void begin_look(void) {
    static const GpgxZ80Hooks hooks = {before_instruction, note_work, note_work, note_work};
    if (waits.looks_left == 0 || waits.z80->registers->iff1)
        return;
    waits.looks_left--;
    waits.is_looking = true;
    waits.has_worked = false;
    waits.steps = 0;
    gf_gpgx_z80_hook(waits.z80, &hooks);
}

void gf_gpgx_z80_waits_open(const GpgxZ80 *z80) {
    memset(&waits, 0, sizeof waits);
    waits.z80 = z80;
}

void gf_gpgx_z80_waits_before_frame(GpgxZ80State state) {
    waits.looks_left = waits.z80 && !gpgx_wants(GF_TRACE_Z80) ? LOOKS_IN_A_FRAME : 0;
    if (state == GPGX_Z80_RUNNING)
        begin_look();
}

void gf_gpgx_z80_waits_change(GpgxZ80State state) {
    end_look();
    take_back_turns();
    if (state == GPGX_Z80_RUNNING)
        begin_look();
}

void gf_gpgx_z80_waits_after_frame(void) {
    end_look();
    waits.looks_left = waits.skipped_turns = 0;
}

uint64_t gf_gpgx_z80_skips(void) {
    return waits.skips;
}
