#include <string.h>

#include "base/memory.h"
#include "emulator/bluemsx/tap_parts.h"

enum {
    VDP_PORTS = 0x98,
    KEYBOARD_PORT = 0xA9,
    KEYBOARD_ROW_PORT = 0xAA,
    INTERRUPT_HANDLER = 0x38,
    RST_38 = 0xFF
};
enum { CARTRIDGE_START = 0x4000, CARTRIDGE_END = 0xC000, FIRMWARE_BANK = 0xFF, NOT_IN_ROM = -1 };

typedef struct {
    const uint8_t *data;
    long offset; /* of its bytes in the ROM */
} SeenPage;

BlueTap gf_blue;

static struct {
    uint32_t bank_size;
    SeenPage *seen; /* an stb_ds array */
    void (*set_timeout)(void *cpu, uint32_t time);
    uint32_t timeout; /* the core's own, while the CPU's is kept in the past */
    bool is_starting, label_is_fresh;
    GfMsxDebugPort debug_port;
    bool is_alarmed[GF_MSX_ADDRESSES];
} tap;

uint8_t gf_bluemsx_peek(uint16_t address) {
    return gf_blue.core.read_memory(NULL, address);
}

static uint16_t peek_word(uint16_t address) {
    return (uint16_t)(gf_bluemsx_peek(address) | gf_bluemsx_peek(address + 1) << 8);
}

uint64_t gf_blue_now(void) {
    gf_blue.ticks += (uint32_t)(gf_blue.layout.cpu->time - gf_blue.ticks);
    return gf_blue.ticks / BLUE_TICKS_PER_CYCLE;
}

/* The core's mappers keep the ROM to themselves, so a page is recognised by its bytes. */
static long offset_in_rom(const uint8_t *page) {
    for (ptrdiff_t i = 0; i < arrlen(tap.seen); i++)
        if (tap.seen[i].data == page)
            return tap.seen[i].offset;
    const GfRom *rom = gf_blue.retro->run.rom;
    long offset = NOT_IN_ROM;
    for (size_t at = 0; offset == NOT_IN_ROM && at < rom->size; at += BLUE_PAGE_SIZE)
        if (memcmp(page, rom->data + at, GF_MIN(rom->size - at, (size_t)BLUE_PAGE_SIZE)) == 0)
            offset = (long)at;
    arrput(tap.seen, ((SeenPage){page, offset}));
    return offset;
}

/* The bank that the CPU sees at an address of the cartridge's, or -1 where there are no banks. */
static int bank_at(uint16_t address) {
    const BluePage *page = &gf_blue.layout.pages[address / BLUE_PAGE_SIZE];
    if (address < CARTRIDGE_START || address >= CARTRIDGE_END || page->writable || !page->data)
        return -1;
    long offset = offset_in_rom(page->data);
    return offset == NOT_IN_ROM ? FIRMWARE_BANK : tap.bank_size ? (int)(offset / tap.bank_size) : -1;
}

uint32_t gf_blue_locate(uint16_t address) {
    int bank = bank_at(address);
    bool is_at_own_place = tap.bank_size && bank == (int)((address - CARTRIDGE_START) / tap.bank_size);
    return bank < 0 || is_at_own_place ? address : (uint32_t)bank << 16 | address;
}

static void arrive(uint16_t address) {
    GfEvents *events = gf_blue.events;
    uint16_t caller = peek_word(gf_blue.layout.cpu->registers.sp) - 1;
    if (address == 0 && !tap.is_starting)
        gf_events_crash(events, gf_blue_now(), GF_CRASH_RESET, 0);
    /* An empty slot and unused ROM read 0xFF, which is a call of the interrupt handler. */
    if (address == INTERRUPT_HANDLER && peek_word(caller) == (RST_38 << 8 | RST_38))
        gf_events_crash(events, gf_blue_now(), GF_CRASH_BAD_JUMP, gf_blue_locate(caller));
    tap.is_starting = false;
    gf_events_arrive(events, gf_blue_now(), gf_blue_locate(address));
    if (bank_at(address) > 0)
        gf_events_arrive(events, gf_blue_now(), (uint32_t)bank_at(address) << 16 | address);
}

static uint8_t read_memory(void *ref, uint16_t address) {
    if (tap.is_alarmed[address] && gf_blue.layout.cpu->registers.pc == (uint16_t)(address + 1))
        arrive(address);
    return gf_blue.core.read_memory(ref, address);
}

static void write_memory(void *ref, uint16_t address, uint8_t value) {
    tap.label_is_fresh |= address == GF_MSX_LABEL_POINTER;
    gf_blue.core.write_memory(ref, address, value);
}

static void mark_section(uint8_t port, bool is_write, uint8_t value) {
    if (!gf_blue.wants || (port != GF_MSX_SECTION_PORT && port != GF_MSX_FRAME_PORT))
        return;
    char label[GF_MSX_LONGEST_LABEL + 1] = "";
    for (int i = 0; i < GF_MSX_LONGEST_LABEL; i++)
        label[i] = (char)gf_bluemsx_peek((uint16_t)(peek_word(GF_MSX_LABEL_POINTER) + i));
    GfMsxMarker marker = gf_msx_marker(port, is_write, value, tap.label_is_fresh ? label : NULL);
    tap.label_is_fresh = false;
    gf_events_text(gf_blue.events, marker.kind, gf_blue_now(), marker.name);
}

