#include "starter/first_test.h"

#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/quote.h"
#include "base/template.h"
#include "base/text.h"
#include "machine/fault/end_checks.h"
#include "machine/sound.h"
#include "machine/unwritten/judge.h"
#include "report/hazards.h"
#include "starter/first_budget.h"
#include "starter/new_test.h"
#include "starter/rehearsal.h"

extern const char gf_file_starter_first_test_lua_in[];

/* The parts of the file that come from playing the game. */
typedef struct {
    char *hazards, *to_first, *to_play, *controls, *sound, *budget;
    GfSurveyVerdict verdict;
    int play_frame;
    bool has_symbols, reads_unwritten;
} Parts;

static char *controls_test(const GfSurvey *survey, const char *move) {
    if (survey->verdict == GF_FOUND_NO_CONTROL)
        return gf_strdup("");
    GF_AUTO char *name = g_strndup(survey->buttons, strcspn(survey->buttons, "+"));
    return gf_format("\ntest(\"answers to the controls\", function(m)\n"
                     "  m:golden(\"1_before\")\n%s  m:golden(\"2_%s\")\nend)\n",
                     move, name);
}

static char *sound_test(const char *move) {
    GString *out = g_string_new("\ntest(\"plays its sound\", function(m)\n");
    gf_new_test_put_sound(out, move);
    g_string_append(out, "end)\n");
    return g_string_free(out, false);
}

static bool budget_test(GfMachine *machine, const GfSurvey *survey, char **text, GfError *error) {
    GfError why;
    if (!gf_machine_can(machine, GF_CAN_TRACE, &why)) {
        printf("The test has no budget, and crashes may go unseen: %s\n", why.message);
        *text = gf_strdup(
            "\n-- There is no budget, because this emulator counts no cycles: see `goldframe doctor`.\n");
        return true;
    }
    GString *out = g_string_new("\ntest(\"keeps to its budget\", function(m)\n");
    if (*survey->buttons)
        g_string_append_printf(out, "  m:hold(\"%s\")\n", survey->buttons);
    bool has_stopped = false;
    bool measured = gf_put_first_budget(out, machine, GF_MOVE_FRAMES, &has_stopped, error);
    g_string_append(out, "end)\n");
    if (has_stopped) {
        puts("The program has come to its end by then, so the test has no budget.");
        g_string_assign(out, "\n-- There is no budget, because the program has come to its end.\n");
    }
    *text = g_string_free(out, false);
    return measured;
}

static char *allow_hazards(GfMachine *machine) {
    gf_print_hazards(machine);
    GString *lines = g_string_new("");
    gf_new_test_put_hazards(lines, machine);
    if (lines->len > 0) {
        puts("The test's setup allows these hazards, so that it passes until you mend them.");
        g_string_truncate(lines, lines->len - strlen("\n"));
    }
    return g_string_free(lines, false);
}

static bool has_uninitialised_read(const GfMachine *machine) {
    const GfHazard *hazards = gf_machine_hazards(machine);
    for (ptrdiff_t i = 0; i < arrlen(hazards); i++)
        if (hazards[i].fault.kind == GF_HAZARD_UNINITIALISED_READ && hazards[i].status == GF_HAZARD_FOUND)
            return true;
    return false;
}

/* Plays the move as the tests of the controls and the sound will. */
static bool play_move(GfMachine *machine, const GfSurvey *survey, const GfStep *move, Parts *parts,
                      GfError *error) {
    /* Unwritten video memory is a hazard only in a picture that a test checks. */
    bool has_goldens = survey->verdict != GF_FOUND_NO_CONTROL;
    if (has_goldens && !gf_machine_judge_view(machine, "screen", NULL, NULL, error))
        return false;
    GF_AUTO char *text = gf_steps_text(gf_machine_console(machine), move);
    parts->controls = controls_test(survey, text);
    bool can_listen = gf_machine_can(machine, GF_CAN_TRACE, &(GfError){0});
    GfSound *sound = can_listen ? gf_sound_begin(machine, &(GfError){0}) : NULL;
    bool played = gf_steps_play(machine, move, error);
    bool is_heard = sound ? gf_sound_end(sound, &(GfError){0}) : false;
    parts->sound = is_heard && gf_sound_is_worth_a_golden(sound) ? sound_test(text) : gf_strdup("");
    gf_sound_free(sound);
    if (!played || !has_goldens)
        return played;
    return gf_machine_judge_view(machine, "screen", NULL, NULL, error);
}

static char *setup_text(const GfMachine *machine, const GfStep *given, const GfStep *steps) {
    GF_AUTO char *start = gf_steps_text(gf_machine_console(machine), given);
    GF_AUTO char *rest = gf_steps_text(gf_machine_console(machine), steps);
    return gf_format("%s%s", start, rest);
}

static bool play_tests(GfMachine *machine, const GfSurvey *survey, const GfRehearsal *rehearsal, Parts *parts,
                       GfError *error) {
    parts->verdict = survey->verdict;
    parts->play_frame = rehearsal->play_frame;
    parts->to_first = setup_text(machine, rehearsal->given, rehearsal->to_first);
    parts->to_play = setup_text(machine, rehearsal->given, rehearsal->to_play);
    if (!play_move(machine, survey, rehearsal->move, parts, error))
        return false;
    gf_machine_detach(machine);
    if (!gf_machine_seek(machine, rehearsal->play_frame, error))
        return false;
    if (!budget_test(machine, survey, &parts->budget, error))
        return false;
    if (!gf_machine_check_end(machine, GF_KEEP_MACHINE, error))
        return false;
    parts->hazards = allow_hazards(machine);
    parts->reads_unwritten = has_uninitialised_read(machine);
    return true;
}

