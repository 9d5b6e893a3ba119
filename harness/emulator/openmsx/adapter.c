/* openMSX with C-BIOS, as a child process that the Tcl files of tcl/ drive. */
#include <glib.h>
#include <string.h>
#include <unistd.h>

#include "console/msx/msx.h"
#include "console/msx/power_on.h"
#include "emulator/openmsx/display.h"
#include "emulator/openmsx/startup.h"
#include "emulator/openmsx/tap.h"

extern const GfAdapter gf_adapter_openmsx;

/* A run goes in parts of so many frames, which bounds the records held. */
enum { LONGEST_PART = 600 };

typedef struct {
    GfEmulator emulator;
    GfEmulatorDesc desc;
    GfOpenMsxStartup startup;
    char *version;
    GfLink link;
    GfOpenMsxMemory memory;
    GfOpenMsxDisplay display;
    GfOpenMsxTap tap;
    GfVdpUnwritten unwritten;

    bool has_input; /* the child has been sent `input` */
    GfInput input;

    /* What a forked copy starts from: a parked fork of openMSX, or else a state. They are -1 and NULL unless
       they hold the machine as it now stands. */
    int parked;
    uint8_t *state, *disk;
    size_t state_size, disk_size;
} OpenMsx;

static OpenMsx *msx_of(GfEmulator *emulator) {
    return (OpenMsx *)emulator;
}

/* Call whenever the machine changes, or what is asked of its tap. */
static void forget_parked(OpenMsx *msx) {
    if (msx->parked >= 0)
        close(msx->parked);
    msx->parked = -1;
}

/* Call whenever the machine changes. */
static void forget_state(OpenMsx *msx) {
    forget_parked(msx);
    gf_openmsx_forget_memory(&msx->memory);
    g_clear_pointer(&msx->state, free);
}

static void close_emulator(GfEmulator *emulator) {
    OpenMsx *msx = msx_of(emulator);
    forget_parked(msx);
    gf_link_close(&msx->link);
    gf_openmsx_tap_close(&msx->tap);
    gf_openmsx_forget_display(&msx->display);
    gf_openmsx_peek_free(&msx->display.peek);
    free(msx->state);
    free(msx->disk);
    free(msx->startup.program);
    free(msx->version);
    free(msx);
}

static bool send_input(OpenMsx *msx, const GfInput *input, GfError *error) {
    if (msx->has_input && gf_input_equal(msx->input, *input))
        return true;
    msx->input = *input;
    msx->has_input =
        gf_link_call(&msx->link, error, "set_input", "bii", (GfByteView){input->keys, GF_MSX_KEY_ROWS},
                     (int)input->pads[0], (int)input->pads[1]);
    return msx->has_input;
}

static bool run_part(OpenMsx *msx, int frames, bool draws_last, bool draws_all, GfError *error) {
    gf_openmsx_forget_display(&msx->display);
    bool has_run = gf_link_call(&msx->link, error, "run", "iii", frames, draws_last, draws_all);
    forget_state(msx);
    if (!has_run)
        return false;
    gf_openmsx_tap_after_run(&msx->tap);
    msx->display.is_drawn = msx->tap.records.has_drawn;
    return true;
}

static int run(GfEmulator *emulator, const GfInput *input, int frames, bool draw, GfError *error) {
    OpenMsx *msx = msx_of(emulator);
    if (!send_input(msx, input, error))
        return 0;
    /* While an arrival is awaited, any frame may be the last. */
    bool draws_all = draw && arrlen(msx->tap.watches) > 0;
    int ran = 0;
    do {
        int part = GF_MIN(frames - ran, LONGEST_PART);
        if (!run_part(msx, part, draw && ran + part == frames, draws_all, error))
            return 0;
        ran += msx->tap.records.frames;
    } while (ran < frames && !msx->tap.records.has_stopped);
    return ran;
}

static bool reset(GfEmulator *emulator, GfError *error) {
    OpenMsx *msx = msx_of(emulator);
    if (!gf_openmsx_keep_picture(&msx->display, error))
        return false;
    forget_state(msx);
    gf_openmsx_forget_video(&msx->display);
    if (!gf_link_call(&msx->link, error, "press_reset", ""))
        return false;
    return gf_openmsx_restart_trace(&msx->tap, error);
}

static const GfImage *screen(GfEmulator *emulator, GfError *error) {
    return gf_openmsx_screen(&msx_of(emulator)->display, error);
}

static const GfVideo *video(GfEmulator *emulator, GfError *error) {
    return gf_openmsx_video(&msx_of(emulator)->display, error);
}

static const GfVideo *video_registers(GfEmulator *emulator, GfError *error) {
    return gf_openmsx_video_registers(&msx_of(emulator)->display, error);
}

static const GfVideo *unwritten_video(GfEmulator *emulator, GfError *error) {
    OpenMsx *msx = msx_of(emulator);
    const GfVideo *now = video(emulator, error);
    return now ? gf_vdp_find_unwritten(now, msx->desc.video_ram, &msx->unwritten) : NULL;
}

