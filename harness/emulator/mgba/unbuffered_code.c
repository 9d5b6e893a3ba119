#include "emulator/mgba/unbuffered_code.h"

#include <string.h>

#include "emulator/mgba/look_alikes.h"

MgbaUnbufferedRun gf_mgba_unbuffered_runs[MGBA_UNBUFFERED_RUNS];

void gf_mgba_forget_unbuffered_runs(void) {
    memset(gf_mgba_unbuffered_runs, 0, sizeof gf_mgba_unbuffered_runs);
}

int32_t gf_mgba_count_shifts(ArmCode code, uint32_t first, uint32_t end) {
    bool thumb = first & ARM_THUMB_BIT;
    uint32_t address = gf_arm_address_of(first);
    /* A debugger has moved the CPU. */
    if (end - address > MGBA_LONGEST_BLOCK)
        return 0;
    int32_t shifts = 0;
    for (; address < end; address += gf_arm_instruction_size(thumb))
        shifts += gf_arm_shifts_by_register(gf_arm_opcode(code, address, thumb), thumb);
    return shifts;
}

void gf_mgba_decode_unbuffered_run(MgbaUnbufferedRun *run, uint32_t first, uint32_t last) {
    ArmCode code = gf_mgba_code(gf_mgba.cpu);
    bool thumb = first & ARM_THUMB_BIT;
    bool loads_pc = gf_arm_loads_pc(gf_arm_opcode(code, last, thumb), thumb);
    *run = (MgbaUnbufferedRun){first, last, gf_mgba_count_shifts(code, first, last) - loads_pc};
}
