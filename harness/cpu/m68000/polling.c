/* A loop polls if it stores only on its stack, or only what it polls, and carries nothing from one turn to
   the next. Then only something outside can end it, and the bits that its branches test say what. */
#include "cpu/m68000/polling.h"

#include <stddef.h>

#include "base/memory.h"
#include "cpu/m68000/instructions.h"
#include "cpu/m68000/turn.h"

enum { LONGEST_LOOP = 64, LONGEST_SPIN = 24, MOST_INSTRUCTIONS = 64, DEEPEST_CALL = 3 };

/* The straight way through a loop and its callees, on which no conditional branch is taken. Such a branch
   either leaves the loop or skips ahead. Code that one skips to might work, so the path must pass it. */
typedef struct {
    M68000Loop loop;
    int depth; /* of calls; 0 in the loop itself */
    struct {
        uint32_t return_address;
        uint32_t furthest_target; /* of the conditional branches so far */
    } levels[DEEPEST_CALL + 1];
} Path;

static bool is_conditional(uint16_t branch) {
    return (branch >> 8 & 15) != 0;
}

/* Moves past the rest of a Bcc, BRA or BSR whose opcode has been fetched. */
static uint32_t fetch_branch_target(Turn *turn, uint16_t opcode) {
    uint32_t address = turn->pc - 2;
    turn->pc = address + m68000_branch_length(opcode);
    return gf_m68000_branch_target(turn->cpu, address);
}

static void note_test(Turn *turn, uint16_t opcode) {
    TurnValue tested = gf_turn_condition(turn, opcode);
    turn->tests_anything = true;
    turn->tests_beam |= tested.beam != 0;
    turn->tests_device |= tested.device && !tested.beam;
}

/* Whether to jump away now would leave the target of an earlier branch unread. */
static bool has_unread_target(const Turn *turn, const Path *path) {
    return path->levels[path->depth].furthest_target >= turn->pc;
}

static void follow_branch(Turn *turn, Path *path, uint16_t opcode) {
    uint32_t target = fetch_branch_target(turn, opcode);
    bool leaves_loop = path->depth == 0 && !m68000_is_in_loop(path->loop, target);
    bool is_inner_loop = !leaves_loop && target < turn->pc;
    turn->has_effects |= is_inner_loop;
    if (path->depth == 0 && turn->pc == path->loop.gap) {
        turn->has_effects |= has_unread_target(turn, path);
        turn->pc = target;
    } else if (!is_conditional(opcode)) {
        turn->has_effects |= leaves_loop || has_unread_target(turn, path);
        turn->pc = target;
    } else if (!leaves_loop && target > path->levels[path->depth].furthest_target) {
        path->levels[path->depth].furthest_target = target;
    }
}

static void follow_call(Turn *turn, Path *path, uint16_t opcode) {
    enum { BSR = 0x6100 };
    uint32_t callee =
        (opcode & 0xFF00) == BSR ? fetch_branch_target(turn, opcode) : gf_turn_address(turn, opcode);
    path->depth++;
    path->levels[path->depth].return_address = turn->pc;
    path->levels[path->depth].furthest_target = 0;
    gf_turn_push(turn, (TurnValue){.bits = turn->pc}, M68000_CALL_FRAME);
    turn->pc = callee & M68000_ADDRESS_MASK;
}

static void follow_return(Turn *turn, Path *path) {
    uint32_t return_address = path->levels[path->depth].return_address;
    TurnValue popped = gf_turn_pop(turn);
    turn->has_effects |= has_unread_target(turn, path) || popped.bits != return_address;
    turn->pc = return_address;
    path->depth--;
}

