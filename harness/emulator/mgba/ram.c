#include "emulator/mgba/ram.h"

#include "base/memory.h"
#include "emulator/mgba/libc.h"

/* How far from an access the instruction that made a frame is looked for. */
enum { FRAME_REACH = 24 };

MgbaRam gf_mgba_ram;
static MgbaRam *const ram = &gf_mgba_ram;

static uint32_t offset_in(const GfShadow *shadow, uint32_t address) {
    return address & (shadow->size - 1);
}

static GfStore describe_store(uint32_t pc, uint32_t address, uint32_t size) {
    return (GfStore){pc, gf_mgba_fold(address), size, gf_mgba_clock(&gf_mgba),
                     gf_mgba.cpu->registers[ARM_LR]};
}

enum { SEES_FRAME = 1, SEES_SWITCH = 2 };

typedef struct {
    unsigned kind; /* a SEES_ value, or 0 */
    uint32_t size; /* of a frame, where the instruction holds it */
} ChangeOfSp;

/* The nearest change of the stack pointer in the function at `pc`, which has ARM_THUMB_BIT in Thumb code.
   `step` is 1 to look forwards, and -1 to look back. */
static ChangeOfSp find_change_of_sp(uint32_t pc, int step) {
    bool thumb = pc & ARM_THUMB_BIT;
    ArmCode code = gf_mgba_memory_at(&gf_mgba, pc);
    uint32_t address = gf_arm_address_of(pc);
    for (int i = 0; i < FRAME_REACH; i++) {
        address += (uint32_t)step * gf_arm_instruction_size(thumb);
        if (gf_arm_makes_frame(code, address, thumb))
            return (ChangeOfSp){SEES_FRAME, gf_arm_frame_size(gf_arm_opcode(code, address, thumb), thumb)};
        if (gf_arm_replaces_sp(code, address, thumb))
            return (ChangeOfSp){SEES_SWITCH, 0};
        if (gf_arm_branch(code, address, thumb).kind == ARM_RETURN)
            break;
    }
    return (ChangeOfSp){0};
}

/* The first access below a new frame may be that of a function which its maker has called. */
static bool makes_frame(void *user, uint32_t old_pc, uint32_t pc) {
    (void)user;
    unsigned seen = find_change_of_sp(old_pc, 1).kind | find_change_of_sp(pc, -1).kind |
                    find_change_of_sp(gf_mgba.cpu->registers[ARM_LR], -1).kind;
    return seen == SEES_FRAME;
}

/* Stack that was never popped still counts as written where start-up or the BIOS has cleared it, and yet a
   local there is as uninitialised as any. The stack has grown by `growth` to `sp` since the last access,
   which may itself have pushed one register: so only what an instruction is seen to have set aside is marked.
 */
__attribute__((noinline)) static void mark_first_frame(uint32_t sp, uint32_t growth, uint32_t pc) {
    enum { LARGEST_SINGLE_PUSH = 8 };
    ChangeOfSp change = find_change_of_sp(pc, -1);
    if (change.kind != SEES_FRAME || change.size > growth)
        change = find_change_of_sp(gf_mgba.cpu->registers[ARM_LR], -1);
    if (change.kind != SEES_FRAME || change.size > growth || sp - GBA_IWRAM >= GBA_IWRAM_SIZE)
        return;
    uint32_t below_push = growth - GF_MIN(growth, LARGEST_SINGLE_PUSH),
             size = change.size ? change.size : below_push;
    /* Only ARM code has such a push, and the instruction that was found may have made an earlier frame. */
    if (!(pc & ARM_THUMB_BIT))
        size = GF_MIN(size, below_push);
    gf_shadow_mark_unwritten(&ram->iwram, sp - GBA_IWRAM, size);
}

static void report_overflow(void *user, uint32_t pc, uint32_t hit) {
    (void)user;
    (void)pc;
    GfFault fault = {.kind = GF_CRASH_STACK_OVERFLOW, .instruction = gf_mgba_culprit().instruction};
    if (hit == GBA_IWRAM - 1) {
        g_strlcpy(fault.detail, "out of IWRAM, into the heap at the end of EWRAM", sizeof fault.detail);
    } else {
        g_strlcpy(fault.detail, "into", sizeof fault.detail);
        fault.subject_kind = GF_SUBJECT_DATA;
        fault.subject = hit;
    }
    gf_mgba_report(&fault);
}

