#include "emulator/openmsx/tap.h"

#include <limits.h>

#include "base/bytes.h"
#include "emulator/openmsx/discovery.h"

/* A question starts with one of these. */
enum { ASKS_DISCOVERY = 'D', ASKS_STOP = 'S', ASKS_CODE_HIT = 'B', ASKS_ACCESS_HITS = 'T' };
/* Those for a hook go on with the cycle, a horizon, the size of their details, the details, and records. */
enum { HORIZON_OFFSET = 5, SIZE_OFFSET = 13, DETAILS_OFFSET = 17 };

void gf_openmsx_tap_open(GfOpenMsxTap *tap, const GfEmulatorDesc *desc, GfOpenMsxMemory *memory) {
    *tap = (GfOpenMsxTap){.desc = desc, .link = memory->link, .memory = memory};
    gf_records_open(&tap->records, desc->sink, desc->user);
}

void gf_openmsx_tap_close(GfOpenMsxTap *tap) {
    gf_records_close(&tap->records);
    arrfree(tap->functions);
    arrfree(tap->watches);
    gf_breakpoints_free(&tap->breakpoints);
}

static void call_hook(GfOpenMsxTap *tap, GfByteView question) {
    uint32_t cycle = gf_le32(question.data + 1);
    GfByteView details = {question.data + DETAILS_OFFSET, gf_le32(question.data + SIZE_OFFSET)};
    GfByteView records = {details.data + details.size, question.size - DETAILS_OFFSET - details.size};
    gf_records_play_until(&tap->records, records, gf_link_read_time(question.data + HORIZON_OFFSET));
    if (question.data[0] == ASKS_STOP)
        gf_stop_reach(&tap->stop, cycle);
    else if (question.data[0] == ASKS_CODE_HIT)
        gf_breakpoints_reach(&tap->breakpoints, gf_le32(details.data), cycle);
    else if (question.data[0] == ASKS_ACCESS_HITS)
        gf_openmsx_report_accesses(&tap->breakpoints, tap->memory, details, cycle);
}

bool gf_openmsx_tap_answer(void *user, GfByteView question, GfError *error) {
    GfOpenMsxTap *tap = user;
    const uint8_t *details = question.data + 1;
    gf_openmsx_forget_memory(tap->memory);
    if (question.data[0] == ASKS_DISCOVERY)
        return gf_openmsx_discover(tap->memory, tap->desc, tap->wants, details, error);
    call_hook(tap, question);
    return true;
}

void gf_openmsx_tap_after_run(GfOpenMsxTap *tap) {
    tap->stop = (GfStop){0};
    gf_records_play(&tap->records, gf_link_reply(tap->link));
}

/* As tap.tcl names it. */
static const char *trace_mode(const GfOpenMsxTap *tap) {
    if (!(tap->wants & (GF_TRACE_FLOW | GF_TRACE_LOAD)))
        return "none";
    return arrlen(tap->functions) > 0 ? "named" : "flow";
}

/* As tap.tcl names them. The caller frees it. */
static char *list_wants(unsigned wants) {
    static const struct {
        unsigned flag;
        const char *name;
    } names[] = {{GF_TRACE_FLOW, "flow "},   {GF_TRACE_EVERY_BRANCH, "every_branch "},
                 {GF_TRACE_LOAD, "load "},   {GF_TRACE_VIDEO, "video "},
                 {GF_TRACE_SOUND, "sound "}, {GF_TRACE_EXACT_FAULTS, "exact_faults "}};
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < GF_COUNT(names); i++)
        if (wants & names[i].flag)
            g_string_append(list, names[i].name);
    return g_strchomp(g_string_free(list, FALSE));
}

bool gf_openmsx_restart_trace(GfOpenMsxTap *tap, GfError *error) {
    gf_records_restart(&tap->records);
    if (!gf_link_call(tap->link, error, "stop_tap", ""))
        return false;
    if (!tap->wants)
        return true;
    if (!gf_openmsx_send_opcodes(tap->link, error))
        return false;
    if (!gf_link_call(tap->link, error, "set_functions", "b", gf_bytes_of_words(tap->functions)))
        return false;
    GF_AUTO char *wants = list_wants(tap->wants);
    return gf_link_call(tap->link, error, "start_tap", "ss", trace_mode(tap), wants);
}

static void add_addresses(uint32_t **list, const uint32_t *addresses, size_t count) {
    for (size_t i = 0; i < count; i++)
        arrput(*list, addresses[i]);
}

