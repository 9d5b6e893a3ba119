#include "check/test/result.h"

#include "base/memory.h"
#include "base/text.h"

/* Both are in the order of GfVerdict. A test that passed has no failure to take a kind. */
static const char *const verdict_names[] = {"passed", "skipped", "failed", "error", NULL};
static const GfErrorKind kind_of_verdict[] = {GF_ERROR_CHECK, GF_ERROR_SKIP, GF_ERROR_CHECK,
                                              GF_ERROR_CANNOT_RUN};

void gf_test_result_clear(GfTestResult *result) {
    char *texts[] = {result->file,       result->suite,           result->name,
                     result->golden_dir, result->rerun,           result->play,
                     result->debug,      result->output,          result->rom,
                     result->console,    result->emulator,        result->region,
                     result->replay,     result->emulator_version};
    for (size_t i = 0; i < GF_COUNT(texts); i++)
        free(texts[i]);
    gf_failures_free(result->failures);
    gf_free_strings(result->log);
    gf_free_strings(result->unchecked);
    gf_hazard_records_free(result->hazards);
    for (ptrdiff_t i = 0; i < arrlen(result->checks); i++)
        gf_check_clear(&result->checks[i]);
    arrfree(result->checks);
    *result = (GfTestResult){0};
}

GfTestResult gf_test_result_copy(const GfTestResult *result) {
    json_auto_t *json = gf_test_result_to_json(result, GF_WITH_KINDS);
    GfTestResult copy;
    GfError error;
    if (!gf_test_result_from_json(json, &copy, &error))
        gf_failures_add(&copy.failures, GF_ERROR_CANNOT_RUN, error.message);
    return copy;
}

/* Writing. */

static void write_text(json_t *json, const char *key, const char *text) {
    json_object_set_new(json, key, gf_json_text(text ? text : ""));
}

static void write_failures(json_t *json, const GfFailure *failures, GfResultForm form) {
    json_t *messages = json_array();
    json_auto_t *kinds = json_array();
    for (ptrdiff_t i = 0; i < arrlen(failures); i++) {
        json_array_append_new(messages, gf_json_text(failures[i].message));
        json_array_append_new(kinds, json_integer(failures[i].kind));
    }
    write_text(json, "status", verdict_names[gf_verdict(failures)]);
    json_object_set_new(json, "messages", messages);
    if (form == GF_WITH_KINDS)
        json_object_set(json, "kinds", kinds);
}

static void write_machine(json_t *json, const GfTestResult *result) {
    json_t *checks = json_array();
    for (ptrdiff_t i = 0; i < arrlen(result->checks); i++)
        json_array_append_new(checks, gf_check_to_json(&result->checks[i]));
    json_object_set_new(json, "checks", checks);
    json_object_set_new(json, "frames", json_integer(result->frames));
    json_object_set_new(json, "log", gf_json_of_strings(result->log));
    if (result->hazards)
        json_object_set_new(json, "hazards", gf_hazard_records_to_json(result->hazards));
    if (result->unchecked)
        json_object_set_new(json, "unchecked", gf_json_of_strings(result->unchecked));
    write_text(json, "rom", result->rom);
    write_text(json, "console", result->console);
    write_text(json, "emulator", result->emulator);
    write_text(json, "emulator_version", result->emulator_version);
    write_text(json, "region", result->region);
    if (result->replay) {
        write_text(json, "replay", result->replay);
        json_object_set_new(json, "replay_is_whole", json_boolean(result->replay_is_complete));
    }
}

json_t *gf_test_result_to_json(const GfTestResult *result, GfResultForm form) {
    json_t *json = json_object();
    write_text(json, "file", result->file);
    json_object_set_new(json, "line", json_integer(result->line));
    write_text(json, "suite", result->suite);
    write_text(json, "name", result->name);
    write_text(json, "golden_dir", result->golden_dir);
    write_text(json, "rerun", result->rerun);
    if (result->play)
        write_text(json, "play", result->play);
    if (result->debug)
        write_text(json, "debug", result->debug);
    json_object_set_new(json, "seconds", json_real(result->seconds));
    write_text(json, "output", result->output);
    write_failures(json, result->failures, form);
    if (result->has_machine)
        write_machine(json, result);
    if (result->is_repeat)
        json_object_set_new(json, "repeats", json_true());
    return json;
}

/* Reading. */

