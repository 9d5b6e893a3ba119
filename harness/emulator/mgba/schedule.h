/* The core's list of events, changed as the core itself does. */
#pragma once

#include "emulator/mgba/hooks.h"

/* The link that would lead to an event at this time. It must not be in the list, and the core's second list
   must be empty. */
static inline MgbaEvent **gf_mgba_place_for(const MgbaEvent *event, uint32_t when) {
    MgbaEvent **link = &gf_mgba.timing->event_lists[0];
    for (; *link; link = &(*link)->next) {
        int32_t later = (int32_t)((*link)->when - when);
        if (later > 0 || (later == 0 && (*link)->priority > event->priority))
            break;
    }
    return link;
}

static inline void gf_mgba_schedule(MgbaEvent *event, uint32_t when) {
    MgbaEvent **link = gf_mgba_place_for(event, when);
    event->when = when;
    event->next = *link;
    *link = event;
    int32_t due = (int32_t)(when - gf_mgba.timing->master_cycles);
    if (due < gf_mgba.cpu->next_event)
        gf_mgba.cpu->next_event = due;
}