static void report_overrun(const GfOverrun *overrun, const char *agent) {
    GfFault fault = gf_overrun_fault(overrun);
    fault.agent = agent;
    gf_mgba_report(&fault);
}

/* A library's copy or fill has been judged as it was called. */
static void report_cpu_overrun(const GfOverrun *overrun) {
    if (!gf_mgba_is_in_block_routine(overrun->pc))
        report_overrun(overrun, NULL);
}

static bool follows_call(uint32_t link) {
    bool thumb = link & ARM_THUMB_BIT;
    uint32_t before = gf_arm_address_of(link) - gf_arm_instruction_size(thumb);
    return gf_arm_branch(gf_mgba_memory_at(&gf_mgba, link), before, thumb).kind == ARM_CALL;
}

void gf_mgba_ram_open(const GfRamLayout *layout, GfRamFill fill) {
    gf_shadow_init(&ram->ewram, GBA_EWRAM, GBA_EWRAM_SIZE, gf_mgba.ewram, 0);
    gf_shadow_init(&ram->iwram, GBA_IWRAM, GBA_IWRAM_SIZE, gf_mgba.iwram, 0);
    ram->stack = (GfStack){.desc = {layout, &ram->iwram, makes_frame, report_overflow, NULL}};
    ram->irq_stack = ram->stack;
    /* SDKs keep their heap in EWRAM, whose last mirror lies just below IWRAM. */
    gf_stack_set_heap(&ram->stack, (GfRange){GBA_EWRAM, GBA_IWRAM});
    gf_overruns_init(&ram->overruns, (GfOverrunsDesc){layout, report_cpu_overrun, follows_call});

    uint32_t image_size =
        gf_mgba_is_multiboot(&gf_mgba) ? (uint32_t)GF_MIN(gf_mgba.rom->size, GBA_EWRAM_SIZE) : 0;
    gf_ram_fill(fill, "ewram", gf_mgba.ewram + image_size, GBA_EWRAM_SIZE - image_size);
    gf_ram_fill(fill, "iwram", gf_mgba.iwram, GBA_IWRAM_SIZE - GBA_BIOS_RAM_SIZE);
    gf_mgba_ram_mark_written(GBA_EWRAM, image_size);
    gf_mgba_ram_mark_written(GBA_IWRAM + GBA_IWRAM_SIZE - GBA_BIOS_RAM_SIZE, GBA_BIOS_RAM_SIZE);
}

void gf_mgba_ram_close(void) {
    gf_shadow_free(&ram->ewram);
    gf_shadow_free(&ram->iwram);
    gf_overruns_free(&ram->overruns);
    *ram = (MgbaRam){0};
}

void gf_mgba_ram_restart(void) {
    ram->sp = 0;
    ram->lowest_sp = UINT32_MAX;
    gf_stack_forget(&ram->stack);
    gf_stack_forget(&ram->irq_stack);
    gf_overruns_forget(&ram->overruns);
}

void gf_mgba_follow_stack(const MgbaCpu *cpu, uint32_t sp) {
    ram->sp = sp;
    uint32_t pc = gf_mgba_this_instruction(cpu);
    /* The other modes have stack pointers of their own. */
    if (cpu->mode == ARM_MODE_IRQ)
        gf_stack_store(&ram->irq_stack, sp, pc | cpu->thumb);
    if (cpu->mode != ARM_MODE_SYSTEM && cpu->mode != ARM_MODE_USER)
        return;
    uint32_t old_sp = ram->stack.sp;
    gf_stack_store(&ram->stack, sp, pc | cpu->thumb);
    if (sp < ram->lowest_sp) {
        ram->lowest_sp = sp;
        /* At its top, a stack is one that the game has just switched to. */
        if (sp != ram->stack.top)
            mark_first_frame(sp, old_sp - sp, pc | cpu->thumb);
    }
    /* Stores to the stack are spared the search for overruns, which learns from one that start-up is over. */
    if (!ram->overruns.main_has_started && gf_range_holds(ram->overruns.desc.layout->main, pc))
        gf_overruns_store(&ram->overruns, describe_store(pc, sp, 4));
}

