#include "check/test/checks.h"

#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "check/test/checks_state.h"
#include "check/test/out_files.h"
#include "check/test/output.h"
#include "machine/fault/end_checks.h"
#include "machine/fault/hazard_report.h"

enum { MOST_LOG_LINES = 200 };

GfChecks *gf_checks_open(const GfChecksDesc *desc, GfMachine *machine) {
    GfChecks *checks = gf_alloc(1, sizeof *checks);
    *checks = (GfChecks){.machine = machine,
                         .golden_dir = gf_strdup(desc->golden_dir ? desc->golden_dir : "golden"),
                         .out_dir = gf_strdup(desc->out_dir ? desc->out_dir : GF_OUT_DEFAULT),
                         .suite = gf_strdup(desc->suite ? desc->suite : ""),
                         .test = gf_strdup(desc->test ? desc->test : ""),
                         .update = desc->update};
    sh_new_strdup(checks->goldens);
    return checks;
}

void gf_checks_free(GfChecks *checks) {
    if (!checks)
        return;
    gf_goldens_free(checks);
    for (ptrdiff_t i = 0; i < arrlen(checks->records); i++)
        gf_check_clear(&checks->records[i]);
    arrfree(checks->records);
    gf_failures_free(checks->failures);
    free(checks->replay);
    free(checks->golden_dir);
    free(checks->out_dir);
    free(checks->suite);
    free(checks->test);
    free(checks->file);
    free(checks->suite_folder);
    free(checks);
}

GfMachine *gf_checks_machine(const GfChecks *checks) {
    return checks->machine;
}

const GfFailure *gf_checks_failures(const GfChecks *checks) {
    return checks->failures;
}

void gf_checks_add_failure(GfChecks *checks, GfErrorKind kind, const char *message) {
    gf_failures_add(&checks->failures, kind, message);
}

void gf_checks_withdraw_failure(GfChecks *checks, size_t index) {
    if (checks->failures[index].kind == GF_ERROR_GOLDEN)
        checks->meant_golden_to_fail = true;
    free(checks->failures[index].message);
    arrdel(checks->failures, index);
}

void gf_checks_fail(GfChecks *checks, const GfError *error) {
    gf_checks_add_failure(checks, error->kind, error->message);
}

bool gf_checks_passed(const GfChecks *checks) {
    return gf_verdict(checks->failures) == GF_TEST_PASSED;
}

static bool write_replay(GfChecks *checks, GfError *error) {
    GfMachine *machine = checks->machine;
    GF_AUTO char *text = gf_spans_format(gf_machine_console(machine), gf_machine_input_spans(machine));
    checks->replay = gf_checks_write_out(checks, GF_OUT_REPLAY, text, strlen(text), error);
    return checks->replay;
}

static bool may_give_goldens(const GfChecks *checks) {
    for (ptrdiff_t i = 0; i < arrlen(checks->failures); i++)
        if (checks->failures[i].kind != GF_ERROR_GOLDEN)
            return false;
    return !checks->meant_golden_to_fail;
}

/* The records tell this even of a C test that lists no failures, because its framework keeps its own. */
static bool has_wrong_golden(const GfChecks *checks) {
    for (ptrdiff_t i = 0; i < arrlen(checks->records); i++)
        if (checks->records[i].kind == GF_CHECK_GOLDEN && gf_check_went_wrong(&checks->records[i]))
            return true;
    return false;
}

static bool settle_goldens(GfChecks *checks, bool reached_end, GfError *error) {
    gf_checks_claim_out_folder(checks);
    if (!reached_end || !may_give_goldens(checks))
        return write_replay(checks, error);
    if (!gf_goldens_finish(checks, error))
        return false;
    return has_wrong_golden(checks) ? write_replay(checks, error) : true;
}

void gf_checks_end_machine_too(GfChecks *checks) {
    checks->ends_machine = true;
}

bool gf_checks_check_end(GfChecks *checks, GfError *error) {
    if (checks->has_checked_end)
        return true;
    checks->has_checked_end = true;
    return gf_machine_check_end(checks->machine, checks->ends_machine ? GF_SPEND_MACHINE : GF_KEEP_MACHINE,
                                error);
}

/* Lists what is wrong with the game and has yet to be reported. `error` gets as much of it as fits. */
static bool list_faults(GfChecks *checks, bool reached_end, GfError *error) {
    size_t known = arrlenu(checks->failures);
    GfError fault;
    if (reached_end && !gf_checks_check_end(checks, &fault))
        gf_checks_fail(checks, &fault);
    if (!gf_machine_make_due_look(checks->machine, &fault))
        gf_checks_fail(checks, &fault);
    while (gf_machine_report_next_hazard(checks->machine, &fault))
        gf_checks_fail(checks, &fault);
    if (arrlenu(checks->failures) == known)
        return true;
    gf_fail_as(error, checks->failures[known].kind, "%s", checks->failures[known].message);
    for (size_t i = known + 1; i < arrlenu(checks->failures); i++)
        gf_error_append(error, "\n%s", checks->failures[i].message);
    return false;
}

bool gf_checks_finish(GfChecks *checks, bool reached_end, GfError *error) {
    GfError faults;
    bool is_sound = list_faults(checks, reached_end, &faults);
    if (!settle_goldens(checks, reached_end, error))
        return false;
    if (is_sound)
        return true;
    *error = faults;
    return !reached_end;
}

static char *valid_copy(const char *text) {
    return g_utf8_make_valid(text, -1);
}

static char **last_log_lines(const GfMachine *machine) {
    size_t count;
    const char *const *lines = gf_log(machine, &count);
    char **log = NULL;
    for (size_t i = count - GF_MIN(count, MOST_LOG_LINES); i < count; i++)
        arrput(log, valid_copy(lines[i]));
    return log;
}

GfTestResult gf_checks_into_result(GfChecks *checks) {
    GfMachine *machine = checks->machine;
    const GfMachineInfo *info = gf_info(machine);
    GfTestResult result = {.failures = g_steal_pointer(&checks->failures),
                           .has_machine = true,
                           .rom = valid_copy(info->rom),
                           .console = valid_copy(info->console),
                           .emulator = valid_copy(info->emulator),
                           .emulator_version = valid_copy(info->emulator_version),
                           .region = valid_copy(info->region),
                           .frames = gf_frame(machine),
                           .log = last_log_lines(machine),
                           .hazards = gf_hazard_records_of(machine),
                           .unchecked = gf_machine_unchecked(machine),
                           .checks = g_steal_pointer(&checks->records),
                           .replay = g_steal_pointer(&checks->replay),
                           .replay_is_complete = gf_machine_replay_is_complete(machine)};
    gf_checks_free(checks);
    return result;
}
