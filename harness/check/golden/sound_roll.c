#include "check/golden/sound_roll.h"

#include "base/json.h"
#include "base/memory.h"

/* The page draws this many frames, from a little before the first difference. */
enum { MOST_FRAMES = 3600, FRAMES_BEFORE_DIFFERENCE = 600 };

typedef struct {
    const GfScoreComparison *comparison;
    int first, last;
    GHashTable *changed; /* the set of the actual score's notes that differ */
} Roll;

static void add_note(const Roll *roll, json_t *list, const GfScoreNote *note, const char *mark) {
    if (note->last < roll->first - 1 || note->first > roll->last)
        return;
    json_array_append_new(list,
                          json_pack("{si si si ss si ss ss}", "first", note->first, "last", note->last,
                                    "pitch", note->pitch, "name", gf_pitch_name(note->pitch).text, "volume",
                                    note->loudest, "instrument", note->instrument, "mark", mark));
}

/* The notes that were played, and those of the golden that were not. */
static json_t *notes_to_json(const Roll *roll, int channel) {
    json_t *list = json_array();
    const GfSoundDifference *differences = roll->comparison->differences;
    for (ptrdiff_t i = 0; i < arrlen(differences); i++)
        if (differences[i].channel == channel && differences[i].expected)
            add_note(roll, list, differences[i].expected, "lost");
    const GfScoreNote *notes = roll->comparison->actual->parts[channel].notes;
    for (ptrdiff_t i = 0; i < arrlen(notes); i++)
        add_note(roll, list, &notes[i], g_hash_table_contains(roll->changed, &notes[i]) ? "new" : "same");
    return list;
}

/* Each is its first frame, and then its bands. */
static json_t *blocks_to_json(const Roll *roll, const GfScoreBlock *blocks) {
    json_t *list = json_array();
    for (const GfScoreBlock *block = blocks; block < blocks + arrlen(blocks); block++) {
        if (block->first < roll->first || block->first > roll->last)
            continue;
        json_t *row = json_pack("[i]", block->first);
        for (int band = 0; band < GF_BANDS; band++)
            json_array_append_new(row, json_integer(block->decibels[band]));
        json_array_append_new(list, row);
    }
    return list;
}

static json_t *channels_to_json(const Roll *roll) {
    json_t *list = json_array();
    for (int channel = 0; channel < GF_CHANNEL_COUNT; channel++) {
        const GfPart *expected = &roll->comparison->expected->parts[channel];
        const GfPart *actual = &roll->comparison->actual->parts[channel];
        if (gf_part_is_silent(expected) && gf_part_is_silent(actual))
            continue;
        json_t *json = json_pack("{ss}", "name", gf_channel_name(channel));
        if (gf_channel_is_sampled(channel)) {
            json_object_set_new(json, "expected", blocks_to_json(roll, expected->blocks));
            json_object_set_new(json, "actual", blocks_to_json(roll, actual->blocks));
        } else {
            json_object_set_new(json, "notes", notes_to_json(roll, channel));
        }
        json_array_append_new(list, json);
    }
    return list;
}

static json_t *differences_to_json(const Roll *roll) {
    json_t *list = json_array();
    const GfSoundDifference *differences = roll->comparison->differences;
    for (const GfSoundDifference *at = differences; at < differences + arrlen(differences); at++) {
        if (at->frame > roll->last)
            break;
        GF_AUTO char *text = gf_describe_difference(roll->comparison, at);
        json_array_append_new(list,
                              json_pack("{ss si si ss}", "channel", gf_channel_name(at->channel), "first",
                                        at->frame, "last", GF_MAX(at->last, at->frame), "text", text));
    }
    return list;
}

char *gf_sound_roll_format(const GfScoreComparison *comparison, double frame_hertz, int wav_first) {
    const GfSoundDifference *differences = comparison->differences;
    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
    for (ptrdiff_t i = 0; i < arrlen(differences); i++)
        g_hash_table_add(changed, (void *)differences[i].actual);
    int frames = GF_MAX(comparison->expected->frames, comparison->actual->frames);
    int wanted = differences ? differences[0].frame - FRAMES_BEFORE_DIFFERENCE : 1;
    int first = GF_MAX(GF_MIN(wanted, frames - MOST_FRAMES + 1), 1);
    Roll roll = {comparison, first, GF_MIN(first + MOST_FRAMES - 1, frames), changed};
    json_auto_t *json =
        json_pack("{si si si sf si si si so so}", "first", roll.first, "last", roll.last, "frames_before",
                  comparison->frames_before, "hertz", frame_hertz, "wav_first", wav_first, "block_frames",
                  GF_BLOCK_FRAMES, "silence", GF_SILENT_DECIBELS, "channels", channels_to_json(&roll),
                  "differences", differences_to_json(&roll));
    return gf_allocated(json_dumps(json, JSON_COMPACT));
}
