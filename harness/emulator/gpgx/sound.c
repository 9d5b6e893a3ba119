#include "emulator/gpgx/sound.h"

#include "emulator/gpgx/emit.h"
#include "emulator/gpgx/hooks.h"

MdSoundChips gf_gpgx_sound_chips;

static struct {
    GpgxFmWrite *fm_write, original_fm_write;
    uint64_t last_time;
    bool is_psg_slowed; /* so the core's registers are not the game's */
} sound;

static void send(GfEventKind kind, uint64_t time, GfSoundWrite write) {
    gf_events_add(gf_gpgx_trace.events, (GfEvent){.time = time, .kind = kind, .sound = write});
}

/* The Z80 runs a scanline behind the 68000, whose clock this is. */
__attribute__((noinline)) static void send_now(GfEventKind kind, GfSoundWrite write) {
    uint64_t time = GF_MIN(gpgx_now(), gf_gpgx_trace.frame_end);
    sound.last_time = GF_MAX(sound.last_time, time);
    send(kind, sound.last_time, write);
}

static void write_fm(unsigned clock, unsigned port, unsigned data) {
    bool is_data = md_write_fm(&gf_gpgx_sound_chips, port, data);
    if (is_data && gpgx_wants(GF_TRACE_SOUND))
        send_now(GF_EVENT_SOUND,
                 (GfSoundWrite){GF_CHIP_YM2612, 1, gf_gpgx_sound_chips.fm_address, (uint8_t)data});
    sound.original_fm_write(clock, port, data);
}

static void before_access(GpgxAccess access) {
    if (!access.is_write)
        return;
    if (md_reaches_psg(access.address, access.size)) {
        gf_md_write_psg(&gf_gpgx_sound_chips, access.data);
        if (gpgx_wants(GF_TRACE_SOUND))
            send_now(GF_EVENT_SOUND, (GfSoundWrite){GF_CHIP_SN76489, 1, 0, (uint8_t)access.data});
    } else if (md_resets_fm(access.address, access.data, access.size)) {
        gf_md_reset_fm(&gf_gpgx_sound_chips);
        if (gpgx_wants(GF_TRACE_SOUND))
            send_now(GF_EVENT_SOUND_STATE, (GfSoundWrite){.chip = GF_CHIP_YM2612});
    }
}

void gf_gpgx_sound_open(GpgxFmWrite *fm_write) {
    sound.fm_write = fm_write;
    sound.is_psg_slowed = false;
    gf_md_power_on_sound(&gf_gpgx_sound_chips);
    gf_gpgx_observe_accesses(gf_gpgx_subscribe((GpgxObserver){.before_access = before_access}));
}

void gf_gpgx_sound_start(void) {
    if (!gpgx_wants(GF_TRACE_SOUND))
        return;
    GfSoundWrite *writes = gf_md_describe_sound(&gf_gpgx_sound_chips);
    for (ptrdiff_t i = 0; i < arrlen(writes); i++)
        send(GF_EVENT_SOUND_STATE, gf_gpgx_trace.frame_start, writes[i]);
    arrfree(writes);
}

/* The core sets its own function again when it starts the chip anew. */
void gf_gpgx_sound_before_frame(void) {
    sound.last_time = gf_gpgx_trace.frame_start;
    if (!sound.fm_write || *sound.fm_write == write_fm)
        return;
    sound.original_fm_write = *sound.fm_write;
    *sound.fm_write = write_fm;
}

static void write_psg_unhooked(uint8_t byte) {
    gpgx_write_vdp_unhooked(VDP_PORTS + VDP_PSG_PORT, byte);
}

static void restore_psg(void) {
    GfSoundWrite *writes = gf_md_describe_sound(&gf_gpgx_sound_chips);
    for (ptrdiff_t i = 0; i < arrlen(writes); i++)
        if (writes[i].chip == GF_CHIP_SN76489)
            write_psg_unhooked(writes[i].value);
    arrfree(writes);
}

/* The core works for each edge of each channel, even a silent one, and games leave those at the highest
   pitch. No game can read the chip, so it is set to the lowest. */
void gf_gpgx_psg_skip(bool skips) {
    static const uint8_t lowest_pitches[] = {0x8F, 0x3F, 0xAF, 0x3F, 0xCF, 0x3F, 0xE3};
    if (skips)
        for (size_t i = 0; i < sizeof lowest_pitches; i++)
            write_psg_unhooked(lowest_pitches[i]);
    else if (sound.is_psg_slowed)
        restore_psg();
    sound.is_psg_slowed = skips;
}
