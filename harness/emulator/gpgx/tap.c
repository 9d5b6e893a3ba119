#include "emulator/gpgx/tap.h"

#include "console/megadrive/cartridge.h"
#include "emulator/gpgx/accesses.h"
#include "emulator/gpgx/breakpoints.h"
#include "emulator/gpgx/crashes.h"
#include "emulator/gpgx/dma.h"
#include "emulator/gpgx/drawing.h"
#include "emulator/gpgx/emit.h"
#include "emulator/gpgx/flow.h"
#include "emulator/gpgx/hooks.h"
#include "emulator/gpgx/kdebug.h"
#include "emulator/gpgx/options.h"
#include "emulator/gpgx/ports.h"
#include "emulator/gpgx/ram.h"
#include "emulator/gpgx/sound.h"
#include "emulator/gpgx/state.h"
#include "emulator/gpgx/stop.h"
#include "emulator/gpgx/survey.h"
#include "emulator/gpgx/waits.h"
#include "emulator/gpgx/watch.h"
#include "emulator/gpgx/z80_bus.h"
#include "emulator/gpgx/z80_flow.h"
#include "emulator/gpgx/z80_waits.h"

static bool hears_z80, has_plain_options;
static GpgxSurvey survey;
static GpgxTrace games_trace; /* during a call */

bool gf_gpgx_tap_open(GfRetro *retro, const uint8_t *state, size_t size, GfError *error) {
    if (!gf_gpgx_find_cpu(&retro->core, state, size, &gf_gpgx_cpu, error))
        return false;
    survey = gf_gpgx_survey(&retro->core, retro->run.rom->size);
    GpgxBankPage *bank_pages = gf_gpgx_find_bank_pages(&retro->core);
    hears_z80 = bank_pages != NULL;
    gf_gpgx_hooks_open(retro->run.rom, bank_pages);
    gf_gpgx_emit_open(&retro->events, gf_console_megadrive.timing[retro->run.region].lines);
    /* DMA subscribes first: a stall ends before whatever the CPU does next, so its event must come first. */
    gf_gpgx_dma_open();
    /* Those that call hooks come next, since a hook may move the CPU to another instruction. */
    gf_gpgx_breakpoints_open_accesses();
    gf_gpgx_stop_open(&retro->stop);
    gf_gpgx_breakpoints_open_code();
    gf_gpgx_watch_open();
    gf_gpgx_crashes_open(retro->run.rom->size);
    gf_gpgx_flow_open();
    gf_gpgx_kdebug_open();
    gf_gpgx_ports_open();
    gf_gpgx_accesses_open(retro);
    gf_gpgx_sound_open(survey.fm.write);
    gf_gpgx_ram_open(&retro->core, &retro->run.layout);
    gf_gpgx_fm_open(survey.fm);
    has_plain_options = gf_gpgx_has_plain_options(&retro->run);
    gf_gpgx_drawing_open(has_plain_options ? survey.renderer : (GpgxRenderer){0});
    gf_gpgx_waits_open();
    gf_gpgx_z80_flow_open(&survey.z80);
    gf_gpgx_z80_waits_open(has_plain_options && survey.z80.registers ? &survey.z80 : NULL);
    gf_gpgx_z80_bus_open();
    gf_gpgx_tap_restart(state);
    return true;
}

void gf_gpgx_tap_close(void) {
    gf_gpgx_z80_flow_close();
    gf_gpgx_ram_close();
    gf_gpgx_breakpoints_close();
    gf_gpgx_hooks_close();
}

void gf_gpgx_tap_restart(const uint8_t *state) {
    VdpPorts ports = gf_gpgx_read_ports(state);
    gf_gpgx_ports_restart(&ports);
    gf_gpgx_ram_restart();
    gf_gpgx_crashes_restart();
    gf_gpgx_dma_restart();
    gf_gpgx_kdebug_restart();
    gf_gpgx_z80_bus_restart(state);
}

void gf_gpgx_tap_trace(unsigned wants) {
    gf_gpgx_emit_start(wants);
    gf_gpgx_dma_start();
    gf_gpgx_flow_start();
    gf_gpgx_sound_start();
    gf_gpgx_z80_bus_report();
    gf_gpgx_z80_flow_start();
    gf_events_flush(gf_gpgx_trace.events);
}

