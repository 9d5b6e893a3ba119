/* Judges whether a checked picture shows unwritten video memory. Drawing it with other bytes where the tap
   suspects them is cheap. Only if that changes it does a second run power on with other video memory. */
#include "base/image.h"
#include "base/pack.h"
#include "base/text.h"
#include "machine/fault/hazards.h"
#include "machine/timeline/seek.h"
#include "machine/unwritten/judge.h"

typedef struct {
    const char *view;
    const GfRect *area;
    const GfTolerance *tolerance;
} Check;

static bool holds(GfRect rect, int x, int y) {
    return x >= rect.x && x - rect.x < rect.width && y >= rect.y && y - rect.y < rect.height;
}

static bool is_checked(const Check *check, int x, int y) {
    if (check->area) {
        if (!holds(*check->area, x, y))
            return false;
        x -= check->area->x;
        y -= check->area->y;
    }
    for (size_t i = 0; check->tolerance && i < check->tolerance->mask_count; i++)
        if (holds(check->tolerance->mask[i], x, y))
            return false;
    return true;
}

static bool have_one_size(const GfImage *a, const GfImage *b) {
    return a && b && a->width == b->width && a->height == b->height;
}

/* The index of the first checked pixel in which `other` differs from `shown`, or -1. If `model` is given,
   only the pixels that it has right count. */
static ptrdiff_t first_change(const Check *check, const GfImage *shown, const GfImage *other,
                              const GfImage *model) {
    for (size_t i = 0; i < gf_image_area(shown); i++) {
        if (gf_same_pixel(shown->pixels[i], other->pixels[i]))
            continue;
        if (model && !gf_same_pixel(shown->pixels[i], model->pixels[i]))
            continue;
        if (is_checked(check, (int)i % shown->width, (int)i / shown->width))
            return (ptrdiff_t)i;
    }
    return -1;
}

/* A copy to free, with other bytes where both `suspect` and `known`, which may be NULL, are not 0. */
static uint8_t *poisoned_part(const uint8_t *bytes, const uint8_t *suspect, const uint8_t *known, size_t size,
                              bool *has_changed) {
    uint8_t *copy = size ? gf_memdup(bytes, size) : NULL;
    for (size_t i = 0; suspect && i < size; i++) {
        if (!suspect[i] || (known && !known[i]))
            continue;
        copy[i] = gf_poison_byte(i % 2 ? GF_POISON_INVERTED : GF_POISON_SCATTERED, (uint32_t)i, copy[i]);
        *has_changed = true;
    }
    return copy;
}

static GfImage *draw(const GfConsole *console, const GfVideo *video, const char *view) {
    int index = gf_index_of(console->views, view);
    return index < 0 ? console->compose(video, NULL) : console->view(video, index, &(GfError){0});
}

/* `position` gets the x and y of the first pixel that changes. */
static bool poison_changes_view(GfMachine *machine, const Check *check, const GfVideo *video,
                                const GfVideo *poisoned, int position[2]) {
    const GfConsole *console = machine->rom->console;
    GF_AUTO GfImage *shown = gf_view(machine, check->view, &(GfError){0});
    GF_AUTO GfImage *other = draw(console, poisoned, check->view);
    if (!have_one_size(shown, other) || first_change(check, shown, other, NULL) < 0)
        return false;
    /* A screen is not what its last state draws, if the state changed during the frame. */
    GF_AUTO GfImage *model = draw(console, video, check->view);
    int pixel = have_one_size(shown, model) ? (int)first_change(check, shown, other, model) : -1;
    position[0] = pixel % shown->width;
    position[1] = pixel / shown->width;
    return pixel >= 0;
}

static bool is_reported(const GfMachine *machine) {
    const GfHazard *hazards = gf_machine_hazards(machine);
    for (ptrdiff_t i = 0; i < arrlen(hazards); i++)
        if (hazards[i].fault.instruction == GF_NO_INSTRUCTION)
            return true;
    return false;
}

/* The tap's word on which bytes may be unwritten, or NULL if there is nothing to judge. */
static const GfVideo *suspect_bytes(const GfMachine *machine) {
    GfEmulator *emulator = machine->emulator;
    if (machine->frame == 0 || !emulator || is_reported(machine))
        return NULL;
    if (!gf_emulator_offers(emulator, GF_CAN_SHADOW_VIDEO))
        return NULL;
    return emulator->ops->unwritten_video(emulator, &(GfError){0});
}

static bool has_any(const uint8_t *flags, size_t size) {
    /* Bytes that each equal the next are all zero if the first is. */
    return flags && size > 0 && (flags[0] || memcmp(flags, flags + 1, size - 1) != 0);
}

