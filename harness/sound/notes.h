/* Cuts what one channel plays into notes. */
#pragma once

#include "sound/score.h"

/* Zeroed, it is silent. */
typedef struct {
    bool is_sounding;
    bool is_listed;  /* its note is the last of the part */
    bool has_fallen; /* in volume, since that note began */
    int semitone, decibels;
    int struck_frame;
    int silent_from; /* the frame in which it dies away by itself */
} GfNoteCutter;

/* The channel plays this voice from `frame` on. Frame 0 stands for the time before the score. */
void gf_cutter_take(GfNoteCutter *cutter, const GfVoice *voice, bool is_struck, int frame, double frame_hertz,
                    GfPart *part);
/* Ends any note before this frame. */
void gf_cutter_end_note(GfNoteCutter *cutter, int frame, GfPart *part);
