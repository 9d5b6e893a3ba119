#include "emulator/gpgx/faults.h"

#include "cpu/m68000/instructions.h"
#include "emulator/gpgx/emit.h"

uint32_t gf_gpgx_accessing_instruction(void) {
    M68000 cpu = gpgx_m68000();
    return gf_m68000_instruction_before(&cpu, gpgx_pc(), gf_gpgx_cpu.control->opcode);
}

void gf_gpgx_report(const GfFault *fault) {
    gf_events_fault(gf_gpgx_trace.events, gf_gpgx_claim_time_in_frame(), fault);
}

void gf_gpgx_report_address_error(uint32_t instruction) {
    const GpgxAddressError *error = gf_gpgx_cpu.address_error;
    gf_gpgx_report(&(GfFault){.kind = GF_CRASH_ADDRESS_ERROR,
                              .instruction = instruction,
                              .access = error->is_read ? GF_ACCESS_READ : GF_ACCESS_WRITE,
                              .address = error->address & M68000_ADDRESS_MASK,
                              .size = 2});
}

bool gf_gpgx_is_repeat(GfFaultKind kind, uint32_t instruction) {
    return gf_events_is_repeat(gf_gpgx_trace.events, kind, instruction);
}
