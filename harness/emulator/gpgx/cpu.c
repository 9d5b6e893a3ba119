#include "emulator/gpgx/cpu.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "console/megadrive/vdp.h"
#include "cpu/m68000/instructions.h"
#include "emulator/gpgx/state.h"

/* The upper half of the pages, for DMA's sake even those of the hardware, all have work RAM as their base. */
enum { RAM_PAGES = 32, PAGE_WORDS = sizeof(GpgxPage) / sizeof(void *) };
/* The pages are followed by three words of idle detection, and the clock. Builds differ in what lies between
   the clock, the registers and the rest. */
enum { WORDS_BEFORE_CLOCK = 3, LONGEST_GAP = 32, SUPERVISOR = 4 };
/* In a save state: after the registers come the status register and two stack pointers. After the clock come
   the interrupt level, whether the CPU is stopped, and the Z80. */
enum { STATE_GAP_BEFORE_CLOCK = 10, STATE_CLOCK_TO_Z80 = 12 };

/* The end of the run of pages that `word` is the base of, if it is a long one. */
static GpgxPage *end_of_pages(uint8_t **word, const GfSegment *segment) {
    GpgxPage *first = (GpgxPage *)word, *page = first;
    const uint8_t *limit = segment->start + segment->size - GPGX_SMALLEST_HOST_PAGE / 4;
    while ((uint8_t *)page < limit && page->base == *word)
        page++;
    bool fits = (uint8_t *)(page - GPGX_PAGES) >= segment->start;
    return fits && page[-RAM_PAGES].base == *word && page[-GPGX_PAGES / 2].base == *word ? page : NULL;
}

/* The run is longer than a page of the host, so a look at the start of each finds it. */
static void *pages_around(uint8_t *at, const GfSegment *segment, const void *work_ram) {
    for (uint8_t **word = (uint8_t **)at; word < (uint8_t **)at + PAGE_WORDS; word++) {
        GpgxPage *last = *word == work_ram ? end_of_pages(word, segment) : NULL;
        if (last)
            return last - GPGX_PAGES;
    }
    return NULL;
}

/* Most of the segment is tens of megabytes that were never touched, which `resident` saves from being faulted
   in. */
static void *search_segment(const GfSegment *segment, GpgxLook look, const void *user, bool only_resident) {
    size_t host_page = (size_t)sysconf(_SC_PAGESIZE);
    uint8_t *start = segment->start + -(uintptr_t)segment->start % host_page,
            *end = segment->start + segment->size;
    if (!segment->writable || end <= start)
        return NULL;
    GF_AUTO unsigned char *resident = gf_alloc((end - start) / host_page + 1, 1);
    if (only_resident && mincore(start, end - start, resident) != 0)
        only_resident = false;
    void *found = NULL;
    for (uint8_t *at = start; !found && at + sizeof(GpgxPage) <= end; at += GPGX_SMALLEST_HOST_PAGE)
        if (!only_resident || resident[(at - start) / host_page] & 1)
            found = look(at, segment, user);
    return found;
}

void *gf_gpgx_search(const GfCore *core, GpgxLook look, const void *user) {
    void *found = NULL;
    for (ptrdiff_t i = 0; !found && i < arrlen(core->segments); i++)
        found = search_segment(&core->segments[i], look, user, true);
    for (ptrdiff_t i = 0; !found && i < arrlen(core->segments); i++)
        found = search_segment(&core->segments[i], look, user, false);
    return found;
}

/* Where the clock lies in the save state, if that holds these registers and this clock after them; else 0. */
static size_t clock_in_state(const GpgxCpu *cpu, const uint8_t *state, size_t size) {
    size_t length = sizeof *cpu->registers, clock = length + STATE_GAP_BEFORE_CLOCK;
    for (size_t at = GPGX_STATE_VIDEO_END; at + clock + sizeof *cpu->clock <= size; at++)
        if (memcmp(state + at + clock, cpu->clock, sizeof *cpu->clock) == 0 &&
            memcmp(state + at, cpu->registers, length) == 0)
            return at + clock;
    return 0;
}

