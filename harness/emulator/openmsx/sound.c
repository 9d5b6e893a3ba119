#include "emulator/openmsx/sound.h"

#include <string.h>

#include "base/memory.h"
#include "console/msx/msx.h"

/* The address of an entry that is no write. Its value is the cycle at which a frame ended. */
enum { FRAME_END = -1 };

static GfSoundChip chip_of(uint8_t letter) {
    if (letter == 'P')
        return GF_CHIP_AY8910;
    return letter == 'S' ? GF_CHIP_SCC : GF_CHIP_YM2413;
}

/* The details are a letter for the chip, and its registers. */
void gf_openmsx_read_sound_state(GfEvents *events, uint64_t time, GfByteView details) {
    gf_events_flush(events);
    gf_msx_send_sound_state(chip_of(details.data[0]), details.data + 1, time, events->sink, events->user);
}

void gf_openmsx_read_sound_writes(GfOpenMsxSound *sound, GfEvents *events, GfByteView details) {
    double first_cycle;
    struct {
        double address, value, seconds;
    } write;
    memcpy(&first_cycle, details.data, sizeof first_cycle);
    for (size_t at = sizeof first_cycle; at < details.size; at += sizeof write) {
        memcpy(&write, details.data + at, sizeof write);
        if (write.address == FRAME_END) {
            gf_events_add_frame(events, (uint64_t)write.value, 0, 0);
            continue;
        }
        GfEvent event = {.kind = GF_EVENT_SOUND};
        if (!gf_msx_sound_write(&sound->ports, (uint16_t)write.address, (uint8_t)write.value, &event.sound))
            continue;
        event.time = (uint64_t)(first_cycle + write.seconds * GF_MSX_CPU_HERTZ);
        gf_events_add(events, event);
    }
}

void gf_openmsx_read_samples(const GfOpenMsxSound *sound, GfByteView details) {
    if (!sound->sink || details.size == 0)
        return;
    /* A record's details lie at any alignment. */
    GF_AUTO int16_t *stereo = gf_memdup(details.data, details.size);
    sound->sink(sound->user, stereo, details.size / (2 * sizeof *stereo));
}
