/* Writes to the VDP's ports: KDebug's text and timer, the time for which the chip holds the CPU, and DMA. */
#include <string.h>

#include "base/memory.h"
#include "console/megadrive/transfers.h"
#include "tap_parts.h"

/* Registers that only emulators have. Text ends with a 0; if the timer comes instead, it names a section. */
enum { KDEBUG_TEXT = 30, KDEBUG_TIMER = 31, TIMER_START = 0x80, LONGEST_LINE = 1023 };
#define UNNAMED_SECTION "timer"

/* No instruction that writes to a port takes longer. */
enum { LONGEST_WRITE_CYCLES = 40 };

static struct {
    void (*write)(unsigned address, unsigned data); /* the core's */
    char text[LONGEST_LINE + 1];
    int text_length;
    VdpPorts vdp;

    /* The transfer that holds the CPU, if it has a name. The core runs the first part at once, up to the
       end of the line or the blank, and the rest unseen. So its end is the CPU's next instruction. */
    VdpTransfer held_by;
    uint64_t start, first_part_end;
    uint16_t next_opcode;
} ports;

static void send_text(GfEventKind kind) {
    ports.text[ports.text_length] = '\0';
    bool is_unnamed = kind != GF_EVENT_LOG && ports.text_length == 0;
    if (kind == GF_EVENT_LOG || gf_gpgx.wants)
        gf_events_text(gf_gpgx.events, kind, gpgx_now_in_frame(), is_unnamed ? UNNAMED_SECTION : ports.text);
    ports.text_length = 0;
}

static void write_kdebug(int number, uint8_t value) {
    if (number == KDEBUG_TIMER) {
        /* SGDK starts BlastEm's timer with both bits and stops it with neither. */
        send_text(value & TIMER_START ? GF_EVENT_SECTION_BEGIN : GF_EVENT_SECTION_END);
    } else if (value == '\0' || value == '\n') {
        if (ports.text_length > 0)
            send_text(GF_EVENT_LOG);
    } else {
        if (ports.text_length == LONGEST_LINE)
            send_text(GF_EVENT_LOG);
        ports.text[ports.text_length++] = (char)value;
    }
}

static void report_transfer(VdpTransfer transfer, uint64_t start, uint64_t end) {
    GfVideoEvent event = {
        .kind = GF_VIDEO_TRANSFER, .end = end, .page = -1, .bytes = transfer.bytes, .name = transfer.name};
    if (gf_gpgx.wants & GF_TRACE_VIDEO)
        gf_events_video(gf_gpgx.events, start, event);
}

/* If only the writing instruction's own cycles have passed since the first part, that was all of it. */
static uint64_t held_until(void) {
    return gpgx_now() <= ports.first_part_end + LONGEST_WRITE_CYCLES ? ports.first_part_end : gpgx_now();
}

static void forget_transfer(void) {
    ports.held_by.name = NULL;
    gf_gpgx_install(ports.next_opcode);
}

void gf_gpgx_ports_cpu_runs(void) {
    if (!ports.held_by.name)
        return;
    gf_gpgx_stall(ports.start, held_until());
    report_transfer(ports.held_by, ports.start, held_until());
    forget_transfer();
}

__attribute__((noinline)) static void write_traced(unsigned address, unsigned data) {
    uint64_t start = gpgx_now();
    uint32_t clock = *gf_gpgx.cpu.clock, port = address & VDP_PORT_MASK;
    VdpTransfer transfer = {0};
    if (port == VDP_DATA_PORT)
        transfer = gf_md_write_data(&ports.vdp);
    else if (port == VDP_CONTROL_PORT)
        transfer = gf_md_write_control(&ports.vdp, data);
    ports.write(address, data);

    if (transfer.holds_cpu) {
        gf_gpgx_ports_cpu_runs();
        ports.held_by = transfer;
        ports.start = start;
        ports.first_part_end = gpgx_now();
        ports.next_opcode = gf_gpgx_tap_word(gpgx_pc());
        gf_gpgx.cpu.handlers[ports.next_opcode] = gf_gpgx_guard;
        return;
    }
    /* Outside the blank, a write waits for room in the chip's queue of four. */
    if (port == VDP_DATA_PORT && clock != (uint32_t)*gf_gpgx.cpu.clock)
        gf_gpgx_stall(start, gpgx_now());
    if (transfer.name) {
        uint32_t clocks = gf_md_transfer_clocks(&ports.vdp, transfer, clock, gf_gpgx.frame_lines);
        report_transfer(transfer, start, start + clocks / VDP_CLOCKS_PER_CYCLE);
    }
}

static void write_word(unsigned address, unsigned data) {
    if ((address & VDP_PORT_MASK) == VDP_CONTROL_PORT && vdp_sets_register(data & 0xFFFF) &&
        vdp_register_number(data) >= KDEBUG_TEXT)
        write_kdebug(vdp_register_number(data), data);
    if (gf_gpgx.wants)
        write_traced(address, data);
    else
        ports.write(address, data);
}

void gf_gpgx_ports_restart(void) {
    ports.text_length = 0;
    forget_transfer();
}

void gf_gpgx_ports_start(const GfVideo *video) {
    if (!gf_gpgx.wants) {
        forget_transfer();
        return;
    }
    ports.vdp = (VdpPorts){0};
    memcpy(ports.vdp.registers, video->registers, VDP_REGISTERS);
}

/* Loading a state puts the core's own function back, and a change of watches its table. */
void gf_gpgx_ports_before_frame(void) {
    GpgxPage *page = &gf_gpgx.cpu.pages[VDP_PORTS >> 16];
    if (page->write16 != write_word) {
        ports.write = page->write16;
        page->write16 = write_word;
    }
    if (ports.held_by.name)
        gf_gpgx.cpu.handlers[ports.next_opcode] = gf_gpgx_guard;
}

void gf_gpgx_ports_after_frame(void) {
    if (ports.held_by.name)
        gf_gpgx_stall(ports.start, GF_MIN(held_until(), gf_gpgx.frame_end));
}
