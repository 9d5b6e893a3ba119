/* Measures a channel's samples: their loudness in each band, block by block. */
#pragma once

#include "sound/score.h"

/* Whole vectors, so that the compiler filters all the bands at once. */
enum { GF_BAND_LANES = 8 };

typedef struct {
    float *samples; /* of this frame, from -1 to 1; an stb_ds array */
    uint64_t first_time, last_time;

    bool has_begun;
    float held; /* the last sample of the frames before */
    float gains[3][GF_BAND_LANES], band_state[GF_BAND_LANES], low_state[GF_BAND_LANES];
    float energies[GF_BAND_LANES]; /* of this block */
} GfBandMeter;

void gf_band_meter_init(GfBandMeter *meter, double frame_hertz);
void gf_band_meter_clear(GfBandMeter *meter);
/* Room for samples that were written at this time, which the caller fills in. */
float *gf_band_meter_add(GfBandMeter *meter, uint64_t time, size_t count);
/* Measures the frame that lay between these times. */
void gf_band_meter_end_frame(GfBandMeter *meter, uint64_t start, uint64_t end);
/* Adds the frames since the last call to the part, unless they were silent. */
void gf_band_meter_end_block(GfBandMeter *meter, int first, int frames, GfPart *part);
