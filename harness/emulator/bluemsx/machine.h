/* The running core as the parts of the tap read it: its clock, its memory and its banks. A process has one.
 */
#pragma once

#include "cpu/z80/z80.h"
#include "emulator/bluemsx/layout.h"
#include "emulator/libretro/host.h"

typedef struct {
    GfRetro *retro;
    GfEvents *events;
    BlueLayout layout;
    GfZ80Memory memory;   /* what the CPU would read */
    uint64_t frame_start; /* the cycle at which the last frame ended */
    /* Stops and breakpoints count cycles from here: the start of a call, or of the frame. It moves only once
       the core has returned, one instruction after `frame_start`. */
    uint64_t cycle_origin;
    /* The last address read while the core's count of instructions was even, and while it was odd. The core
       counts an instruction just after it has fetched its first byte. */
    uint16_t last_reads[2];
} BlueMachine;

extern BlueMachine gf_bluemsx;

/* Call before any hook is installed. `bank_size` is 0 unless the cartridge is a MegaROM. */
void gf_bluemsx_machine_open(GfRetro *retro, const BlueLayout *layout, uint32_t bank_size);
void gf_bluemsx_machine_close(void);

/* CPU cycles. Unlike the core's clock they never wrap, as long as they are read in each frame. */
uint64_t gf_bluemsx_now(void);
/* The cycle of a recent time on the core's clock. */
uint64_t gf_bluemsx_cycle_of(uint32_t time);
void gf_bluemsx_wind_clock_back(uint32_t time);

static inline uint32_t gf_bluemsx_cycles_since_origin(void) {
    return (uint32_t)(gf_bluemsx_now() - gf_bluemsx.cycle_origin);
}

enum { BLUE_NO_BANK = -1 };

/* The bank that the CPU sees at an address, or BLUE_NO_BANK. */
int gf_bluemsx_bank_at(uint16_t address);
/* A code address with its bank, as events have it. */
uint32_t gf_bluemsx_locate(uint16_t address);
/* The same for the instruction that is reading or writing. */
uint32_t gf_bluemsx_current_instruction(void);

/* The program counter, but past a halt, on which the core stays. It has no bank. */
uint16_t gf_bluemsx_next_instruction(void);

/* The primary slot that the CPU sees at an address. machine.ini.in says what is in each. */
enum { BLUE_BIOS_SLOT = 0, BLUE_CARTRIDGE_SLOT = 1 };
int gf_bluemsx_slot_at(uint16_t address);

/* Sends a fault that has happened just now. */
void gf_bluemsx_report(GfFault fault);
