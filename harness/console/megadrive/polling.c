/* Whether a loop only polls. One that stores only on its stack, or only what it polls, and carries nothing
   from one turn to the next, can be ended only from outside, and the bits that its branches test say by what.
 */
#include "cartridge.h"
#include "turn.h"

enum { LONGEST_LOOP = 64, MOST_STEPS = 64, DEEPEST_CALL = 3, IF_ALWAYS = 0 };

/* Of a Bcc or a BSR whose opcode has been fetched. */
static uint32_t branch_target(Turn *turn, uint16_t opcode) {
    uint32_t base = turn->pc;
    return (base + (m68000_branch_length(opcode) == 2 ? (int8_t)opcode : (int16_t)gf_turn_fetch(turn))) &
           MEGADRIVE_ADDRESS_MASK;
}

static void note_test(Turn *turn, uint16_t opcode) {
    Value tested = gf_turn_condition(turn, opcode);
    turn->tests_anything = true;
    turn->tests_blank |= tested.blank != 0;
    turn->tests_device |= tested.device && !tested.blank;
}

/* The straight way through a loop and its callees. It passes conditional branches, which either leave the
   loop or skip ahead. No code that they skip to may go unread, because it might work. */
typedef struct {
    M68000Loop loop;
    int depth; /* of calls; 0 in the loop itself */
    struct {
        uint32_t caller; /* the return address */
        uint32_t skip;   /* the furthest target so far */
    } levels[DEEPEST_CALL + 1];
} Path;

static void follow_branch(Turn *turn, Path *path, uint16_t opcode, uint32_t target) {
    uint32_t *skip = &path->levels[path->depth].skip;
    bool leaves = !path->depth && !m68000_is_in_loop(path->loop, target);
    turn->works |= !leaves && target < turn->pc;
    if (!path->depth && turn->pc == path->loop.gap) {
        turn->works |= *skip >= turn->pc;
        turn->pc = target;
    } else if ((opcode >> 8 & 15) == IF_ALWAYS) {
        turn->works |= leaves || *skip >= turn->pc;
        turn->pc = target;
    } else if (!leaves && target > *skip) {
        *skip = target;
    }
}

static void follow_call(Turn *turn, Path *path, uint16_t opcode) {
    uint32_t callee = opcode >> 12 == 0x6 ? branch_target(turn, opcode) : gf_turn_address(turn, opcode);
    path->depth++;
    path->levels[path->depth].caller = turn->pc;
    path->levels[path->depth].skip = 0;
    gf_turn_push(turn, (Value){.bits = turn->pc}, 4);
    turn->pc = callee & MEGADRIVE_ADDRESS_MASK;
}

static void follow_return(Turn *turn, Path *path) {
    uint32_t caller = path->levels[path->depth].caller;
    turn->works |= path->levels[path->depth].skip >= turn->pc || gf_turn_pop(turn).bits != caller;
    turn->pc = caller;
    path->depth--;
}

/* Reads a turn, and says whether it got to the end by way of `visit`. */
static bool read_turn(Turn *turn, M68000Loop loop, uint32_t visit) {
    Path path = {.loop = loop};
    bool visited = false;
    turn->pc = loop.head;
    for (int step = 0; step < MOST_STEPS && !turn->works && (path.depth || turn->pc <= loop.tail); step++) {
        bool is_tail = !path.depth && turn->pc == loop.tail;
        visited |= turn->pc == visit;
        uint16_t opcode = gf_turn_fetch(turn);
        M68000Kind kind = gf_m68000_kind(opcode);
        if (kind == M68000_BRANCH && (opcode >> 8 & 15) != IF_ALWAYS)
            note_test(turn, opcode);
        if (is_tail)
            return visited;
        if (kind == M68000_OTHER)
            gf_turn_compute(turn, opcode);
        else if (kind == M68000_BRANCH)
            follow_branch(turn, &path, opcode, branch_target(turn, opcode));
        else if (kind == M68000_CALL && path.depth < DEEPEST_CALL)
            follow_call(turn, &path, opcode);
        else if (opcode == M68000_RTS && path.depth)
            follow_return(turn, &path);
        else
            return false;
    }
    return false;
}

