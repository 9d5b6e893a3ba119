#include "emulator/tap/events.h"

#include <string.h>

#include "base/memory.h"

void gf_events_free(GfEvents *events) {
    arrfree(events->late);
    arrfree(events->watches);
    gf_events_forget_hazards(events);
}

void gf_events_flush(GfEvents *events) {
    size_t count = events->count;
    events->count = 0;
    if (count > 0 && events->sink)
        events->sink(events->user, events->batch, count);
}

void gf_events_send_batch(GfEvents *events, const GfEvent *batch, size_t count) {
    gf_events_flush(events);
    if (events->sink)
        events->sink(events->user, batch, count);
}

GfEvent *gf_events_late_slot(GfEvents *events) {
    return arraddnptr(events->late, 1);
}

void gf_events_release_late(GfEvents *events) {
    for (ptrdiff_t i = 0; i < arrlen(events->late); i++)
        gf_events_add(events, events->late[i]);
    gf_events_drop_late(events);
}

static uint32_t place_before_late_events(const GfEvents *events, uint32_t next) {
    for (ptrdiff_t i = 0; i < arrlen(events->late); i++) {
        const GfEvent *late = &events->late[i];
        if (gf_event_is_flow(late->kind) && late->from)
            return late->from;
    }
    return next;
}

void gf_events_add_frame(GfEvents *events, uint64_t time, uint32_t next, uint32_t excess) {
    uint32_t place = next ? place_before_late_events(events, next) : 0;
    gf_events_add(events, (GfEvent){.time = time, .kind = GF_EVENT_FRAME, .to = place, .excess = excess});
}

void gf_events_drop_late(GfEvents *events) {
    if (events->late)
        arrdeln(events->late, 0, arrlen(events->late));
}

void gf_events_put_dma(GfEvents *events, bool is_late, GfEvent event) {
    if (is_late)
        *gf_events_late_slot(events) = event;
    else
        gf_events_add(events, event);
}

void gf_events_text(GfEvents *events, GfEventKind kind, uint64_t time, const char *text) {
    gf_events_add(events, (GfEvent){.time = time, .kind = kind, .text = text});
    gf_events_flush(events);
}

void gf_events_video(GfEvents *events, uint64_t time, GfVideoEvent video) {
    gf_events_add(events, (GfEvent){.time = time, .kind = GF_EVENT_VIDEO, .video = &video});
    gf_events_flush(events);
}

static bool note_crash(GfEvents *events, GfFaultKind kind) {
    bool is_new = !(events->crashes & GF_FAULT_BIT(kind));
    events->crashes |= GF_FAULT_BIT(kind);
    return is_new;
}

static bool note_hazard(GfEvents *events, const GfFault *fault) {
    uint64_t key = gf_hazard_key(fault->kind, fault->instruction);
    events->recent_hazards[gf_recent_hazard_slot(fault->kind, fault->instruction)] = key;
    bool is_new = hmgeti(events->hazards, key) < 0;
    hmput(events->hazards, key, true);
    return is_new;
}

void gf_events_fault(GfEvents *events, uint64_t time, const GfFault *fault) {
    bool is_new = gf_is_hazard(fault->kind) ? note_hazard(events, fault) : note_crash(events, fault->kind);
    if (!is_new)
        return;
    events->stops_run = true;
    gf_events_add(events,
                  (GfEvent){time, GF_EVENT_FAULT, fault->cpu, .from = fault->instruction, .fault = fault});
    gf_events_flush(events);
}

void gf_events_crash(GfEvents *events, uint64_t time, GfFaultKind crash, uint32_t from) {
    gf_events_fault(events, time, &(GfFault){crash, .instruction = from});
}

void gf_events_forget_hazards(GfEvents *events) {
    hmfree(events->hazards);
    memset(events->recent_hazards, 0, sizeof events->recent_hazards);
}

void gf_events_watch(GfEvents *events, const uint32_t *addresses, size_t count) {
    arrfree(events->watches);
    memset(events->maybe_watched, 0, sizeof events->maybe_watched);
    for (size_t i = 0; i < count; i++) {
        arrput(events->watches, (GfWatch){.address = addresses[i]});
        gf_events_suspect(events, addresses[i]);
    }
}

void gf_events_arrive(GfEvents *events, uint64_t time, uint32_t address) {
    for (ptrdiff_t i = 0; i < arrlen(events->watches); i++) {
        if (events->watches[i].address != address)
            continue;
        if (!events->watches[i].reached)
            gf_events_add(events, (GfEvent){.time = time, .kind = GF_EVENT_ARRIVAL, .to = address});
        events->watches[i].reached = true;
        events->stops_run = true;
        return;
    }
}

bool gf_events_end_frame(GfEvents *events) {
    gf_events_flush(events);
    if (!events->stops_run)
        return false;
    for (ptrdiff_t i = 0; i < arrlen(events->watches); i++)
        events->watches[i].reached = false;
    events->crashes = 0;
    events->stops_run = false;
    return true;
}
