#include "emulator/mgba/transfers.h"

#include "emulator/mgba/dma_trace.h"
#include "emulator/mgba/ram.h"
#include "emulator/mgba/stream.h"

enum { DMA_REGISTERS_SIZE = GBA_DMA_CHANNELS * GBA_DMA_STRIDE, LONGEST_DMA = 0x4000, LONGEST_DMA3 = 0x10000 };

/* As the game wrote them. The core's own copy lacks the addresses that it finds invalid. */
static uint8_t dma_registers[DMA_REGISTERS_SIZE];

static void check_transfer(MgbaCulprit culprit, GbaTransfer transfer) {
    gf_mgba_check_access_by(culprit, (GbaAccess){GF_ACCESS_READ, transfer.source, transfer.source_unit, 0});
    gf_mgba_ram_check_transfer(culprit, transfer);
    /* What else is wrong with a store depends on its value, and shows on the bus. */
    if (transfer.destination < GBA_EWRAM || transfer.destination % transfer.destination_unit != 0)
        gf_mgba_check_access_by(
            culprit, (GbaAccess){GF_ACCESS_WRITE, transfer.destination, transfer.destination_unit, 0});
}

static const uint8_t *dma_register(unsigned channel, unsigned of_channel_0) {
    return dma_registers + channel * GBA_DMA_STRIDE + (of_channel_0 - GBA_DMA0SAD);
}

/* A FIFO asks for samples only while timer 0 or 1 empties it. */
static bool sound_is_playing(void) {
    enum { SOUND_ON = 1 << 7, TIMER_ON = 1 << 7 };
    const uint8_t *io = gf_mgba.io;
    return io[GBA_SOUNDCNT_X] & SOUND_ON && (io[GBA_TM0CNT_H] | io[GBA_TM1CNT_H]) & TIMER_ON;
}

static GbaTransfer dma_transfer(unsigned channel, unsigned control) {
    uint32_t unit = control & GBA_DMA_WORDS || gf_gba_dma_feeds_sound(channel, control) ? 4 : 2;
    uint32_t longest = channel == 3 ? LONGEST_DMA3 : LONGEST_DMA;
    uint32_t count = (gf_le16(dma_register(channel, GBA_DMA0CNT_L)) - 1U) % longest + 1;
    unsigned step = control & GBA_DMA_DESTINATION_STEP;
    bool goes_up = step != GBA_DMA_DESTINATION_DOWN && step != GBA_DMA_DESTINATION_FIXED;
    return (GbaTransfer){.source = gf_le32(dma_register(channel, GBA_DMA0SAD)) % GBA_BUS_END,
                         .destination = gf_le32(dma_register(channel, GBA_DMA0DAD)) % GBA_BUS_END,
                         .size = goes_up ? count * unit : 0,
                         /* Samples that begin up to three bytes early sound the same. */
                         .source_unit = gf_gba_dma_feeds_sound(channel, control) ? 1 : unit,
                         .destination_unit = unit};
}

static void start_dma(unsigned channel, GbaAccess write) {
    unsigned control = gf_le16(dma_register(channel, GBA_DMA0CNT_H));
    GbaTransfer transfer = dma_transfer(channel, control);
    MgbaCulprit culprit = gf_mgba_blame_dma(channel);
    gf_mgba_note_dma_set_up(channel, culprit.instruction);
    gf_mgba_ram_note_dma(culprit, !(control & GBA_DMA_TIMING));
    if (!(control & GBA_DMA_TIMING))
        gf_mgba_stream.past_dma_store = culprit.instruction + gf_mgba_instruction_size(gf_mgba.cpu);
    const GbaHazard *hazard = gf_gba_dma_hazard(channel, control, transfer.source, transfer.destination);
    if (hazard)
        gf_mgba_report_access(hazard, gf_mgba_culprit(), write);
    else if (!gf_gba_dma_feeds_sound(channel, control) || sound_is_playing())
        check_transfer(culprit, transfer);
}

void gf_mgba_note_io_write(GbaAccess write) {
    uint32_t first = (write.address & -write.size) - (GBA_IO + GBA_DMA0SAD);
    if (first >= DMA_REGISTERS_SIZE)
        return;
    for (uint32_t i = 0; i < write.size; i++)
        dma_registers[first + i] = (uint8_t)(write.value >> 8 * i);
    /* The enable bit is in the last byte of a channel's registers. */
    if ((first + write.size) % GBA_DMA_STRIDE != 0)
        return;
    unsigned channel = first / GBA_DMA_STRIDE;
    bool was_on = gf_gba_dma_control(gf_mgba.io, channel) & GBA_DMA_ENABLE;
    if (!was_on && gf_le16(dma_register(channel, GBA_DMA0CNT_H)) & GBA_DMA_ENABLE)
        start_dma(channel, write);
}

void gf_mgba_restart_dma_checks(void) {
    memcpy(dma_registers, gf_mgba.io + GBA_DMA0SAD, sizeof dma_registers);
    gf_mgba_forget_dma();
}

static uint8_t read_byte(uint32_t address) {
    return gf_mgba_peek(&gf_mgba, address);
}

static void note_ram_reset(uint32_t flags) {
    if (flags & GBA_RESET_EWRAM)
        gf_mgba_ram_mark_written(GBA_EWRAM, GBA_EWRAM_SIZE);
    if (flags & GBA_RESET_IWRAM) {
        gf_mgba_ram_mark_written(GBA_IWRAM, GBA_IWRAM_SIZE - GBA_BIOS_RAM_SIZE);
        gf_mgba_ram.lowest_sp = gf_mgba_ram.stack.sp;
    }
}

static void on_swi(MgbaCpu *cpu, int immediate) {
    int number = gf_gba_swi_number(immediate, cpu->thumb);
    gf_mgba_blame_bios_call(gf_gba_bios_call_name(number));
    GbaTransfer transfer;
    if (gf_gba_bios_transfer(number, cpu->registers, read_byte, &transfer))
        check_transfer(gf_mgba_culprit(), transfer);
    if (number == GBA_SWI_REGISTER_RAM_RESET)
        note_ram_reset(cpu->registers[0]);
    if (number == GBA_SWI_SOFT_RESET)
        gf_mgba_ram_restart();
    gf_mgba_next[MGBA_BIOS_CHECKS].swi(cpu, immediate);
    gf_mgba_blame_bios_call(NULL);
}

void gf_mgba_check_bios_calls(void) {
    static const MgbaHooks hooks = {.swi = on_swi};
    gf_mgba_subscribe(MGBA_BIOS_CHECKS, &hooks);
}
