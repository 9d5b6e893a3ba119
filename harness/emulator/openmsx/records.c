#include "emulator/openmsx/records.h"

#include <glib.h>
#include <string.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "emulator/openmsx/memory.h"

/* A record is its kind, a 64-bit time, a 32-bit length, and that many bytes of details. */
enum { TIME_OFFSET = 1, LENGTH_OFFSET = 9, HEADER_SIZE = 13 };
/* The kinds, and their details. Numbers have 32 bits unless they are called bytes. */
enum {
    RUN_END = 'E',      /* frames that ran; a byte: the last was drawn */
    PRINTED_BYTE = 'P', /* bytes: port, value */
    ARRIVAL = 'A',      /* address */
    RESTART = '0',      /* address */
    BAD_JUMP = 'N',     /* address */
    IN_PADDING = 'Z',   /* address */
    FAULT = 'X',        /* as checks.c reads them */
    ENDLESS_HALT = 'H', /* address */
    FRAME_END = 'F',    /* the next instruction, or 0 if that is not wanted */
    CALL_STANDS = 'Q',  /* bytes: it has returned, it has halted; cycles, program counter; the registers */
    SOUND_STATE = 'G',  /* these three as sound.c reads them */
    SOUND_WRITES = 'Y',
    SAMPLES = 'O',
    MARKER = 'M',         /* bytes: port, is a write, value, has a label; then the label */
    MODE_REGISTERS = 'V', /* the VDP's first registers */
    COMMAND_BEGUN = 'B',  /* the VDP's registers */
    COMMAND_DONE = 'D',   /* none */
    VRAM_WRITTEN = 'T'    /* cycles, address, count; then the VDP's first registers */
};
/* These kinds have a `from`, a `to` and a 16-bit stack pointer. */
#define FLOW_KINDS "JCRIUWKS"
static const GfEventKind flow_kinds[256] = {
    ['J'] = GF_EVENT_JUMP,   ['C'] = GF_EVENT_CALL, ['R'] = GF_EVENT_RETURN, ['I'] = GF_EVENT_INTERRUPT,
    ['U'] = GF_EVENT_RESUME, ['W'] = GF_EVENT_WAIT, ['K'] = GF_EVENT_WAKE,   ['S'] = GF_EVENT_START};

static void print_line(void *user, const char *line) {
    GfRecords *records = user;
    gf_events_text(&records->events, GF_EVENT_LOG, records->time, line);
}

static void report_video(void *user, uint64_t time, GfVideoEvent event) {
    gf_events_video(user, time, event);
}

void gf_records_open(GfRecords *records, GfEventSink sink, void *user) {
    *records = (GfRecords){.events = {.sink = sink, .user = user},
                           .debug_port = {.print = print_line, .user = records}};
    gf_records_restart(records);
}

void gf_records_close(GfRecords *records) {
    gf_events_free(&records->events);
    arrfree(records->unplayed);
}

void gf_records_restart(GfRecords *records) {
    gf_events_drop_late(&records->events);
    arrfree(records->unplayed);
    records->vdp = (GfVdpWatcher){.report = report_video, .user = &records->events};
}

static uint64_t time_of(const uint8_t *record) {
    return gf_link_read_time(record + TIME_OFFSET);
}

static GfByteView details_of(const uint8_t *record) {
    return (GfByteView){record + HEADER_SIZE, gf_le32(record + LENGTH_OFFSET)};
}

static const uint8_t *after(const uint8_t *record) {
    return record + HEADER_SIZE + details_of(record).size;
}

static uint64_t next_frame_end(const uint8_t *record, const uint8_t *end) {
    while (record < end && *record != FRAME_END)
        record = after(record);
    return record < end ? time_of(record) : UINT64_MAX;
}

static void add_crash(GfRecords *records, GfFaultKind kind, const uint8_t *details) {
    gf_events_crash(&records->events, records->time, kind, gf_le32(details));
}

static void add_fault(GfRecords *records, GfFault fault) {
    gf_events_fault(&records->events, records->time, &fault);
}

static void read_fault(GfRecords *records, const uint8_t *details) {
    GfFault fault;
    if (gf_openmsx_read_fault(&records->ram_search, details, &fault))
        add_fault(records, fault);
}

static void add_flow(GfRecords *records, int kind, const uint8_t *details, uint64_t frame_end) {
    GfEvent event = {.time = records->time,
                     .kind = flow_kinds[kind],
                     .from = gf_le32(details),
                     .to = gf_le32(details + 4),
                     .sp = gf_le16(details + 8)};
    gf_events_put(&records->events, event.time > frame_end, event);
}

