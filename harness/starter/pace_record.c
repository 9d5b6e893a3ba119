/* Notes when a game ticks, and when it calls each function. */
#include "base/memory.h"
#include "machine/ticks.h"
#include "profile/source.h"
#include "starter/pacing.h"

enum { UNUSABLE = -1 };

typedef struct {
    GfPace *pace;
    GfSymbols *symbols;
    int frame;
    struct {
        uint32_t key;    /* the address that was called */
        ptrdiff_t value; /* its position in the pace's `functions`, or UNUSABLE */
    } * positions;
} Recorder;

/* Waiting for the name must mean this call and no other. The compiler's helpers come and go with a build. */
static const char *name_to_wait_for(GfSymbols *symbols, uint32_t address) {
    const GfSymbol *function = gf_symbols_function_at(symbols, address);
    if (!function || function->is_clone || function->is_stub || function->name[0] == '_')
        return NULL;
    GfEntry *entries = NULL;
    gf_symbols_all_entries(symbols, function->name, &entries, NULL);
    bool is_only_entry = arrlen(entries) == 1 && entries[0].address == address;
    arrfree(entries);
    return is_only_entry ? function->name : NULL;
}

static ptrdiff_t add_function(Recorder *recorder, uint32_t address) {
    const char *name = name_to_wait_for(recorder->symbols, address);
    if (!name)
        return UNUSABLE;
    arrput(recorder->pace->functions, ((GfCalledFunction){.name = name}));
    return arrlen(recorder->pace->functions) - 1;
}

static void note_call(Recorder *recorder, uint32_t address) {
    if (hmgeti(recorder->positions, address) < 0) {
        ptrdiff_t added = add_function(recorder, address);
        hmput(recorder->positions, address, added);
    }
    ptrdiff_t position = hmget(recorder->positions, address);
    if (position == UNUSABLE)
        return;
    GfCalledFunction *function = &recorder->pace->functions[position];
    if (!function->frames || arrlast(function->frames) != recorder->frame)
        arrput(function->frames, recorder->frame);
}

static void take_events(void *user, const GfEvent *events, size_t count) {
    Recorder *recorder = user;
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind == GF_EVENT_FRAME)
            recorder->frame++;
        else if (events[i].kind == GF_EVENT_CALL && events[i].cpu == GF_MAIN_CPU)
            note_call(recorder, events[i].to);
    }
}

static bool run_counted(GfPace *pace, GfMachine *machine, int frames, GfError *error) {
    if (!gf_machine_count_ticks(machine, error))
        return false;
    if (!gf_run(machine, frames, error))
        return false;
    const GfTick *ticks = gf_machine_ticks(machine);
    for (ptrdiff_t i = 0; i < arrlen(ticks); i++)
        arrput(pace->ticks, ticks[i].frame);
    return true;
}

bool gf_pace_record(GfPace *pace, GfMachine *machine, int frame, GfError *error) {
    *pace = (GfPace){.start = gf_frame(machine)};
    if (!gf_machine_can(machine, GF_CAN_TRACE, &(GfError){0}))
        return gf_run(machine, frame - pace->start, error);
    Recorder recorder = {pace, gf_machine_symbols(machine), .frame = pace->start + 1};
    GfTraceRequest request = {.wants = GF_TRACE_FLOW | GF_TRACE_NO_INNER_JUMPS};
    if (!gf_machine_listen(machine, &request, take_events, &recorder, error))
        return false;
    bool ran = run_counted(pace, machine, frame - pace->start, error);
    /* The counter of ticks would trace every later seek. */
    gf_machine_detach(machine);
    hmfree(recorder.positions);
    return ran;
}

void gf_pace_free(GfPace *pace) {
    for (ptrdiff_t i = 0; i < arrlen(pace->functions); i++)
        arrfree(pace->functions[i].frames);
    arrfree(pace->functions);
    arrfree(pace->ticks);
}
