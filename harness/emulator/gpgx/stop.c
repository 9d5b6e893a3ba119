#include "emulator/gpgx/stop.h"

#include <string.h>

#include "emulator/gpgx/emit.h"
#include "emulator/gpgx/flow.h"
#include "emulator/gpgx/hooks.h"

static struct {
    GpgxObserverId observer;
    GfStop *next;
    bool is_paused;    /* so the core's PC is past the opcode */
    uint64_t moved_at; /* when a hook last changed the PC */
} stops;

uint64_t gf_gpgx_hook_calls;

bool gf_gpgx_stop_is_set(void) {
    return gf_stop_is_set(stops.next);
}

void gf_gpgx_stop_follow(void) {
    gf_gpgx_hook_calls++;
    gf_gpgx_observe_every_opcode(stops.observer, gf_gpgx_stop_is_set());
}

void gf_gpgx_pause(void) {
    gf_events_flush(gf_gpgx_trace.events);
    stops.is_paused = true;
}

void gf_gpgx_unpause(void) {
    stops.is_paused = false;
    gf_gpgx_cpu.control->opcode = gf_gpgx_read_word(gpgx_instruction_address());
    gf_gpgx_stop_follow();
}

bool gf_gpgx_was_moved(void) {
    return stops.moved_at == gpgx_now();
}

static void before_instruction(uint16_t opcode, uint32_t address) {
    (void)opcode, (void)address;
    stops.moved_at = UINT64_MAX;
    if (gf_gpgx_stop_is_set() && gpgx_cycle_in_frame() < stops.next->cycle)
        return;
    gf_gpgx_pause();
    gf_stop_reach(stops.next, gpgx_cycle_in_frame());
    gf_gpgx_unpause();
}

void gf_gpgx_stop_open(GfStop *stop) {
    stops.next = stop;
    stops.is_paused = false;
    stops.moved_at = UINT64_MAX;
    stops.observer = gf_gpgx_subscribe((GpgxObserver){.before_instruction = before_instruction});
}

GfRegisters gf_gpgx_registers(void) {
    GfRegisters registers = gf_gpgx_read_registers(&gf_gpgx_cpu);
    if (stops.is_paused)
        registers.values[M68000_PC] = gpgx_instruction_address();
    return registers;
}

void gf_gpgx_set_registers(const GfRegisters *registers) {
    uint32_t from = gf_gpgx_registers().values[M68000_PC], core_pc = gf_gpgx_cpu.registers->pc;
    gf_gpgx_write_registers(&gf_gpgx_cpu, registers);
    if (gpgx_pc() == from) {
        gf_gpgx_cpu.registers->pc = core_pc;
        return;
    }
    gf_gpgx_cpu.control->stopped &= ~GPGX_STOPPED;
    gf_gpgx_flow_moved(from);
    if (!stops.is_paused)
        return;
    gf_gpgx_cpu.registers->pc += 2;
    stops.moved_at = gpgx_now();
}