static bool play(GfMachine *machine, const GfFirmware *firmware, Parts *parts, GfError *error) {
    int given_frames = gf_machine_planned_end(machine);
    if (!gf_run(machine, given_frames, error))
        return false;
    GfSurvey survey = {0};
    GfRehearsal rehearsal = {0};
    bool played = gf_survey(machine, firmware, &survey, error);
    if (played)
        played = gf_rehearse(machine, &survey, given_frames, &rehearsal, error);
    if (played)
        played = play_tests(machine, &survey, &rehearsal, parts, error);
    gf_rehearsal_free(&rehearsal);
    arrfree(survey.input);
    return played;
}

/* Says what the ROM is, and finds out which pictures are not its own. */
static bool identify_rom(const GfFirstTestDesc *desc, GfFirmware *firmware, Parts *parts, GfError *error) {
    GfMachine *machine = gf_open(&desc->machine, error);
    if (!machine)
        return false;
    const GfConsole *console = gf_machine_console(machine);
    const char *symbols = gf_symbols_path(gf_machine_symbols(machine));
    printf("%s: %s on %s, %s%s\n", desc->machine.rom, console->name, gf_info(machine)->emulator,
           symbols ? "with symbols from " : "with no symbols", symbols ? symbols : "");
    fflush(stdout);
    parts->has_symbols = symbols;
    gf_close(machine);
    return gf_find_firmware(console, &desc->machine, firmware, error);
}

/* What was found, for the terminal and for the file. */
static char *verdict_text(const Parts *parts) {
    static const char advice[] = "Lead the way with --input, or record your own play with `goldframe play`.";
    switch (parts->verdict) {
    case GF_FOUND_PLAY:
        return gf_format("Reached play in frame %s.", GF_GROUPED(parts->play_frame));
    case GF_FOUND_CONTROL:
        return gf_format(
            "Found no sure play: the pad moves something in frame %s, but that may be a menu.\n%s",
            GF_GROUPED(parts->play_frame), advice);
    default:
        return gf_format(
            "Found no play: the pad moved nothing, so the tests are of the game's start alone.\n%s", advice);
    }
}

/* A setup with no test after it is an error. */
static char *play_section(const char *rom, const Parts *parts) {
    GF_AUTO char *verdict = verdict_text(parts);
    g_autoptr(GString) comment = g_string_new(verdict);
    g_string_replace(comment, "\n", "\n-- ", 0);
    GF_AUTO char *tests = gf_format("%s%s%s", parts->controls, parts->sound, parts->budget);
    if (!strstr(tests, "\ntest("))
        return gf_format("-- %s\n%s", comment->str, tests);
    return gf_format("-- %s\n%s\n\nsetup(function(m)\n%send)\n%s", comment->str, rom, parts->to_play, tests);
}

static bool write_file(const GfFirstTestDesc *desc, const Parts *parts, GfError *error) {
    GF_AUTO char *folder = gf_path_folder(desc->path);
    if (!gf_make_folders(folder, error))
        return false;
    GF_AUTO char *rom = gf_new_test_rom_line(desc->path, &desc->machine);
    GF_AUTO char *steady = gf_format("%d", GF_STEADY_FRAMES);
    GF_AUTO char *hazards =
        *parts->hazards ? gf_format("setup(function(m)\n%send)\n\n", parts->hazards) : gf_strdup("");
    GF_AUTO char *section = play_section(rom, parts);
    const char *hint =
        parts->has_symbols
            ? ""
            : "-- With the linker's symbols beside the ROM, a test can also wait for a variable or a call.\n";
    GF_AUTO char *text =
        gf_template_fill(gf_file_starter_first_test_lua_in,
                         (const char *const[]){"ROM", rom, "HAZARDS", hazards, "HINT", hint, "BOOT",
                                               parts->to_first, "STEADY", steady, "PLAY", section, NULL});
    return gf_write_file(desc->path, text, strlen(text), error);
}

/* Telling one uninitialised read from another takes many second runs, and the rehearsal has done that. */
static bool store_goldens(const GfFirstTestDesc *desc, const Parts *parts, GfError *error) {
    const char *kind = gf_fault_kind_name(GF_HAZARD_UNINITIALISED_READ);
    GF_AUTO char *allowed =
        parts->reads_unwritten ? g_strjoin("+", kind, desc->machine.allow_hazard, NULL) : NULL;
    return gf_new_test_store(desc->path, allowed, error);
}

static bool play_and_write(const GfFirstTestDesc *desc, GfFirmware *firmware, Parts *parts, GfError *error) {
    if (!identify_rom(desc, firmware, parts, error))
        return false;
    GfMachine *machine = gf_machine_open_with_input(&desc->machine, desc->input, desc->replay, error);
    if (!machine)
        return false;
    bool played = play(machine, firmware, parts, error);
    if (!played)
        gf_print_hazards(machine);
    gf_close(machine);
    if (!played)
        return gf_error_prefix(error, "%s", desc->machine.rom);
    GF_AUTO char *verdict = verdict_text(parts);
    puts(verdict);
    if (!write_file(desc, parts, error))
        return false;
    return store_goldens(desc, parts, error);
}

bool gf_write_first_test(const GfFirstTestDesc *desc, GfError *error) {
    GfFirmware firmware = {0};
    Parts parts = {0};
    bool written = play_and_write(desc, &firmware, &parts, error);
    arrfree(firmware.pictures);
    free(parts.hazards);
    free(parts.to_first);
    free(parts.to_play);
    free(parts.controls);
    free(parts.budget);
    free(parts.sound);
    return written;
}
