#include "player/recording.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/pack.h"
#include "base/text.h"
#include "check/paths.h"
#include "machine/sound.h"
#include "player/tick_script.h"
#include "sound/score_text.h"
#include "starter/new_test.h"

#define TEST_NAME "plays as recorded"

bool gf_recording_is_test(const GfRecording *recording) {
    return recording->path && gf_ends_with(recording->path, ".lua");
}

/* An older replay may be replaced, but not a ROM or a source file that was named by mistake. */
static bool may_replace(const char *path) {
    GF_AUTO char *text = gf_read_text(path, GF_REPLAY_LIMIT, &(GfError){0});
    return text && (!*text || g_str_has_prefix(text, GF_REPLAY_HEADING));
}

bool gf_recording_check(const GfRecording *recording, GfError *error) {
    const char *path = recording->path;
    if (recording->has_sound && !gf_recording_is_test(recording))
        return gf_error(error, "--sound adds a golden to a test, so it needs --record NAME" GF_TEST_SUFFIX);
    if (!path)
        return true;
    if (gf_recording_is_test(recording) && !gf_new_test_is_free(path, error))
        return false;
    if (access(path, F_OK) == 0 && !may_replace(path))
        return gf_error(error, "%s exists and is no recorded replay; name another file", path);
    GF_AUTO char *folder = gf_path_folder(path);
    if (!gf_make_folders(folder, error))
        return false;
    if (access(folder, W_OK) != 0)
        return gf_error(error, "%s: its folder cannot be written to", path);
    return true;
}

void gf_recording_mark(GfRecording *recording, int frame, const GfImage *screen) {
    ptrdiff_t index = arrlen(recording->marks);
    while (index > 0 && recording->marks[index - 1].frame > frame)
        index--;
    if (index == 0 || recording->marks[index - 1].frame < frame)
        arrins(recording->marks, index, ((GfMark){frame, gf_image_copy(screen)}));
}

void gf_recording_forget_after(GfRecording *recording, int frame) {
    while (arrlen(recording->marks) && arrlast(recording->marks).frame > frame)
        gf_image_free(arrpop(recording->marks).picture);
}

static bool save_marks(const GfRecording *recording, const char *prefix, const char *suffix, GfError *error) {
    for (const GfMark *mark = recording->marks; mark < recording->marks + arrlen(recording->marks); mark++) {
        GF_AUTO char *path = gf_format("%s" GF_MARK_NAME "%s", prefix, mark->frame, suffix);
        if (!gf_image_save(mark->picture, path, error))
            return false;
        printf("Wrote %s\n", path);
    }
    return true;
}

/* The window's own frames will not do, since the player may have stepped back. */
static bool transcribe(GfMachine *copy, void *user, GByteArray *text, GfError *error) {
    (void)user;
    int frames = gf_frame(copy);
    if (!gf_machine_seek(copy, 0, error))
        return false;
    GfSound *sound = gf_sound_begin(copy, error);
    if (!sound)
        return false;
    bool is_heard = gf_machine_seek(copy, frames, error) ? gf_sound_end(sound, error) : false;
    if (is_heard && !gf_sound_is_worth_a_golden(sound))
        is_heard = gf_error(error, "the play had no sound, or next to none");
    GF_AUTO char *score = gf_score_format(&sound->score);
    gf_pack(text, score, strlen(score));
    gf_sound_free(sound);
    return is_heard;
}

/* The golden's text, or NULL if the test is to have none. The play is worth keeping all the same. */
static GBytes *find_sound(const GfRecording *recording, GfMachine *machine) {
    /* A play that ends in a crash fails before any golden of its sound is reached. */
    if (!recording->has_sound || gf_machine_crash(machine))
        return NULL;
    GfError why_not;
    GBytes *text = gf_machine_second_run(machine, transcribe, NULL, &why_not);
    if (!text)
        printf("The test has no golden of its sound: %s\n", why_not.message);
    return text;
}

static bool save_sound(GfMachine *machine, GBytes *text, const char *prefix, GfError *error) {
    GF_AUTO char *suffix =
        gf_golden_suffix(GF_GOLDEN_SOUND, gf_info(machine)->emulator, gf_info(machine)->region);
    GF_AUTO char *path = gf_format("%s" GF_NEW_SOUND_NAME "%s", prefix, suffix);
    if (!gf_write_file(path, g_bytes_get_data(text, NULL), g_bytes_get_size(text), error))
        return false;
    printf("Wrote %s\n", path);
    return true;
}