/* The stack and frame pointers move, and come back. */
static bool carries_register(const Turn *turn) {
    unsigned carried = turn->inherited & turn->written;
    for (int i = SP - 1; i <= SP; i++)
        if (turn->registers[i].bits == turn->cpu->registers[i])
            carried &= ~(1U << i);
    return carried != 0;
}

static M68000LoopKind judge(const M68000 *cpu, M68000Loop loop, uint32_t visit) {
    if (loop.tail - loop.head - loop.gap_size > LONGEST_LOOP)
        return M68000_LOOP_WORKS;
    Turn turn = {.cpu = cpu};
    for (int i = 0; i < REGISTERS; i++)
        turn.registers[i].bits = cpu->registers[i];
    if (!read_turn(&turn, loop, visit) || carries_register(&turn))
        return M68000_LOOP_WORKS;
    /* A test of registers alone is code that a compiler has shared between paths, and it runs once. */
    if (turn.tests_anything && !turn.reads_memory && !turn.reads_device)
        return M68000_LOOP_WORKS;
    bool waits = turn.reads_device ? turn.tests_blank && !turn.tests_device : cpu->takes_vblank;
    return waits ? M68000_LOOP_WAITS : M68000_LOOP_POLLS;
}

M68000LoopKind gf_m68000_judge_loop(const M68000 *cpu, M68000Loop loop) {
    return judge(cpu, loop, loop.head);
}

/* Any word after `inside` may be the loop's last branch. Reading the turn shows whether it is. */
static bool find_around(const M68000 *cpu, uint32_t inside, uint32_t pc, M68000Loop *loop) {
    for (uint32_t tail = inside; tail <= inside + LONGEST_LOOP; tail += 2) {
        uint16_t opcode = cpu->word(tail);
        if (gf_m68000_kind(opcode) != M68000_BRANCH)
            continue;
        Turn reader = {.cpu = cpu, .pc = tail + 2};
        *loop = (M68000Loop){.head = branch_target(&reader, opcode), .tail = tail};
        if (loop->head <= inside && judge(cpu, *loop, pc) == M68000_LOOP_WAITS)
            return true;
    }
    return false;
}

bool gf_m68000_find_wait(const M68000 *cpu, uint32_t pc, M68000Loop *loop) {
    uint32_t sp = cpu->registers[SP], caller = (uint32_t)cpu->word(sp) << 16 | cpu->word(sp + 2);
    return find_around(cpu, pc, pc, loop) || find_around(cpu, caller & MEGADRIVE_ADDRESS_MASK, pc, loop);
}

bool gf_m68000_is_dead_end(const M68000 *cpu, uint32_t pc) {
    enum {
        BRA = 0x60,
        NOP = 0x4E71,
        JMP_LONG = 0x4EF9,
        MOVE_TO_SR = 0x46FC,
        OR_TO_SR = 0x007C,
        LINK = 0x4E56
    };
    Turn reader = {.cpu = cpu, .pc = pc};
    for (int step = 0; step < MOST_STEPS; step++) {
        uint16_t opcode = gf_turn_fetch(&reader);
        if (opcode >> 8 == BRA)
            reader.pc = branch_target(&reader, opcode);
        else if (opcode == JMP_LONG)
            reader.pc = gf_turn_address(&reader, opcode);
        else if (opcode == M68000_STOP && (cpu->word(reader.pc) & M68000_MASK_BITS) >= M68000_MASK_VBLANK)
            return true;
        else if (opcode == M68000_STOP || opcode == MOVE_TO_SR || opcode == OR_TO_SR || opcode == LINK)
            reader.pc += 2;
        else if (opcode != NOP)
            return false;
    }
    return true;
}
