/* Game pads and sound, through SDL's own stand-ins for them. */
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "player/controls.h"
#include "player/speaker.h"
#include "support.h"

static const GfConsole *console_named(const char *id) {
    const GfConsole *const *console = gf_consoles;
    while (strcmp((*console)->id, id) != 0)
        console++;
    return *console;
}

static void pump(GfControls *controls) {
    for (SDL_Event event; SDL_PollEvent(&event);)
        gf_controls_handle(controls, &event);
}

static void assert_takes(GfControls *controls, const char *buttons) {
    pump(controls);
    GF_AUTO char *text = gf_input_format(controls->console, gf_controls_take(controls));
    assert_string_equal(text, buttons);
}

static SDL_Joystick *attach_pad(void) {
    return SDL_JoystickOpen(SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER,
                                                      SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0));
}

UNIT(two_pads_play_as_they_come_and_go) {
    static GfControls controls;
    controls.console = console_named("megadrive");
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    assert_int_equal(SDL_Init(SDL_INIT_GAMECONTROLLER), 0);
    /* A pad on the desk would take the first port. */
    if (SDL_NumJoysticks())
        skip();
    SDL_Joystick *first = attach_pad(), *second = attach_pad();
    assert_takes(&controls, "");

    SDL_JoystickSetVirtualAxis(first, SDL_CONTROLLER_AXIS_LEFTX, SDL_JOYSTICK_AXIS_MAX);
    SDL_JoystickSetVirtualButton(second, SDL_CONTROLLER_BUTTON_START, SDL_PRESSED);
    assert_takes(&controls, "right+p2:start");

    SDL_JoystickSetVirtualButton(first, SDL_CONTROLLER_BUTTON_X, SDL_PRESSED);
    pump(&controls);
    SDL_JoystickSetVirtualButton(first, SDL_CONTROLLER_BUTTON_X, SDL_RELEASED);
    assert_takes(&controls, "right+c+p2:start");

    SDL_JoystickSetVirtualButton(first, SDL_CONTROLLER_BUTTON_DPAD_LEFT, SDL_PRESSED);
    SDL_JoystickDetachVirtual(1);
    assert_takes(&controls, "");
    gf_controls_close(&controls);
    SDL_Quit();
}

UNIT(every_key_of_the_msx_can_be_typed) {
    static GfControls controls;
    controls = (GfControls){.console = console_named("msx"), .is_typing = true};
    for (SDL_Scancode key = 0; key < SDL_NUM_SCANCODES; key++)
        if (key != SDL_SCANCODE_F12)
            gf_controls_handle(&controls, &(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym.scancode = key}});
    GfInput input = gf_controls_take(&controls);
    for (int key = 0; controls.console->keys[key]; key++)
        if (!(input.keys[key / 8] >> key % 8 & 1))
            fail_msg("no key gives %s", controls.console->keys[key]);
}

UNIT(sound_reaches_the_device_unless_it_is_muted) {
    static const int16_t heard[] = {1111, -2222, 3333, -4444}, muted[] = {5555, -6666, 7777, -8888};
    const char *path = scratch_path("sound.raw");
    setenv("SDL_AUDIODRIVER", "disk", true);
    setenv("SDL_DISKAUDIOFILE", path, true);
    GfSpeaker speaker = {.is_muted = true};
    gf_speaker_open(&speaker, 44100);
    assert_true(speaker.device);
    gf_speaker_play(&speaker, muted, 2);
    speaker.is_muted = false;
    /* The device has played the first of these by the time that it takes the second. */
    for (int i = 0; i < 2; i++) {
        gf_speaker_play(&speaker, heard, 2);
        while (SDL_GetQueuedAudioSize(speaker.device))
            SDL_Delay(1);
    }
    gf_speaker_close(&speaker);
    SDL_Quit();
    size_t size;
    GF_AUTO uint8_t *played = gf_read_file(path, 64 * GF_MIB, &size, &last_error);
    assert_ok(played);
    assert_non_null(memmem(played, size, heard, sizeof heard));
    assert_null(memmem(played, size, muted, sizeof muted));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_pads_play_as_they_come_and_go),
        cmocka_unit_test(every_key_of_the_msx_can_be_typed),
        cmocka_unit_test(sound_reaches_the_device_unless_it_is_muted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
