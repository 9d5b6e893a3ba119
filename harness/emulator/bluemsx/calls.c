#include "emulator/bluemsx/calls.h"

#include <setjmp.h>

#include "cpu/z80/registers.h"
#include "emulator/bluemsx/debugging.h"
#include "emulator/bluemsx/flow.h"
#include "emulator/bluemsx/hooks.h"
#include "emulator/bluemsx/machine.h"
#include "emulator/bluemsx/notices.h"

/* It lies among the BIOS's variables, where no code is. */
enum { RETURN_ADDRESS = 0xFFFC };

static struct {
    const GfCall *request;
    GfCallResult *result;
    uint32_t engine_time; /* up to which the command engine has been given ticks */
    jmp_buf end;
} call;

/* A function may wait for a command, so the engine works on. */
static void feed_engine(void) {
    BlueEngine *engine = gf_bluemsx.layout.vdp->engine;
    uint32_t now = gf_bluemsx.layout.cpu->time;
    if (engine->status & BLUE_ENGINE_BUSY)
        engine->spare_ticks += (int)(now - call.engine_time);
    call.engine_time = now;
}

static bool has_ended(const BlueRegisters *registers, GfCallResult *result) {
    result->cycles = gf_bluemsx_cycles_since_origin();
    if (gf_bluemsx.events->crashes)
        result->end = GF_CALL_CRASHED;
    else if (registers->pc == RETURN_ADDRESS)
        result->end = GF_CALL_RETURNED;
    else if (registers->halted || result->cycles >= call.request->most_cycles)
        result->end = GF_CALL_ENDLESS;
    else
        return false;
    return true;
}

/* The core's own way out of its loop would run one more instruction. */
static void end_instruction(void) {
    BlueRegisters *registers = &gf_bluemsx.layout.cpu->registers;
    registers->iff1 = registers->iff2 = 0;
    feed_engine();
    if (has_ended(registers, call.result))
        longjmp(call.end, 1);
}

static void run_function(void) {
    BlueCpu *cpu = gf_bluemsx.layout.cpu;
    cpu->stops = false;
    gf_bluemsx_subscribe(BLUE_INSTRUCTION_ENDED, end_instruction);
    if (setjmp(call.end) == 0)
        gf_bluemsx.layout.board->run(cpu);
    gf_bluemsx_unsubscribe(BLUE_INSTRUCTION_ENDED, end_instruction);
}

bool gf_bluemsx_prepare_call(GfEmulator *emulator, GfCall *request, GfError *error) {
    request->return_address = RETURN_ADDRESS;
    return gf_bluemsx_registers(emulator, &request->registers, error);
}

bool gf_bluemsx_call(GfEmulator *emulator, const GfCall *request, GfCallResult *result, GfError *error) {
    BlueCpu *cpu = gf_bluemsx.layout.cpu;
    const BlueCpu before = *cpu;
    call.request = request;
    call.result = result;
    call.engine_time = cpu->time;
    gf_bluemsx_flow_begin_call();
    gf_bluemsx_hold_time(true);
    gf_bluemsx.cycle_origin = gf_bluemsx_now();
    cpu->registers = (BlueRegisters){.pc = (uint16_t)request->registers.values[GF_Z80_PC],
                                     .interrupt_mode = before.registers.interrupt_mode};
    gf_bluemsx_set_registers(emulator, &request->registers, error);
    run_function();
    gf_bluemsx_registers(emulator, &result->registers, error);
    gf_bluemsx_end_frame_or_call();
    gf_bluemsx_notices_after_call();
    gf_bluemsx_flow_end_call();
    gf_events_end_frame(gf_bluemsx.events);
    gf_bluemsx_hold_time(false);
    cpu->registers = before.registers;
    cpu->instructions = before.instructions;
    cpu->cache_page = before.cache_page;
    cpu->vdp_time = before.vdp_time;
    cpu->stops = before.stops;
    return true;
}
