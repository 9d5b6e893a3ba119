#include "emulator/gpgx/opcodes.h"

#include <string.h>

#include "base/memory.h"
#include "emulator/gpgx/live_cpu.h"

static struct {
    GpgxObserverSet of_opcode[M68000_OPCODES], of_every_opcode;
    GpgxHandler *opcode_wrappers; /* NULL for an opcode that has none */
} hooks;

GpgxHandler *gf_gpgx_original_handlers;

void gf_gpgx_opcodes_open(void) {
    memset(&hooks, 0, sizeof hooks);
    hooks.opcode_wrappers = gf_alloc(M68000_OPCODES, sizeof(GpgxHandler));
    gf_gpgx_original_handlers = gf_memdup(gf_gpgx_cpu.handlers, M68000_OPCODES * sizeof(GpgxHandler));
}

void gf_gpgx_opcodes_close(void) {
    free(hooks.opcode_wrappers);
    free(gf_gpgx_original_handlers);
}

static GpgxHandler unobserved_handler(uint16_t opcode) {
    GpgxHandler wrapper = hooks.opcode_wrappers[opcode];
    return wrapper ? wrapper : gf_gpgx_original_handlers[opcode];
}

static GpgxObserverSet observers_of(uint16_t opcode) {
    return hooks.of_opcode[opcode] | hooks.of_every_opcode;
}

/* An observer may move the CPU to another instruction, or make a later observer want this one. */
static void run_observed_instruction(void) {
    uint16_t opcode = gf_gpgx_cpu.control->opcode;
    GpgxObserverSet observers = 0;
    for (unsigned set = observers_of(opcode); set;) {
        unsigned first = set & -set;
        observers |= first;
        if (gpgx_first_observer(set)->before_instruction)
            gpgx_first_observer(set)->before_instruction(opcode, gpgx_instruction_address());
        opcode = gf_gpgx_cpu.control->opcode;
        set = observers_of(opcode) & -(first << 1);
    }
    uint32_t address = gpgx_instruction_address();
    unobserved_handler(opcode)();
    for (unsigned set = observers; set; set = gpgx_other_observers(set))
        if (gpgx_first_observer(set)->after_instruction)
            gpgx_first_observer(set)->after_instruction(opcode, address);
}

static void patch_opcode(uint16_t opcode) {
    gf_gpgx_cpu.handlers[opcode] =
        observers_of(opcode) ? run_observed_instruction : unobserved_handler(opcode);
}

void gf_gpgx_observe_opcode(GpgxObserverId id, uint16_t opcode, bool wanted) {
    gpgx_set_member(&hooks.of_opcode[opcode], id, wanted);
    patch_opcode(opcode);
}

void gf_gpgx_forget_opcodes(GpgxObserverId id) {
    for (int opcode = 0; opcode < M68000_OPCODES; opcode++)
        if (hooks.of_opcode[opcode] & 1U << id)
            gf_gpgx_observe_opcode(id, opcode, false);
}

void gf_gpgx_observe_every_opcode(GpgxObserverId id, bool wanted) {
    bool was_observed = hooks.of_every_opcode != 0;
    gpgx_set_member(&hooks.of_every_opcode, id, wanted);
    if (was_observed == (hooks.of_every_opcode != 0))
        return;
    for (int opcode = 0; opcode < M68000_OPCODES; opcode++)
        patch_opcode(opcode);
}

void gf_gpgx_wrap_opcode(uint16_t opcode, GpgxHandler wrapper) {
    hooks.opcode_wrappers[opcode] = wrapper;
    patch_opcode(opcode);
}
