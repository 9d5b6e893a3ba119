#include "selftest/self_test.h"

#include "base/path.h"
#include "base/text.h"
#include "console/log.h"
#include "machine/breakpoints.h"
#include "machine/fault/crash_rules.h"
#include "machine/fault/hazard_report.h"
#include "machine/unwritten/judge.h"
#include "machine/whereabouts.h"
#include "report/output/text.h"
#include "selftest/picture.h"
#include "selftest/protocol.h"

/* Where a hazard was met: a position among the tally's tests, or this. */
enum { AFTER_THE_END = -2 };

typedef struct {
    GfMachine *machine;
    const GfSelfTestDesc *desc;
    GfTally tally;
    GString *output; /* of the running frame, in which a core has the standard output turned off */
    int bios_call, result_register;
    bool has_crashed; /* before the ROM ended */
    struct {
        uint64_t key; /* of a kind and an instruction */
        ptrdiff_t value;
    } * hazard_places;
} Run;

static uint64_t key_of(const GfFault *fault) {
    return (uint64_t)fault->kind << 32 | fault->instruction;
}

static void add_log_line(GString *output, const GfEvent *event) {
    static const char *const labels[] = {
        [GF_LOG_NO_LEVEL] = "",          [GF_LOG_FATAL] = "[fatal] ", [GF_LOG_ERROR] = "[error] ",
        [GF_LOG_WARNING] = "[warning] ", [GF_LOG_INFO] = "[info] ",   [GF_LOG_DEBUG] = "[debug] "};
    g_string_append(output, labels[event->to]);
    gf_append_plain(output, event->text, "");
    g_string_append_c(output, '\n');
}

/* The events that came before the call have been delivered by now. */
static bool on_bios_call(GfMachine *machine, const GfHit *hit, void *user, GfError *error) {
    (void)hit;
    Run *run = user;
    GfRegisters registers;
    if (!gf_machine_registers(machine, &registers, error))
        return false;
    const GfCpu *cpu = gf_main_cpu(gf_machine_console(machine));
    /* The call may itself be a reset, which has just been taken for a crash. */
    if (run->has_crashed && gf_machine_crash(machine)->fault.instruction != registers.values[cpu->pc])
        return true;
    if (run->result_register == GF_NO_REGISTER) {
        gf_tally_result(&run->tally, 0, "");
        return true;
    }
    GF_AUTO char *how = gf_format("%s at SWI 0x%02X", cpu->registers[run->result_register], run->bios_call);
    gf_tally_result(&run->tally, registers.values[run->result_register], how);
    return true;
}

/* The machine has seen these events already, and knows which of them, if any, is a crash that counts. */
static bool is_the_crash(const Run *run, const GfEvent *event) {
    const GfCrash *crash = gf_machine_crash(run->machine);
    if (crash && event->kind == GF_EVENT_FAULT)
        return key_of(event->fault) == key_of(&crash->fault);
    if (crash && event->kind == GF_EVENT_ARRIVAL)
        return event->to == crash->fault.instruction;
    return false;
}

/* A frame may hold the verdict, and faults on either side of it. Only their order tells which count. */
static void take_event(Run *run, const GfEvent *event) {
    bool is_over = run->tally.has_ended || run->has_crashed;
    if (event->kind == GF_EVENT_LOG)
        add_log_line(run->output, event);
    if (event->kind == GF_EVENT_FAULT && hmgeti(run->hazard_places, key_of(event->fault)) < 0) {
        ptrdiff_t place = run->tally.has_ended ? AFTER_THE_END : gf_tally_position(&run->tally);
        hmput(run->hazard_places, key_of(event->fault), place);
    }
    if (is_over)
        return;
    run->has_crashed = is_the_crash(run, event);
    if (event->kind == GF_EVENT_LOG)
        gf_tally_line(&run->tally, event->text);
}

static void take_events(void *run, const GfEvent *events, size_t count) {
    for (size_t i = 0; i < count; i++)
        take_event(run, &events[i]);
}