/* At power-on the stack pointer and the program counter are the first two vectors, and interrupts are off. */
static void find_fields(GpgxCpu *cpu) {
    cpu->clock = (int32_t *)(cpu->pages + GPGX_PAGES) + WORDS_BEFORE_CLOCK;
    for (int gap = 1; gap < LONGEST_GAP && !cpu->registers; gap++) {
        GpgxRegisters *registers = (GpgxRegisters *)(cpu->clock + gap);
        if (registers->sp == gpgx_long(cpu, M68000_VECTOR_FIRST_SP) &&
            registers->pc == gpgx_long(cpu, M68000_VECTOR_RESET))
            cpu->registers = registers;
    }
    for (int gap = 0; gap < LONGEST_GAP && cpu->registers && !cpu->control; gap++) {
        GpgxControl *control = (GpgxControl *)((uint32_t *)(cpu->registers + 1) + gap);
        if (control->interrupt_mask == M68000_SR_INTERRUPT_MASK && control->supervisor == SUPERVISOR)
            cpu->control = control;
    }
    if (!cpu->control)
        return;
    cpu->slice_end = (int32_t *)cpu->registers - 1;
    cpu->next_refresh = cpu->clock + 1;
    cpu->stacks = (uint32_t *)cpu->control - GPGX_STACKS;
    uint8_t *after = (uint8_t *)(cpu->control + 1);
    cpu->address_error = (GpgxAddressError *)(after + -(uintptr_t)after % _Alignof(GpgxAddressError));
}

/* The Mega-CD's CPU has a table of the same shape. Ours is the one whose handlers change our registers, and
   our clock: a short branch that is not taken gives 2 cycles back. Nothing is left changed. */
static bool drives(const GpgxCpu *cpu, const GpgxHandler *handlers) {
    enum { MOVEQ_TO_D3 = 0x7655, BEQ_SHORT = 0x6710 };
    GpgxRegisters registers = *cpu->registers;
    GpgxControl control = *cpu->control;
    int32_t clock = *cpu->clock;
    cpu->control->opcode = MOVEQ_TO_D3;
    handlers[MOVEQ_TO_D3]();
    bool is_ours = cpu->registers->data_and_address[3] == (MOVEQ_TO_D3 & 0xFF);
    if (is_ours) {
        cpu->control->opcode = BEQ_SHORT;
        handlers[BEQ_SHORT]();
        is_ours = *cpu->clock == clock - 2 * VDP_CLOCKS_PER_CYCLE;
    }
    *cpu->registers = registers;
    *cpu->control = control;
    *cpu->clock = clock;
    return is_ours;
}

static bool is_table(const GfCore *core, const GpgxHandler *handlers) {
    for (int opcode = 0; opcode < M68000_OPCODES; opcode += 0xFF)
        if (!gf_core_holds_code(core, (const void *)handlers[opcode]))
            return false;
    return handlers[M68000_LINE_A + M68000_LINE_LENGTH - 1] == handlers[M68000_LINE_A] &&
           handlers[M68000_LINE_F] == handlers[M68000_LINE_F + M68000_LINE_LENGTH - 1];
}

/* One handler serves all of line A, so a look at every 4,096th pointer lands on it. The search goes upwards,
   since the table lies early in its segment. */
static GpgxHandler *find_handlers_in(const GfCore *core, const GfSegment *segment, const GpgxCpu *cpu) {
    GpgxHandler *all = (GpgxHandler *)(segment->start + -(uintptr_t)segment->start % sizeof *all);
    size_t count = (segment->start + segment->size - (uint8_t *)all) / sizeof *all;
    for (size_t i = M68000_LINE_A; i + M68000_OPCODES - M68000_LINE_A <= count; i += M68000_LINE_LENGTH) {
        size_t first = i;
        while (all[i] && first > M68000_LINE_A && all[first - 1] == all[i])
            first--;
        GpgxHandler *handlers = all + first - M68000_LINE_A;
        if (!all[i] || !is_table(core, handlers))
            continue;
        if (drives(cpu, handlers))
            return handlers;
    }
    return NULL;
}

static bool refuse(GfError *error, const char *reason) {
    return gf_error(error,
                    "this build of Genesis Plus GX has no working cycle tap: %s; use Debian's "
                    "libretro-genesisplusgx, or the core that RetroArch downloads",
                    reason);
}

bool gf_gpgx_find_cpu(const GfCore *core, const uint8_t *state, size_t size, GpgxCpu *cpu, GfError *error) {
    const uint8_t *work_ram = core->get_memory_data(RETRO_MEMORY_SYSTEM_RAM);
    *cpu = (GpgxCpu){.pages = work_ram ? gf_gpgx_search(core, pages_around, work_ram) : NULL};
    if (cpu->pages)
        find_fields(cpu);
    if (!cpu->control)
        return refuse(error, "its 68000 was not found");
    size_t clock = clock_in_state(cpu, state, size);
    if (!clock)
        return refuse(error, "the 68000 that was found is not the one in its save state");
    cpu->z80_in_state = clock + STATE_CLOCK_TO_Z80;
    for (ptrdiff_t i = 0; !cpu->handlers && i < arrlen(core->segments); i++)
        if (core->segments[i].writable)
            cpu->handlers = find_handlers_in(core, &core->segments[i], cpu);
    if (!cpu->handlers)
        return refuse(error, "no table of instructions drives its 68000 at the console's speed");
    if (!gf_core_unprotect(cpu->handlers, M68000_OPCODES * sizeof *cpu->handlers))
        return refuse(error, "its table of instructions cannot be changed");
    return true;
}

