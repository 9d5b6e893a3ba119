#include "emulator/bluemsx/video.h"

#include <string.h>

#include "base/memory.h"
#include "console/msx/video_events.h"
#include "emulator/bluemsx/hooks.h"
#include "emulator/bluemsx/machine.h"

enum { NO_REGISTER = -1 };

static struct {
    GfVdpWatcher watcher;

    /* The run of writes to video memory that is going on, if `count` is not 0. */
    uint64_t start, end;
    uint32_t address, count;

    /* From just before the write to a port that is going on. */
    bool starts_command;
    BlueEngine engine;
} video;

static void report(void *events, uint64_t time, GfVideoEvent event) {
    gf_events_video(events, time, event);
}

/* The engine runs late, when something looks at it. Its unused ticks then tell when it ended. */
static void check_engine(void) {
    const BlueEngine *engine = gf_bluemsx.layout.vdp->engine;
    if (!video.watcher.command.name || engine->status & BLUE_ENGINE_BUSY)
        return;
    uint32_t ticks_ago =
        gf_bluemsx.layout.cpu->time - engine->time + (uint32_t)GF_MAX(engine->spare_ticks, 0);
    uint64_t now = gf_bluemsx_now(), cycles_ago = ticks_ago / BLUE_TICKS_PER_CYCLE;
    gf_vdp_command_ends(&video.watcher, now - GF_MIN(cycles_ago, now - video.watcher.command_start));
}

static void end_run_of_writes(void) {
    if (video.count)
        gf_vdp_vram_written(&video.watcher, video.start, video.end, gf_bluemsx.layout.vdp->registers,
                            video.address, video.count);
    video.count = 0;
}

static void extend_run_of_writes(const BlueVdp *vdp) {
    video.end = gf_bluemsx_now();
    if (video.count == 0) {
        video.start = video.end;
        video.address = (uint32_t)vdp->registers[GF_VDP_VRAM_BANK] << 14 | vdp->address;
    }
    video.count++;
}

/* The register that a write is about to set, or NO_REGISTER. */
static int register_of(const BlueVdp *vdp, const BlueAccess *write) {
    if (write->address == GF_VDP_INDIRECT_PORT)
        return vdp->registers[GF_VDP_INDIRECT_NUMBER] & GF_VDP_REGISTER_NUMBER;
    if (write->address == GF_VDP_CONTROL_PORT && vdp->control_latched &&
        write->value & GF_VDP_WRITES_REGISTER)
        return write->value & GF_VDP_REGISTER_NUMBER;
    return NO_REGISTER;
}

static void before_write(BlueAccess *write) {
    const BlueVdp *vdp = gf_bluemsx.layout.vdp;
    if (write->address == GF_VDP_DATA_PORT)
        extend_run_of_writes(vdp);
    else if (write->address == GF_VDP_CONTROL_PORT)
        end_run_of_writes();
    video.starts_command = register_of(vdp, write) == GF_VDP_COMMAND;
    if (video.starts_command)
        video.engine = *vdp->engine;
}

static void put_word(uint8_t *registers, int number, int value) {
    registers[number] = (uint8_t)value;
    registers[number + 1] = (uint8_t)(value >> 8);
}

/* A command may go on from the lines at which the last one stopped, which only the engine knows. */
static void start_command(void) {
    uint8_t registers[GF_VDP_REGISTERS];
    memcpy(registers, gf_bluemsx.layout.vdp->registers, sizeof registers);
    put_word(registers, GF_VDP_SOURCE_Y, video.engine.source_y);
    put_word(registers, GF_VDP_TARGET_Y, video.engine.y);
    put_word(registers, GF_VDP_HEIGHT, video.engine.height);
    gf_vdp_command_starts(&video.watcher, gf_bluemsx_now(), registers);
}

static void after_write(BlueAccess *write) {
    (void)write;
    if (video.starts_command)
        start_command();
    check_engine();
    gf_vdp_mode_written(&video.watcher, gf_bluemsx_now(), gf_bluemsx.layout.vdp->registers);
}

static void after_read(BlueAccess *read) {
    (void)read;
    check_engine();
}

void gf_bluemsx_video_trace(unsigned wants) {
    gf_bluemsx_unsubscribe_access(before_write);
    gf_bluemsx_unsubscribe_access(after_write);
    gf_bluemsx_unsubscribe_access(after_read);
    gf_bluemsx_unsubscribe(BLUE_TIMERS_RAN, check_engine);
    gf_bluemsx_unsubscribe(BLUE_FRAME_ENDED, end_run_of_writes);
    if (!(wants & GF_TRACE_VIDEO))
        return;
    video.watcher = (GfVdpWatcher){.report = report, .user = gf_bluemsx.events};
    video.count = 0;
    gf_vdp_mode_written(&video.watcher, 0, gf_bluemsx.layout.vdp->registers);
    gf_bluemsx_subscribe_access(BLUE_PORT_WRITE, GF_VDP_DATA_PORT, GF_VDP_INDIRECT_PORT, before_write);
    gf_bluemsx_subscribe_access(BLUE_PORT_WRITTEN, GF_VDP_DATA_PORT, GF_VDP_INDIRECT_PORT, after_write);
    gf_bluemsx_subscribe_access(BLUE_PORT_READ, GF_VDP_DATA_PORT, GF_VDP_INDIRECT_PORT, after_read);
    gf_bluemsx_subscribe(BLUE_TIMERS_RAN, check_engine);
    gf_bluemsx_subscribe(BLUE_FRAME_ENDED, end_run_of_writes);
}
