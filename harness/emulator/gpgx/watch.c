#include "emulator/gpgx/watch.h"

#include "emulator/gpgx/emit.h"
#include "emulator/gpgx/hooks.h"

static GpgxObserverId observer;

static void before_instruction(uint16_t opcode, uint32_t address) {
    (void)opcode;
    if (gf_events_maybe_watched(gf_gpgx_trace.events, address))
        gf_events_arrive(gf_gpgx_trace.events, gf_gpgx_claim_time_in_frame(), address);
}

void gf_gpgx_watch_open(void) {
    observer = gf_gpgx_subscribe(
        (GpgxObserver){.before_instruction = before_instruction, .after_remap = gf_gpgx_watch_before_frame});
}

void gf_gpgx_watch(const uint32_t *addresses, size_t count) {
    gf_events_watch(gf_gpgx_trace.events, addresses, count);
    gf_gpgx_forget_opcodes(observer);
    /* In RAM, any opcode may turn up at any time. */
    bool watches_ram = false;
    for (size_t i = 0; i < count; i++)
        watches_ram |= addresses[i] >= MEGADRIVE_RAM_MIRRORS;
    gf_gpgx_observe_every_opcode(observer, watches_ram);
}

/* A mapper may have put other code at any of the addresses. */
void gf_gpgx_watch_before_frame(void) {
    const GfWatch *watches = gf_gpgx_trace.events->watches;
    for (ptrdiff_t i = 0; i < arrlen(watches); i++)
        gf_gpgx_observe_opcode(observer, gf_gpgx_read_word(watches[i].address), true);
}