/* Keys come in here, because the core binds no host key to CODE. */
static uint8_t read_port(void *ref, uint16_t address) {
    uint8_t port = (uint8_t)address, value = gf_blue.core.read_port(ref, address);
    if (port == KEYBOARD_PORT)
        return value &
               ~gf_blue.retro->input.keys[gf_blue.core.read_port(ref, KEYBOARD_ROW_PORT) % GF_KEY_ROWS];
    mark_section(port, false, gf_blue.layout.cpu->registers.af >> 8);
    gf_blue_video_check_engine();
    return value;
}

static void write_port(void *ref, uint16_t address, uint8_t value) {
    uint8_t port = (uint8_t)address;
    if (port == GF_MSX_DEBUG_MODE_PORT || port == GF_MSX_DEBUG_DATA_PORT)
        gf_msx_debug_write(&tap.debug_port, port, value, gf_blue_now());
    mark_section(port, true, value);
    if ((port & ~3) == VDP_PORTS && gf_blue.wants & GF_TRACE_VIDEO)
        gf_blue_video_write(ref, address, value);
    else
        gf_blue.core.write_port(ref, address, value);
}

static bool follows_cpu(void) {
    return gf_blue.wants & (GF_TRACE_FLOW | GF_TRACE_LOAD);
}

/* A timeout that has always passed has the core call on_timeout before every instruction. */
static void set_timeout(void *cpu, uint32_t time) {
    tap.timeout = time;
    tap.set_timeout(cpu, follows_cpu() ? gf_blue.layout.cpu->time : time);
}

static void end_frame(uint32_t due) {
    gf_blue_now();
    gf_blue.frame_end = (gf_blue.ticks - (uint32_t)(gf_blue.layout.cpu->time - due)) / BLUE_TICKS_PER_CYCLE;
    gf_blue_video_end_write();
    if (gf_blue.wants)
        gf_events_add(gf_blue.events, (GfEvent){.time = gf_blue.frame_end, .kind = GF_EVENT_FRAME});
}

static void on_timeout(void *ref) {
    BlueCpu *cpu = gf_blue.layout.cpu;
    if (follows_cpu())
        gf_blue_flow_finish();
    uint32_t due = tap.timeout;
    if ((int32_t)(due - cpu->time) <= 0) {
        gf_blue.core.on_timeout(ref);
        gf_blue_video_check_engine();
        if (cpu->stops)
            end_frame(due);
    }
    /* A trace that starts after this frame needs to know the one instruction that is still to run in it. */
    if (follows_cpu() || cpu->stops)
        gf_blue_flow_prepare();
    if (follows_cpu() && !cpu->stops)
        gf_blue_flow_send();
}

static void print_line(void *user, const char *line) {
    gf_events_text(user, GF_EVENT_LOG, gf_blue_now(), line);
}

void gf_bluemsx_tap_open(GfRetro *retro, const BlueLayout *layout, uint32_t bank_size) {
    BlueCpu *cpu = layout->cpu;
    memset(&gf_blue, 0, sizeof gf_blue);
    gf_blue.retro = retro;
    gf_blue.events = &retro->events;
    gf_blue.layout = *layout;
    gf_blue.core = *cpu;
    memset(&tap, 0, sizeof tap);
    tap.bank_size = bank_size;
    tap.timeout = cpu->timeout;
    tap.set_timeout = layout->board->set_timeout;
    tap.debug_port = (GfMsxDebugPort){.print = print_line, .user = &retro->events};
    layout->board->set_timeout = set_timeout;
    cpu->read_memory = read_memory;
    cpu->read_port = read_port;
    cpu->write_port = write_port;
    cpu->on_timeout = on_timeout;
    gf_bluemsx_tap_watch(NULL, 0);
    gf_bluemsx_tap_restart();
}

void gf_bluemsx_tap_close(void) {
    arrfree(tap.seen);
    arrfree(gf_blue.interrupts);
    arrfree(gf_blue.held);
}

void gf_bluemsx_tap_after_frame(void) {
    const BlueRegisters *registers = &gf_blue.layout.cpu->registers;
    if (registers->halted && !registers->iff1)
        gf_events_crash(gf_blue.events, gf_blue_now(), GF_CRASH_ILLEGAL_INSTRUCTION,
                        gf_blue_locate(registers->pc));
    gf_msx_debug_pause(&tap.debug_port, gf_blue_now());
}

void gf_bluemsx_tap_restart(void) {
    tap.is_starting = gf_blue.layout.cpu->registers.pc == 0;
    gf_blue.has_last = false;
    gf_blue.frame_end = gf_blue_now();
    /* A state brings a timeout of its own. Calling the core's timers early does no harm. */
    tap.timeout = gf_blue.layout.cpu->time;
    gf_bluemsx_tap_trace(gf_blue.wants);
}

void gf_bluemsx_tap_trace(unsigned wants) {
    BlueCpu *cpu = gf_blue.layout.cpu;
    gf_blue.wants = wants;
    tap.label_is_fresh = false;
    cpu->write_memory = wants ? write_memory : gf_blue.core.write_memory;
    set_timeout(cpu, tap.timeout);
    gf_blue_video_start();
    if (wants)
        gf_blue_flow_start();
}

void gf_bluemsx_tap_watch(const uint32_t *addresses, size_t count) {
    gf_events_watch(gf_blue.events, addresses, count);
    memset(tap.is_alarmed, 0, sizeof tap.is_alarmed);
    tap.is_alarmed[0] = tap.is_alarmed[INTERRUPT_HANDLER] = true;
    for (size_t i = 0; i < count; i++)
        tap.is_alarmed[addresses[i] % GF_MSX_ADDRESSES] = true;
}
