#include "emulator/gpgx/z80_steps.h"

#include <string.h>

#include "base/memory.h"

enum { LD_A_FROM_HL = 0x7E, TRAP_CLOCKS = 7 * MEGADRIVE_Z80_CLOCKS_PER_CYCLE };
enum { RAM_SIZE = MEGADRIVE_Z80_RAM_SIZE, RAM_MIRRORS_END = 2 * RAM_SIZE, NO_ACCESS = -1 };

typedef struct {
    GfZ80Instruction instruction;
    uint32_t length; /* of what the core must be shown */
    uint32_t bytes;  /* the first four, as they were */
    bool is_kept;
} Step;

static struct {
    GpgxZ80 z80;
    const GpgxZ80Hooks *hooks; /* NULL while it is off */
    GpgxZ80Read core_read;
    GpgxZ80Write core_write;
    uint32_t shown, shown_count; /* the real bytes in `page` */
    int r_at_access;             /* the refresh counter, if the running instruction has reached memory */
    bool takes_interrupts;       /* as that instruction began */
    uint8_t page[RAM_SIZE];
    Step known[RAM_SIZE];
} steps;

static void point_map_at(uint8_t *ram) {
    for (int i = 0; i < GPGX_Z80_CODE_PAGES; i++)
        steps.z80.code_map[i] = gpgx_z80_code_page(ram, i);
}

static void hide_code(void) {
    for (uint32_t i = 0; i < steps.shown_count; i++)
        steps.page[(steps.shown + i) % RAM_SIZE] = LD_A_FROM_HL;
    steps.shown_count = 0;
}

static void show_code(uint32_t address, uint32_t count) {
    steps.shown = address;
    steps.shown_count = count;
    for (uint32_t at = address; at < address + count; at++)
        steps.page[at % RAM_SIZE] = steps.z80.ram[at % RAM_SIZE];
}

static GfZ80Instruction decode(uint32_t address) {
    uint8_t bytes[GF_Z80_LONGEST];
    for (uint32_t i = 0; i < sizeof bytes; i++)
        bytes[i] = steps.z80.ram[(address + i) % RAM_SIZE];
    return gf_z80_decode(bytes, (uint16_t)address);
}

static bool is_index_prefix(uint32_t address) {
    uint8_t byte = steps.z80.ram[address % RAM_SIZE];
    return byte == GF_Z80_WITH_IX || byte == GF_Z80_WITH_IY;
}

/* The core runs any number of index prefixes, and what follows them, as one instruction. Gives its length. */
static uint32_t read_instruction(uint32_t address, GfZ80Instruction *bare) {
    uint32_t prefixes = 0;
    while (prefixes < RAM_SIZE && is_index_prefix(address + prefixes))
        prefixes++;
    *bare = decode(address + prefixes);
    if (!prefixes || bare->bytes[0] == GF_Z80_EXTENDED)
        return prefixes + bare->length;
    return prefixes - 1 + decode(address + prefixes - 1).length;
}

/* A jump into its own operand runs that as code, with no trap. So each shown byte needs its own operands. */
static uint32_t length_with_operands_as_code(uint32_t address, uint32_t length) {
    GfZ80Instruction unused;
    for (uint32_t offset = 1; offset < length && length < RAM_SIZE; offset++) {
        uint32_t end = offset + read_instruction(address + offset, &unused);
        length = GF_MAX(length, end);
    }
    return length;
}

static void read_step(uint32_t address, Step *step) {
    step->length = read_instruction(address, &step->instruction);
    bool jumps_into_itself = step->instruction.flow == GF_Z80_JUMP &&
                             (step->instruction.target - address - 1) % RAM_SIZE < step->length - 1;
    if (jumps_into_itself)
        step->length = length_with_operands_as_code(address, step->length);
}

/* Decoding would take most of the hook's time. Drivers rewrite their code, so its bytes are compared. */
static const Step *step_at(uint32_t address) {
    Step *step = &steps.known[address % RAM_SIZE];
    uint32_t bytes = 0;
    bool can_be_kept = address <= RAM_SIZE - sizeof bytes;
    if (can_be_kept)
        memcpy(&bytes, steps.z80.ram + address, sizeof bytes);
    if (can_be_kept && step->is_kept && step->bytes == bytes)
        return step;
    read_step(address, step);
    step->bytes = bytes;
    step->is_kept = can_be_kept && step->length <= sizeof bytes;
    return step;
}

static void on_trap(void) {
    GpgxZ80Registers *registers = steps.z80.registers;
    registers->pc = (uint16_t)(registers->pc - 1);
    registers->r--;
    registers->clock -= TRAP_CLOCKS;
    /* The core has looked for an interrupt before this instruction already. */
    registers->after_ei = true;
    steps.r_at_access = NO_ACCESS;
    steps.takes_interrupts = registers->iff1;

    const Step *step = step_at(registers->pc);
    hide_code();
    show_code(registers->pc, step->length);
    steps.hooks->before_instruction(&step->instruction);
}

/* An instruction has fetched all its bytes before it reaches memory. It may change them, or branch to them.
 */
static void note_real_access(void) {
    steps.r_at_access = steps.z80.registers->r;
    hide_code();
}

static uint8_t on_read(unsigned address) {
    const GpgxZ80Registers *registers = steps.z80.registers;
    bool has_fetched_real_code = (registers->pc - 1 - steps.shown) % RAM_SIZE < steps.shown_count;
    if (has_fetched_real_code || registers->r == steps.r_at_access) {
        note_real_access();
        if (address >= RAM_MIRRORS_END && steps.hooks->before_device_read)
            steps.hooks->before_device_read();
        return steps.core_read(address);
    }
    on_trap();
    return (uint8_t)(registers->af >> 8);
}

static void on_write(unsigned address, uint8_t data) {
    note_real_access();
    /* DI writes nothing, so this is an interrupt's push. */
    if (steps.takes_interrupts && !steps.z80.registers->iff1) {
        steps.takes_interrupts = false;
        steps.hooks->before_interrupt();
    }
    if (address >= RAM_MIRRORS_END || steps.z80.ram[address % RAM_SIZE] != data)
        steps.hooks->before_change();
    steps.core_write(address, data);
}

void gf_gpgx_z80_resume(bool was_reset) {
    hide_code();
    steps.r_at_access = NO_ACCESS;
    if (was_reset)
        steps.takes_interrupts = false;
}

void gf_gpgx_z80_hook(const GpgxZ80 *z80, const GpgxZ80Hooks *hooks) {
    steps.z80 = *z80;
    steps.hooks = hooks;
    steps.core_read = *z80->read;
    steps.core_write = *z80->write;
    steps.takes_interrupts = z80->registers->iff1;
    gf_gpgx_z80_resume(false);
    memset(steps.page, LD_A_FROM_HL, sizeof steps.page);
    point_map_at(steps.page);
    *z80->read = on_read;
    *z80->write = on_write;
}

void gf_gpgx_z80_unhook(void) {
    if (!steps.hooks)
        return;
    steps.hooks = NULL;
    point_map_at(steps.z80.ram);
    *steps.z80.read = steps.core_read;
    *steps.z80.write = steps.core_write;
}