bool gf_openmsx_trace(GfOpenMsxTap *tap, const GfTraceRequest *request, GfError *error) {
    tap->wants = request->wants;
    arrfree(tap->functions);
    bool names_functions = request->function_count && !(request->wants & GF_TRACE_EVERY_BRANCH);
    bool needs_all_calls = request->wants & GF_TRACE_FLOW && !names_functions;
    bool needs_waits = request->wants & GF_TRACE_LOAD && !request->idle_count;
    if (!needs_all_calls && !needs_waits) {
        add_addresses(&tap->functions, request->idle, request->idle_count);
        add_addresses(&tap->functions, request->functions, request->function_count);
    }
    return gf_openmsx_restart_trace(tap, error);
}

static bool send_watches(const GfOpenMsxTap *tap, GfError *error) {
    return gf_link_call(tap->link, error, "await_arrivals", "b", gf_bytes_of_words(tap->watches));
}

bool gf_openmsx_watch(GfOpenMsxTap *tap, const uint32_t *addresses, size_t count, GfError *error) {
    arrfree(tap->watches);
    add_addresses(&tap->watches, addresses, count);
    gf_events_watch(&tap->records.events, addresses, count);
    return send_watches(tap, error);
}

bool gf_openmsx_stop_at(GfOpenMsxTap *tap, GfStop stop, GfError *error) {
    tap->stop = stop;
    if (!gf_stop_is_set(&stop))
        return gf_link_call(tap->link, error, "clear_stop", "");
    return gf_link_call(tap->link, error, "stop_at", "i", (int)GF_MIN(stop.cycle, (uint32_t)INT_MAX));
}

bool gf_openmsx_prepare_call(GfOpenMsxTap *tap, GfCall *call, GfError *error) {
    if (!gf_link_call(tap->link, error, "get_call_return", ""))
        return false;
    call->return_address = (uint32_t)gf_link_reply_number(tap->link);
    return gf_openmsx_registers(tap->link, &call->registers, error);
}

/* The child comes back at each fault, since only this side knows which are crashes. */
static bool run_function(GfOpenMsxTap *tap, uint32_t most_cycles, GfError *error) {
    GfRecords *records = &tap->records;
    most_cycles = GF_MIN(most_cycles, (uint32_t)INT_MAX);
    do {
        if (!gf_link_call(tap->link, error, "continue_call", "i", (int)most_cycles))
            return false;
        gf_openmsx_forget_memory(tap->memory);
        gf_records_play(records, gf_link_reply(tap->link));
    } while (!records->has_call_ended && records->call.cycles < most_cycles);
    return true;
}

bool gf_openmsx_call(GfOpenMsxTap *tap, const GfCall *call, GfCallResult *result, GfError *error) {
    if (!gf_openmsx_send_registers(tap->link, "begin_call", &call->registers, error))
        return false;
    if (!run_function(tap, call->most_cycles, error))
        return false;
    *result = tap->records.call;
    tap->stop = (GfStop){0};
    return gf_link_call(tap->link, error, "end_call", "");
}

/* The rate is 0 if the child cannot record. */
static double start_hearing(GfOpenMsxTap *tap) {
    if (!gf_link_call(tap->link, &(GfError){0}, "start_hearing", ""))
        return 0;
    return (double)gf_link_reply_number(tap->link);
}

static void stop_hearing(GfOpenMsxTap *tap) {
    if (gf_link_call(tap->link, &(GfError){0}, "stop_hearing", ""))
        gf_openmsx_read_samples(&tap->records.sound, gf_link_reply(tap->link));
}

double gf_openmsx_hear(GfOpenMsxTap *tap, GfSoundSink sink, void *user) {
    GfOpenMsxSound *sound = &tap->records.sound;
    if (sound->sink)
        stop_hearing(tap);
    sound->sink = sink;
    sound->user = user;
    return sink ? start_hearing(tap) : 0;
}

bool gf_openmsx_tap_after_fork(GfOpenMsxTap *tap, GfError *error) {
    if (!gf_openmsx_restart_trace(tap, error))
        return false;
    if (!send_watches(tap, error))
        return false;
    if (tap->records.sound.sink)
        start_hearing(tap);
    if (tap->breakpoints.hook && !gf_openmsx_send_breakpoints(&tap->breakpoints, tap->link, error))
        return false;
    return gf_openmsx_stop_at(tap, tap->stop, error);
}
