#include "emulator/mgba/bios_calls.h"

#include "emulator/mgba/console_time.h"
#include "emulator/mgba/flow.h"
#include "emulator/mgba/waits.h"

static MgbaStream *const stream = &gf_mgba_stream;
static const MgbaHooks *const next = &gf_mgba_next[MGBA_BIOS_CALLS];

static void report(ArmBranchKind kind, uint32_t from, uint32_t to, uint32_t fetch_cycles) {
    MgbaSite site = {.block = stream->block, .from = from, .to = to};
    gf_mgba_set_site_kind(&site, kind);
    gf_mgba_report_branch(&site, gf_mgba_now() + fetch_cycles);
}

static void trace_call(MgbaCpu *cpu, int number, int immediate) {
    uint32_t call = gf_gba_bios_call(number), fetch_cycles = 1 + cpu->sequential_waits[cpu->thumb];
    stream->bios_calls[stream->activity.depth] = call;
    gf_mgba_note_bios_call(number);
    gf_mgba_time_bios_call(cpu);
    report(ARM_CALL, gf_mgba_this_instruction(cpu), call, fetch_cycles);

    gf_mgba_hide_branches(true);
    next->swi(cpu, immediate);
    gf_mgba_hide_branches(false);
    uint32_t to = gf_mgba_next_instruction(cpu);
    stream->block = to | cpu->thumb;
    gf_mgba_follow_cartridge_code(to, gf_mgba_clock(&gf_mgba) + fetch_cycles);
    /* The core does some calls at once, without running its BIOS. */
    if (to != ARM_VECTOR_SWI)
        report(ARM_RETURN, call, to, fetch_cycles);
}

static void on_swi(MgbaCpu *cpu, int immediate) {
    int number = gf_gba_swi_number(immediate, cpu->thumb);
    /* The core's BIOS makes calls of its own, which are none of the game's. */
    if (gf_mgba_traces_cpu() && cpu->code != gf_mgba.bios) {
        trace_call(cpu, number, immediate);
        return;
    }
    if (number == GBA_SWI_HALT || number == GBA_SWI_INTR_WAIT || number == GBA_SWI_VBLANK_INTR_WAIT)
        stream->bios_calls[0] = gf_gba_bios_call(number);
    next->swi(cpu, immediate);
}

void gf_mgba_follow_bios_calls(void) {
    static const MgbaHooks hooks = {.swi = on_swi};
    gf_mgba_subscribe(MGBA_BIOS_CALLS, &hooks);
}