static void say_why_in_frames(const GfError *why) {
    printf("The recording counts frames, and not ticks: %s\n", why->message);
}

static char *format_play(const GfRecording *recording, GfMachine *machine) {
    GfError why_not;
    char *in_ticks = gf_tick_statements(machine, recording->marks, &why_not);
    if (in_ticks)
        return in_ticks;
    say_why_in_frames(&why_not);
    const GfConsole *console = gf_machine_console(machine);
    const GfSpan *input = gf_machine_input_spans(machine);
    GString *out = g_string_new("");
    int frame = 0;
    for (ptrdiff_t i = 0; i < arrlen(recording->marks); i++) {
        gf_new_test_put_input(out, console, input, frame, recording->marks[i].frame);
        g_string_append_printf(out, "  m:golden(\"" GF_MARK_NAME "\")\n", recording->marks[i].frame);
        frame = recording->marks[i].frame;
    }
    gf_new_test_put_input(out, console, input, frame, gf_frame(machine));
    return g_string_free(out, false);
}

static bool save_test(const GfRecording *recording, GfMachine *machine, const GfMachineDesc *desc,
                      GfError *error) {
    g_autoptr(GBytes) sound = find_sound(recording, machine);
    GF_AUTO char *rom = gf_new_test_rom_line(recording->path, desc);
    g_autoptr(GString) out = g_string_new("");
    g_string_append_printf(
        out, "-- Recorded by `goldframe play`, from power-on.\n%s\n\ntest(\"" TEST_NAME "\", function(m)\n",
        rom);
    gf_new_test_put_hazards(out, machine);
    GF_AUTO char *play = format_play(recording, machine);
    if (sound)
        gf_new_test_put_sound(out, play);
    else
        g_string_append(out, play);
    g_string_append(out, "end)\n");
    if (!gf_write_file(recording->path, out->str, out->len, error))
        return false;
    printf("Wrote %s, a test of %s frames\n", recording->path, GF_GROUPED(gf_frame(machine)));
    GF_AUTO char *goldens = gf_new_test_goldens(recording->path);
    GF_AUTO char *prefix = gf_format("%s/" TEST_NAME "/", goldens);
    GF_AUTO char *suffix =
        gf_golden_suffix(GF_GOLDEN_PICTURE, gf_info(machine)->emulator, gf_info(machine)->region);
    if (!save_marks(recording, prefix, suffix, error))
        return false;
    return sound ? save_sound(machine, sound, prefix, error) : true;
}

static bool save_replay(const GfRecording *recording, GfMachine *machine, GfError *error) {
    const char *path = recording->path;
    GfError why_not;
    GF_AUTO char *spans = gf_tick_replay(machine, recording->marks, &why_not);
    if (!spans) {
        say_why_in_frames(&why_not);
        spans = gf_spans_format(gf_machine_console(machine), gf_machine_input_spans(machine));
    }
    GF_AUTO char *text = gf_format("%s# played to frame %d\n", spans, gf_frame(machine));
    if (!gf_write_file(path, text, strlen(text), error))
        return false;
    printf("Wrote %s, a replay of %s frames\n", path, GF_GROUPED(gf_frame(machine)));
    return true;
}

bool gf_recording_save(const GfRecording *recording, GfMachine *machine, const GfMachineDesc *desc,
                       GfError *error) {
    if (gf_recording_is_test(recording))
        return save_test(recording, machine, desc, error);
    GF_AUTO char *folder = gf_path_folder(recording->path ? recording->path : ".");
    GF_AUTO char *stem = gf_path_stem(recording->path ? recording->path : desc->rom);
    GF_AUTO char *name = gf_format("%s_", stem);
    GF_AUTO char *prefix = gf_path_join(folder, name);
    if (recording->path && !save_replay(recording, machine, error))
        return false;
    return save_marks(recording, prefix, ".png", error);
}

void gf_recording_free(GfRecording *recording) {
    gf_recording_forget_after(recording, -1);
    arrfree(recording->marks);
}