static bool read_names(const json_t *json, GfTestResult *result, GfError *error) {
    const char *file, *suite, *name, *golden_dir = "", *rerun = "", *play = NULL, *debug = NULL;
    if (!gf_json_unpack(json, error, "{ss s?i ss ss s?s s?s s?s s?s}", "file", &file, "line", &result->line,
                        "suite", &suite, "name", &name, "golden_dir", &golden_dir, "rerun", &rerun, "play",
                        &play, "debug", &debug))
        return false;
    result->file = gf_strdup(file);
    result->suite = gf_strdup(suite);
    result->name = gf_strdup(name);
    result->golden_dir = gf_strdup(golden_dir);
    result->rerun = gf_strdup(rerun);
    result->play = gf_strdup(play);
    result->debug = gf_strdup(debug);
    return true;
}

static bool read_failures(const json_t *json, GfFailure **failures, GfError *error) {
    const char *status;
    json_t *messages = NULL, *kinds = NULL;
    if (!gf_json_unpack(json, error, "{ss s?o s?o}", "status", &status, "messages", &messages, "kinds",
                        &kinds))
        return false;
    int verdict = gf_index_of(verdict_names, status);
    if (verdict < 0)
        return gf_error_unknown(error, "status of a test", status, verdict_names);
    for (size_t i = 0; i < json_array_size(messages); i++) {
        const char *message;
        if (!gf_json_unpack(json_array_get(messages, i), error, "s", &message))
            return false;
        const json_t *kind = json_array_get(kinds, i);
        gf_failures_add(failures, kind ? (GfErrorKind)json_integer_value(kind) : kind_of_verdict[verdict],
                        message);
    }
    if (gf_verdict(*failures) != (GfVerdict)verdict)
        return gf_error(error, "its status, \"%s\", does not go with its messages", status);
    return true;
}

static bool read_checks(const json_t *list, GfCheck **checks, GfError *error) {
    if (!json_is_array(list))
        return gf_error(error, "its checks are not a list");
    for (size_t i = 0; i < json_array_size(list); i++) {
        GfCheck check;
        if (!gf_check_from_json(json_array_get(list, i), &check, error))
            return false;
        arrput(*checks, check);
    }
    return true;
}

static bool read_machine(const json_t *json, GfTestResult *result, GfError *error) {
    const char *rom = "", *console = "", *emulator = "", *version = "", *region = "", *replay = NULL;
    int replay_is_complete = false;
    json_t *log = NULL;
    if (!gf_json_unpack(json, error, "{s?s s?s s?s s?s s?s s?i s?o s?s s?b}", "rom", &rom, "console",
                        &console, "emulator", &emulator, "emulator_version", &version, "region", &region,
                        "frames", &result->frames, "log", &log, "replay", &replay, "replay_is_whole",
                        &replay_is_complete))
        return false;
    result->rom = gf_strdup(rom);
    result->console = gf_strdup(console);
    result->emulator = gf_strdup(emulator);
    result->emulator_version = gf_strdup(version);
    result->region = gf_strdup(region);
    result->replay = gf_strdup(replay);
    result->replay_is_complete = replay_is_complete;
    if (!gf_hazard_records_from_json(json_object_get(json, "hazards"), &result->hazards, error))
        return false;
    if (!gf_strings_of_json(json_object_get(json, "unchecked"), &result->unchecked, error))
        return false;
    return gf_strings_of_json(log, &result->log, error);
}

static bool read_result(const json_t *json, GfTestResult *result, GfError *error) {
    const char *output = NULL;
    int is_repeat = false;
    json_t *checks = NULL;
    if (!gf_json_unpack(json, error, "{s?F s?s s?b s?o}", "seconds", &result->seconds, "output", &output,
                        "repeats", &is_repeat, "checks", &checks))
        return false;
    result->output = gf_strdup(output);
    result->is_repeat = is_repeat;
    result->has_machine = checks != NULL;
    if (!read_names(json, result, error))
        return false;
    if (!read_failures(json, &result->failures, error))
        return false;
    if (!result->has_machine)
        return true;
    if (!read_checks(checks, &result->checks, error))
        return false;
    return read_machine(json, result, error);
}

bool gf_test_result_from_json(const json_t *json, GfTestResult *result, GfError *error) {
    *result = (GfTestResult){0};
    if (read_result(json, result, error))
        return true;
    gf_test_result_clear(result);
    return false;
}