static void before_running(void) {
    gf_gpgx_stop_follow();
    gf_gpgx_breakpoints_before_frame();
    gf_gpgx_watch_before_frame();
    gf_gpgx_crashes_before_frame();
    gf_gpgx_sound_before_frame();
    if (gpgx_follows_cpu())
        gf_gpgx_flow_before_frame();
    gf_gpgx_hooks_before_frame();
}

void gf_gpgx_tap_before_frame(bool is_seen, bool is_heard) {
    before_running();
    gf_gpgx_fm_skip(!is_heard);
    gf_gpgx_psg_skip(!is_heard && hears_z80 && has_plain_options);
    gf_gpgx_drawing_before_frame(is_seen);
    gf_gpgx_waits_before_frame();
    gf_gpgx_z80_flow_before_frame();
    gf_gpgx_z80_waits_before_frame(gf_gpgx_z80_state());
    gf_gpgx_emit_before_frame();
}

bool gf_gpgx_tap_after_frame(void) {
    gf_gpgx_waits_after_frame();
    gf_gpgx_z80_waits_after_frame();
    gf_gpgx_emit_follow_clock();
    gf_gpgx_breakpoints_report();
    gf_gpgx_dma_after_frame();
    gf_gpgx_crashes_after_frame();
    gf_gpgx_ram_after_frame();
    if (gpgx_follows_cpu())
        gf_gpgx_flow_after_frame();
    gf_gpgx_z80_flow_after_frame();
    gf_gpgx_emit_end_frame();
    return gf_gpgx_drawing_after_frame();
}

/* A call is traced as a frame that has no end, no waits and no transfers. */
void gf_gpgx_tap_before_call(void) {
    games_trace = gf_gpgx_trace;
    gf_gpgx_trace.wants &= ~(GF_TRACE_LOAD | GF_TRACE_VIDEO | GF_TRACE_BUS);
    gf_gpgx_trace.last_time = gf_gpgx_trace.frame_start;
    gf_gpgx_trace.frame_end = UINT64_MAX;
    before_running();
    gf_gpgx_dma_before_call();
    gf_gpgx_ram_before_call();
    gf_gpgx_flow_before_call();
}

void gf_gpgx_tap_after_call(void) {
    gf_gpgx_breakpoints_report();
    gf_gpgx_crashes_after_frame();
    gf_gpgx_flow_after_call();
    gf_gpgx_ram_after_call();
    gf_gpgx_dma_after_call();
    gf_gpgx_trace = games_trace;
    gf_gpgx_z80_bus_report();
}

bool gf_gpgx_tap_follows_sound(void) {
    return survey.fm.write && hears_z80;
}

bool gf_gpgx_tap_follows_z80(void) {
    return survey.z80.registers != NULL;
}

bool gf_gpgx_tap_hears_z80(void) {
    return hears_z80;
}

typedef struct __attribute__((packed)) {
    uint8_t unwritten_ram[MEGADRIVE_RAM_SIZE];
    VdpUnwritten unwritten_video;
    MdSoundChips sound;
} Shadows;

size_t gf_gpgx_tap_shadows_size(void) {
    return sizeof(Shadows);
}

void gf_gpgx_tap_save_shadows(uint8_t *block) {
    memcpy(block + offsetof(Shadows, unwritten_ram), gf_gpgx_ram_shadow.unwritten, MEGADRIVE_RAM_SIZE);
    memcpy(block + offsetof(Shadows, unwritten_video), &gf_gpgx_ports.unwritten, sizeof(VdpUnwritten));
    memcpy(block + offsetof(Shadows, sound), &gf_gpgx_sound_chips, sizeof(MdSoundChips));
}

void gf_gpgx_tap_load_shadows(const uint8_t *block) {
    memcpy(gf_gpgx_ram_shadow.unwritten, block + offsetof(Shadows, unwritten_ram), MEGADRIVE_RAM_SIZE);
    memcpy(&gf_gpgx_ports.unwritten, block + offsetof(Shadows, unwritten_video), sizeof(VdpUnwritten));
    memcpy(&gf_gpgx_sound_chips, block + offsetof(Shadows, sound), sizeof(MdSoundChips));
}
