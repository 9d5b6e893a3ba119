#include "debugger/motion.h"

#include "base/memory.h"
#include "base/text.h"
#include "debugger/locate.h"
#include "debugger/scan.h"
#include "machine/fault/text.h"

static const GfMoment power_on = {.frame = 0, .call = GF_AFTER_FRAME};
static const GfMoment end_of_time = {.frame = GF_LAST_FRAME, .call = GF_AFTER_FRAME};
static const GfPause failed = {.reason = GF_PAUSE_ERROR};

static GfPause pause_at(GfDebugger *debugger, GfMoment moment, GfPauseReason reason) {
    debugger->at = moment;
    return (GfPause){.reason = reason};
}

/* Makes a landmark of the crash that the machine has just run into, if it has. */
static bool notice_crash(GfDebugger *debugger, GfError *error) {
    if (debugger->crash.text || !gf_machine_crash(debugger->machine))
        return true;
    GfCrash crash = *gf_machine_crash(debugger->machine);
    GfMoment moment;
    if (!gf_locate_fault(debugger->machine, &crash.fault, (GfMoment){.frame = crash.frame}, &moment, error))
        return false;
    GF_AUTO char *fault = gf_fault_text(debugger->machine, &crash.fault);
    char *text = gf_format("the game crashed in frame %s: %s", GF_GROUPED(crash.frame), fault);
    debugger->crash = (GfLandmark){text, moment, crash.fault.kind};
    return true;
}

/* Goes forwards to a moment, unless a crash comes first. */
static GfPause advance_to(GfDebugger *debugger, GfMoment moment, GfPause pause, GfError *error) {
    if (!notice_crash(debugger, error))
        return failed;
    if (debugger->crash.text && gf_moment_compare(moment, debugger->crash.moment) > 0)
        return pause_at(debugger, debugger->crash.moment, GF_PAUSE_CRASH);
    debugger->at = moment;
    return pause;
}

static bool is_at_crash(const GfDebugger *debugger) {
    return debugger->crash.text && gf_moment_compare(debugger->at, debugger->crash.moment) >= 0;
}

/* Moves to the first instruction at or after the moment. */
static GfPause move_on_from(GfDebugger *debugger, GfMoment moment, GfPause pause, GfError *error) {
    GfSearchEnd end = gf_walker_first_from(&debugger->walker, &moment, error);
    if (end == GF_SEARCH_FAILED)
        return failed;
    if (end == GF_SEARCH_INTERRUPTED)
        return (GfPause){.reason = GF_PAUSE_INTERRUPTED};
    return advance_to(debugger, end == GF_SEARCH_FOUND ? moment : end_of_time, pause, error);
}

/* Moves to the last instruction before the moment. */
static GfPause move_back_from(GfDebugger *debugger, GfMoment moment, GfPause pause, GfError *error) {
    GfSearchEnd end = gf_walker_last_before(&debugger->walker, &moment, error);
    if (end == GF_SEARCH_FAILED)
        return failed;
    if (end == GF_SEARCH_INTERRUPTED)
        return (GfPause){.reason = GF_PAUSE_INTERRUPTED};
    if (end == GF_SEARCH_EXHAUSTED)
        return pause_at(debugger, power_on, GF_PAUSE_POWER_ON);
    debugger->at = moment;
    return pause;
}

/* What a step across the debugger's instruction ends in: a watchpoint, or nothing. */
static GfPause cross_instruction(GfDebugger *debugger, GfError *error) {
    const GfStep *step = gf_walker_step_at(&debugger->walker, debugger->at, error);
    if (!step)
        return failed;
    size_t count;
    const GfLoggedAccess *accesses = gf_window_accesses(&debugger->walker.window, step, &count);
    for (size_t i = 0; i < count; i++) {
        const GfPoint *point = gf_points_find(debugger->points, accesses[i].kind, accesses[i].range);
        if (point)
            return (GfPause){GF_PAUSE_POINT, point};
    }
    return (GfPause){.reason = GF_PAUSE_STEPPED};
}

