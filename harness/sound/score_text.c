#include "sound/score_text.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "console/input.h"

#define HEADING "goldframe sound "
#define VERSION "1"
#define SLUR "~"
#define RANGE ".."
#define SILENT_BAND "."

enum { NOTE_WORDS = 5, BLOCK_WORDS = 1 + GF_BANDS, MOST_WORDS = BLOCK_WORDS + 1 };
/* More than any game gives. It bounds the work of matching two scores. */
enum { MOST_NOTES_IN_FRAME = 16 };

/* Writing. */

static void put_notes(GString *out, const GfScoreNote *notes) {
    g_string_append(out, "# frame length  pitch     decibels  instrument\n");
    for (const GfScoreNote *note = notes; note < notes + arrlen(notes); note++) {
        char volume[32];
        g_snprintf(volume, sizeof volume, note->softest == note->loudest ? "%d" : "%d" RANGE "%d",
                   note->loudest, note->softest);
        g_string_append_printf(out, "%7d %6d %s%-9s %-9s %s\n", note->first, gf_note_length(note),
                               note->is_slurred ? SLUR : " ", gf_pitch_name(note->pitch).text, volume,
                               note->instrument);
    }
}

static void put_blocks(GString *out, const GfScoreBlock *blocks) {
    g_string_append(out, "# frame");
    for (int band = 0; band < GF_BANDS; band++)
        g_string_append_printf(out, " %4d", GF_LOWEST_BAND_HERTZ << band);
    g_string_append(out, " Hz, in decibels\n");
    for (const GfScoreBlock *block = blocks; block < blocks + arrlen(blocks); block++) {
        g_string_append_printf(out, "%7d", block->first);
        for (int band = 0; band < GF_BANDS; band++)
            if (block->decibels[band] == GF_SILENT_DECIBELS)
                g_string_append(out, "    " SILENT_BAND);
            else
                g_string_append_printf(out, " %4d", block->decibels[band]);
        g_string_append_c(out, '\n');
    }
}

char *gf_score_format(const GfScore *score) {
    GString *out = g_string_new(NULL);
    g_string_append_printf(out, HEADING VERSION "\nframes %d\n", score->frames);
    for (int channel = 0; channel < GF_CHANNEL_COUNT; channel++) {
        const GfPart *part = &score->parts[channel];
        if (gf_part_is_silent(part))
            continue;
        g_string_append_printf(out, "\n[%s]\n", gf_channel_name(channel));
        if (gf_channel_is_sampled(channel))
            put_blocks(out, part->blocks);
        else
            put_notes(out, part->notes);
    }
    return g_string_free(out, false);
}

/* Reading. */

typedef struct {
    GfScore *score;
    enum { AT_HEADING, AT_FRAMES, AT_PARTS } stage;
    int channel; /* or -1, before the first */
} Reader;

/* Cuts the line into at most MOST_WORDS words, and gives their count. */
static int split_words(char *line, char *words[MOST_WORDS]) {
    int count = 0;
    char *rest;
    for (char *word = strtok_r(line, " \t", &rest); word && count < MOST_WORDS;
         word = strtok_r(NULL, " \t", &rest))
        words[count++] = word;
    return count;
}

static bool read_number(const char *word, int least, int most, int *number) {
    int64_t value;
    if (!gf_parse_integer(word, least, most, &value))
        return false;
    *number = (int)value;
    return true;
}

static bool read_decibels(const char *word, int *decibels) {
    return read_number(word, GF_SILENT_DECIBELS, -GF_SILENT_DECIBELS, decibels);
}

static bool read_volume(char *word, GfScoreNote *note) {
    char *range = strstr(word, RANGE);
    if (range)
        *range = '\0';
    if (!read_decibels(word, &note->loudest))
        return false;
    if (!read_decibels(range ? range + strlen(RANGE) : word, &note->softest))
        return false;
    return note->softest <= note->loudest;
}

static bool read_instrument(const char *word, GfScoreNote *note) {
    for (const char *at = word; *at; at++)
        if (!g_ascii_isgraph(*at))
            return false;
    return g_strlcpy(note->instrument, word, sizeof note->instrument) < sizeof note->instrument;
}

