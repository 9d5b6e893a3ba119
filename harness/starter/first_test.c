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
#include "starter/survey.h"

extern const char gf_file_starter_first_test_lua_in[];

/* The parts of the file that come from playing the game. */
typedef struct {
    char *hazards, *boot, *moves, *budget, *sound;
    bool has_symbols;
} Parts;

static void put_move(GString *out, const GfSurveyMove *move) {
    if (move->wait)
        g_string_append_printf(out, "  m:run(%d)\n", move->wait);
    if (move->is_held)
        g_string_append_printf(out, "  m:hold(\"%s\")\n", move->buttons);
    else
        g_string_append_printf(out, "  m:press(\"%s\", %d)\n  m:run(%d)\n", move->buttons, GF_PRESS_FRAMES,
                               move->run);
}

static char *moves_test(const GfSurvey *survey) {
    if (!survey->move_count) {
        puts("No button changed the picture, so the test presses none.");
        return gf_strdup("\n-- No button changed the picture. `goldframe play ROM --record play_test.lua` "
                         "makes a test of your own play.\n");
    }
    GString *out = g_string_new("");
    g_string_append(out, "\ntest(\"answers to the controls\", function(m)\n");
    for (int i = 0; i < survey->move_count; i++) {
        const GfSurveyMove *move = &survey->moves[i];
        const char *colon = strchr(move->buttons, ':');
        put_move(out, move);
        if (move->is_held)
            g_string_append_printf(out, "  m:run(%d)\n", move->run);
        g_string_append_printf(out, "  m:golden(\"%d_%s\")\n", i + 1, colon ? colon + 1 : move->buttons);
    }
    g_string_append(out, "end)\n");
    return g_string_free(out, false);
}

/* Up to the frames that the budget measures. */
static void put_moves(GString *out, const GfSurvey *survey) {
    for (int i = 0; i < survey->move_count; i++)
        put_move(out, &survey->moves[i]);
    if (survey->rest)
        g_string_append_printf(out, "  m:run(%d)\n", survey->rest);
}

static char *sound_test(const GfSurvey *survey) {
    g_autoptr(GString) moves = g_string_new("");
    put_moves(moves, survey);
    g_string_append_printf(moves, "  m:run(%d)\n", GF_MOVE_FRAMES);
    GString *out = g_string_new("\ntest(\"plays its sound\", function(m)\n");
    gf_new_test_put_sound(out, moves->str);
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
    GString *out = g_string_new("");
    g_string_append(out, "\ntest(\"keeps to its budget\", function(m)\n");
    put_moves(out, survey);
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
    if (lines->len > 0)
        puts("The test's setup allows these hazards, so that it passes until you mend them.");
    return g_string_free(lines, false);
}

/* Unwritten video memory is a hazard only in a picture that a test checks. */
static bool judge_screen_at(GfMachine *machine, int frame, GfError *error) {
    if (!gf_machine_seek(machine, frame, error))
        return false;
    return gf_machine_judge_view(machine, "screen", NULL, NULL, error);
}

/* From the end of the setup to the end of the budget's frames. */
static bool play_tests(GfMachine *machine, const GfSurvey *survey, int end, Parts *parts, GfError *error) {
    if (!judge_screen_at(machine, survey->settled + GF_STEADY_FRAMES, error))
        return false;
    int frame = survey->settled;
    for (int i = 0; i < survey->move_count && !survey->moves[i].is_held; i++) {
        frame += survey->moves[i].wait + GF_PRESS_FRAMES + GF_RELEASE_FRAMES + survey->moves[i].run;
        if (!judge_screen_at(machine, frame, error))
            return false;
    }
    if (!gf_machine_seek(machine, end, error))
        return false;
    return budget_test(machine, survey, &parts->budget, error);
}

/* From the end of the setup to the present frame. It takes a run of its own, since the other tests' may go
   back to power-on, and would hear a jingle there. */
