/* What a machine remembers between its looks for a hang. Empty when zeroed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { GF_MOST_CLEARED_SIGNS = 8 };

typedef struct {
    /* The last sample. RAM is hashed only while the picture stands still. */
    int sampled_frame;
    uint64_t video_hash, ram_hash;

    /* Since the picture last moved: the signs at which a look ahead found no hang, and when to look anyway.
     */
    uint64_t cleared_signs[GF_MOST_CLEARED_SIGNS];
    int cleared_count;
    int still_since, next_look;
    bool is_look_due; /* a sample has asked for one, which has been put off because it is slow */

    uint64_t harmless_hash; /* of the loop that the game's past has shown to be no hang, or 0 */

    /* After a crash that the test allows, the game may well stay in its handler. */
    bool is_excused;   /* there has been one since the last stretch of frames */
    int excused_until; /* a loop that is entered up to this frame is taken for that handler's */

    bool has_halted, is_halt_judged; /* a tap has reported a halt that nothing can end */
    uint32_t halt_address;

    int runs_until; /* up to this frame, the game is known to run on though its main code does not wake */
} GfHangWatch;

/* For a tap's GF_CRASH_HANG. It may only be a demo's ending, so it is judged once the frame is over. */
static inline void gf_hang_suspect(GfHangWatch *watch, uint32_t address) {
    if (watch->has_halted && watch->halt_address == address)
        return;
    watch->has_halted = true;
    watch->is_halt_judged = false;
    watch->halt_address = address;
}

static inline bool gf_hang_is_suspected(const GfHangWatch *watch) {
    return watch->has_halted && !watch->is_halt_judged;
}