/* The Mega-CD's CPU has such a table too, for another clock. */
const uint8_t *gf_gpgx_find_opcode_clocks(const GfCore *core) {
    enum { ONE = VDP_CLOCKS_PER_CYCLE };
    /* From NOP: STOP, RTE, an illegal opcode and RTS. */
    static const uint8_t known[] = {4 * ONE, 4 * ONE, 20 * ONE, 0, 16 * ONE};
    for (const GfSegment *segment = core->segments; segment < core->segments + arrlen(core->segments);
         segment++) {
        if (segment->file_size < M68000_OPCODES)
            continue;
        const uint8_t *found =
            memmem(segment->start + M68000_NOP, segment->file_size - M68000_OPCODES + sizeof known, known,
                   sizeof known);
        if (found)
            return found - M68000_NOP;
    }
    return NULL;
}

/* The core keeps each flag in the bit where a byte's arithmetic leaves it, with other bits beside it. */
enum { BYTE_SIGN = 0x80, BYTE_CARRY = 0x100 };

static uint16_t read_status(const GpgxControl *control) {
    uint16_t status = control->interrupt_mask;
    status |= control->trace ? M68000_SR_TRACE : 0;
    status |= control->supervisor ? M68000_SR_SUPERVISOR : 0;
    status |= control->extend & BYTE_CARRY ? M68000_SR_EXTEND : 0;
    status |= control->negative & BYTE_SIGN ? M68000_SR_NEGATIVE : 0;
    status |= control->not_zero ? 0 : M68000_SR_ZERO;
    status |= control->overflow & BYTE_SIGN ? M68000_SR_OVERFLOW : 0;
    status |= control->carry & BYTE_CARRY ? M68000_SR_CARRY : 0;
    return status;
}

static void write_status(GpgxControl *control, uint16_t status) {
    control->interrupt_mask = status & M68000_SR_INTERRUPT_MASK;
    control->trace = status & M68000_SR_TRACE;
    control->supervisor = status & M68000_SR_SUPERVISOR ? SUPERVISOR : 0;
    control->extend = status & M68000_SR_EXTEND ? BYTE_CARRY : 0;
    control->negative = status & M68000_SR_NEGATIVE ? BYTE_SIGN : 0;
    control->not_zero = !(status & M68000_SR_ZERO);
    control->overflow = status & M68000_SR_OVERFLOW ? BYTE_SIGN : 0;
    control->carry = status & M68000_SR_CARRY ? BYTE_CARRY : 0;
}

GfRegisters gf_gpgx_read_registers(const GpgxCpu *cpu) {
    GfRegisters registers = {0};
    memcpy(registers.values, cpu->registers, M68000_GENERAL_REGISTERS * sizeof *registers.values);
    registers.values[M68000_SR] = read_status(cpu->control);
    registers.values[M68000_PC] = cpu->registers->pc & M68000_ADDRESS_MASK;
    return registers;
}

void gf_gpgx_write_registers(const GpgxCpu *cpu, const GfRegisters *registers) {
    uint32_t old_mode = cpu->control->supervisor, old_sp = cpu->registers->sp;
    memcpy(cpu->registers, registers->values, M68000_GENERAL_REGISTERS * sizeof *registers->values);
    cpu->registers->pc = registers->values[M68000_PC];
    write_status(cpu->control, registers->values[M68000_SR]);
    if (cpu->control->supervisor == old_mode)
        return;
    cpu->stacks[old_mode] = old_sp;
    if (cpu->registers->sp == old_sp)
        cpu->registers->sp = cpu->stacks[cpu->control->supervisor];
}

uint32_t gf_gpgx_supervisor_sp(const GpgxCpu *cpu) {
    return cpu->control->supervisor ? cpu->registers->sp : cpu->stacks[SUPERVISOR];
}

GpgxSavedCpu gf_gpgx_save_cpu(const GpgxCpu *cpu) {
    GpgxSavedCpu saved = {.clock = *cpu->clock, .registers = *cpu->registers, .control = *cpu->control};
    memcpy(saved.stacks, cpu->stacks, sizeof saved.stacks);
    return saved;
}

void gf_gpgx_restore_cpu(const GpgxCpu *cpu, const GpgxSavedCpu *saved) {
    uint32_t level = cpu->control->interrupt_level;
    *cpu->clock = saved->clock;
    *cpu->registers = saved->registers;
    *cpu->control = saved->control;
    cpu->control->interrupt_level = level;
    memcpy(cpu->stacks, saved->stacks, sizeof saved->stacks);
}
