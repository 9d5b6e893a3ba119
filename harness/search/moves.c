#include "search/moves.h"

#include <string.h>

#include "base/memory.h"

int gf_moves_length(const GfMove *moves) {
    int length = 0;
    for (ptrdiff_t i = 0; i < arrlen(moves); i++)
        length += moves[i].frames;
    return length;
}

void gf_moves_append(GfMove **to, const GfMove *moves, int skip, int frames) {
    for (ptrdiff_t i = 0; i < arrlen(moves) && frames > 0; i++) {
        GfMove part = {moves[i].input, GF_MIN(moves[i].frames - skip, frames)};
        skip = GF_MAX(skip - moves[i].frames, 0);
        if (part.frames <= 0)
            continue;
        frames -= part.frames;
        if (arrlen(*to) && gf_input_equal(arrlast(*to).input, part.input))
            arrlast(*to).frames += part.frames;
        else
            arrput(*to, part);
    }
}

bool gf_moves_play(GfMachine *machine, const GfMove *moves, int skip, int frames, bool draw, GfError *error) {
    GfMove *part = NULL;
    gf_moves_append(&part, moves, skip, frames);
    GfMove rest = {.frames = frames - gf_moves_length(part)};
    if (rest.frames)
        arrput(part, rest);
    bool played = true;
    for (ptrdiff_t i = 0; played && i < arrlen(part); i++)
        played =
            gf_machine_advance(machine, part[i].frames, part[i].input, draw && i + 1 == arrlen(part), error);
    arrfree(part);
    return played;
}

/* Only a process and its own copies exchange these, so a move goes as its words in memory. */
enum { MOVE_WORDS = sizeof(GfMove) / sizeof(uint32_t) };

json_t *gf_moves_to_json(const GfMove *moves) {
    json_t *list = json_array();
    for (ptrdiff_t i = 0; i < arrlen(moves); i++) {
        uint32_t words[MOVE_WORDS];
        memcpy(words, &moves[i], sizeof words);
        for (size_t j = 0; j < MOVE_WORDS; j++)
            json_array_append_new(list, json_integer(words[j]));
    }
    return list;
}

GfMove *gf_moves_of_json(const json_t *value) {
    GfMove *moves = NULL;
    for (size_t i = 0; i < json_array_size(value); i += MOVE_WORDS) {
        uint32_t words[MOVE_WORDS];
        for (size_t j = 0; j < MOVE_WORDS; j++)
            words[j] = (uint32_t)json_integer_value(json_array_get(value, i + j));
        memcpy(arraddnptr(moves, 1), words, sizeof words);
    }
    return moves;
}
