#include "sound/describe.h"

#include "base/memory.h"
#include "base/text.h"

/* Less than this, lost from the end of a score, is a lost note and not the end of the music. */
enum { FEWEST_LOST_SOUNDS = 3 };

static const char *frame_text(char buffer[32], const GfScoreComparison *comparison, int frame) {
    return gf_grouped(buffer, comparison->frames_before + GF_MAX(frame, 1));
}

#define FRAME_TEXT(comparison, frame) frame_text((char[32]){0}, comparison, frame)

static GfPitchName note_name(const GfScoreNote *note) {
    return note->pitch == GF_NO_PITCH ? (GfPitchName){"note"} : gf_semitone_name(note->pitch);
}

static char *describe_samples(const GfScoreComparison *comparison, const GfSoundDifference *difference) {
    const char *channel = gf_channel_name(difference->channel);
    bool is_quieter = difference->kind == GF_SAMPLES_QUIETER;
    GF_AUTO char *frames = gf_format("frames %s-%s", FRAME_TEXT(comparison, difference->frame),
                                     FRAME_TEXT(comparison, difference->last));
    if (difference->is_against_silence)
        return gf_format("%s %s samples in %s", channel, is_quieter ? "lacks its" : "has new", frames);
    return gf_format("%s is %d dB %s around %s Hz in %s", channel, difference->decibels,
                     is_quieter ? "quieter" : "louder", GF_GROUPED(GF_LOWEST_BAND_HERTZ << difference->band),
                     frames);
}

static char *describe_pitch(const char *channel, const char *subject, const GfSoundDifference *difference) {
    int before = difference->expected->pitch, now = difference->actual->pitch;
    if (gf_nearest_semitone(before) != gf_nearest_semitone(now))
        return gf_format("%s plays %s for %s", channel,
                         now == GF_NO_PITCH ? "no pitch" : gf_semitone_name(now).text, subject);
    return gf_format("%s plays %s %d cents %s", channel, subject, abs(now - before),
                     now > before ? "sharp" : "flat");
}

char *gf_describe_difference(const GfScoreComparison *comparison, const GfSoundDifference *difference) {
    const char *channel = gf_channel_name(difference->channel);
    const GfScoreNote *before = difference->expected, *now = difference->actual;
    if (!before && !now)
        return describe_samples(comparison, difference);
    if (!before)
        return gf_format("%s has a new %s in frame %s", channel, note_name(now).text,
                         FRAME_TEXT(comparison, now->first));
    GF_AUTO char *subject =
        gf_format("the %s of frame %s", note_name(before).text, FRAME_TEXT(comparison, before->first));
    if (!now)
        return gf_format("%s lacks %s", channel, subject);
    switch (difference->kind) {
    case GF_NOTE_PITCH:
        return describe_pitch(channel, subject, difference);
    case GF_NOTE_INSTRUMENT:
        return gf_format("%s plays %s on %s, not %s", channel, subject, now->instrument, before->instrument);
    case GF_NOTE_VOLUME:
        return gf_format("%s plays %s at %d dB, not %d", channel, subject, now->loudest, before->loudest);
    case GF_NOTE_FADE:
        return gf_format("%s plays %s at %d dB at its softest, not %d", channel, subject, now->softest,
                         before->softest);
    case GF_NOTE_SLUR:
        return gf_format("%s plays %s %s", channel, subject,
                         now->is_slurred ? "without its attack" : "with a new attack");
    default:
        return gf_format("%s holds %s for %s frame%s, not %s", channel, subject,
                         GF_GROUPED(gf_note_length(now)), gf_plural((size_t)gf_note_length(now)),
                         GF_GROUPED(gf_note_length(before)));
    }
}

/* The last frame in which a note begins or ends, or samples play. `hanging` gets the notes that never end. */
static int last_activity(const GfScore *score, int *hanging) {
    int last = 0;
    for (const GfPart *part = score->parts; part < score->parts + GF_CHANNEL_COUNT; part++) {
        if (arrlen(part->blocks) > 0)
            last = GF_MAX(last, arrlast(part->blocks).first + GF_BLOCK_FRAMES - 1);
        if (arrlen(part->notes) == 0)
            continue;
        const GfScoreNote *note = &arrlast(part->notes);
        bool hangs = note->last == score->frames;
        *hanging += hangs;
        last = GF_MAX(last, hangs ? note->first : note->last);
    }
    return last;
}

/* How many notes, and blocks of samples, are lost after the frame. */
static int count_losses(const GfSoundDifference *differences, int frame) {
    int count = 0;
    for (const GfSoundDifference *at = differences; at < differences + arrlen(differences); at++) {
        if (at->kind == GF_NOTE_LOST && at->frame > frame)
            count++;
        if (at->kind == GF_SAMPLES_QUIETER && at->last > frame)
            count += (at->last - GF_MAX(at->frame - 1, frame)) / GF_BLOCK_FRAMES;
    }
    return count;
}

char *gf_describe_stop(const GfScoreComparison *comparison) {
    if (gf_score_is_silent(comparison->actual))
        return gf_strdup("there is no sound at all");
    if (gf_silence_would_match(comparison->actual, comparison->drift))
        return gf_strdup("there is next to no sound");
    int hanging = 0;
    int last = last_activity(comparison->actual, &hanging);
    if (count_losses(comparison->differences, last) < FEWEST_LOST_SOUNDS)
        return NULL;
    if (hanging == 0)
        return gf_format("all sound stops in frame %s", FRAME_TEXT(comparison, last + 1));
    return gf_format("the music stops in frame %s, with %d note%s left sounding",
                     FRAME_TEXT(comparison, last + 1), hanging, gf_plural((size_t)hanging));
}

static char *describe_whole(const GfScoreComparison *comparison) {
    int delay = gf_find_delay(comparison->expected, comparison->actual, comparison->drift);
    if (delay == 0)
        return gf_describe_stop(comparison);
    return gf_format("the notes come %d frame%s %s", abs(delay), gf_plural((size_t)abs(delay)),
                     delay > 0 ? "late" : "early");
}

char *gf_summarise_differences(const GfScoreComparison *comparison) {
    GF_AUTO char *whole = describe_whole(comparison);
    GF_AUTO char *first = gf_describe_difference(comparison, &comparison->differences[0]);
    GString *summary = g_string_new(NULL);
    if (whole)
        g_string_append_printf(summary, "%s: ", whole);
    g_string_append(summary, first);
    size_t more = arrlenu(comparison->differences) - 1;
    if (more > 0)
        g_string_append_printf(summary, "; and %s more difference%s", GF_GROUPED(more), gf_plural(more));
    return g_string_free(summary, false);
}
