#include "machine/whereabouts.h"

#include "base/pack.h"
#include "base/text.h"
#include "machine/timeline/seek.h"
#include "profile/backtrace.h"

enum { TRACED_FRAMES = 60 };

typedef struct {
    GfBacktrace *backtrace;
    uint32_t last_target;
} Tracer;

static void take_events(void *user, const GfEvent *events, size_t count) {
    Tracer *tracer = user;
    gf_backtrace_feed(tracer->backtrace, events, count);
    for (const GfEvent *event = events; event < events + count; event++)
        if (event->cpu == GF_MAIN_CPU &&
            (gf_event_reaches_code(event->kind) || event->kind == GF_EVENT_START))
            tracer->last_target = event->to;
}

/* The copy's process ends after this, so the backtrace is not freed. */
static bool trace_last_frames(GfMachine *copy, void *user, GByteArray *answer, GfError *error) {
    (void)user;
    int frame = copy->frame;
    if (gf_timeline_seek(copy, GF_MAX(frame - TRACED_FRAMES, 0), error) != GF_FRAMES_RAN)
        return false;
    Tracer tracer = {.backtrace = gf_backtrace_new(copy->symbols, NULL, 0)};
    if (!gf_machine_listen(copy, &(GfTraceRequest){.wants = GF_TRACE_FLOW}, take_events, &tracer, error))
        return false;
    if (gf_timeline_seek(copy, frame, error) != GF_FRAMES_RAN)
        return false;
    GfRegisters registers;
    if (!copy->emulator->ops->registers(copy->emulator, &registers, error))
        return false;
    const GfCpu *cpu = gf_main_cpu(copy->rom->console);
    uint32_t address = registers.values[cpu->pc];
    /* The last branch knows what the program counter does not: its bank, the BIOS call that it is in, and the
       code that an interrupt has only just left. */
    if (!gf_area_at(copy->rom->console, address))
        address = tracer.last_target;
    else if (cpu->is_banked)
        address |= tracer.last_target >> GF_BANK_SHIFT << GF_BANK_SHIFT;
    GF_AUTO char *calls = gf_backtrace_now(tracer.backtrace, address);
    GF_PACK(answer, address);
    gf_pack_text(answer, calls);
    return true;
}

/* `calls` gets a text to free, or NULL if no call is known. */
static bool find_whereabouts(GfMachine *machine, uint32_t *address, char **calls, GfError *error) {
    if (!gf_emulator_can(machine->emulator, GF_CAN_STOP, error))
        return false;
    g_autoptr(GBytes) answer = gf_machine_second_run(machine, trace_last_frames, NULL, error);
    if (!answer)
        return false;
    GfUnpacker in = gf_unpacker(answer);
    GF_UNPACK(&in, *address);
    *calls = gf_unpack_text(&in);
    return true;
}

char *gf_machine_backtrace_now(GfMachine *machine, GfError *error) {
    uint32_t address;
    char *calls;
    if (!find_whereabouts(machine, &address, &calls, error))
        return NULL;
    return calls ? calls : gf_format("0x%X", address);
}

bool gf_machine_append_whereabouts(GfMachine *machine, GfError *error) {
    uint32_t address;
    GF_AUTO char *calls = NULL;
    if (!machine->emulator || !find_whereabouts(machine, &address, &calls, &(GfError){0}))
        return false;
    gf_error_append(error, "\n  the CPU is at 0x%X", address);
    return calls ? gf_error_append(error, ", in %s", calls) : false;
}
