#include "machine/fault/hazard_report.h"

#include "base/text.h"
#include "machine/fault/backtraces.h"
#include "machine/fault/late_hazards.h"
#include "machine/fault/text.h"
#include "machine/state.h"
#include "machine/unwritten/judge.h"

/* A game may have hundreds of hazardous instructions, and each backtrace is a second of traced frames. */
enum { MOST_BACKTRACES = 10, MOST_LISTED = 10 };
/* Code that has run wild makes hazards at every instruction. Past so many of one kind, more messages would
   tell the user nothing. */
enum { MOST_OF_A_KIND = 500 };

static int earliest_first(const void *a, const void *b) {
    return (*(GfHazard *const *)a)->frame - (*(GfHazard *const *)b)->frame;
}

/* An stb_ds array, in the order of frames. */
static GfHazard **choose_to_trace(GfMachine *machine) {
    GfHazard *list = machine->hazards.list, **chosen = NULL;
    ptrdiff_t room = MOST_BACKTRACES;
    for (ptrdiff_t i = 0; i < arrlen(list); i++)
        room -= list[i].is_traced;
    /* A hazard later than the machine's frame came before a power cycle, and cannot be played again. */
    for (ptrdiff_t i = 0; i < arrlen(list) && arrlen(chosen) < room; i++)
        if (gf_hazard_is_pending(&list[i]) && !list[i].is_traced && list[i].frame <= machine->frame)
            arrput(chosen, &list[i]);
    if (chosen)
        qsort(chosen, arrlenu(chosen), sizeof(GfHazard *), earliest_first);
    return chosen;
}

/* Frees `chosen`. */
static void trace(GfMachine *machine, GfHazard **chosen) {
    GfFault *faults = NULL;
    int *frames = NULL;
    for (ptrdiff_t i = 0; i < arrlen(chosen); i++) {
        gf_machine_pin_hazard(machine, chosen[i]);
        arrput(faults, chosen[i]->fault);
        arrput(frames, chosen[i]->frame);
    }
    char **backtraces = gf_machine_backtraces(machine, faults, frames);
    for (ptrdiff_t i = 0; i < arrlen(chosen); i++) {
        chosen[i]->backtrace = backtraces[i];
        chosen[i]->is_traced = true;
    }
    arrfree(backtraces);
    arrfree(frames);
    arrfree(faults);
    arrfree(chosen);
}

void gf_machine_trace_hazards(GfMachine *machine) {
    GfHazard **chosen = choose_to_trace(machine);
    if (chosen)
        trace(machine, chosen);
}

void gf_machine_trace_hazard(GfMachine *machine, size_t index) {
    if (machine->hazards.list[index].is_traced)
        return;
    GfHazard **chosen = NULL;
    arrput(chosen, &machine->hazards.list[index]);
    trace(machine, chosen);
}

/* Marks those of a kind that are still to be reported as reported, and gives their number. */
static size_t pass_over_kind(GfHazard *list, GfFaultKind kind) {
    size_t count = 0;
    for (ptrdiff_t i = 0; i < arrlen(list); i++) {
        if (list[i].fault.kind != kind || !gf_hazard_is_pending(&list[i]))
            continue;
        list[i].is_reported = true;
        count++;
    }
    return count;
}

bool gf_machine_report_hazard(GfMachine *machine, size_t index, GfError *error) {
    GfHazard *hazard = &machine->hazards.list[index];
    if (!hazard->is_traced)
        gf_machine_trace_hazards(machine);
    if (hazard->status == GF_HAZARD_ALLOWED)
        return false;
    hazard->is_reported = true;
    GF_AUTO char *text = gf_hazard_text(machine, hazard);
    gf_fail_as(error, GF_ERROR_HAZARD, "%s", text);
    if (hazard->backtrace)
        gf_error_append(error, "\n  backtrace: %s", hazard->backtrace);
    GF_AUTO char *line = gf_hazard_allow_line(machine, &hazard->fault);
    gf_error_append(error, "\n  if the game means it, say %s", line);
    GfFaultKind kind = hazard->fault.kind;
    machine->hazards.reported[kind]++;
    if (machine->hazards.reported[kind] < MOST_OF_A_KIND)
        return true;
    size_t others = pass_over_kind(machine->hazards.list, kind);
    if (others > 0)
        gf_error_append(error, "\n  and %s more of this kind", GF_GROUPED(others));
    return true;
}

bool gf_machine_report_next_hazard(GfMachine *machine, GfError *error) {
    for (size_t i = 0; i < arrlenu(machine->hazards.list); i++) {
        if (!gf_hazard_is_pending(&machine->hazards.list[i]))
            continue;
        if (gf_machine_report_hazard(machine, i, error))
            return true;
    }
    return false;
}

static void put_line(GString *out, const char *line) {
    g_string_append_printf(out, "%s%s", out->len ? "\n" : "", line);
}

static void put_count(GString *out, const GfHazard *list, GfHazardStatus status, const char *words) {
    size_t count = 0;
    for (ptrdiff_t i = 0; i < arrlen(list); i++)
        count += list[i].status == status && !list[i].is_reported;
    GF_AUTO char *line = gf_format("%s hazard%s %s", GF_GROUPED(count), gf_plural(count), words);
    if (count > 0)
        put_line(out, line);
}

char *gf_machine_list_hazards(GfMachine *machine) {
    GString *out = g_string_new(NULL);
    GfError report;
    if (!gf_machine_judge_reads(machine, &report))
        put_line(out, report.message);
    for (int i = 0; i < MOST_LISTED && gf_machine_report_next_hazard(machine, &report); i++)
        put_line(out, report.message);
    put_count(out, machine->hazards.list, GF_HAZARD_FOUND, "more");
    put_count(out, machine->hazards.list, GF_HAZARD_ALLOWED, "allowed");
    put_count(out, machine->hazards.list, GF_HAZARD_HARMLESS, "in an SDK, known to be harmless");
    return g_string_free(out, out->len == 0);
}

static char *unchecked_line(const GfMachine *machine, GfFaultKinds kinds, const char *reason) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (int kind = 0; kind < GF_FAULT_KIND_COUNT; kind++)
        if (kinds & GF_FAULT_BIT(kind))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", gf_fault_kind_name(kind));
    bool is_all = kinds == machine->rom->console->faults;
    return gf_format("not checked on %s: %s (%s)", machine->info.emulator,
                     is_all ? "any crash or hazard" : names->str, reason);
}

char **gf_machine_unchecked(GfMachine *machine) {
    struct {
        char *key;
        GfFaultKinds value;
    } *reasons = NULL;
    sh_new_strdup(reasons);
    for (int kind = 0; machine->emulator && kind < GF_FAULT_KIND_COUNT; kind++) {
        GfError why_not;
        bool applies = machine->rom->console->faults & GF_FAULT_BIT(kind);
        if (!applies || gf_emulator_can_find(machine->emulator, kind, &why_not))
            continue;
        GfFaultKinds others = shget(reasons, why_not.message);
        shput(reasons, why_not.message, others | GF_FAULT_BIT(kind));
    }
    char **lines = NULL;
    for (ptrdiff_t i = 0; i < shlen(reasons); i++)
        arrput(lines, unchecked_line(machine, reasons[i].value, reasons[i].key));
    shfree(reasons);
    return lines;
}
