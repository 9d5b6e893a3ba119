#include "emulator/bluemsx/machine.h"

#include <string.h>

#include "base/memory.h"
#include "console/msx/faults.h"
#include "console/msx/msx.h"

enum { CARTRIDGE_START = 0x4000, CARTRIDGE_END = 0xC000, NOT_IN_ROM = -1 };

typedef struct {
    const uint8_t *data;
    long offset; /* of its bytes in the ROM */
} SeenPage;

BlueMachine gf_bluemsx;

static uint64_t ticks; /* the core's clock when it was last read, without its wrap */
static struct {
    uint32_t bank_size;
    SeenPage *seen; /* an stb_ds array */
} cartridge;

void gf_bluemsx_machine_open(GfRetro *retro, const BlueLayout *layout, uint32_t bank_size) {
    gf_bluemsx = (BlueMachine){retro, &retro->events, *layout, .memory = {layout->cpu->read_memory, NULL}};
    ticks = 0;
    cartridge.bank_size = bank_size;
}

void gf_bluemsx_machine_close(void) {
    arrfree(cartridge.seen);
}

uint64_t gf_bluemsx_cycle_of(uint32_t time) {
    uint32_t now = gf_bluemsx.layout.cpu->time;
    ticks += (uint32_t)(now - ticks);
    return (ticks - (uint32_t)(now - time)) / BLUE_TICKS_PER_CYCLE;
}

uint64_t gf_bluemsx_now(void) {
    return gf_bluemsx_cycle_of(gf_bluemsx.layout.cpu->time);
}

void gf_bluemsx_wind_clock_back(uint32_t time) {
    BlueCpu *cpu = gf_bluemsx.layout.cpu;
    gf_bluemsx_now();
    ticks -= cpu->time - time;
    cpu->time = time;
}

/* The core's mappers keep the ROM to themselves, so a page is recognised by its bytes. */
static long offset_in_rom(const uint8_t *page) {
    for (ptrdiff_t i = 0; i < arrlen(cartridge.seen); i++)
        if (cartridge.seen[i].data == page)
            return cartridge.seen[i].offset;
    const GfRom *rom = gf_bluemsx.retro->run.rom;
    long offset = NOT_IN_ROM;
    for (size_t at = 0; offset == NOT_IN_ROM && at < rom->size; at += BLUE_PAGE_SIZE)
        if (memcmp(page, rom->data + at, GF_MIN(rom->size - at, (size_t)BLUE_PAGE_SIZE)) == 0)
            offset = (long)at;
    arrput(cartridge.seen, ((SeenPage){page, offset}));
    return offset;
}

int gf_bluemsx_bank_at(uint16_t address) {
    const BluePage *page = &gf_bluemsx.layout.pages[address / BLUE_PAGE_SIZE];
    if (address < CARTRIDGE_START || address >= CARTRIDGE_END || page->writable || !page->data)
        return BLUE_NO_BANK;
    long offset = offset_in_rom(page->data);
    if (offset == NOT_IN_ROM)
        return GF_MSX_FIRMWARE_BANK;
    return cartridge.bank_size ? (int)(offset / cartridge.bank_size) : BLUE_NO_BANK;
}

uint32_t gf_bluemsx_locate(uint16_t address) {
    int bank = gf_bluemsx_bank_at(address);
    if (bank == BLUE_NO_BANK)
        return address;
    /* As in symbol files, no bank is added where the CPU sees what it would in a plain ROM. */
    if (cartridge.bank_size && bank == (int)((address - CARTRIDGE_START) / cartridge.bank_size))
        return address;
    return gf_z80_in_bank((uint32_t)bank, address);
}

uint32_t gf_bluemsx_current_instruction(void) {
    const BlueCpu *cpu = gf_bluemsx.layout.cpu;
    uint16_t start = gf_bluemsx.last_reads[(cpu->instructions - 1) % 2], pc = cpu->registers.pc;
    /* An interrupt fetches nothing before it stores the program counter. */
    bool is_instruction = (uint16_t)(pc - start - 1) < GF_Z80_LONGEST;
    return gf_bluemsx_locate(is_instruction ? start : pc);
}

uint16_t gf_bluemsx_next_instruction(void) {
    const BlueRegisters *registers = &gf_bluemsx.layout.cpu->registers;
    return (uint16_t)(registers->halted ? registers->pc + 1 : registers->pc);
}

int gf_bluemsx_slot_at(uint16_t address) {
    enum { SLOT_PORT = 0xA8 };
    return gf_bluemsx.layout.cpu->read_port(NULL, SLOT_PORT) >> address / GF_MSX_PAGE_SIZE * 2 & 3;
}

void gf_bluemsx_report(GfFault fault) {
    if (!gf_events_is_repeat(gf_bluemsx.events, fault.kind, fault.instruction))
        gf_events_fault(gf_bluemsx.events, gf_bluemsx_now(), &fault);
}
