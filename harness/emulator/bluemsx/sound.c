#include "emulator/bluemsx/sound.h"

#include "emulator/bluemsx/hooks.h"
#include "emulator/bluemsx/machine.h"

BlueSound gf_bluemsx_sound;

static bool has_chip[GF_CHIP_COUNT];
static bool is_traced;

static void take_write(BlueAccess *access) {
    GfSoundWrite write;
    if (!gf_msx_sound_write(&gf_bluemsx_sound.ports, access->address, access->value, &write))
        return;
    gf_bluemsx_sound.registers[write.chip][write.reg] = access->value;
    if (is_traced)
        gf_events_add(gf_bluemsx.events,
                      (GfEvent){.time = gf_bluemsx_now(), .kind = GF_EVENT_SOUND, .sound = write});
}

static void take_scc_write(BlueAccess *access) {
    if (gf_bluemsx_slot_at(access->address) == BLUE_CARTRIDGE_SLOT)
        take_write(access);
}

void gf_bluemsx_sound_open(bool has_scc, bool has_music) {
    gf_bluemsx_sound = (BlueSound){0};
    has_chip[GF_CHIP_AY8910] = true;
    has_chip[GF_CHIP_SCC] = has_scc;
    has_chip[GF_CHIP_YM2413] = has_music;
    gf_bluemsx_subscribe_access(BLUE_PORT_WRITE, GF_MSX_PSG_SELECT_PORT, GF_MSX_PSG_WRITE_PORT, take_write);
    if (has_scc)
        gf_bluemsx_subscribe_access(BLUE_MEMORY_WRITE, GF_MSX_SCC_SWITCH, GF_MSX_SCC_END - 1, take_scc_write);
    if (has_music)
        gf_bluemsx_subscribe_access(BLUE_PORT_WRITE, GF_MSX_MUSIC_SELECT_PORT, GF_MSX_MUSIC_WRITE_PORT,
                                    take_write);
}

void gf_bluemsx_sound_trace(unsigned wants) {
    is_traced = wants & GF_TRACE_SOUND;
    if (!is_traced)
        return;
    GfEvents *events = gf_bluemsx.events;
    gf_events_flush(events);
    for (int chip = 0; chip < GF_CHIP_COUNT; chip++)
        if (has_chip[chip])
            gf_msx_send_sound_state(chip, gf_bluemsx_sound.registers[chip], gf_bluemsx.frame_start,
                                    events->sink, events->user);
}