static bool read_note(GfPart *part, int frames, char *line, GfError *error) {
    char *words[MOST_WORDS];
    if (split_words(line, words) != NOTE_WORDS)
        return gf_error(error, "a note has a frame, a length, a pitch, a volume and an instrument");
    GfScoreNote note = {.is_slurred = g_str_has_prefix(words[2], SLUR)};
    ptrdiff_t count = arrlen(part->notes);
    int length;
    if (!read_number(words[0], count ? arrlast(part->notes).first : 0, frames, &note.first))
        return gf_error(error, "the note's frame is out of order, or not from 0 to %d", frames);
    if (!read_number(words[1], 1, frames - note.first + 1, &length))
        return gf_error(error, "the note's length is not from 1 to %d", frames - note.first + 1);
    note.last = note.first + length - 1;
    if (!gf_pitch_parse(words[2] + note.is_slurred, &note.pitch))
        return gf_error(error, "the note's pitch is not like A4, C#5-12 or -");
    if (!read_volume(words[3], &note))
        return gf_error(error, "the note's volume is not like -6 or -6" RANGE "-20");
    if (!read_instrument(words[4], &note))
        return gf_error(error, "the note's instrument is not up to %d ASCII signs", GF_INSTRUMENT_SIZE - 1);
    if (count >= MOST_NOTES_IN_FRAME && part->notes[count - MOST_NOTES_IN_FRAME].first == note.first)
        return gf_error(error, "more than %d notes begin in one frame", MOST_NOTES_IN_FRAME);
    arrput(part->notes, note);
    return true;
}

static bool read_block(GfPart *part, int frames, char *line, GfError *error) {
    char *words[MOST_WORDS];
    if (split_words(line, words) != BLOCK_WORDS)
        return gf_error(error, "a line of samples has a frame and %d bands", GF_BANDS);
    GfScoreBlock block;
    int earliest = arrlen(part->blocks) ? arrlast(part->blocks).first + 1 : 1;
    if (!read_number(words[0], earliest, frames, &block.first) || block.first % GF_BLOCK_FRAMES != 1)
        return gf_error(error, "the frame is out of order, or not one of 1, %d, %d and so on up to %d",
                        1 + GF_BLOCK_FRAMES, 1 + 2 * GF_BLOCK_FRAMES, frames);
    for (int band = 0; band < GF_BANDS; band++) {
        block.decibels[band] = GF_SILENT_DECIBELS;
        if (strcmp(words[1 + band], SILENT_BAND) == 0)
            continue;
        if (!read_decibels(words[1 + band], &block.decibels[band]))
            return gf_error(error, "a band's loudness is not like -24 or " SILENT_BAND);
    }
    arrput(part->blocks, block);
    return true;
}

static bool read_heading(const char *line, GfError *error) {
    if (!g_str_has_prefix(line, HEADING))
        return gf_error(error, "it does not start with \"" HEADING VERSION "\"");
    if (strcmp(line + strlen(HEADING), VERSION) != 0)
        return gf_error(error, "another goldframe wrote it, and this one reads only version " VERSION);
    return true;
}

static bool read_frames(GfScore *score, char *line, GfError *error) {
    char *words[MOST_WORDS];
    if (split_words(line, words) != 2 || strcmp(words[0], "frames") != 0)
        return gf_error(error, "its length should come here, as in \"frames 300\"");
    if (!read_number(words[1], 0, GF_LAST_FRAME, &score->frames))
        return gf_error(error, "its length is not from 0 to %s frames", GF_GROUPED(GF_LAST_FRAME));
    return true;
}

static bool read_channel(Reader *reader, char *line, GfError *error) {
    if (!g_str_has_suffix(line, "]"))
        return gf_error(error, "a channel's name lacks its ]");
    line[strlen(line) - 1] = '\0';
    reader->channel = gf_channel_named(line + 1);
    return reader->channel >= 0 ? true : gf_error(error, "no chip has this channel");
}

static bool read_line(Reader *reader, char *line, GfError *error) {
    if (reader->stage == AT_HEADING) {
        reader->stage = AT_FRAMES;
        return read_heading(line, error);
    }
    if (reader->stage == AT_FRAMES) {
        reader->stage = AT_PARTS;
        return read_frames(reader->score, line, error);
    }
    if (*line == '[')
        return read_channel(reader, line, error);
    if (reader->channel < 0)
        return gf_error(error, "a channel's name should come here, as in [FM 1]");
    GfPart *part = &reader->score->parts[reader->channel];
    if (gf_channel_is_sampled(reader->channel))
        return read_block(part, reader->score->frames, line, error);
    return read_note(part, reader->score->frames, line, error);
}

static bool read_lines(char *rest, const char *path, GfScore *score, GfError *error) {
    Reader reader = {score, AT_HEADING, -1};
    int number = 0;
    for (char *line; (line = gf_next_line(&rest));) {
        number++;
        if (!*line || *line == '#')
            continue;
        if (!read_line(&reader, line, error))
            return gf_error_prefix(error, "%s:%d", path, number);
    }
    if (reader.stage != AT_PARTS)
        return gf_error(error, "%s: it is empty, or cut short", path);
    return true;
}

bool gf_score_parse(const char *text, size_t size, const char *path, GfScore *score, GfError *error) {
    if (memchr(text, '\0', size))
        return gf_error(error, "%s: it holds a zero byte, as UTF-16 does and UTF-8 text does not", path);
    GF_AUTO char *copy = g_strndup(text, size);
    if (read_lines(copy + gf_bom_length(copy), path, score, error))
        return true;
    gf_score_clear(score);
    return false;
}
