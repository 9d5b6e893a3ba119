/* From the emulator's busy cycles to a console's. */
#include "profile/tally.h"

void gf_excess_start(GfProfiler *profiler, const GfEvent *start) {
    profiler->excess.last_total = start->excess;
    profiler->excess.refresh_period = start->cycles;
}

int64_t gf_profiler_excess(const GfProfiler *profiler) {
    const GfExcess *excess = &profiler->excess;
    if (!excess->refresh_period)
        return excess->reported;
    uint64_t running = profiler->charged_until - excess->not_running;
    return excess->reported + (int64_t)(running / excess->refresh_period);
}

uint32_t gf_console_busy(const GfProfiler *profiler, uint32_t busy, int64_t excess_before) {
    int64_t cycles = busy + gf_profiler_excess(profiler) - excess_before;
    return (uint32_t)GF_MAX(cycles, 0);
}
