#include "emulator/gpgx/z80_survey.h"

#include <string.h>

#include "base/memory.h"
#include "emulator/gpgx/experiment.h"
#include "emulator/gpgx/live_cpu.h"

enum { HALT = 0x76, MARKED_SP = 0x1F3A, MARKED_AF = 0xA700 };

static void reset(void) {
    gf_gpgx_write_bus(MEGADRIVE_Z80_RESET, 0);
    gf_gpgx_write_bus(MEGADRIVE_Z80_RESET, 1);
}

/* The core brings the Z80 up to the 68000's time when that asks for the bus. */
static void run(int cycles) {
    *gf_gpgx_cpu.clock = 0;
    gf_gpgx_write_bus(MEGADRIVE_Z80_BUS, 0);
    *gf_gpgx_cpu.clock = cycles * MEGADRIVE_Z80_CLOCKS_PER_CYCLE;
    gf_gpgx_write_bus(MEGADRIVE_Z80_BUS, 1);
}

static void load(const uint8_t *code, size_t size) {
    gf_gpgx_write_bus(MEGADRIVE_Z80_BUS, 1);
    reset();
    for (size_t i = 0; i < size; i++)
        gf_gpgx_write_bus(MEGADRIVE_Z80_RAM + i, code[i]);
}

static GpgxZ80 guess;

/* With no reset, which calls through a pointer of its own. */
static void run_first_instruction(void) {
    guess.registers->pc = 0;
    run(1);
}

static void *find_called_by(uint8_t opcode, void ***code_pointers) {
    load(&opcode, 1);
    return gf_gpgx_find_called(code_pointers, NULL, run_first_instruction);
}

static uint8_t **find_code_map(const GpgxRun *variables, uint8_t *ram) {
    uint8_t *map[GPGX_Z80_CODE_PAGES];
    for (int i = 0; i < GPGX_Z80_CODE_PAGES; i++)
        map[i] = gpgx_z80_code_page(ram, i);
    return gf_gpgx_find_only_copy(variables, map, sizeof map);
}

static GpgxZ80 find_memory(const GpgxRun *variables) {
    static const uint8_t code[] = {
        0x01,
        MARKED_AF % 256,
        MARKED_AF / 256, /* ld bc,MARKED_AF */
        0x31,
        MARKED_SP % 256,
        MARKED_SP / 256, /* ld sp,MARKED_SP */
        0xC5,
        0xF1, /* push bc; pop af */
        0x21,
        0x00,
        0x10, /* ld hl,0x1000 */
        HALT,
    };
    load(code, sizeof code);
    run(100);
    GpgxZ80 z80 = {.ram = gf_gpgx_find_only_copy(variables, code, sizeof code)};
    z80.code_map = z80.ram ? find_code_map(variables, z80.ram) : NULL;
    const uint32_t pairs[] = {MARKED_SP, MARKED_AF, MARKED_AF};
    uint8_t *sp = gf_gpgx_find_only_copy(variables, pairs, sizeof pairs);
    z80.registers = sp ? (GpgxZ80Registers *)(sp - offsetof(GpgxZ80Registers, sp)) : NULL;
    return z80;
}

static int instructions_seen;

static void count_instruction(const GfZ80Instruction *instruction) {
    (void)instruction;
    instructions_seen++;
}

static void ignore(void) {
}

static bool hook_changes_nothing(const GpgxZ80 *z80) {
    static const uint8_t code[] = {
        0x01, 0x02, 0x00,       /* ld bc,2 */
        0x11, 0x00, 0x11,       /* ld de,0x1100 */
        0xED, 0xB0,             /* ldir, which runs twice */
        0xDD, 0x21, 0x00, 0x00, /* ld ix,0 */
        0xDD, 0x86, 0x01,       /* add a,(ix+1) */
        0xF5, 0xC1,             /* push af; pop bc */
        HALT,
    };
    enum { INSTRUCTIONS = 9, CYCLES = 200 };
    static const GpgxZ80Hooks hooks = {count_instruction, ignore, ignore, NULL};
    load(code, sizeof code);
    GpgxZ80Registers before, expected;
    memcpy(&before, z80->registers, sizeof before);
    run(CYCLES);
    memcpy(&expected, z80->registers, sizeof expected);
    memcpy(z80->registers, &before, sizeof before);
    gf_gpgx_z80_hook(z80, &hooks);
    run(CYCLES);
    gf_gpgx_z80_unhook();
    const GpgxZ80Registers *found = z80->registers;
    return instructions_seen == INSTRUCTIONS && found->halt && found->clock == expected.clock &&
           memcmp(found, &expected, offsetof(GpgxZ80Registers, after_ei)) == 0;
}

void gf_gpgx_find_z80(const GpgxRun *variables, void ***code_pointers, GpgxZ80 *found) {
    enum { LD_A_FROM_HL = 0x7E, LD_A_TO_HL = 0x77 };
    guess = find_memory(variables);
    if (!guess.registers || !guess.code_map)
        return;
    guess.read = find_called_by(LD_A_FROM_HL, code_pointers);
    guess.write = find_called_by(LD_A_TO_HL, code_pointers);
    if (guess.read && guess.write && hook_changes_nothing(&guess))
        *found = guess;
}
