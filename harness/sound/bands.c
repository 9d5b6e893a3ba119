#include "sound/bands.h"

#include <string.h>

#include "base/memory.h"

/* Each frame's samples are spread over this many points, about 15 kHz, whatever their own rate. So the
   filters never change, and a frame's cost is fixed. */
enum { POINTS = 256 };
/* A FIFO is filled in bursts, and DMA holds up a DAC's driver. A gap this short at either end of a frame is
   neither the start nor the end of a sample. */
enum { LONGEST_GAP = POINTS / 4 };
static const double octave_damping = 0.707;
/* Far below hearing. It keeps the filters out of denormal numbers, which are very slow. */
static const float dither = 1e-6F;

/* Each band is a state-variable filter, integrated by trapezoids. */
void gf_band_meter_init(GfBandMeter *meter, double frame_hertz) {
    *meter = (GfBandMeter){0};
    for (int lane = 0; lane < GF_BAND_LANES; lane++) {
        int hertz = GF_LOWEST_BAND_HERTZ << GF_MIN(lane, GF_BANDS - 1);
        double step = tan(G_PI * hertz / (POINTS * frame_hertz));
        double gain = 1 / (1 + step * (step + octave_damping));
        meter->gains[0][lane] = (float)gain;
        meter->gains[1][lane] = (float)(gain * step);
        meter->gains[2][lane] = (float)(gain * step * step);
    }
}

void gf_band_meter_clear(GfBandMeter *meter) {
    arrfree(meter->samples);
}

float *gf_band_meter_add(GfBandMeter *meter, uint64_t time, size_t count) {
    if (arrlen(meter->samples) == 0)
        meter->first_time = time;
    meter->last_time = time;
    return arraddnptr(meter->samples, count);
}

static int point_at(uint64_t time, uint64_t start, uint64_t end) {
    if (time <= start)
        return 0;
    return time >= end ? POINTS : (int)((time - start) * POINTS / (end - start));
}

/* Fills the points with the frame's samples, evenly spaced from the first's time to the last's. */
static void spread_samples(GfBandMeter *meter, uint64_t start, uint64_t end, float points[POINTS]) {
    size_t count = arrlenu(meter->samples);
    int first = point_at(meter->first_time, start, end), stop = point_at(meter->last_time, start, end);
    if (first < LONGEST_GAP)
        first = 0;
    if (stop > POINTS - LONGEST_GAP)
        stop = POINTS;
    if (count == 0)
        stop = first;
    /* In 16.16 fixed point. */
    uint64_t position = 0, step = (count << 16) / (size_t)GF_MAX(stop - first, 1);
    int point = 0;
    for (; point < first; point++)
        points[point] = meter->held;
    for (; point < stop; point++) {
        /* The mean of two samples, where there are two to a point, keeps most of what is too high out. */
        points[point] = (meter->samples[position >> 16] + meter->samples[(position + step / 2) >> 16]) / 2;
        position += step;
    }
    if (count > 0)
        meter->held = arrlast(meter->samples);
    for (; point < POINTS; point++)
        points[point] = meter->held;
}

static void filter(GfBandMeter *restrict meter, const float *restrict points) {
    for (int point = 0; point < POINTS; point++) {
        float sample = points[point] + (point % 2 ? dither : -dither);
        for (int lane = 0; lane < GF_BAND_LANES; lane++) {
            float input = sample - meter->low_state[lane], state = meter->band_state[lane];
            float band = meter->gains[0][lane] * state + meter->gains[1][lane] * input;
            meter->low_state[lane] += 2 * (meter->gains[1][lane] * state + meter->gains[2][lane] * input);
            meter->band_state[lane] = 2 * band - state;
            meter->energies[lane] += band * band;
        }
    }
}

/* What the channel held before its first sample is not known, and a guess would be heard as a click. */
static void begin(GfBandMeter *meter) {
    meter->has_begun = true;
    meter->held = meter->samples[0];
    for (int lane = 0; lane < GF_BAND_LANES; lane++)
        meter->low_state[lane] = meter->held;
}

void gf_band_meter_end_frame(GfBandMeter *meter, uint64_t start, uint64_t end) {
    if (!meter->has_begun && arrlen(meter->samples) > 0)
        begin(meter);
    if (!meter->has_begun)
        return;
    float points[POINTS];
    spread_samples(meter, start, end, points);
    filter(meter, points);
    arrdeln(meter->samples, 0, arrlen(meter->samples));
}

void gf_band_meter_end_block(GfBandMeter *meter, int first, int frames, GfPart *part) {
    if (!meter->has_begun)
        return;
    GfScoreBlock block = {.first = first};
    for (int band = 0; band < GF_BANDS; band++) {
        /* A sine of full height, in the middle of the band, gives 0 dB. */
        double amplitude = octave_damping * sqrt(2.0 * meter->energies[band] / (POINTS * frames));
        block.decibels[band] = (int)round(fmax(gf_decibels_of(amplitude), GF_SILENT_DECIBELS));
    }
    memset(meter->energies, 0, sizeof meter->energies);
    if (gf_block_decibels(&block) > GF_SILENT_DECIBELS)
        arrput(part->blocks, block);
}
