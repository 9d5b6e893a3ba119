/* Which loops only wait, judged from their machine code. */
#include <string.h>

#include "base/memory.h"
#include "console/megadrive/bus.h"
#include "cpu/m68000/instructions.h"
#include "cpu/m68000/polling.h"
#include "support.h"

enum {
    CODE = 0x1000,
    WORDS = 12,
    A0 = 8,
    A1,
    SP = 15,
    BNE = 0x6600,
    BEQ = 0x6700,
    BPL = 0x6A00,
    BCC = 0x6400,
    BRA = 0x6000
};

static uint16_t code[WORDS];
/* A0 is the VDP's control port, A1 points into RAM, and D1 is the bit of a running DMA. */
static const uint32_t registers[16] = {[1] = 2, [A0] = 0xC00004, [A1] = 0xFF0100, [SP] = 0xFFFF00};

static uint16_t word(uint32_t address) {
    uint32_t index = (address - CODE) / 2;
    return index < WORDS ? code[index] : 0;
}

static const M68000 cpu = {&gf_md_bus, registers, word, true};

/* Ends the body with a short branch back to its start. */
static M68000Loop assemble(const uint16_t *body, int length, uint16_t branch) {
    memset(code, 0, sizeof code);
    memcpy(code, body, length * sizeof *body);
    code[length] = branch | (uint8_t)(-2 * length - 2);
    return (M68000Loop){.head = CODE, .tail = CODE + length * 2};
}

UNIT(loops_are_told_apart_by_what_they_test_and_change) {
    static const struct {
        const char *what;
        uint16_t body[WORDS - 1], length, branch;
        GfLoopKind kind;
    } loops[] = {
        {"nothing", {0}, 0, BRA, GF_LOOP_WAITS},
        {"tst.b (a1)", {0x4A11}, 1, BNE, GF_LOOP_WAITS},
        {"btst #3,1(a0)", {0x0828, 3, 1}, 3, BEQ, GF_LOOP_WAITS},
        {"tst.b 1(a0), for the sign", {0x4A28, 1}, 2, BPL, GF_LOOP_WAITS},
        {"move.w (a0),d0; lsr.w #4,d0, for the carry", {0x3010, 0xE848}, 2, BCC, GF_LOOP_WAITS},
        {"move.w (a0),d0; lsr.w #2,d0, for the carry", {0x3010, 0xE448}, 2, BCC, GF_LOOP_POLLS},
        {"tst.b (a1); bne to before the loop; tst.b (a1), as GCC unrolls",
         {0x4A11, 0x66F0, 0x4A11},
         3,
         BEQ,
         GF_LOOP_WAITS},
        {"pea 8; move.w (a0),d0; and.w 2(sp),d0; addq.l #4,sp",
         {0x4878, 8, 0x3010, 0xC06F, 2, 0x588F},
         6,
         BEQ,
         GF_LOOP_WAITS},
        {"move.w (a0),6(sp); move.w 6(sp),d0; btst #3,d0: through a local, as at -O0",
         {0x3F50, 6, 0x302F, 6, 0x0800, 3},
         6,
         BEQ,
         GF_LOOP_WAITS},
        {"move.w 6(sp),d0; addq.w #1,d0; move.w d0,6(sp); tst.b (a1): it counts in a local",
         {0x302F, 6, 0x5240, 0x3F40, 6, 0x4A11},
         6,
         BEQ,
         GF_LOOP_WORKS},
        {"move.w (a0),(a1); btst #3,1(a1): through a global", {0x3290, 0x0829, 3, 1}, 4, BEQ, GF_LOOP_WAITS},
        {"pea 8; tst.b (a1): its stack grows", {0x4878, 8, 0x4A11}, 3, BEQ, GF_LOOP_WORKS},
        {"tst.b (a1); bne over a bra, to clr.b (a1)",
         {0x4A11, 0x6602, 0x6002, 0x4211},
         4,
         BRA,
         GF_LOOP_WORKS},
        {"move.w (a0),ccr, for the sign", {0x44D0}, 1, BPL, GF_LOOP_WAITS},
        {"move.w (a0),ccr, for zero", {0x44D0}, 1, BNE, GF_LOOP_POLLS},
        {"btst #2,1(a0): the horizontal blank", {0x0828, 2, 1}, 3, BEQ, GF_LOOP_POLLS},
        {"move.w (a0),d0; and.w d1,d0: DMA", {0x3010, 0xC041}, 2, BNE, GF_LOOP_POLLS},
        {"btst #0,0xA11100: the Z80's bus", {0x0839, 0, 0x00A1, 0x1100}, 4, BNE, GF_LOOP_POLLS},
        {"addq.w #1,d2; tst.b (a1): it counts", {0x5242, 0x4A11}, 2, BNE, GF_LOOP_WORKS},
        {"clr.w 2(a1); tst.b (a1): it writes", {0x4269, 2, 0x4A11}, 3, BNE, GF_LOOP_WORKS},
        {"tst.b (a1)+: it scans", {0x4A19}, 1, BNE, GF_LOOP_WORKS},
        {"movea.l (a1),a1; tst.w 4(a1): it follows a list", {0x2251, 0x4A69, 4}, 3, BNE, GF_LOOP_WORKS},
        {"tst.w d2: it runs once", {0x4A42}, 1, BNE, GF_LOOP_WORKS},
    };
    for (size_t i = 0; i < GF_COUNT(loops); i++) {
        GfLoopKind kind =
            gf_m68000_judge_loop(&cpu, assemble(loops[i].body, loops[i].length, loops[i].branch));
        if (kind != loops[i].kind)
            fail_msg("%s: judged %d, not %d", loops[i].what, kind, loops[i].kind);
    }
}

