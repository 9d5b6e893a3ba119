/* goldframe-play, which `goldframe play` starts. */
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "check/test/out_files.h"
#include "machine/options.h"
#include "player/request.h"
#include "player/session.h"
#include "report/hazards.h"
#include "report/output/text.h"
#include "runner/open_test.h"
#include "starter/new_test.h"

/* 0 for an argument that is not set. */
static int number_of(const char *text) {
    int64_t number;
    if (!text || !gf_parse_integer(text, 0, GF_LAST_FRAME, &number))
        return 0;
    return (int)number;
}

/* What stopped the game, such as a crash, is reported once the recording is saved. */
static bool play(GfSessionDesc *session, const GfMachineDesc *desc, GfError *error) {
    GfError stop = {0};
    if (session->recording->has_sound && !gf_machine_can(session->machine, GF_CAN_TRACE, error))
        return gf_error_prefix(error, "--sound");
    gf_panels_add_views(session->panels, gf_machine_console(session->machine));
    if (!gf_play(session, &stop, error))
        return false;
    gf_print_hazards(session->machine);
    if (!gf_recording_save(session->recording, session->machine, desc, error))
        return false;
    *error = stop;
    return stop.status == GF_OK;
}

static bool play_rom(GfSessionDesc *session, const GfRunDesc *run, GfError *error) {
    if (run->filter || run->exact || run->golden_dir || run->machine.rom)
        return gf_error(error, "-k, --exact, --golden and --rom are for tests, and %s is none",
                        run->paths[0]);
    GfMachineDesc desc = run->machine;
    desc.rom = run->paths[0];
    session->machine = gf_machine_open_until(&desc, run->input, run->replay, session->last_frame, error);
    if (!session->machine)
        return false;
    bool played = play(session, &desc, error);
    gf_close(session->machine);
    return played;
}

static GfImage *load_picture(const GfOpenTest *test, GfCheckFile file) {
    const char *inside = gf_check_file_to_show(test->failed_check, file);
    if (!inside)
        return NULL;
    GF_AUTO char *path = gf_out_file(test->out_dir, inside);
    return path ? gf_image_load(path, &(GfError){0}) : NULL;
}

static bool play_open_test(GfSessionDesc *session, const GfOpenTest *test, GfError *error) {
    if (session->recording->path && !gf_machine_replay_is_complete(test->machine))
        return gf_error(error, "this test writes memory or resets the console, which --record cannot save");
    if (test->failed_check) {
        gf_panels_add_picture(session->panels, "the golden", load_picture(test, GF_FILE_EXPECTED));
        gf_panels_add_picture(session->panels, "the difference", load_picture(test, GF_FILE_DIFFERENCE));
    }
    session->machine = test->machine;
    if (!session->from)
        session->from = GF_MAX(test->frame, 1);
    session->notice = test->message;
    session->is_alarm = test->has_failed;
    printf("%s\nOpening it at frame %s\n", test->message, GF_GROUPED(session->from));
    fflush(stdout);
    return play(session, &test->desc, error);
}

static bool play_test(GfSessionDesc *session, const GfRunDesc *run, GfError *error) {
    GfOpenTest test = {0};
    bool played = gf_test_open(&test, run, error);
    if (played)
        played = play_open_test(session, &test, error);
    gf_test_close(&test);
    return played;
}

static bool serve(char **request, const GfMachineDesc *machine, GfError *error) {
    GfRunDesc run = {.paths = &request[GF_PLAY_TARGET],
                     .path_count = 1,
                     .filter = request[GF_PLAY_FILTER],
                     .exact = request[GF_PLAY_EXACT],
                     .machine = *machine,
                     .input = request[GF_PLAY_INPUT],
                     .replay = request[GF_PLAY_REPLAY],
                     .golden_dir = request[GF_PLAY_GOLDEN]};
    GfPanels panels = {0};
    GfRecording recording = {.path = request[GF_PLAY_RECORD], .has_sound = request[GF_PLAY_SOUND]};
    GfSessionDesc session = {.panels = &panels,
                             .recording = &recording,
                             .from = number_of(request[GF_PLAY_FROM]),
                             .last_frame = number_of(request[GF_PLAY_FRAMES]),
                             .idle = request[GF_PLAY_IDLE]};
    if (!gf_recording_check(&recording, error))
        return false;
    bool is_test = gf_names_tests(run.paths[0]);
    bool played = is_test ? play_test(&session, &run, error) : play_rom(&session, &run, error);
    gf_panels_free(&panels);
    gf_recording_free(&recording);
    if (!played || !gf_recording_is_test(&recording))
        return played;
    /* The goldens are what the window showed, so this proves that a run without it gives the same. */
    return gf_new_test_run(recording.path, false, error);
}

int main(int argc, char **argv) {
    if (argc < GF_PLAY_MACHINE || strcmp(argv[GF_PLAY_VERSION], GF_VERSION) != 0) {
        fputs("goldframe-play serves goldframe " GF_VERSION "; run `goldframe play ROM`\n", stderr);
        return GF_CANNOT_RUN;
    }
    for (int i = GF_PLAY_TARGET + 1; i < GF_PLAY_MACHINE; i++)
        if (!*argv[i])
            argv[i] = NULL;
    GfError error = {.status = GF_CANNOT_RUN};
    GfMachineDesc machine = {0};
    bool played = gf_machine_desc_parse_arguments(&machine, &argv[GF_PLAY_MACHINE], &error);
    if (played)
        played = serve(argv, &machine, &error);
    gf_machine_desc_free(&machine);
    if (played)
        return GF_OK;
    gf_print_error(&error);
    return (int)error.status;
}