/* Says whether the turn reached the loop's tail with no work, and passed the instruction at `through`. */
static bool read_turn(Turn *turn, M68000Loop loop, uint32_t through) {
    Path path = {.loop = loop};
    bool has_passed = false;
    turn->pc = loop.head;
    for (int i = 0; i < MOST_INSTRUCTIONS && !turn->has_effects; i++) {
        if (path.depth == 0 && turn->pc > loop.tail)
            return false;
        bool is_tail = path.depth == 0 && turn->pc == loop.tail;
        has_passed |= turn->pc == through;
        uint16_t opcode = gf_turn_fetch(turn);
        M68000Kind kind = gf_m68000_kind(opcode);
        if (kind == M68000_BRANCH && is_conditional(opcode))
            note_test(turn, opcode);
        if (is_tail)
            return has_passed;
        if (kind == M68000_OTHER)
            gf_turn_compute(turn, opcode);
        else if (kind == M68000_BRANCH)
            follow_branch(turn, &path, opcode);
        else if (kind == M68000_CALL && path.depth < DEEPEST_CALL)
            follow_call(turn, &path, opcode);
        else if (opcode == M68000_RTS && path.depth > 0)
            follow_return(turn, &path);
        else
            return false;
    }
    return false;
}

/* Whether the turn passes a register on to the next, as it would a counter. The stack and frame pointers do
   not count if they end as they began. */
static bool carries_register(const Turn *turn) {
    unsigned carried = turn->read_first & turn->written;
    for (int i = M68000_FRAME_POINTER; i <= M68000_SP; i++)
        if (turn->registers[i].bits == turn->cpu->registers[i])
            carried &= ~(1U << i);
    return carried != 0;
}

static void begin_turn(Turn *turn, const M68000 *cpu) {
    *turn = (Turn){.cpu = cpu};
    for (int i = 0; i < M68000_GENERAL_REGISTERS; i++)
        turn->registers[i].bits = cpu->registers[i];
}

static GfLoopKind judge(const M68000 *cpu, M68000Loop loop, uint32_t through) {
    if (loop.tail - loop.head - loop.gap_size > LONGEST_LOOP)
        return GF_LOOP_WORKS;
    Turn turn;
    begin_turn(&turn, cpu);
    if (!read_turn(&turn, loop, through))
        return GF_LOOP_WORKS;
    /* A test of registers alone is code that a compiler has shared between paths, and it runs once. */
    if (turn.tests_anything && !turn.reads_memory && !turn.reads_device)
        return GF_LOOP_WORKS;
    return gf_loop_kind(
        (GfLoopTurn){.carries_state = carries_register(&turn),
                     .polls_blank = turn.tests_beam,
                     .polls_device = turn.tests_device || (turn.reads_device && !turn.tests_beam),
                     .takes_interrupts = cpu->takes_vblank});
}

GfLoopKind gf_m68000_judge_loop(const M68000 *cpu, M68000Loop loop) {
    return judge(cpu, loop, loop.head);
}

/* Any word after `inside` may be the loop's last branch. Reading the turn shows whether it is. */
static bool find_wait_around(const M68000 *cpu, uint32_t inside, uint32_t pc, M68000Loop *loop) {
    for (uint32_t tail = inside; tail <= inside + LONGEST_LOOP; tail += 2) {
        if (gf_m68000_kind(cpu->read_word(tail)) != M68000_BRANCH)
            continue;
        *loop = (M68000Loop){.head = gf_m68000_branch_target(cpu, tail), .tail = tail};
        if (loop->head <= inside && judge(cpu, *loop, pc) == GF_LOOP_WAITS)
            return true;
    }
    return false;
}

bool gf_m68000_find_wait(const M68000 *cpu, uint32_t pc, M68000Loop *loop) {
    if (find_wait_around(cpu, pc, pc, loop))
        return true;
    uint32_t return_address = m68000_read_long(cpu, cpu->registers[M68000_SP]) & M68000_ADDRESS_MASK;
    return find_wait_around(cpu, return_address, pc, loop);
}

/* Spins. */

static bool is_moveq(uint16_t opcode) {
    return (opcode & 0xF100) == 0x7000;
}

static bool is_logical_shift(uint16_t opcode) {
    return (opcode & 0xF038) == 0xE008;
}

