#include "sound/match.h"

#include <string.h>

#include "base/memory.h"

/* How far two notes may differ, in cents and decibels. One that was sounding already is met at any point of
   its vibrato. */
enum { PITCH_TOLERANCE = 15, HELD_PITCH_TOLERANCE = 80, VOLUME_TOLERANCE = 1, FADE_TOLERANCE = 6 };
/* A click that drifts across the border of two blocks has 3 dB less in each, and both figures are rounded. */
enum { BAND_TOLERANCE = 4 };
/* A band this far under a block's loudest is masked by it, and mostly the noise of uneven timing. */
enum { MASKED_DECIBELS = 20 };
enum { FARTHEST_DELAY = 120 };

typedef struct {
    int frames, drift;
    GfSoundDifference *differences;
} Matcher;

/* Notes. */

static bool has_volumes_within(const GfScoreNote *inner, const GfScoreNote *outer) {
    return inner->loudest <= outer->loudest + VOLUME_TOLERANCE &&
           inner->softest >= outer->softest - VOLUME_TOLERANCE;
}

/* How many of their two ends may lie outside the scores. */
static int count_cut_ends(const Matcher *matcher, const GfScoreNote *a, const GfScoreNote *b) {
    return (a->first == 0 || b->first == 0) + (a->last >= matcher->frames || b->last >= matcher->frames);
}

/* The loudest moment of a note that is cut may lie outside its score. If one end is cut, one of the two notes
   is a part of the other; if both are, they only overlap. */
static bool volumes_match(const Matcher *matcher, const GfScoreNote *a, const GfScoreNote *b) {
    int cut_ends = count_cut_ends(matcher, a, b);
    if (cut_ends == 0)
        return abs(a->loudest - b->loudest) <= VOLUME_TOLERANCE;
    if (cut_ends == 1)
        return has_volumes_within(a, b) || has_volumes_within(b, a);
    return a->softest <= b->loudest + VOLUME_TOLERANCE && b->softest <= a->loudest + VOLUME_TOLERANCE;
}

/* A note that ends sooner has had less time to fade, so only those of one length can be compared. */
static bool fades_match(const Matcher *matcher, const GfScoreNote *a, const GfScoreNote *b) {
    if (count_cut_ends(matcher, a, b) > 0 || gf_note_length(a) != gf_note_length(b))
        return true;
    return abs(a->softest - b->softest) <= FADE_TOLERANCE;
}

/* Of two notes that begin together. False if they are alike. */
static bool find_change(const Matcher *matcher, const GfScoreNote *a, const GfScoreNote *b,
                        GfSoundDifferenceKind *kind) {
    bool is_held = a->first == 0 || b->first == 0;
    bool is_drone = a->last >= matcher->frames && b->last >= matcher->frames;
    if (abs(a->pitch - b->pitch) > (is_held ? HELD_PITCH_TOLERANCE : PITCH_TOLERANCE))
        *kind = GF_NOTE_PITCH;
    else if ((!is_held || is_drone) && strcmp(a->instrument, b->instrument) != 0)
        *kind = GF_NOTE_INSTRUMENT;
    else if (!volumes_match(matcher, a, b))
        *kind = GF_NOTE_VOLUME;
    else if (!is_held && a->is_slurred != b->is_slurred)
        *kind = GF_NOTE_SLUR;
    else if (abs(GF_MIN(a->last, matcher->frames) - GF_MIN(b->last, matcher->frames)) > matcher->drift)
        *kind = GF_NOTE_LENGTH;
    else if (!fades_match(matcher, a, b))
        *kind = GF_NOTE_FADE;
    else
        return false;
    return true;
}

/* Whether drift could take all of the note out of the score. */
static bool is_at_start(const Matcher *matcher, const GfScoreNote *note) {
    return note->last <= matcher->drift;
}

static bool is_at_end(const Matcher *matcher, const GfScoreNote *note) {
    return note->first > matcher->frames - matcher->drift;
}

static int need_of_partner(const Matcher *matcher, const GfScoreNote *note) {
    return !is_at_start(matcher, note) && !is_at_end(matcher, note);
}

/* What pairing the notes is worth, or 0 if they are no pair. Finding an equal for each note that needs one
   comes first, then calling a note changed rather than lost, and then closeness. */
