#include "sound/notes.h"

#include <limits.h>
#include <string.h>

#include "base/memory.h"

/* A pitch within so many cents of its note's semitone is vibrato, and one beyond is the next note. */
enum { WIDEST_VIBRATO = 75 };

void gf_cutter_end_note(GfNoteCutter *cutter, int frame, GfPart *part) {
    if (cutter->is_listed) {
        GfScoreNote *note = &arrlast(part->notes);
        note->last = GF_MAX(GF_MIN(frame, cutter->silent_from) - 1, note->first);
    }
    cutter->is_sounding = false;
    cutter->is_listed = false;
}

static void begin_note(GfNoteCutter *cutter, const GfVoice *voice, GfScoreNote note, GfPart *part) {
    gf_cutter_end_note(cutter, note.first, part);
    cutter->is_sounding = true;
    cutter->semitone = gf_nearest_semitone(note.pitch);
    if (!note.is_slurred)
        cutter->has_fallen = note.first == 0;
    /* The registers do not show whether a note from before the score has died away, and most have. */
    cutter->is_listed = note.first > 0 || voice->seconds == 0;
    memcpy(note.instrument, voice->instrument, sizeof note.instrument);
    if (cutter->is_listed)
        arrput(part->notes, note);
}

static int first_silent_frame(const GfNoteCutter *cutter, const GfVoice *voice, bool is_struck, int frame,
                              double frame_hertz) {
    if (voice->decibels <= GF_SILENT_DECIBELS)
        return frame;
    /* A key that went down and up at once, as a drum's may, is heard all the same. */
    if (!voice->is_on)
        return is_struck && voice->has_key ? frame + 1 : frame;
    return voice->seconds > 0 ? cutter->struck_frame + (int)ceil(voice->seconds * frame_hertz) : INT_MAX;
}

void gf_cutter_take(GfNoteCutter *cutter, const GfVoice *voice, bool is_struck, int frame, double frame_hertz,
                    GfPart *part) {
    if (is_struck)
        cutter->struck_frame = frame;
    int silent_from = first_silent_frame(cutter, voice, is_struck, frame, frame_hertz);
    if (frame >= silent_from || frame >= cutter->silent_from)
        gf_cutter_end_note(cutter, frame, part);
    if (frame >= silent_from)
        return;

    int pitch = gf_pitch_of(voice->hertz), decibels = (int)round(voice->decibels);
    bool rises_again = cutter->has_fallen && decibels > cutter->decibels;
    bool has_attack = !cutter->is_sounding || (voice->has_key ? is_struck : rises_again);
    if (cutter->is_sounding && decibels < cutter->decibels)
        cutter->has_fallen = true;
    if (has_attack || abs(pitch - cutter->semitone) > WIDEST_VIBRATO) {
        GfScoreNote note = {frame, frame, pitch, decibels, decibels, .is_slurred = !has_attack};
        begin_note(cutter, voice, note, part);
    } else if (cutter->is_listed) {
        GfScoreNote *note = &arrlast(part->notes);
        note->loudest = GF_MAX(note->loudest, decibels);
        note->softest = GF_MIN(note->softest, decibels);
    }
    cutter->decibels = decibels;
    cutter->silent_from = silent_from;
}
