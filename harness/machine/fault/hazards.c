#include "machine/fault/hazards.h"

#include <string.h>

#include "base/text.h"
#include "profile/source.h"

enum { UNDATED = -1, LONGEST_PATTERN = 64 };

const GfHazard *gf_machine_hazards(const GfMachine *machine) {
    return machine->hazards.list;
}

static void clear_list(GfHazards *hazards) {
    for (ptrdiff_t i = 0; i < arrlen(hazards->list); i++)
        free(hazards->list[i].backtrace);
    arrfree(hazards->list);
    hmfree(hazards->positions);
    memset(hazards->reported, 0, sizeof hazards->reported);
}

void gf_machine_forget_hazards(GfMachine *machine) {
    clear_list(&machine->hazards);
}

void gf_hazards_free(GfHazards *hazards) {
    for (ptrdiff_t i = 0; i < arrlen(hazards->allowances); i++)
        free(hazards->allowances[i].function);
    arrfree(hazards->allowances);
    clear_list(hazards);
}

/* Whether the name is that of a function whose entry, or a clone's, is `entry`. */
static bool names_function(GfSymbols *symbols, const char *name, uint32_t entry) {
    uint32_t *entries = NULL;
    gf_symbols_entries(symbols, name, &entries, NULL);
    bool is_named = false;
    for (ptrdiff_t i = 0; i < arrlen(entries); i++)
        is_named |= entries[i] == entry;
    arrfree(entries);
    return is_named;
}

/* An instruction of an inlined function lies in that one, and in each that it was inlined into. */
static bool lies_in(GfMachine *machine, const GfFault *fault, const char *name) {
    const GfSymbol *function = gf_symbols_function_at(machine->symbols, fault->instruction);
    if (fault->cpu != GF_MAIN_CPU || !function)
        return false;
    bool is_inside = names_function(machine->symbols, name, function->address);
    GfSourceFrame *frames = gf_symbols_frames_at(machine->symbols, fault->instruction);
    for (ptrdiff_t i = 0; i < arrlen(frames); i++)
        is_inside |= strcmp(frames[i].function, name) == 0;
    arrfree(frames);
    return is_inside;
}

static bool covers(GfMachine *machine, const GfHazardAllowance *allowance, const GfFault *fault) {
    if (!(allowance->kinds & GF_FAULT_BIT(fault->kind)))
        return false;
    if (allowance->scope == GF_AT_INSTRUCTION)
        return allowance->instruction == fault->instruction;
    return allowance->scope == GF_ANYWHERE || lies_in(machine, fault, allowance->function);
}

static bool is_allowed(GfMachine *machine, const GfFault *fault) {
    for (ptrdiff_t i = 0; i < arrlen(machine->hazards.allowances); i++)
        if (covers(machine, &machine->hazards.allowances[i], fault))
            return true;
    return false;
}

/* `pattern` is a GfHarmlessHazard's `code`. */
static bool code_matches(GfMachine *machine, uint32_t instruction, const char *pattern) {
    g_auto(GStrv) words = g_strsplit(pattern, " ", -1);
    uint32_t address = instruction - (uint32_t)gf_index_of((const char *const *)words, ">");
    size_t count = g_strv_length(words) - 1;
    uint8_t bytes[LONGEST_PATTERN];
    g_assert(count <= LONGEST_PATTERN);
    if (!machine->emulator->ops->read(machine->emulator, address, bytes, count, &(GfError){0}))
        return false;
    const uint8_t *byte = bytes;
    for (char **word = words; *word; word++) {
        if (**word == '>')
            continue;
        if (**word != '?' && strtoul(*word, NULL, 16) != *byte)
            return false;
        byte++;
    }
    return true;
}

static bool row_matches(GfMachine *machine, const GfHarmlessHazard *row, const GfFault *fault) {
    if (row->kind != fault->kind || fault->cpu != GF_MAIN_CPU)
        return false;
    if (row->access != GF_NO_ACCESS && row->access != fault->access)
        return false;
    if (row->function && lies_in(machine, fault, row->function))
        return true;
    return row->code && code_matches(machine, fault->instruction, row->code);
}

static const char *why_harmless(GfMachine *machine, const GfFault *fault) {
    for (const GfHarmlessHazard *row = machine->rom->console->harmless_hazards; row && row->reason; row++)
        if (row_matches(machine, row, fault))
            return row->reason;
    return NULL;
}

bool gf_machine_excuses_hazard(GfMachine *machine, const GfFault *fault) {
    return is_allowed(machine, fault) || why_harmless(machine, fault);
}

