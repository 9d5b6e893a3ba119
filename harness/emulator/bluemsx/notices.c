#include "emulator/bluemsx/notices.h"

#include "console/msx/debug_port.h"
#include "console/msx/faults.h"
#include "emulator/bluemsx/hooks.h"
#include "emulator/bluemsx/machine.h"

enum { RESET_ADDRESS = 0, INTERRUPT_HANDLER = 0x38, RST_38 = 0xFF };

static bool is_starting; /* the CPU stands at the reset address by no fault of the game's */
static GfMsxDebugPort debug_port;
static uint16_t bios_errors[GF_MSX_BIOS_ERRORS];

static void check_restart(BlueAccess *fetch) {
    if (!is_starting)
        gf_events_crash(gf_bluemsx.events, gf_bluemsx_now(), GF_CRASH_RESET, fetch->address);
    is_starting = false;
}

/* An empty slot and unused ROM read 0xFF, which is a call of the interrupt handler. */
static void check_bad_jump(BlueAccess *fetch) {
    (void)fetch;
    uint16_t caller = gf_z80_peek_word(&gf_bluemsx.memory, gf_bluemsx.layout.cpu->registers.sp) - 1;
    if (gf_z80_peek_word(&gf_bluemsx.memory, caller) == (RST_38 << 8 | RST_38))
        gf_events_crash(gf_bluemsx.events, gf_bluemsx_now(), GF_CRASH_BAD_JUMP, gf_bluemsx_locate(caller));
}

static void check_bios_error(BlueAccess *fetch) {
    if (gf_bluemsx_slot_at(fetch->address) != BLUE_BIOS_SLOT)
        return;
    for (int screen = 0; screen < GF_MSX_BIOS_ERRORS; screen++)
        if (bios_errors[screen] == fetch->address)
            gf_bluemsx_report(gf_msx_bios_error(fetch->address, screen));
}

static void await_bios_errors(void) {
    uint8_t bios[GF_MSX_PAGE_SIZE];
    for (size_t address = 0; address < sizeof bios; address++)
        bios[address] = gf_z80_peek(&gf_bluemsx.memory, (uint16_t)address);
    for (int screen = 0; screen < GF_MSX_BIOS_ERRORS; screen++) {
        uint16_t address = bios_errors[screen] = gf_msx_find_bios_error(bios, screen);
        if (address)
            gf_bluemsx_subscribe_access(BLUE_FETCH, address, address, check_bios_error);
    }
}

static void check_arrival(BlueAccess *fetch) {
    gf_events_arrive(gf_bluemsx.events, gf_bluemsx_now(), gf_bluemsx_locate(fetch->address));
    /* A symbol may name its bank even where an event would not. */
    int bank = gf_bluemsx_bank_at(fetch->address);
    if (bank > 0)
        gf_events_arrive(gf_bluemsx.events, gf_bluemsx_now(), gf_z80_in_bank((uint32_t)bank, fetch->address));
}

static void print_byte(BlueAccess *write) {
    gf_msx_debug_write(&debug_port, write->address, write->value, gf_bluemsx_now());
}

static void print_line(void *events, const char *line) {
    gf_events_text(events, GF_EVENT_LOG, gf_bluemsx_now(), line);
}

void gf_bluemsx_notices_open(void) {
    debug_port = (GfMsxDebugPort){.print = print_line, .user = gf_bluemsx.events};
    gf_bluemsx_subscribe_access(BLUE_FETCH, RESET_ADDRESS, RESET_ADDRESS, check_restart);
    gf_bluemsx_subscribe_access(BLUE_FETCH, INTERRUPT_HANDLER, INTERRUPT_HANDLER, check_bad_jump);
    gf_bluemsx_subscribe_access(BLUE_PORT_WRITE, GF_MSX_DEBUG_MODE_PORT, GF_MSX_DEBUG_DATA_PORT, print_byte);
    await_bios_errors();
}

void gf_bluemsx_notices_restart(void) {
    is_starting = gf_bluemsx.layout.cpu->registers.pc == RESET_ADDRESS;
}

void gf_bluemsx_notices_after_frame(void) {
    const BlueRegisters *registers = &gf_bluemsx.layout.cpu->registers;
    if (registers->halted && !registers->iff1)
        gf_events_crash(gf_bluemsx.events, gf_bluemsx_now(), GF_CRASH_HANG, gf_bluemsx_locate(registers->pc));
    gf_msx_debug_pause(&debug_port, gf_bluemsx_now());
}

void gf_bluemsx_notices_after_call(void) {
    gf_msx_debug_pause(&debug_port, gf_bluemsx_now());
}

void gf_bluemsx_notices_watch(const uint32_t *addresses, size_t count) {
    gf_events_watch(gf_bluemsx.events, addresses, count);
    gf_bluemsx_unsubscribe_access(check_arrival);
    for (size_t i = 0; i < count; i++)
        gf_bluemsx_subscribe_access(BLUE_FETCH, (uint16_t)addresses[i], (uint16_t)addresses[i],
                                    check_arrival);
}
