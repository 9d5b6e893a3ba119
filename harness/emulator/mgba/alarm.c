#include "emulator/mgba/alarm.h"

#include "base/memory.h"

/* The CPU's `next_event`, while it is brought forward. */
static struct {
    bool is_set;
    int32_t early, original;
} next_event;

int32_t gf_mgba_true_next_event(const MgbaCpu *cpu) {
    if (!next_event.is_set || cpu->next_event != next_event.early)
        return cpu->next_event;
    /* An event that was scheduled meanwhile for after the alarm has left no mark but in the lists. */
    const MgbaTiming *timing = gf_mgba.timing;
    int32_t earliest = next_event.original;
    for (size_t i = 0; i < GF_COUNT(timing->event_lists); i++) {
        const MgbaEvent *first = timing->event_lists[i];
        if (first)
            earliest = GF_MIN(earliest, (int32_t)(first->when - timing->master_cycles));
    }
    return earliest;
}

void gf_mgba_cancel_alarm(MgbaCpu *cpu) {
    cpu->next_event = gf_mgba_true_next_event(cpu);
    next_event.is_set = false;
}

void gf_mgba_set_alarm(MgbaCpu *cpu, uint32_t cycles) {
    gf_mgba_cancel_alarm(cpu);
    if (cpu->cycles + (int64_t)cycles >= cpu->next_event)
        return;
    next_event.is_set = true;
    next_event.original = cpu->next_event;
    next_event.early = cpu->cycles + (int32_t)cycles;
    cpu->next_event = next_event.early;
}