static GfPause step_past_instruction(GfDebugger *debugger, GfError *error) {
    GfPause pause = cross_instruction(debugger, error);
    if (pause.reason == GF_PAUSE_ERROR || (pause.point && debugger->stops_before_access))
        return pause;
    GfMoment next = debugger->at;
    next.cycle++;
    return move_on_from(debugger, next, pause, error);
}

/* Unless an interrupt comes first, the next frame begins with the instruction at which the last one ended. A
   step that only came to that would seem not to move. */
static GfPause step_into_next_frame(GfDebugger *debugger, GfError *error) {
    GfRegisters before, after;
    if (!gf_debugger_registers(debugger, &before, error))
        return failed;
    GfPause pause = move_on_from(debugger, debugger->at, (GfPause){.reason = GF_PAUSE_STEPPED}, error);
    if (pause.reason != GF_PAUSE_STEPPED)
        return pause;
    if (!gf_debugger_registers(debugger, &after, error))
        return failed;
    int pc = gf_main_cpu(gf_machine_console(debugger->machine))->pc;
    return before.values[pc] == after.values[pc] ? step_past_instruction(debugger, error) : pause;
}

static GfPause step_back(GfDebugger *debugger, GfError *error) {
    GfMoment start = debugger->at;
    GfPause pause = move_back_from(debugger, start, (GfPause){.reason = GF_PAUSE_STEPPED}, error);
    if (pause.reason != GF_PAUSE_STEPPED)
        return pause;
    pause = cross_instruction(debugger, error);
    if (pause.point && debugger->stops_before_access)
        debugger->at = start;
    return pause;
}

GfPause gf_debugger_step(GfDebugger *debugger, bool is_backwards, GfError *error) {
    if (is_backwards)
        return step_back(debugger, error);
    if (is_at_crash(debugger))
        return (GfPause){.reason = GF_PAUSE_CRASH};
    if (debugger->at.call == GF_AFTER_FRAME)
        return step_into_next_frame(debugger, error);
    return step_past_instruction(debugger, error);
}

/* A step that also heeds a breakpoint at the instruction that it comes to. `code` gets that one's address. */
static GfPause step_to_breakpoint(GfDebugger *debugger, bool is_backwards, GfRange *code, GfError *error) {
    GfPause pause = gf_debugger_step(debugger, is_backwards, error);
    if (pause.reason != GF_PAUSE_STEPPED)
        return pause;
    GfRegisters registers;
    if (!gf_debugger_registers(debugger, &registers, error))
        return failed;
    uint32_t address = gf_code_address(gf_main_cpu(gf_machine_console(debugger->machine)), &registers);
    *code = (GfRange){address, address + 1};
    const GfPoint *point = gf_points_find(debugger->points, GF_HIT_CODE, *code);
    return point ? (GfPause){GF_PAUSE_POINT, point} : pause;
}

GfPause gf_debugger_step_through(GfDebugger *debugger, GfRange code, GfError *error) {
    const GfInterruption *interruption = &debugger->walker.interruption;
    for (;;) {
        GfRange reached;
        GfPause pause = step_to_breakpoint(debugger, false, &reached, error);
        if (pause.reason != GF_PAUSE_STEPPED || !gf_ranges_overlap(code, reached))
            return pause;
        if (interruption->is_interrupted(interruption->user))
            return (GfPause){.reason = GF_PAUSE_INTERRUPTED};
    }
}

static bool window_has_next_step(const GfDebugger *debugger, bool is_backwards) {
    const GfWindow *window = &debugger->walker.window;
    if (!gf_window_covers(window, debugger->at))
        return false;
    size_t index = gf_window_steps_before(window, debugger->at.cycle);
    return is_backwards ? index > 0 : index + 1 < arrlenu(window->steps);
}

