/* Which of a game's crashes count, and how one is described. */
#include <string.h>

#include "base/text.h"
#include "machine/state.h"
#include "profile/backtrace.h"

/* How long before a crash its second run starts to follow calls. */
enum { TRACED_FRAMES = 60 };

static const char *const kind_names[] = {
    [GF_CRASH_ILLEGAL_INSTRUCTION] = "illegal_instruction",
    [GF_CRASH_ADDRESS_ERROR] = "address_error",
    [GF_CRASH_BAD_JUMP] = "bad_jump",
    [GF_CRASH_RESET] = "reset",
    [GF_CRASH_FATAL_CALL] = "fatal_call",
    NULL,
};

static const char *const kind_phrases[] = {
    [GF_CRASH_ILLEGAL_INSTRUCTION] = "illegal instruction at",
    [GF_CRASH_ADDRESS_ERROR] = "address error at",
    [GF_CRASH_BAD_JUMP] = "jump into nothing at",
    [GF_CRASH_RESET] = "it reset itself at",
    [GF_CRASH_FATAL_CALL] = "fatal call of",
};

bool gf_allow_crash(GfMachine *machine, const char *kinds, GfError *error) {
    GF_AUTO char *copy = gf_strdup(kinds);
    for (char *rest = copy; rest;) {
        const char *kind = gf_trim(strsep(&rest, "+"));
        int index = gf_index_of(kind_names, kind);
        if (index < 0)
            return gf_error_unknown(error, "kind of crash", kind, kind_names);
        machine->allowed_crashes |= 1U << index;
    }
    return true;
}

bool gf_crash_on_call(GfMachine *machine, const char *function, GfError *error) {
    return gf_symbols_entries(machine->symbols, function, &machine->fatal, error) &&
           gf_machine_arm_watches(machine, error);
}

static bool player_asks_for_reset(const GfMachine *machine) {
    const GfConsole *console = machine->rom->console;
    GfInput chord;
    return console->reset_buttons && gf_input_parse(console, console->reset_buttons, &chord, &(GfError){0}) &&
           gf_input_equal(gf_input_with(machine->playing, chord), machine->playing);
}

/* A demo that stops the CPU before anyone has pressed a button has only come to its end. */
static bool demo_has_ended(const GfMachine *machine) {
    return machine->rom->console->illegal_is_a_stop && !arrlen(machine->journal.input) &&
           gf_input_equal(machine->playing, (GfInput){0});
}

void gf_machine_note_crash(GfMachine *machine, GfCrashKind kind, uint32_t address) {
    if (kind == GF_CRASH_ILLEGAL_INSTRUCTION && demo_has_ended(machine))
        machine->allowed_crashes |= 1U << kind;
    if (machine->crashed || machine->allowed_crashes >> kind & 1 ||
        (kind == GF_CRASH_RESET && player_asks_for_reset(machine)))
        return;
    machine->crashed = true;
    machine->crash = (GfCrash){.kind = kind, .address = address};
}

const GfCrash *gf_machine_crash(const GfMachine *machine) {
    return machine->crashed ? &machine->crash : NULL;
}

void gf_machine_explain_crashes(GfMachine *machine, bool explain) {
    machine->explains_crashes = explain;
}

static json_t *trace_crash(GfMachine *copy, void *user, GfError *error) {
    const GfCrash crash = *(const GfCrash *)user;
    GfBacktrace *backtrace = gf_backtrace_new(copy->symbols, crash.kind, crash.address);
    if (gf_machine_seek(copy, GF_MAX(crash.frame - TRACED_FRAMES, 0), error) &&
        gf_machine_listen(copy, &(GfTraceRequest){.wants = GF_TRACE_FLOW}, gf_backtrace_feed, backtrace,
                          error)) {
        gf_machine_seek(copy, crash.frame, error);
        gf_machine_unlisten(copy, gf_backtrace_feed, backtrace);
    }
    GF_AUTO char *calls = gf_backtrace_text(backtrace);
    gf_backtrace_free(backtrace);
    return json_pack("{so}", "calls", gf_json_text(calls));
}

bool gf_machine_report_crash(GfMachine *machine, GfError *error) {
    const GfCrash *crash = &machine->crash;
    const GfSymbol *function = gf_symbols_function_at(machine->symbols, crash->address);
    bool is_stop = crash->kind == GF_CRASH_ILLEGAL_INSTRUCTION && machine->rom->console->illegal_is_a_stop;
    gf_fail(error, "the game crashed in frame %s: %s ", GF_GROUPED(crash->frame),
            is_stop ? "it halted with interrupts off at" : kind_phrases[crash->kind]);
    if (function && crash->kind == GF_CRASH_FATAL_CALL)
        gf_error_append(error, "%s", function->name);
    else
        gf_error_append(error, "0x%X%s%s", crash->address, function ? " in " : "",
                        function ? function->name : "");
    json_auto_t *trace = machine->explains_crashes
                             ? gf_machine_ask(machine, trace_crash, &machine->crash, &(GfError){0})
                             : NULL;
    if (*gf_json_string(trace, "calls"))
        gf_error_append(error, "\n  backtrace: %s", gf_json_string(trace, "calls"));
    return gf_error_append(
        error, "\n  if the game means it, say m:allow_crash(\"%s\") in a test, or give --allow-crash %s",
        kind_names[crash->kind], kind_names[crash->kind]);
}