void gf_mgba_ram_note_dma(MgbaCulprit culprit, bool is_immediate) {
    ram->dma_starter = culprit.instruction;
    ram->dma_sp = is_immediate ? gf_mgba.cpu->registers[ARM_SP] : 0;
}

/* An immediate DMA starts two cycles late, and the core lets one more instruction slip in at the end of a
   frame. So a function that fills memory from a local may have popped it, though nothing has overwritten it.
 */
static bool is_dma_starters_local(MgbaCulprit culprit, uint32_t address) {
    if (!gf_mgba.timing->performing_dma || culprit.instruction != ram->dma_starter || !ram->dma_sp)
        return false;
    return address >= ram->dma_sp && address < gf_mgba.cpu->registers[ARM_SP];
}

void gf_mgba_ram_read_unwritten(uint32_t address, uint32_t size) {
    static const GbaHazard uninitialised = {GF_HAZARD_UNINITIALISED_READ, ""};
    GfShadow *shadow = gf_mgba_shadow_at(address);
    uint32_t offset = offset_in(shadow, address);
    MgbaCulprit culprit = gf_mgba_culprit();
    if (is_dma_starters_local(culprit, address))
        return;
    uint32_t unwritten = gf_shadow_read_suspect(shadow, offset, size, culprit.instruction);
    gf_mgba_report_access(&uninitialised, culprit, (GbaAccess){GF_ACCESS_READ, unwritten, size, 0});
}

void gf_mgba_ram_mark_written(uint32_t address, uint32_t size) {
    if (!gf_mgba_is_ram(address))
        return;
    GfShadow *shadow = gf_mgba_shadow_at(address);
    gf_shadow_mark_written(shadow, offset_in(shadow, address), size);
}

void gf_mgba_ram_write(uint32_t address, uint32_t size) {
    GfShadow *shadow = gf_mgba_shadow_at(address);
    uint32_t offset = offset_in(shadow, address);
    if (size == 4)
        gf_shadow_store(shadow, offset, 4);
    else if (size == 2)
        gf_shadow_store(shadow, offset, 2);
    else if (size == 1)
        gf_shadow_store(shadow, offset, 1);
    else
        gf_shadow_mark_written(shadow, offset, size);
    /* DMA and the BIOS are judged as they start, and a stack that lies over variables by its own guard. */
    if (!gf_overruns_are_possible(&ram->overruns) || gf_mgba_has_agent())
        return;
    if (!gf_range_holds((GfRange){ram->stack.sp, ram->stack.top}, address))
        gf_overruns_store(&ram->overruns,
                          describe_store(gf_mgba_this_instruction(gf_mgba.cpu), address, size));
}

void gf_mgba_ram_check_transfer(MgbaCulprit culprit, GbaTransfer transfer) {
    if (!gf_mgba_is_ram(transfer.destination))
        return;
    uint32_t start = transfer.destination & -transfer.destination_unit;
    GfOverrun overrun;
    if (gf_overruns_check_block(&ram->overruns, describe_store(culprit.instruction, start, transfer.size),
                                &overrun))
        report_overrun(&overrun, culprit.agent);
}

static uint8_t *pack_flags(const GfShadow *shadow, uint8_t *bits) {
    for (uint32_t offset = 0; offset < shadow->size; offset += 8, bits++) {
        *bits = 0;
        for (uint32_t bit = 0; bit < 8; bit++)
            *bits |= (uint8_t)((shadow->unwritten[offset + bit] != 0) << bit);
    }
    return bits;
}

static const uint8_t *unpack_flags(GfShadow *shadow, const uint8_t *bits) {
    for (uint32_t offset = 0; offset < shadow->size; offset += 8, bits++)
        for (uint32_t bit = 0; bit < 8; bit++)
            shadow->unwritten[offset + bit] = *bits >> bit & 1;
    return bits;
}

void gf_mgba_ram_save_shadow(uint8_t saved[MGBA_SAVED_SHADOW_SIZE]) {
    pack_flags(&ram->iwram, pack_flags(&ram->ewram, saved));
}

void gf_mgba_ram_load_shadow(const uint8_t saved[MGBA_SAVED_SHADOW_SIZE]) {
    unpack_flags(&ram->iwram, unpack_flags(&ram->ewram, saved));
}