bool gf_machine_expects_unwritten_video(const GfMachine *machine) {
    for (ptrdiff_t i = 0; i < arrlen(machine->hazards.allowances); i++) {
        const GfHazardAllowance *allowance = &machine->hazards.allowances[i];
        bool is_for_video =
            allowance->scope == GF_AT_INSTRUCTION && allowance->instruction == GF_NO_INSTRUCTION;
        if (is_for_video && (allowance->kinds & GF_FAULT_BIT(GF_HAZARD_UNINITIALISED_READ)))
            return true;
    }
    return false;
}

static void judge(GfMachine *machine, GfHazard *hazard) {
    hazard->reason = why_harmless(machine, &hazard->fault);
    if (hazard->reason)
        hazard->status = GF_HAZARD_HARMLESS;
    else
        hazard->status = is_allowed(machine, &hazard->fault) ? GF_HAZARD_ALLOWED : GF_HAZARD_FOUND;
}

static uint64_t key_of(const GfFault *fault) {
    return (uint64_t)fault->kind << 40 | (uint64_t)fault->cpu << 32 | fault->instruction;
}

static GfHazard *find(GfHazards *hazards, const GfFault *fault) {
    uint64_t key = key_of(fault);
    ptrdiff_t entry = hmgeti(hazards->positions, key);
    return entry < 0 ? NULL : &hazards->list[hazards->positions[entry].value];
}

static void add(GfHazards *hazards, GfHazard hazard) {
    uint64_t key = key_of(&hazard.fault);
    hmput(hazards->positions, key, arrlen(hazards->list));
    arrput(hazards->list, hazard);
}

void gf_machine_note_hazard(GfMachine *machine, const GfFault *fault) {
    if (!find(&machine->hazards, fault))
        add(&machine->hazards, (GfHazard){.fault = *fault, .frame = UNDATED});
}

void gf_machine_date_hazards(GfMachine *machine) {
    GfHazard *list = machine->hazards.list;
    for (ptrdiff_t i = arrlen(list) - 1; i >= 0 && list[i].frame == UNDATED; i--) {
        list[i].frame = machine->frame;
        if (list[i].fault.kind != GF_HAZARD_UNINITIALISED_READ)
            judge(machine, &list[i]);
    }
}

void gf_machine_confirm_hazard(GfMachine *machine, const GfFault *fault, int frame) {
    GfHazard *hazard = find(&machine->hazards, fault);
    if (hazard && hazard->status != GF_HAZARD_SUSPECTED)
        return;
    GfHazard confirmed = {.fault = *fault, .frame = frame};
    /* With no instruction there are no calls to trace. */
    confirmed.is_traced = fault->instruction == GF_NO_INSTRUCTION;
    judge(machine, &confirmed);
    if (hazard)
        *hazard = confirmed;
    else
        add(&machine->hazards, confirmed);
}

static bool choose_scope(GfMachine *machine, const char *function, GfHazardAllowance *allowance,
                         GfError *error) {
    if (strcmp(function, GF_VIDEO_SCOPE) == 0) {
        allowance->scope = GF_AT_INSTRUCTION;
        allowance->instruction = GF_NO_INSTRUCTION;
        return true;
    }
    int64_t address;
    if (gf_parse_integer(function, 0, UINT32_MAX, &address)) {
        allowance->scope = GF_AT_INSTRUCTION;
        allowance->instruction = (uint32_t)address;
        return true;
    }
    uint32_t *entries = NULL;
    bool is_known = gf_symbols_entries(machine->symbols, function, &entries, error);
    arrfree(entries);
    if (!is_known && !gf_symbols_is_inlined(machine->symbols, function))
        return false;
    allowance->scope = GF_IN_FUNCTION;
    allowance->function = gf_strdup(function);
    return true;
}

bool gf_allow_hazard(GfMachine *machine, const char *kinds, const char *function, GfError *error) {
    GfHazardAllowance allowance = {.scope = GF_ANYWHERE};
    if (!gf_parse_hazard_kinds(kinds, &allowance.kinds, error))
        return false;
    if (function && !choose_scope(machine, function, &allowance, error))
        return false;
    arrput(machine->hazards.allowances, allowance);
    for (ptrdiff_t i = 0; i < arrlen(machine->hazards.list); i++) {
        GfHazard *hazard = &machine->hazards.list[i];
        if (gf_hazard_is_pending(hazard) && covers(machine, &allowance, &hazard->fault))
            hazard->status = GF_HAZARD_ALLOWED;
    }
    return true;
}