/* Goes to the side of a hit on which the debugger stops. */
static GfPause go_to_hit(GfDebugger *debugger, const GfScan *scan, bool is_backwards, GfError *error) {
    GfPause pause = {GF_PAUSE_POINT, scan->point};
    bool is_before_access = debugger->stops_before_access != is_backwards;
    if (scan->point->is_code)
        return advance_to(debugger, scan->moment, pause, error);
    if (!is_before_access)
        return move_on_from(debugger, scan->moment, pause, error);
    pause = advance_to(debugger, scan->moment, pause, error);
    if (pause.reason != GF_PAUSE_POINT)
        return pause;
    return move_back_from(debugger, scan->moment, pause, error);
}

static GfScan scan_from_here(GfDebugger *debugger) {
    debugger->walker.reach = 0;
    return (GfScan){.machine = debugger->machine,
                    .points = debugger->points,
                    .interruption = debugger->walker.interruption,
                    .from = debugger->at};
}

static GfPause scan_backwards(GfDebugger *debugger, GfError *error) {
    GfScan scan = scan_from_here(debugger);
    switch (gf_scan_backwards(&scan, error)) {
    case GF_SEARCH_FOUND:
        return go_to_hit(debugger, &scan, true, error);
    case GF_SEARCH_EXHAUSTED:
        return pause_at(debugger, power_on, GF_PAUSE_POWER_ON);
    case GF_SEARCH_INTERRUPTED:
        return pause_at(debugger, scan.moment, GF_PAUSE_INTERRUPTED);
    default:
        return failed;
    }
}

static bool has_failure_ahead(const GfDebugger *debugger) {
    return debugger->failure.text && gf_moment_compare(debugger->at, debugger->failure.moment) < 0;
}

static GfPause scan_forwards(GfDebugger *debugger, GfError *error) {
    GfScan scan = scan_from_here(debugger);
    GfMoment limit = has_failure_ahead(debugger) ? debugger->failure.moment : end_of_time;
    GfSearchEnd end = gf_scan_forwards(&scan, limit, error);
    if (end == GF_SEARCH_FAILED)
        return failed;
    if (end == GF_SEARCH_INTERRUPTED)
        return advance_to(debugger, scan.moment, (GfPause){.reason = GF_PAUSE_INTERRUPTED}, error);
    if (end == GF_SEARCH_FOUND && gf_moment_compare(scan.moment, limit) <= 0)
        return go_to_hit(debugger, &scan, false, error);
    GfPauseReason reason = has_failure_ahead(debugger) ? GF_PAUSE_FAILURE : GF_PAUSE_INTERRUPTED;
    return advance_to(debugger, limit, (GfPause){.reason = reason}, error);
}

GfPause gf_debugger_continue(GfDebugger *debugger, bool is_backwards, GfError *error) {
    while (window_has_next_step(debugger, is_backwards)) {
        bool was_before_failure = has_failure_ahead(debugger);
        GfPause pause = step_to_breakpoint(debugger, is_backwards, &(GfRange){0}, error);
        if (pause.reason != GF_PAUSE_STEPPED)
            return pause;
        if (was_before_failure && !has_failure_ahead(debugger))
            return (GfPause){.reason = GF_PAUSE_FAILURE};
    }
    if (is_backwards)
        return scan_backwards(debugger, error);
    if (is_at_crash(debugger))
        return (GfPause){.reason = GF_PAUSE_CRASH};
    return scan_forwards(debugger, error);
}

GfPause gf_debugger_go_to_frame(GfDebugger *debugger, int frame, GfError *error) {
    GfMoment goal = {.frame = frame, .call = GF_AFTER_FRAME};
    GfScan scan = scan_from_here(debugger);
    scan.points = NULL;
    GfPause pause = {.reason = GF_PAUSE_STEPPED};
    /* Frames that lie ahead may hold a crash, and may be too many for the user's patience. */
    if (frame > debugger->at.frame && !is_at_crash(debugger)) {
        GfSearchEnd end = gf_scan_forwards(&scan, goal, error);
        if (end == GF_SEARCH_FAILED)
            return failed;
        if (end == GF_SEARCH_INTERRUPTED)
            return advance_to(debugger, scan.moment, (GfPause){.reason = GF_PAUSE_INTERRUPTED}, error);
    }
    return advance_to(debugger, goal, pause, error);
}