static bool listen_as_tested(GfMachine *machine, const GfSurvey *survey, Parts *parts, GfError *error) {
    if (!gf_machine_can(machine, GF_CAN_TRACE, &(GfError){0}))
        return true;
    int end = gf_frame(machine);
    if (!gf_machine_seek(machine, survey->settled, error))
        return false;
    GfSound *sound = gf_sound_begin(machine, &(GfError){0});
    bool played = gf_machine_seek(machine, end, error);
    bool is_heard = sound ? gf_sound_end(sound, &(GfError){0}) : false;
    if (is_heard && gf_sound_is_worth_a_golden(sound))
        parts->sound = sound_test(survey);
    gf_sound_free(sound);
    return played;
}

/* Plays again from power-on, past where the survey ended. The survey went by saved states, which not every
   emulator restores to the cycle, and it met the hazards of moves that the test will not make. */
static bool play_as_tested(GfMachine *machine, const GfSurvey *survey, Parts *parts, GfError *error) {
    int end = gf_frame(machine);
    gf_machine_forget_hazards(machine);
    if (!gf_machine_seek(machine, 0, error))
        return false;
    if (!gf_machine_seek(machine, survey->settled, error))
        return false;
    if (!play_tests(machine, survey, end, parts, error))
        return false;
    return listen_as_tested(machine, survey, parts, error);
}

static bool play(GfMachine *machine, const GfFirmware *firmware, Parts *parts, GfError *error) {
    if (!gf_run(machine, gf_machine_planned_end(machine), error))
        return false;
    GfSurvey survey;
    if (!gf_survey(machine, firmware, &survey, error))
        return false;
    GString *boot = g_string_new("");
    gf_new_test_put_input(boot, gf_machine_console(machine), gf_machine_input_spans(machine), 0,
                          survey.settled);
    parts->boot = g_string_free(boot, false);
    parts->moves = moves_test(&survey);
    if (!play_as_tested(machine, &survey, parts, error))
        return false;
    bool ends_on_golden = survey.move_count > 0 && survey.moves[survey.move_count - 1].is_held;
    if (ends_on_golden && !judge_screen_at(machine, gf_frame(machine), error))
        return false;
    if (!gf_machine_check_end(machine, GF_KEEP_MACHINE, error))
        return false;
    parts->hazards = allow_hazards(machine);
    return true;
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
    return gf_survey_firmware(console, &desc->machine, firmware, error);
}

static bool write_file(const GfFirstTestDesc *desc, const Parts *parts, GfError *error) {
    GF_AUTO char *folder = gf_path_folder(desc->path);
    if (!gf_make_folders(folder, error))
        return false;
    GF_AUTO char *rom = gf_new_test_rom_line(desc->path, &desc->machine);
    GF_AUTO char *steady = gf_format("%d", GF_STEADY_FRAMES);
    const char *hint =
        parts->has_symbols
            ? "To outlast a slower start, wait for the game itself: m:run_until_call(\"update\", 600)."
            : "With the linker's symbols beside the ROM, a test can wait for a variable or a call.";
    GF_AUTO char *text = gf_template_fill(
        gf_file_starter_first_test_lua_in,
        (const char *const[]){"ROM", rom, "HAZARDS", parts->hazards, "HINT", hint, "BOOT", parts->boot,
                              "STEADY", steady, "MOVES", parts->moves, "BUDGET", parts->budget, "SOUND",
                              parts->sound ? parts->sound : "", NULL});
    return gf_write_file(desc->path, text, strlen(text), error);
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
    if (!write_file(desc, parts, error))
        return false;
    return gf_new_test_run(desc->path, true, error);
}

bool gf_write_first_test(const GfFirstTestDesc *desc, GfError *error) {
    GfFirmware firmware = {0};
    Parts parts = {0};
    bool written = play_and_write(desc, &firmware, &parts, error);
    arrfree(firmware.pictures);
    free(parts.hazards);
    free(parts.boot);
    free(parts.moves);
    free(parts.budget);
    free(parts.sound);
    return written;
}