static void fail_test(Run *run, ptrdiff_t position, const GfError *failure) {
    gf_failures_add(&gf_tally_test(&run->tally, position)->failures, failure->kind, failure->message);
}

/* It resets the console after each test. To tell a reset from power-on, it reads a flag that nothing has
   written yet, and takes for 0. */
static bool allow_what_gba_test_does(GfMachine *machine, GfError *error) {
    if (!gf_allow_crash(machine, "reset", error))
        return false;
    if (gf_set(machine, "gba_test::runner::INITIALIZED", GF_U8, 0, error))
        return true;
    return gf_allow_hazard(machine, "uninitialised_read", NULL, error);
}

/* The frameworks of Rust handle a panic themselves: agb logs its message as a Fatal line, and gba_test counts
   it and goes on. */
static bool allow_what_the_framework_does(Run *run, GfError *error) {
    GfProtocol protocol = run->tally.protocol;
    if (protocol != GF_PROTOCOL_AGB && protocol != GF_PROTOCOL_GBA_TEST)
        return true;
    uint32_t *entries = NULL;
    for (const char *const *name = gf_machine_console(run->machine)->fatal_functions; name && *name; name++)
        gf_symbols_entries(gf_machine_symbols(run->machine), *name, &entries, NULL);
    gf_machine_forbid_calls(run->machine, entries, false);
    arrfree(entries);
    return protocol == GF_PROTOCOL_AGB || allow_what_gba_test_does(run->machine, error);
}

static bool watch_bios_call(Run *run, GfError *error) {
    const GfSelfTestDesc *desc = run->desc;
    const GfConsole *console = gf_machine_console(run->machine);
    const char *name = desc->result_register;
    run->bios_call = desc->bios_call;
    if (run->tally.protocol == GF_PROTOCOL_GBA_TEST && desc->bios_call == GF_NO_BIOS_CALL)
        run->bios_call = GF_GBA_TEST_BIOS_CALL;
    if (run->tally.protocol == GF_PROTOCOL_GBA_TEST && run->bios_call == GF_GBA_TEST_BIOS_CALL && !name)
        name = "r0";
    if (run->bios_call == GF_NO_BIOS_CALL)
        return true;
    if (!console->bios_call_entry)
        return gf_error(error, "-S and -R are for the GBA's BIOS calls; use --pass on the %s", console->name);
    const char *const *registers = gf_main_cpu(console)->registers;
    run->result_register = name ? gf_index_of(registers, name) : GF_NO_REGISTER;
    if (name && run->result_register < 0)
        return gf_error_unknown(error, "register", name, registers);
    uint32_t entry = console->bios_call_entry(run->bios_call);
    GfBreakpoints request = {.code = &entry, .code_count = 1};
    return gf_machine_set_breakpoints(run->machine, &request, on_bios_call, run, error);
}

static void check_picture(Run *run) {
    GF_AUTO char *path = g_steal_pointer(&run->tally.image);
    GfError failure;
    if (path && !gf_check_screen_equals(run->machine, path, run->desc->out_dir, &failure))
        fail_test(run, gf_tally_position(&run->tally), &failure);
}

static void fail_at_frame_limit(Run *run) {
    const GfTally *tally = &run->tally;
    GfError failure;
    gf_fail_as(&failure, GF_ERROR_TIMEOUT, "the ROM gave no verdict in %s frames; ",
               GF_GROUPED(run->desc->last_frame));
    if (tally->protocol == GF_PROTOCOL_NONE && !tally->pass_texts && run->bios_call == GF_NO_BIOS_CALL)
        gf_error_append(&failure, "it has no test framework that goldframe knows, so give --pass TEXT");
    else
        gf_error_append(&failure, "if it needs longer, raise --frames");
    gf_machine_append_whereabouts(run->machine, &failure);
    fail_test(run, gf_tally_position(tally), &failure);
}

static bool run_frame(Run *run, GfError *error) {
    bool draws = run->tally.protocol == GF_PROTOCOL_AGB;
    bool ran = gf_machine_advance(run->machine, 1, (GfInput){0}, draws, error);
    fputs(run->output->str, stdout);
    fflush(stdout);
    g_string_truncate(run->output, 0);
    check_picture(run);
    return ran;
}

