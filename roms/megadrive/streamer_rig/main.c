/* streamer_rig.bin: the streamer on plane B, with its map and its cameras in a test's hands. */
#include "megadrive.h"
#include "streamer.h"

extern const StreamMap all_new, all_new_wrapping, planned, planned_wrapping, cached, cached_wrapping,
    planned_bands, cached_bands, resident_rows, odd_sized, all_new_cached, all_new_rows;

static const StreamMap *const maps[] = {&all_new,       &all_new_wrapping, &planned,        &planned_wrapping,
                                        &cached,        &cached_wrapping,  &planned_bands,  &cached_bands,
                                        &resident_rows, &odd_sized,        &all_new_cached, &all_new_rows};

/* Tests write these. The ROM clears the first two when it has acted on them. */
volatile uint16_t map_to_start = 1; /* counted from 1 */
volatile uint16_t must_jump;
volatile uint16_t flush_cycles;
volatile uint16_t late_line; /* if set, the move waits for it, so that the interrupt can break in */
volatile int32_t camera_y;
int32_t camera_x[STREAM_MAX_BANDS];
uint8_t shifts[512]; /* of each line of the world */

Streamer streamer;

INTERRUPT void vblank_handler(void) {
    streamer_flush(&streamer);
    vblank_count++;
}

static void start(const StreamMap *map) {
    video_init();
    video_write(MD_WRITE_CRAM(map->first_palette * 32), map->colours, map->palette_count * 16);
    StreamerDesc desc = {.map = map,
                         .plane = SCROLLER_PLANE_B,
                         .plane_table = VRAM_PLANE_B,
                         .hscroll_table = VRAM_HSCROLL,
                         .flush_cycles = flush_cycles};
    streamer_init(&streamer, &desc, camera_x, camera_y);
    if (streamer.by_line)
        MD_CONTROL = MD_REGISTER(MD_MODE_3, MD_MODE_3_HSCROLL_BY_LINE);
    for (uint16_t i = 0; i < map->band_count; i++)
        if (map->bands[i].columns > STREAM_WINDOW_COLUMNS)
            streamer.bands[i].shifts = &shifts[map->bands[i].top * 8];
    video_show();
}

int main(void) {
    for (;;) {
        if (map_to_start) {
            start(maps[map_to_start - 1]);
            map_to_start = 0;
        }
        if (must_jump) {
            interrupts_off();
            streamer_jump(&streamer, camera_x, camera_y);
            interrupts_on();
            must_jump = 0;
        }
        while (late_line && MD_HV_COUNTER >> 8 != late_line) {
        }
        streamer_move(&streamer, camera_x, camera_y);
        wait_for_vblank();
    }
}
