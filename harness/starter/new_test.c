#include "starter/new_test.h"

#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/quote.h"
#include "base/text.h"
#include "check/paths.h"
#include "machine/fault/text.h"
#include "machine/options.h"
#include "report/output/text.h"
#include "runner/runner.h"

/* A kind with more hazards than this is allowed everywhere, in one line. */
enum { MOST_ALLOW_LINES = 20 };

char *gf_new_test_goldens(const char *path) {
    const char *name = gf_path_name(path);
    GF_AUTO char *suite = g_strndup(name, strlen(name) - strlen(GF_TEST_SUFFIX));
    GF_AUTO char *safe = gf_golden_safe_name(suite);
    GF_AUTO char *top = gf_golden_default_dir(path);
    return gf_path_join(top, safe);
}

static bool check_absent(const char *path, GfError *error) {
    if (lstat(path, &(struct stat){0}) == 0)
        return gf_error(error, "%s exists, and is left as it is; remove it, or give the test another name",
                        path);
    return true;
}

bool gf_new_test_is_free(const char *path, GfError *error) {
    const char *name = gf_path_name(path);
    if (!gf_ends_with(name, GF_TEST_SUFFIX) || strlen(name) == strlen(GF_TEST_SUFFIX) || name[0] == '.')
        return gf_error(error, "%s: `goldframe test` would not find it; name it like game" GF_TEST_SUFFIX,
                        path);
    GF_AUTO char *goldens = gf_new_test_goldens(path);
    if (!check_absent(path, error))
        return false;
    return check_absent(goldens, error);
}

static void put_field(GString *out, const char *key, const char *text) {
    GF_AUTO char *quoted = gf_lua_quote(text);
    g_string_append_printf(out, " %s = %s,", key, quoted);
}

/* What lies in the project moves with it. A full path to elsewhere, as to the system's core, stays. */
static char *path_from(const char *folder, const char *path) {
    GF_AUTO char *root = gf_project_root();
    return path[0] == '/' && !gf_path_is_within(path, root) ? gf_strdup(path)
                                                            : gf_path_relative(folder, path);
}

static void put_pairs(GString *out, const char *key, const char *const *pairs) {
    if (!*pairs)
        return;
    g_string_append_printf(out, " %s = {", key);
    for (const char *const *pair = pairs; *pair; pair += 2) {
        GF_AUTO char *quoted = gf_lua_quote(pair[0]);
        GF_AUTO char *index = gf_format("[%s]", quoted);
        put_field(out, index, pair[1]);
    }
    g_string_append(out, " },");
}

static void put_option(GString *out, const GfMachineDesc *desc, const GfMachineOption *option,
                       const char *folder) {
    if (option->type == GF_OPTION_PAIRS) {
        put_pairs(out, option->key, gf_machine_desc_pairs(desc, option));
        return;
    }
    const char *text = gf_machine_desc_text(desc, option);
    if (!text)
        return;
    GF_AUTO char *value = option->type == GF_OPTION_PATH ? path_from(folder, text) : gf_strdup(text);
    put_field(out, option->key, value);
}

char *gf_new_test_rom_line(const char *path, const GfMachineDesc *desc) {
    GF_AUTO char *folder = gf_path_folder(path);
    GF_AUTO char *relative = path_from(folder, desc->rom);
    GF_AUTO char *rom = gf_lua_quote(relative);
    g_autoptr(GString) fields = g_string_new("");
    for (const GfMachineOption *option = gf_machine_options; option->key; option++)
        put_option(fields, desc, option, folder);
    if (!fields->len)
        return gf_format("rom %s", rom);
    g_string_truncate(fields, fields->len - strlen(","));
    return gf_format("rom(%s, {%s })", rom, fields->str);
}

static void put_buttons(GString *out, const GfConsole *console, const char *call, GfInput buttons) {
    if (gf_input_equal(buttons, (GfInput){0}))
        return;
    GF_AUTO char *names = gf_input_format(console, buttons);
    g_string_append_printf(out, "  m:%s(\"%s\")\n", call, names);
}

static void put_spans(GString *out, const GfConsole *console, const char *call, const GfSpan *flat, int from,
                      int to) {
    GfInput held = gf_spans_at(flat, from, &(int){0});
    for (int last; from < to; from = last) {
        GfInput input = gf_spans_at(flat, from + 1, &last);
        last = GF_MIN(last, to);
        put_buttons(out, console, "release", gf_input_without(held, input));
        put_buttons(out, console, "hold", gf_input_without(input, held));
        g_string_append_printf(out, "  m:%s(%d)\n", call, last - from);
        held = input;
    }
}

void gf_new_test_put_input(GString *out, const GfConsole *console, const GfSpan *flat, int from, int to) {
    put_spans(out, console, "run", flat, from, to);
}

void gf_new_test_put_ticks(GString *out, const GfConsole *console, const GfSpan *flat, int from, int to) {
    put_spans(out, console, "tick", flat, from, to);
}

void gf_new_test_put_sound(GString *out, const char *statements) {
    g_string_append(out, "  local s = m:sound(function()\n");
    g_auto(GStrv) lines = g_strsplit(statements, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line)
            g_string_append_printf(out, "  %s\n", *line);
    g_string_append(out, "  end)\n  s:golden(\"" GF_NEW_SOUND_NAME "\")\n");
}

static void put_hazards_of_kind(GString *out, const GfMachine *machine, GfFaultKind kind) {
    const GfHazard *hazards = gf_machine_hazards(machine);
    g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    size_t start = out->len;
    for (ptrdiff_t i = 0; i < arrlen(hazards); i++) {
        if (hazards[i].fault.kind != kind || hazards[i].status != GF_HAZARD_FOUND)
            continue;
        GF_AUTO char *line = gf_hazard_allow_line(machine, &hazards[i].fault);
        if (!g_hash_table_add(written, gf_strdup(line)))
            continue;
        GF_AUTO char *text = gf_hazard_text(machine, &hazards[i]);
        g_string_append(out, "  -- ");
        gf_append_plain(out, text, NULL);
        g_string_append_printf(out, "\n  %s\n", line);
    }
    if (g_hash_table_size(written) <= MOST_ALLOW_LINES)
        return;
    g_string_truncate(out, start);
    g_string_append_printf(out, "  m:allow_hazard(\"%s\") -- too many to list\n", gf_fault_kind_name(kind));
}

void gf_new_test_put_hazards(GString *out, const GfMachine *machine) {
    size_t start = out->len;
    for (int kind = GF_FIRST_HAZARD; kind < GF_FAULT_KIND_COUNT; kind++)
        put_hazards_of_kind(out, machine, kind);
    if (out->len == start)
        return;
    g_string_insert(out, (gssize)start,
                    "  -- A console may not survive these. Mend each, and delete its line.\n");
    g_string_append_c(out, '\n');
}

static bool run_file(const char *path, bool update, const char *allow_hazard, GfError *error) {
    GF_AUTO char *out_dir = gf_make_temp_folder(error);
    if (!out_dir)
        return false;
    GfRunDesc run = {
        .paths = (char *[]){(char *)path}, .path_count = 1, .out_dir = out_dir, .update = update};
    run.machine.allow_hazard = allow_hazard;
    /* After a failure the folder stays, because what was printed points into it. */
    bool passed = gf_run_tests(&run, error);
    if (passed)
        gf_remove_tree(out_dir);
    return passed;
}

bool gf_new_test_run(const char *path, bool update, GfError *error) {
    return run_file(path, update, NULL, error);
}

bool gf_new_test_store(const char *path, const char *allow_hazard, GfError *error) {
    return run_file(path, true, allow_hazard, error);
}
