/* The screen, and the views and planes that video memory gives. */
#include "base/hash.h"
#include "base/image.h"
#include "base/pack.h"
#include "base/text.h"
#include "machine/timeline/seek.h"

static bool can_look(const GfMachine *machine, GfError *error) {
    if (machine->phase != GF_BETWEEN_SLICES)
        return gf_fail_as(
            error, GF_ERROR_MISTAKE,
            "a hook in the middle of a frame cannot look at video; do it in each_frame, or after "
            "the run");
    return gf_machine_is_on(machine, error);
}

static const GfImage *emulators_screen(GfMachine *machine, GfError *error) {
    if (!can_look(machine, error))
        return NULL;
    if (machine->frame == 0) {
        gf_fail_as(error, GF_ERROR_MISTAKE,
                   "there is no screen before the first frame; run some frames first");
        return NULL;
    }
    return machine->emulator->ops->screen(machine->emulator, error);
}

const GfVideo *gf_machine_video(GfMachine *machine, GfError *error) {
    if (!can_look(machine, error))
        return NULL;
    GfEmulator *emulator = machine->emulator;
    if (!gf_emulator_can(emulator, GF_CAN_READ_VIDEO, error))
        return NULL;
    return emulator->ops->video(emulator, error);
}

const GfVideo *gf_machine_video_registers(GfMachine *machine, GfError *error) {
    if (!can_look(machine, error))
        return NULL;
    return gf_emulator_video_registers(machine->emulator, error);
}

bool gf_machine_video_hash(GfMachine *machine, uint64_t *hash, GfError *error) {
    const GfConsole *console = machine->rom->console;
    const GfVideo *video = gf_machine_video(machine, error);
    if (!video)
        return false;
    *hash = gf_hash_more(video->region, video->vram, video->vram_size);
    *hash = gf_hash_more(*hash, video->registers, console->video_sizes.registers);
    *hash = gf_hash_more(*hash, video->palette, console->video_sizes.palette);
    *hash = gf_hash_more(*hash, video->extra, console->video_sizes.extra);
    return true;
}

static void refuse_view(const GfConsole *console, const char *name, GfError *error) {
    const char **names = NULL;
    arrput(names, "screen");
    for (const char *const *view = console->views; *view; view++)
        arrput(names, *view);
    arrput(names, NULL);
    gf_error_unknown(error, "view", name, names);
    arrfree(names);
}

static bool draw_last_frame(GfMachine *copy, void *user, GByteArray *answer, GfError *error) {
    (void)user;
    int frame = copy->frame;
    if (gf_timeline_seek(copy, frame - 1, error) == GF_FRAMES_FAILED)
        return false;
    /* A crash comes again, and is no failure here. */
    if (gf_timeline_seek(copy, frame, error) == GF_FRAMES_FAILED)
        return false;
    if (copy->frame != frame)
        return gf_error(error, "a second run crashed in frame %d, before the first did", copy->frame);
    const GfImage *screen = emulators_screen(copy, error);
    if (!screen)
        return false;
    gf_pack_image(answer, screen);
    return true;
}

/* A libretro core may not have drawn the frame in which a run ended early, or in which a hook first looks.
   The adapter then has only a picture made from video memory, which lacks the effects of mid-frame, so a
   second run draws the frame. */
static const GfImage *exact_screen(GfMachine *machine, GfError *error) {
    const GfImage *screen = emulators_screen(machine, error);
    machine->was_screen_taken = true;
    if (!screen || !machine->is_frame_undrawn || !machine->checkpoints.forks_cheaply)
        return screen;
    if (machine->redrawn)
        return machine->redrawn;
    g_autoptr(GBytes) answer = gf_machine_second_run(machine, draw_last_frame, NULL, error);
    if (!answer)
        return NULL;
    GfUnpacker in = gf_unpacker(answer);
    machine->redrawn = gf_unpack_image(&in);
    return machine->redrawn;
}

const GfImage *gf_machine_screen(GfMachine *machine, GfError *error) {
    return machine->in_callback ? exact_screen(machine, error) : emulators_screen(machine, error);
}

GfImage *gf_view(GfMachine *machine, const char *name, GfError *error) {
    if (strcasecmp(name, "screen") == 0) {
        const GfImage *screen = exact_screen(machine, error);
        return screen ? gf_image_copy(screen) : NULL;
    }
    const GfConsole *console = machine->rom->console;
    int view = gf_index_of(console->views, name);
    if (view < 0) {
        refuse_view(console, name, error);
        return NULL;
    }
    const GfVideo *video = gf_machine_video(machine, error);
    return video ? console->view(video, view, error) : NULL;
}

typedef struct {
    const GfVideo *video;
    int index;
    GfPlane layout;
} Plane;

static bool find_plane(GfMachine *machine, const char *name, Plane *plane, GfError *error) {
    const GfConsole *console = machine->rom->console;
    plane->index = gf_index_of(console->planes, name);
    if (plane->index < 0)
        return gf_error_unknown(error, "plane", name, console->planes);
    plane->video = gf_machine_video(machine, error);
    if (!plane->video)
        return false;
    return console->plane(plane->video, plane->index, &plane->layout, error);
}

static bool find_cell(GfMachine *machine, const char *name, int column, int row, Plane *plane,
                      GfError *error) {
    if (!find_plane(machine, name, plane, error))
        return false;
    if (column < 0 || column >= plane->layout.columns || row < 0 || row >= plane->layout.rows)
        return gf_fail_as(error, GF_ERROR_MISTAKE,
                          "%s has no cell at column %d, row %d: it has %d by %d, counted from 0", name,
                          column, row, plane->layout.columns, plane->layout.rows);
    return true;
}

bool gf_plane(GfMachine *machine, const char *name, GfPlane *plane, GfError *error) {
    Plane found;
    if (!find_plane(machine, name, &found, error))
        return false;
    *plane = found.layout;
    return true;
}

bool gf_machine_line_scrolls(GfMachine *machine, const char *plane, int count, int *scrolls, GfError *error) {
    Plane found;
    if (!find_plane(machine, plane, &found, error))
        return false;
    const GfConsole *console = machine->rom->console;
    for (int line = 0; line < count; line++)
        scrolls[line] = console->line_scroll ? console->line_scroll(found.video, found.index, line)
                                             : found.layout.scroll_x;
    return true;
}

bool gf_tile(GfMachine *machine, const char *plane, int column, int row, GfTile *tile, GfError *error) {
    Plane found;
    if (!find_cell(machine, plane, column, row, &found, error))
        return false;
    *tile = machine->rom->console->tile(found.video, found.index, column, row);
    return true;
}

GfTile *gf_column(GfMachine *machine, const char *plane, int column, int *rows, GfError *error) {
    Plane found;
    if (!find_cell(machine, plane, column, 0, &found, error))
        return NULL;
    *rows = found.layout.rows;
    GfTile *tiles = gf_alloc((size_t)*rows, sizeof *tiles);
    for (int row = 0; row < *rows; row++)
        tiles[row] = machine->rom->console->tile(found.video, found.index, column, row);
    return tiles;
}

bool gf_shown_page(GfMachine *machine, int *page, GfError *error) {
    const GfConsole *console = machine->rom->console;
    if (!console->shown_page)
        return gf_error(error, "there are no bitmap pages on %s", console->name);
    const GfVideo *video = gf_machine_video_registers(machine, error);
    if (!video)
        return false;
    return console->shown_page(video, page, error);
}