bool gf_machine_suspects_video(const GfMachine *machine) {
    const GfVideo *suspect = suspect_bytes(machine);
    if (!suspect)
        return false;
    const GfConsole *console = machine->rom->console;
    return has_any(suspect->vram, suspect->vram_size) ||
           has_any(suspect->palette, console->video_sizes.palette) ||
           has_any(suspect->extra, console->video_sizes.extra);
}

static bool is_suspect(GfMachine *machine, const Check *check, int position[2]) {
    const GfVideo *suspect = suspect_bytes(machine);
    const GfVideo *live = suspect ? gf_machine_video(machine, &(GfError){0}) : NULL;
    if (!live)
        return false;
    const GfConsole *console = machine->rom->console;
    GBytes *found = machine->unwritten.unwritten_vram;
    const uint8_t *known = found ? g_bytes_get_data(found, NULL) : NULL;
    bool has_changed = false;
    GF_AUTO uint8_t *vram = poisoned_part(live->vram, suspect->vram, known, live->vram_size, &has_changed);
    GF_AUTO uint8_t *palette =
        poisoned_part(live->palette, suspect->palette, NULL, console->video_sizes.palette, &has_changed);
    GF_AUTO uint8_t *extra =
        poisoned_part(live->extra, suspect->extra, NULL, console->video_sizes.extra, &has_changed);
    GfVideo poisoned = {vram, live->vram_size, live->registers, palette, extra, live->region};
    return has_changed && poison_changes_view(machine, check, live, &poisoned, position);
}

/* Answers with the position of the first pixel that changes, and then the bytes of VRAM that do. */
static bool run_with_other_video(GfMachine *copy, void *user, GByteArray *answer, GfError *error) {
    const Check *check = user;
    int frame = copy->frame;
    GF_AUTO GfImage *shown = gf_view(copy, check->view, error);
    const GfVideo *video = shown ? gf_machine_video(copy, error) : NULL;
    if (!video)
        return false;
    size_t size = video->vram_size;
    GF_AUTO uint8_t *changes = gf_memdup(video->vram, size);

    copy->desc.video_ram = (GfRamFill){GF_RAM_RANDOM, copy->desc.ram.seed + 1};
    if (!gf_timeline_power_on(copy, error) || gf_timeline_seek(copy, frame, error) == GF_FRAMES_FAILED)
        return false;
    GF_AUTO GfImage *other = gf_view(copy, check->view, &(GfError){0});
    video = gf_machine_video(copy, error);
    if (!video)
        return false;
    for (size_t i = 0; i < size; i++)
        changes[i] ^= video->vram[i];
    ptrdiff_t pixel = have_one_size(shown, other) ? first_change(check, shown, other, NULL) : 0;
    int position[] = {pixel < 0 ? -1 : (int)pixel % shown->width, (int)pixel / shown->width};
    GF_PACK(answer, position);
    gf_pack(answer, changes, size);
    return true;
}

/* `position` gets the x and y of the first pixel that changes; x is -1 if none does. */
static bool find_unwritten(GfMachine *machine, Check *check, int position[2], GfError *error) {
    g_autoptr(GBytes) answer = gf_machine_second_run(machine, run_with_other_video, check, error);
    if (!answer)
        return gf_error_prefix(error, "cannot judge the unwritten video memory");
    GfUnpacker in = gf_unpacker(answer);
    gf_unpack(&in, position, 2 * sizeof *position);
    g_clear_pointer(&machine->unwritten.unwritten_vram, g_bytes_unref);
    machine->unwritten.unwritten_vram = g_bytes_new(in.next, in.left);
    return true;
}

/* Where the test says that the game does this, the suspicion is not worth a run from power-on. */
static bool needs_second_run(const GfMachine *machine) {
    return !gf_machine_expects_unwritten_video(machine);
}

bool gf_machine_judge_view(GfMachine *machine, const char *view, const GfRect *area,
                           const GfTolerance *tolerance, GfError *error) {
    Check check = {view, area, tolerance};
    int position[2];
    if (!is_suspect(machine, &check, position))
        return true;
    if (needs_second_run(machine) && !find_unwritten(machine, &check, position, error))
        return false;
    if (position[0] < 0)
        return true;
    GfFault fault = {.kind = GF_HAZARD_UNINITIALISED_READ, .instruction = GF_NO_INSTRUCTION};
    g_snprintf(fault.detail, sizeof fault.detail,
               "the view \"%s\" shows video memory that the game never wrote, first at (%d, %d)", view,
               position[0], position[1]);
    gf_machine_confirm_hazard(machine, &fault, machine->frame);
    return true;
}

bool gf_machine_judge_setup(GfMachine *machine, GfError *error) {
    if (!gf_machine_judge_reads(machine, error))
        return false;
    Check check = {.view = "screen"};
    int position[2];
    if (!needs_second_run(machine) || !is_suspect(machine, &check, position))
        return true;
    return find_unwritten(machine, &check, position, error);
}