UNIT(a_wait_is_found_from_each_of_its_instructions_and_no_other_address) {
    M68000Loop loop = assemble((const uint16_t[]){0x3010, 0x0800, 3}, 3, BEQ), found;
    for (int at = -1; at < 6; at++) {
        bool is_instruction = at == 0 || at == 1 || at == 3;
        assert_int_equal(gf_m68000_find_wait(&cpu, CODE + at * 2, &found), is_instruction);
        if (is_instruction)
            assert_memory_equal(&found, &loop, sizeof loop);
    }
}

UNIT(a_callee_that_may_go_on_to_work_is_no_poll) {
    enum { BSR_OVER_ONE = 0x6102, TST = 0x4A11, CLR = 0x4211, NOP = 0x4E71 };
    M68000Loop loop = assemble((const uint16_t[]){BSR_OVER_ONE}, 1, BRA);
    memcpy(code + 2, (const uint16_t[]){TST, BNE | 2, NOP, M68000_RTS}, 8);
    assert_int_equal(gf_m68000_judge_loop(&cpu, loop), GF_LOOP_WAITS);
    memcpy(code + 2, (const uint16_t[]){TST, BNE | 2, M68000_RTS, CLR, M68000_RTS}, 10);
    assert_int_equal(gf_m68000_judge_loop(&cpu, loop), GF_LOOP_WORKS);
}

UNIT(a_poll_is_followed_through_a_callees_callee) {
    enum { BSR_OVER_ONE = 0x6102, TST = 0x4A11, CLR = 0x4211 };
    M68000Loop loop = assemble((const uint16_t[]){BSR_OVER_ONE}, 1, BEQ);
    memcpy(code + 2, (const uint16_t[]){BSR_OVER_ONE, M68000_RTS, TST, M68000_RTS}, 8);
    assert_int_equal(gf_m68000_judge_loop(&cpu, loop), GF_LOOP_WAITS);
    code[4] = CLR;
    assert_int_equal(gf_m68000_judge_loop(&cpu, loop), GF_LOOP_WORKS);
}

UNIT(code_that_a_turn_branches_over_is_no_part_of_the_loop) {
    enum { TST = 0x4A11, CLR = 0x4211, NOP = 0x4E71 };
    M68000Loop loop = assemble((const uint16_t[]){TST, BEQ | 4, CLR, M68000_RTS, NOP}, 5, BRA);
    assert_int_equal(gf_m68000_judge_loop(&cpu, loop), GF_LOOP_WORKS);
    loop.gap = CODE + 4;
    loop.gap_size = 4;
    assert_int_equal(gf_m68000_judge_loop(&cpu, loop), GF_LOOP_WAITS);
    assert_false(m68000_is_in_loop(loop, CODE + 6));
    code[4] = CLR;
    assert_int_equal(gf_m68000_judge_loop(&cpu, loop), GF_LOOP_WORKS);
}

