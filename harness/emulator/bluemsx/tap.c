#include "emulator/bluemsx/tap.h"

#include "console/msx/msx.h"
#include "emulator/bluemsx/check_memory.h"
#include "emulator/bluemsx/check_ports.h"
#include "emulator/bluemsx/debugging.h"
#include "emulator/bluemsx/flow.h"
#include "emulator/bluemsx/hooks.h"
#include "emulator/bluemsx/machine.h"
#include "emulator/bluemsx/markers.h"
#include "emulator/bluemsx/notices.h"
#include "emulator/bluemsx/sound.h"
#include "emulator/bluemsx/video.h"

enum { KEYBOARD_PORT = 0xA9, KEYBOARD_ROW_PORT = 0xAA };

static unsigned wants; /* GF_TRACE_ flags */

/* Keys come in here, because the core binds no host key to CODE. */
static void press_keys(BlueAccess *read) {
    int row = gf_bluemsx.layout.cpu->read_port(NULL, KEYBOARD_ROW_PORT) % GF_KEY_ROWS;
    read->value &= ~gf_bluemsx.retro->input.keys[row];
}

static void send_frame(void) {
    uint32_t next = gf_bluemsx_locate(gf_bluemsx_next_instruction());
    gf_events_add_frame(gf_bluemsx.events, gf_bluemsx.frame_start, wants & GF_TRACE_EVERY_BRANCH ? next : 0,
                        0);
}

static void start_trace(void) {
    gf_bluemsx_unsubscribe(BLUE_FRAME_ENDED, send_frame);
    gf_bluemsx_markers_trace(wants);
    gf_bluemsx_video_trace(wants);
    gf_bluemsx_flow_trace(wants);
    gf_bluemsx_sound_trace(wants);
    /* Last, so that it follows whatever the others still have to say of the frame. */
    if (wants)
        gf_bluemsx_subscribe(BLUE_FRAME_ENDED, send_frame);
}

void gf_bluemsx_tap_open(GfRetro *retro, const BlueLayout *layout, BlueBanking banking, bool has_music) {
    wants = 0;
    gf_bluemsx_machine_open(retro, layout, banking.bank_size);
    gf_bluemsx_hooks_install();
    gf_bluemsx_subscribe_access(BLUE_PORT_READ, KEYBOARD_PORT, KEYBOARD_PORT, press_keys);
    gf_bluemsx_notices_open();
    gf_bluemsx_memory_checks_open(banking.mapper);
    gf_bluemsx_sound_open(g_strcmp0(banking.mapper, "KonamiSCC") == 0, has_music);
    gf_bluemsx_port_checks_open();
    gf_bluemsx_flow_open();
    gf_bluemsx_tap_restart();
}

void gf_bluemsx_tap_close(void) {
    gf_bluemsx_hooks_close();
    gf_bluemsx_debugging_close();
    gf_bluemsx_memory_checks_close();
    gf_bluemsx_machine_close();
}

void gf_bluemsx_tap_after_frame(void) {
    gf_bluemsx_end_frame_or_call();
    gf_bluemsx_notices_after_frame();
    gf_bluemsx_port_checks_after_frame();
}

void gf_bluemsx_tap_restart(void) {
    gf_bluemsx_hooks_restart();
    gf_bluemsx_notices_restart();
    gf_bluemsx_port_checks_restart();
    gf_bluemsx_flow_restart();
    start_trace();
}

bool gf_bluemsx_read(GfEmulator *emulator, uint32_t address, uint8_t *bytes, size_t count, GfError *error) {
    (void)emulator;
    if (!gf_msx_check_range(address, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        bytes[i] = gf_z80_peek(&gf_bluemsx.memory, (uint16_t)(address + i));
    return true;
}

bool gf_bluemsx_trace(GfEmulator *emulator, const GfTraceRequest *request, GfError *error) {
    (void)emulator, (void)error;
    wants = request->wants;
    start_trace();
    return true;
}

bool gf_bluemsx_watch(GfEmulator *emulator, const uint32_t *addresses, size_t count, GfError *error) {
    (void)emulator, (void)error;
    gf_bluemsx_notices_watch(addresses, count);
    return true;
}
