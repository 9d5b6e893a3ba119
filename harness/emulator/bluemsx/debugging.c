#include "emulator/bluemsx/debugging.h"

#include "base/memory.h"
#include "console/msx/msx.h"
#include "cpu/z80/registers.h"
#include "emulator/bluemsx/flow.h"
#include "emulator/bluemsx/hooks.h"
#include "emulator/bluemsx/machine.h"
#include "emulator/tap/breakpoints.h"

static GfTapBreakpoints breakpoints;
/* The cycle of an instruction to which the program counter was moved. No hook is called before it. */
static uint64_t unhooked_time;

/* The core halts by running the same instruction again and again. */
static bool may_call_hook(void) {
    return !gf_bluemsx.layout.cpu->registers.halted && gf_bluemsx_now() != unhooked_time;
}

static void offer_stop(void) {
    GfStop *stop = &gf_bluemsx.retro->stop;
    uint32_t cycle = gf_bluemsx_cycles_since_origin();
    if (!gf_stop_is_set(stop) || cycle < stop->cycle || !may_call_hook())
        return;
    gf_events_flush(gf_bluemsx.events);
    gf_stop_reach(stop, cycle);
}

bool gf_bluemsx_stop_at(GfEmulator *emulator, uint32_t cycle, GfStopHook hook, void *user, GfError *error) {
    (void)emulator, (void)error;
    gf_bluemsx.retro->stop = (GfStop){hook, user, cycle};
    if (hook)
        gf_bluemsx_subscribe(BLUE_INSTRUCTION_BEGINS, offer_stop);
    return true;
}

static void reach_code(uint16_t address) {
    if (!may_call_hook())
        return;
    gf_events_flush(gf_bluemsx.events);
    gf_breakpoints_reach(&breakpoints, gf_bluemsx_locate(address), gf_bluemsx_cycles_since_origin());
}

static void report_accesses(void) {
    gf_events_flush(gf_bluemsx.events);
    gf_breakpoints_report(&breakpoints, gf_bluemsx_cycles_since_origin());
}

static bool is_ram(uint32_t address) {
    return gf_bluemsx.layout.pages[address / BLUE_PAGE_SIZE].writable;
}

static void note_access(GfHitKind kind, uint16_t address) {
    if (address < GF_MSX_RAM && !is_ram(address))
        return;
    GfHit hit = {.kind = kind,
                 .instruction = gf_bluemsx_current_instruction(),
                 .address = address,
                 .size = 1,
                 .old = {gf_z80_peek(&gf_bluemsx.memory, address)}};
    gf_breakpoints_note(&breakpoints, &hit);
    gf_bluemsx_await_instruction_end(report_accesses);
}

static void on_trap(BlueAccess *access) {
    if (access->kind == BLUE_TRAP_CODE)
        reach_code(access->address);
    else
        note_access(access->kind == BLUE_TRAP_STORE ? GF_HIT_STORE : GF_HIT_LOAD, access->address);
}

/* The last page counts as RAM even before the BIOS has put that there. */
static bool fold(void *user, uint32_t address, uint32_t *folded) {
    (void)user;
    *folded = address;
    return address >= GF_MSX_RAM ? address < GF_Z80_ADDRESSES : is_ram(address);
}

static void trap_ranges(BlueAccessKind kind, const GfWatchedRange *ranges) {
    for (ptrdiff_t i = 0; i < arrlen(ranges); i++)
        gf_bluemsx_trap(kind, (uint16_t)ranges[i].range.start, (uint16_t)(ranges[i].range.end - 1));
}

bool gf_bluemsx_breakpoints(GfEmulator *emulator, const GfBreakpoints *request, GfHitHook hook, void *user,
                            GfError *error) {
    (void)emulator;
    if (!gf_breakpoints_set(&breakpoints, request, hook, user, fold, NULL, error))
        return false;
    gf_bluemsx_clear_traps(on_trap);
    for (ptrdiff_t i = 0; i < arrlen(breakpoints.code); i++)
        gf_bluemsx_trap(BLUE_TRAP_CODE, (uint16_t)breakpoints.code[i], (uint16_t)breakpoints.code[i]);
    trap_ranges(BLUE_TRAP_STORE, breakpoints.stores);
    trap_ranges(BLUE_TRAP_LOAD, breakpoints.loads);
    return true;
}

void gf_bluemsx_end_frame_or_call(void) {
    gf_bluemsx_end_awaited_instruction();
    gf_bluemsx.retro->stop = (GfStop){0};
    gf_bluemsx_unsubscribe(BLUE_INSTRUCTION_BEGINS, offer_stop);
    gf_bluemsx.cycle_origin = gf_bluemsx.frame_start;
}

void gf_bluemsx_debugging_close(void) {
    gf_breakpoints_free(&breakpoints);
    breakpoints = (GfTapBreakpoints){0};
    unhooked_time = 0;
}

/* Each register that the core keeps as it is, or NULL. */
static uint16_t *find_pair(GfZ80Register name) {
    BlueRegisters *core = &gf_bluemsx.layout.cpu->registers;
    uint16_t *const pairs[GF_Z80_REGISTERS] = {
        [GF_Z80_AF] = &core->af,
        [GF_Z80_BC] = &core->bc,
        [GF_Z80_DE] = &core->de,
        [GF_Z80_HL] = &core->hl,
        [GF_Z80_SP] = &core->sp,
        [GF_Z80_IX] = &core->ix,
        [GF_Z80_IY] = &core->iy,
        [GF_Z80_OTHER_AF] = &core->other_af,
        [GF_Z80_OTHER_BC] = &core->other_bc,
        [GF_Z80_OTHER_DE] = &core->other_de,
        [GF_Z80_OTHER_HL] = &core->other_hl,
    };
    return pairs[name];
}

bool gf_bluemsx_registers(GfEmulator *emulator, GfRegisters *registers, GfError *error) {
    (void)emulator, (void)error;
    const BlueRegisters *core = &gf_bluemsx.layout.cpu->registers;
    *registers = (GfRegisters){.values[GF_CODE_BANK] =
                                   gf_bluemsx_locate(gf_bluemsx_next_instruction()) >> GF_BANK_SHIFT};
    for (GfZ80Register name = 0; name < GF_Z80_REGISTERS; name++)
        if (find_pair(name))
            registers->values[name] = *find_pair(name);
    registers->values[GF_Z80_PC] = gf_bluemsx_next_instruction();
    /* The core counts refreshes in all of one byte, and keeps R's top bit in another. */
    int r = (core->refresh_count & 0x7F) | (core->refresh_top & 0x80);
    registers->values[GF_Z80_IR] = (uint32_t)(core->i << 8 | r);
    return true;
}

bool gf_bluemsx_set_registers(GfEmulator *emulator, const GfRegisters *registers, GfError *error) {
    (void)emulator, (void)error;
    BlueRegisters *core = &gf_bluemsx.layout.cpu->registers;
    gf_bluemsx_flow_before_change();
    for (GfZ80Register name = 0; name < GF_Z80_REGISTERS; name++)
        if (find_pair(name))
            *find_pair(name) = (uint16_t)registers->values[name];
    core->i = (uint8_t)(registers->values[GF_Z80_IR] >> 8);
    core->refresh_count = core->refresh_top = (uint8_t)registers->values[GF_Z80_IR];
    if ((uint16_t)registers->values[GF_Z80_PC] != gf_bluemsx_next_instruction()) {
        core->pc = (uint16_t)registers->values[GF_Z80_PC];
        core->halted = false;
        unhooked_time = gf_bluemsx_now();
    }
    gf_bluemsx_flow_after_change();
    return true;
}
