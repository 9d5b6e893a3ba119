/* Commands, the CPU's writes to video memory, and page flips, from the writes to the VDP's ports. */
#include <string.h>

#include "emulator/bluemsx/tap_parts.h"

enum { DATA_PORT = 0x98, CONTROL_PORT = 0x99, INDIRECT_PORT = 0x9B, INDIRECT_REGISTER = 17 };
enum { WRITES_REGISTER = 0x80, REGISTER_NUMBER = 0x3F, ENGINE_BUSY = 0x01 };

static void report(void *user, uint64_t time, GfVideoEvent event) {
    gf_events_video(user, time, event);
}

void gf_blue_video_start(void) {
    gf_blue.vdp = (GfVdpWatcher){.report = report, .user = gf_blue.events};
    gf_blue.write_count = 0;
    gf_vdp_mode_written(&gf_blue.vdp, 0, gf_blue.layout.vdp->registers);
}

/* The engine runs late, when something looks at it. Its unused ticks then tell when it ended. */
void gf_blue_video_check_engine(void) {
    const BlueEngine *engine = gf_blue.layout.vdp->engine;
    if (!gf_blue.vdp.command.name || engine->status & ENGINE_BUSY)
        return;
    uint32_t ticks_ago =
        gf_blue.layout.cpu->time - engine->time + (engine->spare_ticks > 0 ? engine->spare_ticks : 0);
    uint64_t now = gf_blue_now(), ago = ticks_ago / BLUE_TICKS_PER_CYCLE;
    gf_vdp_command_ends(&gf_blue.vdp,
                        ago < now - gf_blue.vdp.command_start ? now - ago : gf_blue.vdp.command_start);
}

void gf_blue_video_end_write(void) {
    if (gf_blue.write_count)
        gf_vdp_vram_written(&gf_blue.vdp, gf_blue.write_start, gf_blue.write_end,
                            gf_blue.layout.vdp->registers, gf_blue.write_address, gf_blue.write_count);
    gf_blue.write_count = 0;
}

static void note_data(const BlueVdp *vdp) {
    gf_blue.write_end = gf_blue_now();
    if (gf_blue.write_count++ > 0)
        return;
    gf_blue.write_start = gf_blue.write_end;
    gf_blue.write_address = (uint32_t)vdp->registers[GF_VDP_VRAM_BANK] << 14 | vdp->address;
}

static void put_word(uint8_t *registers, int number, int value) {
    registers[number] = (uint8_t)value;
    registers[number + 1] = (uint8_t)(value >> 8);
}

void gf_blue_video_write(void *ref, uint16_t port, uint8_t value) {
    const BlueVdp *vdp = gf_blue.layout.vdp;
    int number = -1;
    if ((uint8_t)port == DATA_PORT)
        note_data(vdp);
    else if ((uint8_t)port == CONTROL_PORT)
        gf_blue_video_end_write();
    if ((uint8_t)port == CONTROL_PORT && vdp->control_latched && value & WRITES_REGISTER)
        number = value & REGISTER_NUMBER;
    else if ((uint8_t)port == INDIRECT_PORT)
        number = vdp->registers[INDIRECT_REGISTER] & REGISTER_NUMBER;

    /* A command may go on from the lines at which the last one stopped, which only the engine knows. */
    BlueEngine before = *vdp->engine;
    gf_blue.core.write_port(ref, port, value);
    if (number == GF_VDP_COMMAND) {
        uint8_t registers[GF_VDP_REGISTERS];
        memcpy(registers, vdp->registers, sizeof registers);
        put_word(registers, GF_VDP_SOURCE_Y, before.source_y);
        put_word(registers, GF_VDP_TARGET_Y, before.y);
        put_word(registers, GF_VDP_HEIGHT, before.height);
        gf_vdp_command_starts(&gf_blue.vdp, gf_blue_now(), registers);
    }
    gf_blue_video_check_engine();
    gf_vdp_mode_written(&gf_blue.vdp, gf_blue_now(), vdp->registers);
}