static bool read_memory(GfEmulator *emulator, uint32_t address, uint8_t *bytes, size_t count,
                        GfError *error) {
    return gf_openmsx_read(&msx_of(emulator)->memory, address, bytes, count, error);
}

static bool write_memory(GfEmulator *emulator, uint32_t address, const uint8_t *bytes, size_t count,
                         GfError *error) {
    OpenMsx *msx = msx_of(emulator);
    forget_state(msx);
    return gf_openmsx_write(&msx->memory, address, (GfByteView){bytes, count}, error);
}

static uint8_t *battery(GfEmulator *emulator, size_t *size) {
    GfLink *link = &msx_of(emulator)->link;
    *size = 0;
    if (!gf_link_call(link, &(GfError){0}, "get_battery", ""))
        return NULL;
    *size = gf_link_reply(link).size;
    return *size ? gf_memdup(gf_link_reply(link).data, *size) : NULL;
}

static GfOpenMsxTap *tap_to_change(GfEmulator *emulator) {
    forget_parked(msx_of(emulator));
    return &msx_of(emulator)->tap;
}

static bool trace(GfEmulator *emulator, const GfTraceRequest *request, GfError *error) {
    return gf_openmsx_trace(tap_to_change(emulator), request, error);
}

static bool watch(GfEmulator *emulator, const uint32_t *addresses, size_t count, GfError *error) {
    return gf_openmsx_watch(tap_to_change(emulator), addresses, count, error);
}

static bool stop_at(GfEmulator *emulator, uint32_t cycle, GfStopHook hook, void *user, GfError *error) {
    return gf_openmsx_stop_at(tap_to_change(emulator), (GfStop){hook, user, cycle}, error);
}

static bool read_registers(GfEmulator *emulator, GfRegisters *registers, GfError *error) {
    return gf_openmsx_registers(&msx_of(emulator)->link, registers, error);
}

static bool set_registers(GfEmulator *emulator, const GfRegisters *registers, GfError *error) {
    OpenMsx *msx = msx_of(emulator);
    forget_state(msx);
    return gf_openmsx_send_registers(&msx->link, "set_registers", registers, error);
}

static bool breakpoints(GfEmulator *emulator, const GfBreakpoints *request, GfHitHook hook, void *user,
                        GfError *error) {
    GfOpenMsxTap *tap = tap_to_change(emulator);
    return gf_openmsx_set_breakpoints(&tap->breakpoints, tap->link, request, hook, user, error);
}

static bool prepare_call(GfEmulator *emulator, GfCall *call, GfError *error) {
    return gf_openmsx_prepare_call(&msx_of(emulator)->tap, call, error);
}

static bool call(GfEmulator *emulator, const GfCall *request, GfCallResult *result, GfError *error) {
    OpenMsx *msx = msx_of(emulator);
    if (!gf_openmsx_keep_picture(&msx->display, error))
        return false;
    gf_openmsx_forget_video(&msx->display);
    bool has_run = gf_openmsx_call(&msx->tap, request, result, error);
    forget_state(msx);
    return has_run;
}

static double hear(GfEmulator *emulator, GfSoundSink sink, void *user) {
    return gf_openmsx_hear(tap_to_change(emulator), sink, user);
}

/* Of the abilities that need the tap, only cycles depend on the machine. */
static bool check_tap(GfEmulator *emulator, GfAbility ability, GfError *error) {
    if (ability == GF_CAN_WATCH)
        return true;
    return gf_link_call(&msx_of(emulator)->link, error, "check_z80", "");
}

static bool can_find(GfEmulator *emulator, GfFaultKind kind, GfError *why_not) {
    return gf_openmsx_can_find(&msx_of(emulator)->desc, kind, why_not);
}

static bool poison(GfEmulator *emulator, const GfPoison *request, GfError *error) {
    return gf_openmsx_poison(tap_to_change(emulator)->link, request, error);
}

static uint64_t suspect_reads(GfEmulator *emulator) {
    return gf_openmsx_suspect_reads(&msx_of(emulator)->link);
}

/* A state is openMSX's own, then what the checks know, and then the size of that. */
static uint8_t *save_state(GfEmulator *emulator, size_t *size, GfError *error) {
    GfLink *link = &msx_of(emulator)->link;
    /* Saving the checks rewinds the machine, which loses its picture. */
    if (!gf_openmsx_keep_picture(&msx_of(emulator)->display, error))
        return NULL;
    if (!gf_link_call(link, error, "save_machine", ""))
        return NULL;
    if (!gf_link_call(link, error, "save_checks", ""))
        return NULL;
    uint8_t *machine = gf_openmsx_read_file(&link->child, GF_OPENMSX_EXCHANGE, size, error);
    if (!machine)
        return NULL;
    GByteArray *state = g_byte_array_new_take(machine, *size);
    GfByteView checks = gf_link_reply(link);
    g_byte_array_append(state, checks.data, (guint)checks.size);
    g_byte_array_append(state, (const uint8_t *)&checks.size, sizeof checks.size);
    *size = state->len;
    return g_byte_array_free(state, FALSE);
}