/* The instructions whose cycles do not depend on data, and whose effect a turn follows exactly. */
static bool may_be_in_spin(uint16_t opcode) {
    enum { MODE_MASK = 0x38, MODE_INDEXED = 0x30 };
    static const struct {
        uint16_t mask, bits;
    } kinds[] = {
        {0xF1C0, 0x1000}, {0xE1C0, 0x2000}, /* MOVE to a data register */
        {0xFF00, 0x4A00},                   /* TST */
        {0xFFC0, 0x0800},                   /* BTST with a constant */
        {0xFF00, 0x0200}, {0xFF00, 0x0C00}, /* ANDI and CMPI */
        {0xF100, 0xC000}, {0xF100, 0xB000}, /* AND and CMP, with a register */
        {0xF100, 0x9000},                   /* SUB from a register */
        {0xFFC0, 0x44C0},                   /* MOVE to CCR */
    };
    if (opcode == M68000_NOP || is_moveq(opcode) || is_logical_shift(opcode))
        return true;
    if ((opcode & MODE_MASK) == MODE_INDEXED)
        return false;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if ((opcode & kinds[i].mask) == kinds[i].bits)
            return true;
    return false;
}

/* `loaded` has, for each data register, the most bytes of it that the turn has loaded so far. */
static void note_load(uint16_t opcode, int *loaded) {
    static const int move_sizes[] = {0, 1, 4, 2};
    int *destination = &loaded[m68000_destination_register(opcode)];
    if (is_moveq(opcode))
        *destination = 4;
    else if (m68000_moves(opcode))
        *destination = GF_MAX(*destination, move_sizes[opcode >> 12]);
}

/* A load of a byte or a word leaves the rest of its register, which a wider shift or subtraction then changes
   from turn to turn. */
static bool changes_unloaded_bytes(uint16_t opcode, const int *loaded) {
    enum { LINE_SUB = 9 };
    int size = 1 << (opcode >> 6 & 3);
    if (is_logical_shift(opcode))
        return size > loaded[opcode & 7];
    return opcode >> 12 == LINE_SUB && size > loaded[m68000_destination_register(opcode)];
}

/* The comparisons of signed and unsigned numbers test several flags. */
static bool tests_other_than_beam(const Turn *turn, uint16_t branch) {
    enum { IF_CARRY_CLEAR = 4, IF_MINUS = 11 };
    int code = branch >> 8 & 15;
    if (code >= IF_CARRY_CLEAR && code <= IF_MINUS)
        return gf_turn_condition(turn, branch).device;
    return is_conditional(branch) &&
           (turn->zero.device | turn->negative.device | turn->carry.device | turn->overflow.device);
}

M68000Spin gf_m68000_judge_spin(const M68000 *cpu, M68000Loop loop) {
    if (loop.tail - loop.head > LONGEST_SPIN)
        return M68000_NO_SPIN;
    Turn turn;
    begin_turn(&turn, cpu);
    int loaded[M68000_A0] = {0};
    for (turn.pc = loop.head; turn.pc < loop.tail;) {
        uint16_t opcode = gf_turn_fetch(&turn);
        if (!may_be_in_spin(opcode) || changes_unloaded_bytes(opcode, loaded))
            return M68000_NO_SPIN;
        note_load(opcode, loaded);
        gf_turn_compute(&turn, opcode);
    }
    uint16_t branch = cpu->read_word(loop.tail);
    if (turn.pc != loop.tail || gf_m68000_kind(branch) != M68000_BRANCH)
        return M68000_NO_SPIN;
    if (turn.has_effects || turn.reads_elsewhere || turn.read_first & turn.written ||
        tests_other_than_beam(&turn, branch))
        return M68000_NO_SPIN;
    return turn.reads_device ? M68000_SPINS_ON_BEAM : M68000_SPINS_ON_RAM;
}

bool gf_m68000_find_spin(const M68000 *cpu, uint32_t pc, M68000Loop *loop) {
    for (uint32_t tail = pc; tail <= pc + LONGEST_SPIN; tail += 2) {
        if (gf_m68000_kind(cpu->read_word(tail)) != M68000_BRANCH)
            continue;
        *loop = (M68000Loop){.head = gf_m68000_branch_target(cpu, tail), .tail = tail};
        if (loop->head <= pc && gf_m68000_judge_spin(cpu, *loop) != M68000_NO_SPIN)
            return true;
    }
    return false;
}