static void add_marker(GfRecords *records, const uint8_t *details, uint64_t frame_end) {
    GfMsxMarker marker =
        gf_msx_marker(details[0], details[1], details[2], details[3] ? (const char *)details + 4 : NULL);
    gf_events_text(&records->events, marker.kind, GF_MIN(records->time, frame_end), marker.name);
}

static void read_call(GfRecords *records, const uint8_t *details) {
    bool has_returned = details[0], has_halted = details[1];
    records->has_call_ended = has_returned || has_halted;
    records->call = (GfCallResult){.end = has_returned ? GF_CALL_RETURNED : GF_CALL_ENDLESS,
                                   .registers = gf_openmsx_read_registers(details + 10, gf_le32(details + 6)),
                                   .cycles = gf_le32(details + 2)};
    if (records->events.crashes) {
        records->has_call_ended = true;
        records->call.end = GF_CALL_CRASHED;
    }
}

static void play(GfRecords *records, const uint8_t *record, uint64_t frame_end) {
    int kind = record[0];
    const uint8_t *details = details_of(record).data;
    uint64_t time = records->time = time_of(record);
    switch (kind) {
    case RUN_END:
        records->frames = (int)gf_le32(details);
        records->has_drawn = details[4];
        gf_msx_debug_pause(&records->debug_port, time);
        break;
    case PRINTED_BYTE:
        gf_msx_debug_write(&records->debug_port, details[0], details[1], time);
        break;
    case ARRIVAL:
        gf_events_arrive(&records->events, time, gf_le32(details));
        break;
    case RESTART:
        add_crash(records, GF_CRASH_RESET, details);
        break;
    case BAD_JUMP:
        add_crash(records, GF_CRASH_BAD_JUMP, details);
        break;
    case ENDLESS_HALT:
        add_crash(records, GF_CRASH_HANG, details);
        break;
    case IN_PADDING:
        add_fault(records, gf_msx_jump_into_padding(gf_le32(details)));
        break;
    case FAULT:
        read_fault(records, details);
        break;
    case FRAME_END:
        gf_events_add_frame(&records->events, time, gf_le32(details), 0);
        break;
    case CALL_STANDS:
        read_call(records, details);
        break;
    case SOUND_STATE:
        gf_openmsx_read_sound_state(&records->events, time, details_of(record));
        break;
    case SOUND_WRITES:
        gf_openmsx_read_sound_writes(&records->sound, &records->events, details_of(record));
        break;
    case SAMPLES:
        gf_openmsx_read_samples(&records->sound, details_of(record));
        break;
    case MARKER:
        add_marker(records, details, frame_end);
        break;
    case MODE_REGISTERS:
        gf_vdp_mode_written(&records->vdp, time, details);
        break;
    case COMMAND_BEGUN:
        gf_vdp_command_starts(&records->vdp, time, details);
        break;
    case COMMAND_DONE:
        gf_vdp_command_ends(&records->vdp, time);
        break;
    case VRAM_WRITTEN:
        gf_vdp_vram_written(&records->vdp, time, time + gf_le32(details), details + 12, gf_le32(details + 4),
                            gf_le32(details + 8));
        break;
    default:
        g_assert(strchr(FLOW_KINDS, kind));
        add_flow(records, kind, details, frame_end);
    }
}

static void append(uint8_t **array, GfByteView bytes) {
    if (bytes.size)
        memcpy(arraddnptr(*array, bytes.size), bytes.data, bytes.size);
}

/* What a run records after its last frame is no part of the next. */
static bool ends_run(const uint8_t *record) {
    return *record == RUN_END || *record == SAMPLES || *record == SOUND_WRITES;
}

static bool is_past(const uint8_t *record, uint64_t horizon) {
    return time_of(record) > horizon && strchr(FLOW_KINDS, *record);
}

void gf_records_play_until(GfRecords *records, GfByteView bytes, uint64_t horizon) {
    /* The sink may read memory, which replaces the reply that holds these bytes. */
    uint8_t *all = g_steal_pointer(&records->unplayed);
    append(&all, bytes);
    const uint8_t *record = all, *end = all + arrlen(all);
    uint64_t frame_end = 0;
    for (bool starts_frame = true; record < end && !is_past(record, horizon); record = after(record)) {
        if (starts_frame && !ends_run(record)) {
            frame_end = next_frame_end(record, end);
            gf_events_release_late(&records->events);
            starts_frame = false;
        }
        play(records, record, frame_end);
        starts_frame |= *record == FRAME_END;
    }
    append(&records->unplayed, (GfByteView){record, (size_t)(end - record)});
    arrfree(all);
    gf_events_flush(&records->events);
}

void gf_records_play(GfRecords *records, GfByteView bytes) {
    gf_records_play_until(records, bytes, UINT64_MAX);
    /* Only a run's last frame can have had a fault or an arrival. */
    records->has_stopped = gf_events_end_frame(&records->events);
}