UNIT(a_handler_that_may_return_is_no_dead_end) {
    enum { NOP = 0x4E71, RTE = 0x4E73 };
    assemble((const uint16_t[]){NOP, NOP}, 2, BRA);
    assert_true(gf_m68000_is_dead_end(&cpu, CODE));
    code[1] = RTE;
    assert_false(gf_m68000_is_dead_end(&cpu, CODE));
    assemble((const uint16_t[]){M68000_STOP, 0x2700, RTE}, 3, BRA);
    assert_true(gf_m68000_is_dead_end(&cpu, CODE));
    code[1] = 0x2300;
    assert_false(gf_m68000_is_dead_end(&cpu, CODE));
}

UNIT(no_loop_that_stores_to_memory_waits_whatever_comes_first) {
    enum { NOP = 0x4E71, STORE = 0x4278 /* clr.w (word) */, VARIABLE = 0x8100 };
    for (uint32_t opcode = 0; opcode < M68000_OPCODES; opcode++) {
        uint16_t body[] = {opcode, NOP, NOP, NOP, NOP, STORE, VARIABLE};
        if (gf_m68000_kind(opcode) != M68000_BRANCH)
            assert_int_equal(gf_m68000_judge_loop(&cpu, assemble(body, GF_COUNT(body), BRA)), GF_LOOP_WORKS);
    }
}

UNIT(only_a_loop_whose_turns_are_all_alike_is_a_spin) {
    static const struct {
        uint16_t body[4];
        int length;
        uint16_t branch;
        M68000Spin spin;
    } loops[] = {
        {{0}, 0, BRA, M68000_SPINS_ON_RAM},
        {{0x4A51}, 1, BEQ, M68000_SPINS_ON_RAM},                  /* tst.w (a1) */
        {{0x3010, 0x0800, 0x0003}, 3, BEQ, M68000_SPINS_ON_BEAM}, /* move.w (a0),d0; btst #3,d0 */
        {{0x3010, 0x44C0}, 2, BPL, M68000_SPINS_ON_BEAM},         /* the same bit, by move d0,ccr */
        {{0x3010, 0x44C0}, 2, BEQ, M68000_NO_SPIN},               /* the horizontal blank's bit */
        {{0x3010, 0x44C0}, 2, 0x6E00, M68000_NO_SPIN},            /* both of them, by bgt */
        {{0x3028, 0xFFFC, 0x4A51}, 3, BEQ, M68000_NO_SPIN},       /* it reads the data port too */
        {{0x4A78, 0x2000}, 2, BEQ, M68000_NO_SPIN},               /* tst.w of ROM */
        {{0x4A59}, 1, BEQ, M68000_NO_SPIN},                       /* tst.w (a1)+ */
        {{0x9051}, 1, BNE, M68000_NO_SPIN},                       /* sub.w (a1),d0 */
        {{0x3011, 0x9041}, 2, BCC, M68000_SPINS_ON_RAM},          /* move.w (a1),d0; sub.w d1,d0 */
        {{0x1011, 0x9041}, 2, BCC, M68000_NO_SPIN},               /* after move.b, the high byte counts */
        {{0x3011, 0xE288}, 2, BCC, M68000_NO_SPIN},               /* move.w, and then lsr.l */
        {{0x7000, 0x3011, 0xE288}, 3, BCC, M68000_SPINS_ON_RAM},  /* the same after moveq */
        {{0x3011, 0xC0D1}, 2, BEQ, M68000_NO_SPIN},               /* mulu, whose cycles vary */
        {{0x4AD1}, 1, BNE, M68000_NO_SPIN},                       /* tas (a1) */
        {{0x4A51, 0x6602}, 2, BRA, M68000_NO_SPIN},               /* a second way out */
    };
    for (size_t i = 0; i < GF_COUNT(loops); i++)
        if (gf_m68000_judge_spin(&cpu, assemble(loops[i].body, loops[i].length, loops[i].branch)) !=
            loops[i].spin)
            fail_msg("loop %zu is misjudged", i);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_loop_whose_turns_are_all_alike_is_a_spin),
        cmocka_unit_test(loops_are_told_apart_by_what_they_test_and_change),
        cmocka_unit_test(a_wait_is_found_from_each_of_its_instructions_and_no_other_address),
        cmocka_unit_test(a_callee_that_may_go_on_to_work_is_no_poll),
        cmocka_unit_test(a_poll_is_followed_through_a_callees_callee),
        cmocka_unit_test(code_that_a_turn_branches_over_is_no_part_of_the_loop),
        cmocka_unit_test(a_handler_that_may_return_is_no_dead_end),
        cmocka_unit_test(no_loop_that_stores_to_memory_waits_whatever_comes_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
