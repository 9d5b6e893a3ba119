/* Listening to a machine: a transcriber follows it while frames run. */
#include "machine/sound.h"

#include <string.h>

#include "machine/state.h"
#include "sound/match.h"

static void take_events(void *user, const GfEvent *events, size_t count) {
    const GfSound *sound = user;
    if (sound->machine->phase == GF_IN_CALL)
        gf_transcriber_feed_call(sound->transcriber, events, count);
    else
        gf_transcriber_feed(sound->transcriber, events, count);
}

GfSound *gf_sound_begin(GfMachine *machine, GfError *error) {
    if (!gf_machine_can(machine, GF_CAN_TRACE, error)) {
        gf_error_prefix(error, "the sound cannot be followed");
        return NULL;
    }
    GfSound *sound = gf_alloc(1, sizeof *sound);
    sound->machine = machine;
    sound->frames_before = gf_frame(machine);
    sound->power_cycles = machine->power_cycles;
    sound->transcriber =
        gf_transcriber_new(gf_machine_console(machine)->timing[gf_machine_region(machine)], &sound->score);
    GfTraceRequest request = {.wants = GF_TRACE_SOUND | GF_LISTEN_IN_CALLS};
    if (gf_machine_listen(machine, &request, take_events, sound, error))
        return sound;
    gf_transcriber_finish(g_steal_pointer(&sound->transcriber));
    gf_sound_free(sound);
    return NULL;
}

/* False if the tap told nothing of the chips. */
static bool stop(GfSound *sound) {
    gf_machine_unlisten(sound->machine, take_events, sound);
    return gf_transcriber_finish(g_steal_pointer(&sound->transcriber));
}

bool gf_sound_end(GfSound *sound, GfError *error) {
    if (!sound->transcriber)
        return gf_sound_is_ready(sound, error);
    bool knows_chips = stop(sound);
    if (sound->score.frames == 0)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "the sound has no frames: run some while it listens");
    if (!knows_chips)
        return gf_error(error, "the sound cannot be followed: %s does not show its sound chips",
                        gf_info(sound->machine)->emulator);
    sound->is_complete = true;
    return true;
}

bool gf_sound_is_ready(const GfSound *sound, GfError *error) {
    if (!sound->is_complete)
        return gf_fail_as(error, GF_ERROR_MISTAKE,
                          "the sound is not complete: gf_sound_end must succeed first");
    return true;
}

bool gf_sound_is_worth_a_golden(const GfSound *sound) {
    if (!sound->is_complete ||
        sound->score.frames < gf_fewest_frames_to_match(&sound->score, GF_DEFAULT_DRIFT))
        return false;
    return !gf_silence_would_match(&sound->score, GF_DEFAULT_DRIFT);
}

void gf_sound_free(GfSound *sound) {
    if (!sound)
        return;
    if (sound->transcriber)
        stop(sound);
    gf_score_clear(&sound->score);
    arrfree(sound->notes);
    free(sound);
}

static GfNote public_note(const GfSound *sound, int channel, const GfScoreNote *note) {
    GfNote made = {.channel = gf_channel_name(channel),
                   .frame = sound->frames_before + note->first,
                   .length = gf_note_length(note),
                   .hertz = gf_pitch_hertz(note->pitch),
                   .volume = note->loudest,
                   .instrument = note->instrument,
                   .is_held = note->first == 0,
                   .is_slurred = note->is_slurred};
    g_strlcpy(made.pitch, gf_semitone_name(note->pitch).text, sizeof made.pitch);
    return made;
}

static int by_frame(const void *first, const void *second, void *user) {
    (void)user;
    return ((const GfNote *)first)->frame - ((const GfNote *)second)->frame;
}

static void list_notes(GfSound *sound) {
    for (int channel = 0; channel < GF_CHANNEL_COUNT; channel++) {
        const GfScoreNote *notes = sound->score.parts[channel].notes;
        for (ptrdiff_t i = 0; i < arrlen(notes); i++)
            arrput(sound->notes, public_note(sound, channel, &notes[i]));
    }
    /* This sort is stable, so the notes of a frame stay in the order of their channels. */
    if (sound->notes)
        g_qsort_with_data(sound->notes, (int)arrlen(sound->notes), sizeof *sound->notes, by_frame, NULL);
}

const GfNote *gf_sound_notes(GfSound *sound, size_t *count) {
    if (sound->is_complete && !sound->notes)
        list_notes(sound);
    *count = arrlenu(sound->notes);
    return sound->notes;
}

bool gf_sound_is_silent(const GfSound *sound) {
    return sound->is_complete && gf_score_is_silent(&sound->score);
}

static bool refuse_channel(const char *name, GfError *error) {
    const char *names[GF_CHANNEL_COUNT + 1] = {0};
    size_t count = 0;
    for (int channel = 0; channel < GF_CHANNEL_COUNT; channel++)
        if (gf_channel_name(channel))
            names[count++] = gf_channel_name(channel);
    return gf_error_unknown(error, "channel", name, names);
}

bool gf_sound_plays(const GfSound *sound, const char *channel, bool *plays, GfError *error) {
    if (!gf_sound_is_ready(sound, error))
        return false;
    int number = gf_channel_named(channel);
    if (number < 0)
        return refuse_channel(channel, error);
    const GfConsole *console = gf_machine_console(sound->machine);
    if (strcmp(gf_decoders[number / GF_MOST_CHIP_CHANNELS]->console, console->id) != 0)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "the %s has no channel \"%s\"", console->name, channel);
    *plays = !gf_part_is_silent(&sound->score.parts[number]);
    return true;
}
