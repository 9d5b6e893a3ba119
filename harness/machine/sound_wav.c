#include "machine/sound_wav.h"

#include <string.h>

#include "base/file.h"
#include "base/inputs.h"
#include "base/pack.h"
#include "machine/state.h"

enum { MOST_FRAMES = 36000, CHANNELS = 2, SAMPLE_BYTES = 2, PCM = 1 };

/* Every host that goldframe runs on is little-endian, as the format is. */
typedef struct {
    char riff[4];
    uint32_t riff_size;
    char wave[4], format[4];
    uint32_t format_size;
    uint16_t encoding, channels;
    uint32_t hertz, bytes_per_second;
    uint16_t frame_bytes, sample_bits;
    char data[4];
    uint32_t data_size;
} Header;

typedef struct {
    int frames_before, frames; /* of the run */
    GByteArray *file;          /* NULL while the frames before run */
} Recorder;

static Header header_for(double hertz, uint32_t file_size) {
    return (Header){.riff = {'R', 'I', 'F', 'F'},
                    .riff_size = file_size - offsetof(Header, wave),
                    .wave = {'W', 'A', 'V', 'E'},
                    .format = {'f', 'm', 't', ' '},
                    .format_size = offsetof(Header, data) - offsetof(Header, encoding),
                    .encoding = PCM,
                    .channels = CHANNELS,
                    .hertz = (uint32_t)lround(hertz),
                    .bytes_per_second = (uint32_t)lround(hertz) * CHANNELS * SAMPLE_BYTES,
                    .frame_bytes = CHANNELS * SAMPLE_BYTES,
                    .sample_bits = 8 * SAMPLE_BYTES,
                    .data = {'d', 'a', 't', 'a'},
                    .data_size = file_size - sizeof(Header)};
}

static void keep_samples(void *user, const int16_t *stereo, size_t frames) {
    const Recorder *recorder = user;
    if (recorder->file)
        gf_pack(recorder->file, stereo, frames * CHANNELS * SAMPLE_BYTES);
}

/* It listens from power-on, because an emulator may leave its chips' waves as they are while nobody does. */
static bool record(GfMachine *copy, void *user, GByteArray *file, GfError *error) {
    Recorder *recorder = user;
    if (!gf_machine_seek(copy, 0, error))
        return false;
    gf_machine_hear(copy, keep_samples, recorder);
    if (!gf_machine_seek(copy, recorder->frames_before, error))
        return false;
    /* An emulator may hold some samples back until it is told that nobody listens. */
    gf_machine_hear(copy, NULL, NULL);
    g_byte_array_set_size(file, sizeof(Header));
    recorder->file = file;
    double hertz = gf_machine_hear(copy, keep_samples, recorder);
    bool ran = gf_machine_seek(copy, recorder->frames_before + recorder->frames, error);
    gf_machine_hear(copy, NULL, NULL);
    recorder->file = NULL;
    Header header = header_for(hertz, file->len);
    memcpy(file->data, &header, sizeof header);
    return ran;
}

static bool can_record(const GfSound *sound, int frames, GfError *error) {
    if (!gf_sound_is_ready(sound, error))
        return false;
    if (sound->power_cycles != sound->machine->power_cycles)
        return gf_fail_as(error, GF_ERROR_MISTAKE,
                          "a sound cannot be saved after a power cycle; save it before");
    if (frames > MOST_FRAMES)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "a WAV file holds at most %s frames, and the sound has %s",
                          GF_GROUPED(MOST_FRAMES), GF_GROUPED(frames));
    return gf_machine_can(sound->machine, GF_CAN_HEAR, error);
}

GBytes *gf_sound_wav(const GfSound *sound, int first, int frames, GfError *error) {
    if (!can_record(sound, frames, error))
        return NULL;
    Recorder recorder = {sound->frames_before + first - 1, frames, NULL};
    return gf_machine_second_run(sound->machine, record, &recorder, error);
}

bool gf_sound_save(const GfSound *sound, const char *path, GfError *error) {
    if (!gf_check_not_input(path, error))
        return false;
    g_autoptr(GBytes) wav = gf_sound_wav(sound, 1, sound->score.frames, error);
    if (!wav)
        return false;
    return gf_write_file(path, g_bytes_get_data(wav, NULL), g_bytes_get_size(wav), error);
}