static int64_t worth_of_pair(const Matcher *matcher, const GfScoreNote *a, const GfScoreNote *b) {
    const int64_t equal = (int64_t)1 << 34, changed = 1 << 12;
    int64_t needs = need_of_partner(matcher, a) + need_of_partner(matcher, b);
    int closeness = 1 + matcher->drift - abs(a->first - b->first);
    GfSoundDifferenceKind kind;
    if (!find_change(matcher, a, b, &kind))
        return equal * needs + closeness;
    if (needs < 2)
        return 0;
    return changed * (kind == GF_NOTE_PITCH ? 1 : 2) + closeness;
}

/* The last pair of a chain in which both scores' notes keep their order. */
typedef struct {
    ptrdiff_t expected, actual;
    ptrdiff_t before; /* the link with the pair before */
    int64_t worth;    /* of the whole chain */
} Link;

/* Pairs of positions, in order, as an stb_ds array: the chain that is worth most. Only notes that begin
   within the drift of each other can pair, so the time that it takes is linear. */
static Link *pair_notes(const Matcher *matcher, const GfScoreNote *expected, const GfScoreNote *actual) {
    Link *links = NULL;
    arrput(links, (Link){0}); /* the empty chain */
    /* best[n] is the best chain so far among the first n actual notes. */
    GF_AUTO ptrdiff_t *best = gf_alloc(arrlenu(actual) + 1, sizeof *best);
    ptrdiff_t low = 0, high = 0;
    for (ptrdiff_t i = 0; i < arrlen(expected); i++) {
        for (; high < arrlen(actual) && actual[high].first <= expected[i].first + matcher->drift; high++)
            best[high + 1] = best[high];
        while (low < high && actual[low].first < expected[i].first - matcher->drift)
            low++;
        for (ptrdiff_t j = high - 1; j >= low; j--) {
            int64_t worth = worth_of_pair(matcher, &expected[i], &actual[j]);
            Link link = {i, j, best[j], links[best[j]].worth + worth};
            if (worth == 0 || link.worth <= links[best[j + 1]].worth)
                continue;
            best[j + 1] = arrlen(links);
            arrput(links, link);
        }
        for (ptrdiff_t j = low; j < high; j++)
            if (links[best[j]].worth > links[best[j + 1]].worth)
                best[j + 1] = best[j];
    }
    Link *pairs = NULL;
    for (ptrdiff_t at = best[high]; at != 0; at = links[at].before)
        arrput(pairs, links[at]);
    for (ptrdiff_t i = 0, j = arrlen(pairs) - 1; i < j; i++, j--) {
        Link later = pairs[i];
        pairs[i] = pairs[j];
        pairs[j] = later;
    }
    arrfree(links);
    return pairs;
}

/* How the music lies against the start of the two scores. */
typedef struct {
    bool is_known; /* some note begins in both */
    int frame;     /* of the first such */
    int delay;     /* of that note in the actual score */
} Opening;

static void update_opening(Opening *opening, const Link *pairs, const GfPart *expected,
                           const GfPart *actual) {
    for (ptrdiff_t i = 0; i < arrlen(pairs); i++) {
        int first = expected->notes[pairs[i].expected].first, other = actual->notes[pairs[i].actual].first;
        if (first == 0 || other == 0)
            continue;
        if (!opening->is_known || first < opening->frame)
            *opening = (Opening){true, first, other - first};
        return;
    }
}

/* Whether a note with no partner may have been cut off by an end of the other score. A short one that begins
   in the first frames is often the very effect that a test presses a button for, so it is excused only if
   other notes show that music was under way. */
static bool is_cut_off(const Matcher *matcher, const GfScoreNote *note, bool has_music, int delay) {
    if (is_at_end(matcher, note))
        return true;
    if (note->first == 0)
        return is_at_start(matcher, note);
    return has_music && (is_at_start(matcher, note) || note->first + delay <= 0);
}

static void add_unpaired(Matcher *matcher, int channel, const GfScoreNote *note, GfSoundDifferenceKind kind,
                         Opening opening) {
    bool is_lost = kind == GF_NOTE_LOST;
    if (is_cut_off(matcher, note, opening.is_known, is_lost ? opening.delay : -opening.delay))
        return;
    GfSoundDifference difference = {kind, channel, GF_MAX(note->first, 1), .expected = is_lost ? note : NULL,
                                    .actual = is_lost ? NULL : note};
    arrput(matcher->differences, difference);
}

