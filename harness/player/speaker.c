#include "player/speaker.h"

enum { CHANNELS = 2, FRAME_BYTES = CHANNELS * sizeof(int16_t), DEVICE_FRAMES = 512 };
static const double aimed_seconds = 0.06, most_seconds = 0.2, most_stretch = 0.02;

void gf_speaker_open(GfSpeaker *speaker, double hertz) {
    SDL_AudioSpec wanted = {
        .freq = (int)hertz, .format = AUDIO_S16SYS, .channels = CHANNELS, .samples = DEVICE_FRAMES};
    speaker->hertz = hertz;
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) == 0)
        speaker->device = SDL_OpenAudioDevice(NULL, false, &wanted, NULL, 0);
    if (speaker->device)
        SDL_PauseAudioDevice(speaker->device, false);
}

void gf_speaker_close(GfSpeaker *speaker) {
    if (speaker->device)
        SDL_CloseAudioDevice(speaker->device);
    speaker->device = 0;
}

static double queued_seconds(const GfSpeaker *speaker) {
    return SDL_GetQueuedAudioSize(speaker->device) / (speaker->hertz * FRAME_BYTES);
}

void gf_speaker_play(void *user, const int16_t *stereo, size_t frames) {
    const GfSpeaker *speaker = user;
    if (speaker->device && !speaker->is_muted && queued_seconds(speaker) < most_seconds)
        SDL_QueueAudio(speaker->device, stereo, (Uint32)(frames * FRAME_BYTES));
}

double gf_speaker_pace(const GfSpeaker *speaker) {
    double queued = speaker->device ? queued_seconds(speaker) : 0;
    return queued > 0 ? 1 + most_stretch * SDL_min(queued / aimed_seconds - 1, 1) : 1;
}
