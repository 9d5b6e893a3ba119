#include "emulator/openmsx/records.h"

#include "base/bytes.h"
#include "base/memory.h"

/* A record is its kind, a 64-bit time, a byte of length, and that many bytes of details. */
enum { TIME_OFFSET = 1, LENGTH_OFFSET = 9, HEADER_SIZE = 10 };
enum {
    RUN_END = 'E',
    PRINTED_BYTE = 'P',
    ARRIVAL = 'A',
    RESTART = '0',
    JUMP_TO_NOTHING = 'N',
    ENDLESS_HALT = 'H',
};

static void flush(GfRecords *records) {
    if (arrlen(records->events) && records->desc->sink)
        records->desc->sink(records->desc->user, records->events, arrlenu(records->events));
    arrsetlen(records->events, 0);
}

static void print_line(void *user, const char *line) {
    GfRecords *records = user;
    GfEvent event = {.time = records->time, .kind = GF_EVENT_LOG, .text = line};
    arrput(records->events, event);
    flush(records);
}

static void add_crash(GfRecords *records, GfCrashKind kind, const uint8_t *details) {
    GfEvent event = {.time = records->time, .kind = GF_EVENT_CRASH, .from = gf_le32(details), .crash = kind};
    arrput(records->events, event);
}

static void play(GfRecords *records, int kind, const uint8_t *details) {
    switch (kind) {
    case RUN_END:
        records->frames = (int)gf_le32(details);
        records->has_drawn = details[4];
        records->has_stopped = details[5];
        gf_msx_debug_pause(&records->debug_port, records->time);
        break;
    case PRINTED_BYTE:
        gf_msx_debug_write(&records->debug_port, details[0], details[1], records->time);
        break;
    case ARRIVAL:
        arrput(records->events, ((GfEvent){records->time, GF_EVENT_ARRIVAL, .to = gf_le32(details)}));
        break;
    case RESTART:
        add_crash(records, GF_CRASH_RESET, details);
        break;
    case JUMP_TO_NOTHING:
        add_crash(records, GF_CRASH_BAD_JUMP, details);
        break;
    case ENDLESS_HALT:
        add_crash(records, GF_CRASH_ILLEGAL_INSTRUCTION, details);
        break;
    }
}

void gf_records_play(GfRecords *records, GfBytes bytes) {
    records->debug_port.print = print_line;
    records->debug_port.user = records;
    for (size_t at = 0; at + HEADER_SIZE <= bytes.size; at += HEADER_SIZE + bytes.data[at + LENGTH_OFFSET]) {
        const uint8_t *record = bytes.data + at;
        records->time = gf_le32(record + TIME_OFFSET) | (uint64_t)gf_le32(record + TIME_OFFSET + 4) << 32;
        play(records, record[0], record + HEADER_SIZE);
    }
    flush(records);
}

void gf_records_free(GfRecords *records) {
    arrfree(records->events);
}
