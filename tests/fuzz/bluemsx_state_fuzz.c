/* blueMSX's save states, and the pictures that are drawn from them. The input serves three times: as a whole
   state, as the records of its video file, and as what sound records hold. */
#include <endian.h>
#include <string.h>

#include "console/msx/msx.h"
#include "draw.h"
#include "emulator/bluemsx/state.h"

enum { NAME_SIZE = 32 };

static void add_word(uint8_t **bytes, uint32_t value) {
    memcpy(arraddnptr(*bytes, sizeof value), &(uint32_t){htole32(value)}, sizeof value);
}

/* Fills the record with the data, again and again. */
static void add_record(uint8_t **file, const char *name, size_t length, const uint8_t *data, size_t size) {
    add_word(file, gf_bluemsx_tag(name));
    add_word(file, (uint32_t)length);
    uint8_t *record = arraddnptr(*file, length);
    for (size_t at = 0; at < length; at += size)
        memcpy(record + at, data, GF_MIN(size, length - at));
}

static bool read_video_file(const uint8_t *file, size_t size, GfBlueMsxVideo *video) {
    static const char name[NAME_SIZE] = "vdp_00";
    uint8_t *state = NULL;
    add_word(&state, 1);
    memcpy(arraddnptr(state, sizeof name), name, sizeof name);
    add_word(&state, (uint32_t)size);
    memcpy(arraddnptr(state, size), file, size);
    /* With no spare room at its end, ASan sees a read past it. */
    GF_AUTO uint8_t *exact = gf_memdup(state, arrlenu(state));
    bool read = gf_bluemsx_state_video(exact, arrlenu(state), video, &(GfError){0});
    arrfree(state);
    return read;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    GF_AUTO GfBlueMsxVideo *video = gf_alloc(1, sizeof *video);
    HOLDS(!gf_bluemsx_state_video(data, size, video, &(GfError){0}) ||
          gf_bluemsx_state_has(data, size, "vdp"));
    if (size == 0)
        return 0;
    HOLDS(!read_video_file(data, size, video) || size > GF_VDP_VRAM_SIZE);

    uint8_t *file = NULL;
    add_record(&file, "regs", GF_VDP_REGISTERS, data, size);
    add_record(&file, "vram", GF_VDP_VRAM_SIZE, data, size);
    for (size_t entry = 0; entry < GF_VDP_COLOURS; entry++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "paletteRegNo%zu", entry);
        add_record(&file, name, sizeof(uint32_t), &data[entry % size], 1);
    }
    HOLDS(read_video_file(file, arrlenu(file), video) && video->registers[0] == data[0]);
    arrfree(file);
    draw(&gf_console_msx,
         &(GfVideo){video->vram, GF_VDP_VRAM_SIZE, video->registers, video->palette, NULL, GF_NTSC},
         data[size - 1]);
    return 0;
}