static bool run_to_verdict(Run *run, GfError *error) {
    while (!run->tally.has_ended && gf_frame(run->machine) < run->desc->last_frame) {
        if (run_frame(run, error))
            continue;
        if (error->status != GF_FAILED)
            return false;
        if (!run->tally.has_ended)
            fail_test(run, gf_tally_position(&run->tally), error);
        return true;
    }
    if (!run->tally.has_ended)
        fail_at_frame_limit(run);
    return true;
}

static bool add_hazards(Run *run, GfError *error) {
    if (!gf_machine_judge_reads(run->machine, error))
        return false;
    for (size_t i = 0; i < arrlenu(gf_machine_hazards(run->machine)); i++) {
        const GfHazard *hazard = &gf_machine_hazards(run->machine)[i];
        ptrdiff_t place = hmget(run->hazard_places, key_of(&hazard->fault));
        if (!gf_hazard_is_pending(hazard) || place == AFTER_THE_END)
            continue;
        GfError failure;
        if (gf_machine_report_hazard(run->machine, i, &failure))
            fail_test(run, place, &failure);
    }
    return true;
}

static char *valid_copy(const char *text) {
    return g_utf8_make_valid(text, -1);
}

/* It takes the test over. */
static void add_result(const Run *run, GfTestResult *test, GfResults *results) {
    const GfMachineInfo *info = gf_info(run->machine);
    GF_AUTO char *stem = gf_path_stem(info->rom);
    test->file = test->file ? test->file : valid_copy(info->rom);
    test->line = GF_MAX(test->line, 1);
    test->name = test->name ? test->name : gf_strdup("(the whole ROM)");
    test->suite = valid_copy(stem);
    test->golden_dir = gf_strdup("");
    test->rerun = valid_copy(run->desc->rerun);
    test->has_machine = true;
    test->rom = valid_copy(info->rom);
    test->console = valid_copy(info->console);
    test->emulator = valid_copy(info->emulator);
    test->emulator_version = valid_copy(info->emulator_version);
    test->region = valid_copy(info->region);
    test->frames = gf_frame(run->machine);
    test->unchecked = gf_machine_unchecked(run->machine);
    arrput(results->tests, *test);
    *test = (GfTestResult){0};
}

static void take_results(Run *run, GfResults *results) {
    GfTally *tally = &run->tally;
    for (ptrdiff_t i = 0; i < arrlen(tally->tests); i++)
        add_result(run, &tally->tests[i], results);
    if (!tally->tests || tally->outside.failures)
        add_result(run, &tally->outside, results);
}

static bool run_and_judge(Run *run, GfError *error) {
    GfMachine *machine = run->machine;
    if (!gf_machine_can(machine, GF_CAN_WATCH, error))
        return gf_error_prefix(error, "cannot read the ROM's log");
    if (!allow_what_the_framework_does(run, error))
        return false;
    if (!watch_bios_call(run, error))
        return false;
    if (!gf_machine_listen(machine, &(GfTraceRequest){0}, take_events, run, error))
        return false;
    bool ran = run_to_verdict(run, error);
    gf_machine_detach(machine);
    if (!ran)
        return false;
    return add_hazards(run, error);
}

bool gf_self_test(GfMachine *machine, const GfSelfTestDesc *desc, GfResults *results, GfError *error) {
    *results = (GfResults){0};
    double started = gf_seconds();
    g_autoptr(GString) output = g_string_new(NULL);
    Run run = {.machine = machine,
               .output = output,
               .desc = desc,
               .tally = {gf_protocol_of(gf_machine_rom(machine)), desc->pass_texts, desc->fail_texts,
                         .needs_bios_call = desc->bios_call != GF_NO_BIOS_CALL}};
    hmdefault(run.hazard_places, -1);
    bool ran = run_and_judge(&run, error);
    if (ran)
        take_results(&run, results);
    results->seconds = gf_seconds() - started;
    gf_tally_clear(&run.tally);
    hmfree(run.hazard_places);
    return ran;
}
