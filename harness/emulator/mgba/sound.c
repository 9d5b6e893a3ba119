#include "emulator/mgba/sound.h"

#include <string.h>

#include "emulator/mgba/stream.h"

enum { WAVE_BYTES = 16, WAVE_BANK = 1 << 6, SOUND_ON = 1 << 7, TRIGGER = 1 << 15 };

static const MgbaStream *const stream = &gf_mgba_stream;

/* As the game wrote them. The core's copy lacks some bits that cannot be read, and it rotates a wave as it
   plays. */
static uint8_t registers[GBA_WAVE_RAM], waves[2][WAVE_BYTES];

static void send(GfEventKind kind, uint64_t time, uint32_t offset, uint32_t size, uint32_t value) {
    GfSoundWrite write = {GF_CHIP_GBA, (uint8_t)size, (uint16_t)offset, value};
    gf_events_add(stream->events, (GfEvent){.time = time, .kind = kind, .sound = write});
}

static void keep_byte(uint32_t offset, uint8_t value) {
    if (offset >= GBA_WAVE_RAM) {
        waves[!(registers[GBA_SOUND3CNT_L] & WAVE_BANK)][offset - GBA_WAVE_RAM] = value;
        return;
    }
    registers[offset] = value;
    /* While sound is off, the tone channels' registers are held at 0. */
    if (!(registers[GBA_SOUNDCNT_X] & SOUND_ON))
        memset(registers + GBA_SOUND1CNT_L, 0, GBA_SOUNDCNT_H - GBA_SOUND1CNT_L);
}

void gf_mgba_note_sound_write(GbaAccess write) {
    uint32_t offset = (write.address & -write.size) - GBA_IO;
    for (uint32_t i = 0; offset < GBA_FIFO_A && i < write.size; i++)
        keep_byte(offset + i, (uint8_t)(write.value >> 8 * i));
    if (stream->wants & GF_TRACE_SOUND)
        send(GF_EVENT_SOUND, gf_mgba_now(), offset, write.size, write.value);
}

void gf_mgba_restart_sound_writes(void) {
    memcpy(registers, gf_mgba.io, sizeof registers);
    for (int bank = 0; bank < 2; bank++)
        memcpy(waves[bank], gf_mgba.io + GBA_WAVE_RAM, WAVE_BYTES);
}

static void send_state(uint32_t offset, uint32_t value) {
    send(GF_EVENT_SOUND_STATE, stream->last_time, offset, 2, value);
}

static bool has_trigger(uint32_t offset) {
    return offset == GBA_SOUND1CNT_X || offset == GBA_SOUND2CNT_H || offset == GBA_SOUND3CNT_X ||
           offset == GBA_SOUND4CNT_H;
}

void gf_mgba_send_sound_state(void) {
    send(GF_EVENT_SOUND_STATE, stream->last_time, 0, 0, 0);
    /* Only the core knows which channels are still playing. */
    send_state(GBA_SOUNDCNT_X, gf_mgba.io[GBA_SOUNDCNT_X]);
    send_state(GBA_SOUNDCNT_L, gf_le16(registers + GBA_SOUNDCNT_L));
    send_state(GBA_SOUNDCNT_H, gf_le16(gf_mgba.io + GBA_SOUNDCNT_H));
    for (int bank = 0; bank < 2; bank++) {
        send_state(GBA_SOUND3CNT_L, bank ? 0 : WAVE_BANK);
        for (uint32_t i = 0; i < WAVE_BYTES; i += 2)
            send_state(GBA_WAVE_RAM + i, gf_le16(waves[bank] + i));
    }
    for (uint32_t offset = GBA_SOUND1CNT_L; offset <= GBA_SOUND4CNT_H; offset += 2)
        send_state(offset, gf_le16(registers + offset) & ~(has_trigger(offset) ? TRIGGER : 0U));
}
