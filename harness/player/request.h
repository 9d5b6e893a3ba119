/* The arguments that `goldframe play` gives goldframe-play, by position. One that is not set is empty. */
#pragma once

enum {
    GF_PLAY_PROGRAM,
    GF_PLAY_VERSION,
    GF_PLAY_TARGET, /* a ROM, or tests */
    GF_PLAY_INPUT,
    GF_PLAY_REPLAY,
    GF_PLAY_RECORD,
    GF_PLAY_SOUND,
    GF_PLAY_FROM,
    GF_PLAY_FRAMES,
    GF_PLAY_IDLE,
    GF_PLAY_FILTER,
    GF_PLAY_EXACT,
    GF_PLAY_GOLDEN,
    GF_PLAY_MACHINE /* from here to the end, what gf_machine_desc_arguments gives */
};