static void add_change(Matcher *matcher, int channel, const GfScoreNote *expected,
                       const GfScoreNote *actual) {
    GfSoundDifference difference = {
        .channel = channel, .frame = GF_MAX(expected->first, 1), .expected = expected, .actual = actual};
    if (!find_change(matcher, expected, actual, &difference.kind))
        return;
    if (difference.kind == GF_NOTE_LENGTH)
        difference.frame = GF_MIN(expected->last, actual->last) + 1;
    arrput(matcher->differences, difference);
}

static void add_note_differences(Matcher *matcher, int channel, const Link *pairs,
                                 const GfScoreNote *expected, const GfScoreNote *actual, Opening opening) {
    ptrdiff_t i = 0, j = 0;
    for (ptrdiff_t at = 0; at <= arrlen(pairs); at++, i++, j++) {
        bool is_pair = at < arrlen(pairs);
        for (; i < (is_pair ? pairs[at].expected : arrlen(expected)); i++)
            add_unpaired(matcher, channel, &expected[i], GF_NOTE_LOST, opening);
        for (; j < (is_pair ? pairs[at].actual : arrlen(actual)); j++)
            add_unpaired(matcher, channel, &actual[j], GF_NOTE_ADDED, opening);
        if (is_pair)
            add_change(matcher, channel, &expected[i], &actual[j]);
    }
}

static void match_notes(Matcher *matcher, const GfPart *expected, const GfPart *actual) {
    Link *pairs[GF_CHANNEL_COUNT];
    Opening opening = {0};
    for (int channel = 0; channel < GF_CHANNEL_COUNT; channel++) {
        pairs[channel] = pair_notes(matcher, expected[channel].notes, actual[channel].notes);
        update_opening(&opening, pairs[channel], &expected[channel], &actual[channel]);
    }
    for (int channel = 0; channel < GF_CHANNEL_COUNT; channel++) {
        add_note_differences(matcher, channel, pairs[channel], expected[channel].notes, actual[channel].notes,
                             opening);
        arrfree(pairs[channel]);
    }
}

/* Samples. */

/* How many frames before and after a block its samples may lie in the other score, in whole blocks. */
static int reach_of_drift(int drift) {
    return (drift / GF_BLOCK_FRAMES + 1) * GF_BLOCK_FRAMES;
}

/* Each band's loudest, among the blocks from `from` on that begin by the frame `last`. */
static GfScoreBlock loudest_bands(const GfScoreBlock *blocks, ptrdiff_t from, int last) {
    GfScoreBlock loudest = {0};
    for (int band = 0; band < GF_BANDS; band++) {
        loudest.decibels[band] = GF_SILENT_DECIBELS;
        for (ptrdiff_t i = from; i < arrlen(blocks) && blocks[i].first <= last; i++)
            loudest.decibels[band] = GF_MAX(loudest.decibels[band], blocks[i].decibels[band]);
    }
    return loudest;
}

static GfSoundDifference measure_excess(const GfScoreBlock *block, const GfScoreBlock *other) {
    GfSoundDifference excess = {.frame = block->first, .last = block->first + GF_BLOCK_FRAMES - 1};
    excess.is_against_silence = gf_block_decibels(other) == GF_SILENT_DECIBELS;
    int masked = gf_block_decibels(block) - MASKED_DECIBELS;
    for (int band = 0; band < GF_BANDS; band++) {
        int decibels = block->decibels[band] - GF_MAX(other->decibels[band], masked);
        if (decibels > excess.decibels) {
            excess.decibels = decibels;
            excess.band = band;
        }
    }
    return excess;
}

/* Blocks that follow one another make one difference. */
static void add_excess(Matcher *matcher, GfSoundDifference excess) {
    GfSoundDifference *last = arrlen(matcher->differences) ? &arrlast(matcher->differences) : NULL;
    if (!last || last->kind != excess.kind || last->channel != excess.channel ||
        last->last + 1 != excess.frame) {
        arrput(matcher->differences, excess);
        return;
    }
    last->last = excess.last;
    last->is_against_silence |= excess.is_against_silence;
    if (excess.decibels > last->decibels) {
        last->decibels = excess.decibels;
        last->band = excess.band;
    }
}

