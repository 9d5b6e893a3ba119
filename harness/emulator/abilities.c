/* The only file that tests whether an emulator has an optional call. */
#include "base/error.h"
#include "base/image.h"
#include "emulator/emulator.h"

bool gf_emulator_offers(const GfEmulator *emulator, GfAbility ability) {
    const GfEmulatorOps *ops = emulator->ops;
    switch (ability) {
    case GF_CAN_READ_VIDEO:
        return ops->video;
    case GF_CAN_SAVE_STATE:
        return ops->save_state;
    case GF_CAN_HEAR:
        return ops->hear;
    case GF_CAN_FORK_CHEAPLY:
        return !ops->after_fork;
    case GF_CAN_TRACE:
        return ops->trace;
    case GF_CAN_WATCH:
        return ops->watch;
    case GF_CAN_STOP:
        return ops->stop_at;
    case GF_CAN_BREAK:
        return ops->breakpoints;
    case GF_CAN_SET_REGISTERS:
        return ops->set_registers;
    case GF_CAN_CALL:
        return ops->call;
    case GF_CAN_POISON:
        return ops->poison;
    case GF_CAN_SHADOW_VIDEO:
        return ops->unwritten_video;
    }
    return false;
}

static bool lacks_tap(const GfEmulator *emulator, const char *job, GfError *error) {
    return gf_error(error, "cannot %s: goldframe has no cycle tap for %s", job, emulator->name);
}

static bool explain_lack(const GfEmulator *emulator, GfAbility ability, GfError *error) {
    switch (ability) {
    case GF_CAN_READ_VIDEO:
        return gf_error(error,
                        "goldframe cannot read video memory in %s; only the view \"screen\" works there",
                        emulator->name);
    case GF_CAN_SAVE_STATE:
        return gf_error(error, "%s cannot save its state", emulator->name);
    case GF_CAN_HEAR:
        return gf_error(error, "%s hands over no sound", emulator->name);
    case GF_CAN_FORK_CHEAPLY:
        return gf_error(error, "each copy of %s has to start a process of its own", emulator->name);
    case GF_CAN_TRACE:
        return lacks_tap(emulator, "count cycles", error);
    case GF_CAN_WATCH:
        return lacks_tap(emulator, "watch for a call", error);
    case GF_CAN_STOP:
        return lacks_tap(emulator, "stop at an instruction", error);
    case GF_CAN_BREAK:
        return lacks_tap(emulator, "set a breakpoint or watch a variable", error);
    case GF_CAN_SET_REGISTERS:
        return lacks_tap(emulator, "change registers, or memory inside a frame", error);
    case GF_CAN_CALL:
        return lacks_tap(emulator, "call a function of the game", error);
    case GF_CAN_POISON:
    case GF_CAN_SHADOW_VIDEO:
        return gf_error(error, "goldframe cannot tell which memory is unwritten in %s", emulator->name);
    }
    return false;
}

bool gf_emulator_can(GfEmulator *emulator, GfAbility ability, GfError *why_not) {
    GfError ignored;
    if (!why_not)
        why_not = &ignored;
    if (!gf_emulator_offers(emulator, ability))
        return explain_lack(emulator, ability, why_not);
    if (ability == GF_CAN_BREAK || ability == GF_CAN_SET_REGISTERS || ability == GF_CAN_CALL)
        ability = GF_CAN_STOP;
    bool needs_tap = ability == GF_CAN_TRACE || ability == GF_CAN_WATCH || ability == GF_CAN_STOP;
    if (needs_tap && emulator->ops->check_tap)
        return emulator->ops->check_tap(emulator, ability, why_not);
    return true;
}

bool gf_emulator_can_find(GfEmulator *emulator, GfFaultKind kind, GfError *why_not) {
    if (!gf_emulator_offers(emulator, GF_CAN_WATCH))
        return gf_error(why_not, "goldframe has no tap for %s", emulator->name);
    if (!gf_emulator_can(emulator, GF_CAN_WATCH, why_not))
        return false;
    return emulator->ops->can_find ? emulator->ops->can_find(emulator, kind, why_not) : true;
}

bool gf_emulator_screen_hash(GfEmulator *emulator, uint64_t *hash, GfError *error) {
    if (emulator->ops->screen_hash)
        return emulator->ops->screen_hash(emulator, hash, error);
    const GfImage *screen = emulator->ops->screen(emulator, error);
    if (!screen)
        return false;
    *hash = gf_image_hash(screen);
    return true;
}

const GfVideo *gf_emulator_video_registers(GfEmulator *emulator, GfError *error) {
    if (!gf_emulator_can(emulator, GF_CAN_READ_VIDEO, error))
        return NULL;
    if (emulator->ops->video_registers)
        return emulator->ops->video_registers(emulator, error);
    return emulator->ops->video(emulator, error);
}

void gf_emulator_expect_frames(GfEmulator *emulator, int frames) {
    if (emulator->ops->expect_frames)
        emulator->ops->expect_frames(emulator, frames);
}

uint8_t *gf_emulator_battery(GfEmulator *emulator, size_t *size) {
    return emulator->ops->battery ? emulator->ops->battery(emulator, size) : NULL;
}

bool gf_emulator_before_fork(GfEmulator *emulator, GfError *error) {
    return emulator->ops->before_fork ? emulator->ops->before_fork(emulator, error) : true;
}

bool gf_emulator_after_fork(GfEmulator *emulator, GfError *error) {
    return emulator->ops->after_fork ? emulator->ops->after_fork(emulator, error) : true;
}