static bool load_machine(OpenMsx *msx, GfByteView state, GfError *error) {
    msx->has_input = false;
    GfByteView checks;
    memcpy(&checks.size, state.data + state.size - sizeof checks.size, sizeof checks.size);
    state.size -= checks.size + sizeof checks.size;
    checks.data = state.data + state.size;
    if (!gf_openmsx_write_file(&msx->link.child, GF_OPENMSX_EXCHANGE, state, error))
        return false;
    if (!gf_link_call(&msx->link, error, "load_machine", ""))
        return false;
    return gf_openmsx_start_checks(&msx->link, &msx->desc, checks, error);
}

static bool load_state(GfEmulator *emulator, const uint8_t *state, size_t size, GfError *error) {
    OpenMsx *msx = msx_of(emulator);
    gf_openmsx_forget_display(&msx->display);
    forget_state(msx);
    gf_events_forget_hazards(&msx->tap.records.events);
    if (!load_machine(msx, (GfByteView){state, size}, error))
        return false;
    return gf_openmsx_restart_trace(&msx->tap, error);
}

static bool before_fork(GfEmulator *emulator, GfError *error) {
    OpenMsx *msx = msx_of(emulator);
    if (msx->state || msx->parked >= 0)
        return true;
    /* Forks of openMSX would all write to one disk. */
    if (!gf_msx_is_disk(msx->desc.rom->data, msx->desc.rom->size)) {
        if (!gf_openmsx_prove_peeks(&msx->display, error))
            return false;
        msx->parked = gf_link_park(&msx->link);
        if (msx->parked >= 0)
            return true;
    } else {
        free(msx->disk);
        msx->disk = gf_openmsx_read_file(&msx->link.child, GF_OPENMSX_MEDIUM, &msx->disk_size, error);
        if (!msx->disk)
            return false;
    }
    msx->state = save_state(emulator, &msx->state_size, error);
    return msx->state;
}

static bool after_fork(GfEmulator *emulator, GfError *error) {
    OpenMsx *msx = msx_of(emulator);
    gf_link_close(&msx->link);
    if (msx->parked >= 0)
        return gf_link_copy(&msx->link, msx->parked, error);
    const GfRom *rom = msx->desc.rom;
    GfByteView medium =
        msx->disk ? (GfByteView){msx->disk, msx->disk_size} : (GfByteView){rom->data, rom->size};
    if (!gf_openmsx_start_empty(&msx->startup, &msx->link, medium, error))
        return false;
    if (!load_machine(msx, (GfByteView){msx->state, msx->state_size}, error))
        return false;
    return gf_openmsx_tap_after_fork(&msx->tap, error);
}

static GfEmulator *open_emulator(const GfEmulatorDesc *desc, GfError *error) {
    static const GfEmulatorOps ops = {
        .close = close_emulator,
        .run = run,
        .reset = reset,
        .screen = screen,
        .video = video,
        .video_registers = video_registers,
        .read = read_memory,
        .write = write_memory,
        .battery = battery,
        .save_state = save_state,
        .load_state = load_state,
        .check_tap = check_tap,
        .can_find = can_find,
        .poison = poison,
        .suspect_reads = suspect_reads,
        .unwritten_video = unwritten_video,
        .trace = trace,
        .watch = watch,
        .stop_at = stop_at,
        .registers = read_registers,
        .set_registers = set_registers,
        .breakpoints = breakpoints,
        .prepare_call = prepare_call,
        .call = call,
        .hear = hear,
        .before_fork = before_fork,
        .after_fork = after_fork,
    };
    OpenMsx *msx = gf_alloc(1, sizeof *msx);
    msx->emulator = (GfEmulator){&ops, gf_adapter_openmsx.name, NULL};
    msx->desc = *desc;
    msx->parked = -1;
    msx->link = (GfLink){.answer = gf_openmsx_tap_answer, .user = &msx->tap};
    msx->memory.link = &msx->link;
    gf_openmsx_display_open(&msx->display, &msx->link, desc->region);
    gf_openmsx_tap_open(&msx->tap, &msx->desc, &msx->memory);
    if (gf_openmsx_plan_startup(&msx->startup, &msx->desc, error))
        msx->emulator.version = msx->version = gf_openmsx_power_on(&msx->startup, &msx->link, error);
    msx->display.peek.is_hopeless = !msx->startup.takes_shortcuts;
    if (msx->version)
        return &msx->emulator;
    close_emulator(&msx->emulator);
    return NULL;
}

const GfAdapter gf_adapter_openmsx = {
    .name = "openmsx",
    .console = &gf_console_msx,
    .how_to_get = GF_OPENMSX_HOW_TO_GET,
    .find = gf_openmsx_find_program,
    .open = open_emulator,
};