/* Finds the blocks that are louder than all of the other score's within the drift. */
static void find_excess(Matcher *matcher, int channel, const GfScoreBlock *blocks, const GfScoreBlock *others,
                        GfSoundDifferenceKind kind) {
    int reach = reach_of_drift(matcher->drift);
    ptrdiff_t from = 0;
    for (const GfScoreBlock *block = blocks; block < blocks + arrlen(blocks); block++) {
        if (block->first <= reach || block->first + GF_BLOCK_FRAMES - 1 + reach > matcher->frames)
            continue;
        while (from < arrlen(others) && others[from].first < block->first - reach)
            from++;
        GfScoreBlock other = loudest_bands(others, from, block->first + reach);
        GfSoundDifference excess = measure_excess(block, &other);
        excess.kind = kind;
        excess.channel = channel;
        if (excess.decibels > BAND_TOLERANCE)
            add_excess(matcher, excess);
    }
}

static int by_frame(const void *first, const void *second) {
    const GfSoundDifference *a = first, *b = second;
    if (a->frame != b->frame)
        return a->frame - b->frame;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : a->channel - b->channel;
}

GfSoundDifference *gf_match_scores(const GfScore *expected, const GfScore *actual, int drift) {
    Matcher matcher = {GF_MIN(expected->frames, actual->frames), drift, NULL};
    match_notes(&matcher, expected->parts, actual->parts);
    for (int channel = 0; channel < GF_CHANNEL_COUNT; channel++) {
        const GfScoreBlock *before = expected->parts[channel].blocks, *now = actual->parts[channel].blocks;
        find_excess(&matcher, channel, before, now, GF_SAMPLES_QUIETER);
        find_excess(&matcher, channel, now, before, GF_SAMPLES_LOUDER);
    }
    if (matcher.differences)
        qsort(matcher.differences, arrlenu(matcher.differences), sizeof *matcher.differences, by_frame);
    return matcher.differences;
}

int gf_fewest_frames_to_match(const GfScore *score, int drift) {
    for (int channel = 0; channel < GF_CHANNEL_COUNT; channel++)
        if (arrlen(score->parts[channel].blocks) > 0)
            return 2 * reach_of_drift(drift) + GF_BLOCK_FRAMES;
    return 2 * drift + 1;
}

bool gf_silence_would_match(const GfScore *score, int drift) {
    GfSoundDifference *differences = gf_match_scores(score, &(GfScore){.frames = score->frames}, drift);
    bool matches = arrlen(differences) == 0;
    arrfree(differences);
    return matches;
}

/* Delay. */

/* Each pair of like notes votes for the delay between them. Gives how many notes could vote. */
static int vote_for_delays(const GfScoreNote *expected, const GfScoreNote *actual, int *votes) {
    int voters = 0;
    ptrdiff_t from = 0;
    for (const GfScoreNote *note = expected; note < expected + arrlen(expected); note++) {
        if (note->first == 0)
            continue;
        voters++;
        while (from < arrlen(actual) && actual[from].first < GF_MAX(note->first - FARTHEST_DELAY, 1))
            from++;
        for (ptrdiff_t i = from; i < arrlen(actual) && actual[i].first <= note->first + FARTHEST_DELAY; i++)
            if (actual[i].pitch == note->pitch && abs(gf_note_length(&actual[i]) - gf_note_length(note)) <= 1)
                votes[actual[i].first - note->first]++;
    }
    return voters;
}

int gf_find_delay(const GfScore *expected, const GfScore *actual, int drift) {
    int tally[2 * FARTHEST_DELAY + 1] = {0}, *votes = &tally[FARTHEST_DELAY];
    int voters = 0, best = 0;
    for (int channel = 0; channel < GF_CHANNEL_COUNT; channel++)
        voters += vote_for_delays(expected->parts[channel].notes, actual->parts[channel].notes, votes);
    for (int distance = 1; distance <= FARTHEST_DELAY; distance++) {
        int delay = votes[distance] >= votes[-distance] ? distance : -distance;
        if (votes[delay] > votes[best])
            best = delay;
    }
    return abs(best) > drift && votes[best] * 3 >= voters * 2 ? best : 0;
}
