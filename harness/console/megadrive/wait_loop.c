#include "console/megadrive/wait_loop.h"

#include "base/bytes.h"
#include "console/megadrive/bus.h"
#include "cpu/m68000/polling.h"

/* Bytes before a loop in which its addresses may have been loaded. Branches there are ignored. */
enum { LOOK_BACK = 512 };

static GfCode loop_code;

static uint16_t read_word(uint32_t address) {
    uint32_t offset = address - loop_code.address;
    return offset < loop_code.size - 1 ? gf_be16(loop_code.bytes + offset) : 0;
}

/* A register that no constant has been put in may point anywhere, so it is taken to point at a device. */
static void find_addresses(const M68000 *cpu, uint32_t head, uint32_t *registers) {
    enum { LEA_LONG = 0x41F9, LEA_SHORT = 0x41F8, MOVEA_LONG = 0x207C, REGISTER_BITS = 0x0E00 };
    for (int i = M68000_A0; i < M68000_SP; i++)
        registers[i] = MEGADRIVE_IO;
    for (uint32_t address = head > LOOK_BACK ? head - LOOK_BACK : 0; address < head; address += 2) {
        uint16_t opcode = read_word(address), form = opcode & ~REGISTER_BITS;
        uint32_t *loaded = &registers[M68000_A0 + (opcode >> 9 & 7)];
        if (form == LEA_LONG || form == MOVEA_LONG)
            *loaded = m68000_read_long(cpu, address + 2);
        else if (form == LEA_SHORT)
            *loaded = (uint32_t)(int16_t)read_word(address + 2);
    }
    registers[M68000_SP] = MEGADRIVE_RAM + MEGADRIVE_RAM_SIZE / 2;
}

bool gf_md_is_wait_loop(GfCode code, uint32_t head_pointer, uint32_t tail) {
    loop_code = code;
    uint32_t registers[M68000_GENERAL_REGISTERS] = {0};
    M68000 cpu = {&gf_md_bus, registers, read_word, .takes_vblank = true};
    find_addresses(&cpu, head_pointer, registers);
    return gf_m68000_judge_loop(&cpu, (M68000Loop){.head = head_pointer, .tail = tail}) == GF_LOOP_WAITS;
}
