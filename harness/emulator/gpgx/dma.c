#include "emulator/gpgx/dma.h"

#include "emulator/gpgx/emit.h"
#include "emulator/gpgx/faults.h"
#include "emulator/gpgx/hooks.h"
#include "emulator/gpgx/ports.h"

/* No instruction that writes to a port takes longer. */
enum { LONGEST_WRITE_CYCLES = 40 };

static GpgxObserverId observer;

/* The transfer that holds the CPU. The core runs its first part at once, up to the end of the line or the
   blank, and the rest where no hook sees it. So it ends with the CPU's next instruction or interrupt. */
typedef struct {
    bool is_active;
    VdpTransfer transfer;
    uint64_t start, first_part_end;
    uint32_t next;
    uint16_t next_opcode;
} Hold;

static Hold hold, games_hold;

static void report_transfer(VdpTransfer transfer, uint64_t start, uint64_t end) {
    GfVideoEvent event = {.kind = GF_VIDEO_TRANSFER,
                          .end = end,
                          .page = -1,
                          .bytes = vdp_transfer_bytes(transfer),
                          .name = gf_md_transfer_name(transfer)};
    if (gpgx_wants(GF_TRACE_VIDEO))
        gf_events_video(gf_gpgx_trace.events, start, event);
}

static GfDmaTarget target_of(VdpTransfer transfer) {
    switch (transfer.target) {
    case VDP_TO_VRAM:
        return GF_DMA_TO_VRAM;
    case VDP_TO_CRAM:
        return GF_DMA_TO_CRAM;
    case VDP_TO_VSRAM:
        return GF_DMA_TO_VSRAM;
    default:
        return GF_DMA_TO_NOTHING;
    }
}

/* Before the core runs it, while the calls in progress are those that started it. */
static void report_start(VdpTransfer transfer) {
    static const GfDmaKind kinds[] = {[VDP_DMA_FROM_CPU] = GF_DMA_TRANSFER,
                                      [VDP_DMA_FILL] = GF_DMA_FILL,
                                      [VDP_DMA_COPY] = GF_DMA_VRAM_COPY};
    /* Symbols know RAM by its last mirror. */
    uint32_t source =
        transfer.source >= MEGADRIVE_RAM_MIRRORS ? transfer.source | MEGADRIVE_RAM : transfer.source;
    /* The word that starts a fill has moved the address on from where the game aimed it. */
    uint16_t destination = transfer.address;
    if (transfer.kind == VDP_DMA_FILL)
        destination -= gf_gpgx_ports.now.registers[VDP_INCREMENT];
    GfEvent event = {
        .kind = GF_EVENT_DMA_SET_UP,
        .from = gf_gpgx_accessing_instruction(),
        .to = destination,
        .sp = transfer.kind == VDP_DMA_FILL ? GF_NO_DMA_SOURCE : source,
        .dma = {vdp_transfer_bytes(transfer), kinds[transfer.kind], .target = target_of(transfer)}};
    gf_gpgx_emit_bus_event(event);
    event.kind = GF_EVENT_DMA;
    gf_gpgx_emit_bus_event(event);
}

/* If only the writing instruction's own cycles have passed since the first part, that was all of it. */
static uint64_t held_until(void) {
    return gpgx_now() <= hold.first_part_end + LONGEST_WRITE_CYCLES ? hold.first_part_end : gpgx_now();
}

static void begin_hold(VdpTransfer transfer, uint64_t start) {
    hold.is_active = true;
    hold.transfer = transfer;
    hold.start = start;
    hold.first_part_end = gpgx_now();
    hold.next = gpgx_pc();
    hold.next_opcode = gf_gpgx_read_word(gpgx_pc());
    gf_gpgx_observe_opcode(observer, hold.next_opcode, true);
}

static void forget_hold(void) {
    hold.is_active = false;
    gf_gpgx_observe_opcode(observer, hold.next_opcode, false);
}

static void end_hold(void) {
    if (!hold.is_active)
        return;
    gf_gpgx_emit_stall(hold.start, held_until(), hold.next);
    report_transfer(hold.transfer, hold.start, held_until());
    forget_hold();
}

static void before_instruction(uint16_t opcode, uint32_t address) {
    (void)opcode, (void)address;
    end_hold();
}

static void before_interrupt(uint32_t vector) {
    (void)vector;
    end_hold();
}

static void trace_write(unsigned address, unsigned data) {
    uint64_t start = gpgx_now();
    int32_t clock = *gf_gpgx_cpu.clock;
    uint32_t port = address & VDP_PORT_MASK;
    bool can_start = port == VDP_DATA_PORT || port == VDP_CONTROL_PORT;
    VdpTransfer transfer = can_start ? gf_gpgx_ports.started : (VdpTransfer){0};
    if (transfer.kind != VDP_NO_DMA && gpgx_wants(GF_TRACE_BUS))
        report_start(transfer);
    gpgx_write_vdp_unhooked(address, data);

    if (transfer.kind == VDP_DMA_FROM_CPU) {
        end_hold();
        begin_hold(transfer, start);
        return;
    }
    /* Outside the blank, a write waits for room in the chip's queue of four. */
    if (port == VDP_DATA_PORT && clock != *gf_gpgx_cpu.clock)
        gf_gpgx_emit_stall(start, gpgx_now(), gpgx_pc());
    if (transfer.kind != VDP_NO_DMA) {
        uint32_t clocks =
            gf_md_transfer_clocks(&gf_gpgx_ports.now, transfer, clock, gf_gpgx_trace.frame_lines);
        report_transfer(transfer, start, start + clocks / VDP_CLOCKS_PER_CYCLE);
    }
}

void gf_gpgx_dma_open(void) {
    observer = gf_gpgx_subscribe(
        (GpgxObserver){.before_instruction = before_instruction, .before_interrupt = before_interrupt});
}

void gf_gpgx_dma_restart(void) {
    forget_hold();
}

void gf_gpgx_dma_start(void) {
    bool is_traced = gpgx_follows_cpu();
    gf_gpgx_observe_interrupts(observer, is_traced);
    gf_gpgx_wrap_vdp_writes(is_traced ? trace_write : NULL);
    if (!is_traced)
        forget_hold();
}

void gf_gpgx_dma_after_frame(void) {
    if (hold.is_active)
        gf_gpgx_emit_stall(hold.start, GF_MIN(held_until(), gf_gpgx_trace.frame_end), hold.next);
}

void gf_gpgx_dma_before_call(void) {
    games_hold = hold;
    forget_hold();
}

void gf_gpgx_dma_after_call(void) {
    forget_hold();
    hold = games_hold;
    gf_gpgx_observe_opcode(observer, hold.next_opcode, hold.is_active);
}
