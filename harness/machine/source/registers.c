/* A register by its name. */
#include <goldframe/source.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/text.h"
#include "machine/machine.h"

/* Other names that a CPU's manual has for a register, or for one byte of it. */
static const struct {
    const GfCpu *cpu;
    const char *name, *holder;
    int shift;
    uint32_t mask;
} other_names[] = {
    {&gf_cpu_arm, "r13", "sp", 0, UINT32_MAX}, {&gf_cpu_arm, "r14", "lr", 0, UINT32_MAX},
    {&gf_cpu_arm, "r15", "pc", 0, UINT32_MAX}, {&gf_cpu_m68000, "a7", "sp", 0, UINT32_MAX},
    {&gf_cpu_z80, "a", "af", 8, UINT8_MAX},    {&gf_cpu_z80, "f", "af", 0, UINT8_MAX},
    {&gf_cpu_z80, "b", "bc", 8, UINT8_MAX},    {&gf_cpu_z80, "c", "bc", 0, UINT8_MAX},
    {&gf_cpu_z80, "d", "de", 8, UINT8_MAX},    {&gf_cpu_z80, "e", "de", 0, UINT8_MAX},
    {&gf_cpu_z80, "h", "hl", 8, UINT8_MAX},    {&gf_cpu_z80, "l", "hl", 0, UINT8_MAX},
    {&gf_cpu_z80, "i", "ir", 8, UINT8_MAX},    {&gf_cpu_z80, "r", "ir", 0, UINT8_MAX},
};

bool gf_register(GfMachine *machine, const char *name, uint32_t *value, GfError *error) {
    GfRegisters registers;
    if (!gf_machine_registers(machine, &registers, error))
        return false;
    const GfCpu *cpu = gf_main_cpu(gf_machine_console(machine));
    for (size_t i = 0; i < GF_COUNT(other_names); i++) {
        if (other_names[i].cpu != cpu || strcasecmp(other_names[i].name, name) != 0)
            continue;
        uint32_t whole = registers.values[gf_index_of(cpu->registers, other_names[i].holder)];
        *value = whole >> other_names[i].shift & other_names[i].mask;
        return true;
    }
    int position = gf_index_of(cpu->registers, name);
    if (position < 0)
        return gf_error_unknown(error, "register", name, cpu->registers);
    *value = registers.values[position];
    return true;
}
