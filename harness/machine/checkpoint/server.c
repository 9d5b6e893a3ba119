#include "machine/checkpoint/server.h"

#include <signal.h>
#include <sys/wait.h>

#include "base/image.h"
#include "base/pack.h"
#include "base/rpc.h"
#include "base/watchdog.h"
#include "machine/checkpoint/calls.h"
#include "machine/state.h"

typedef struct {
    GfRpc rpc;
    GfMachine *machine;
    GByteArray *sound; /* that has yet to be sent */
    bool is_parking;   /* GF_CALL_PARK has been answered, and its request is to come */
} Server;

static void call_back(Server *server, GfServerCallback callback, const void *arguments, size_t size) {
    /* The time that the proxy's listeners take is not the emulator's. */
    gf_watchdog_stop();
    g_bytes_unref(gf_rpc_call(&server->rpc, callback, arguments, size, &(GfError){0}));
    gf_watchdog_start();
}

static void send_events(void *user, const GfEvent *events, size_t count) {
    g_autoptr(GByteArray) arguments = g_byte_array_new();
    gf_pack_elements(arguments, events, count, sizeof *events);
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind == GF_EVENT_VIDEO)
            GF_PACK(arguments, *events[i].video);
        if (events[i].kind == GF_EVENT_FAULT && events[i].fault)
            GF_PACK(arguments, *events[i].fault);
        if (gf_event_has_text(events[i].kind))
            gf_pack_text(arguments, events[i].text);
    }
    call_back(user, GF_CALLBACK_EVENTS, arguments->data, arguments->len);
}

static void send_stop(void *user, uint32_t cycle) {
    call_back(user, GF_CALLBACK_STOP, &cycle, sizeof cycle);
}

static void send_hit(void *user, const GfHit *hit) {
    call_back(user, GF_CALLBACK_HIT, hit, sizeof *hit);
}

static void keep_sound(void *user, const int16_t *stereo, size_t frames) {
    const Server *server = user;
    gf_pack(server->sound, stereo, 2 * frames * sizeof *stereo);
}

static void give_sound(const Server *server, GByteArray *result) {
    gf_pack(result, server->sound->data, server->sound->len);
    g_byte_array_set_size(server->sound, 0);
}

static bool start(Server *server, GfError *error) {
    GfMachine *machine = server->machine;
    machine->beat = NULL;
    machine->listeners = NULL;
    arrput(machine->listeners, ((GfListener){.sink = send_events, .user = server}));
    if (!gf_emulator_after_fork(machine->emulator, error))
        return false;
    if (gf_emulator_offers(machine->emulator, GF_CAN_HEAR))
        machine->emulator->ops->hear(machine->emulator, NULL, NULL);
    /* Those of the machine that was parked have hooks that must not run in this process. */
    if (gf_emulator_offers(machine->emulator, GF_CAN_BREAK))
        machine->emulator->ops->breakpoints(machine->emulator, &(GfBreakpoints){0}, NULL, NULL,
                                            &(GfError){0});
    return true;
}

static bool run(Server *server, const GfRpcCall *call, GfError *error) {
    GfEmulator *emulator = server->machine->emulator;
    const GfRunCall *frames = call->arguments;
    gf_emulator_expect_frames(emulator, frames->frames_to_follow);
    int ran = emulator->ops->run(emulator, &frames->input, frames->frames, frames->draw, error);
    GF_PACK(call->result, ran);
    give_sound(server, call->result);
    return ran > 0;
}

static bool give_screen(GfEmulator *emulator, GByteArray *result, GfError *error) {
    const GfImage *screen = emulator->ops->screen(emulator, error);
    if (!screen)
        return false;
    gf_pack_image(result, screen);
    return true;
}

static bool give_screen_hash(GfEmulator *emulator, GByteArray *result, GfError *error) {
    uint64_t hash;
    if (!gf_emulator_screen_hash(emulator, &hash, error))
        return false;
    GF_PACK(result, hash);
    return true;
}

/* A part that is NULL goes as zeros. */
static void pack_part(GByteArray *result, const uint8_t *part, size_t size) {
    GF_AUTO uint8_t *zeros = part ? NULL : gf_alloc(size + 1, 1);
    gf_pack(result, part ? part : zeros, size);
}

/* `video` is NULL if the emulator has failed to give it. */
static bool give_video(const Server *server, const GfVideo *video, const GfRpcCall *call) {
    if (!video)
        return false;
    const GfConsole *console = server->machine->rom->console;
    GF_PACK(call->result, *video);
    pack_part(call->result, video->registers, console->video_sizes.registers);
    pack_part(call->result, video->palette, console->video_sizes.palette);
    pack_part(call->result, video->extra, console->video_sizes.extra);
    if (call->call != GF_CALL_VIDEO_REGISTERS)
        pack_part(call->result, video->vram, video->vram_size);
    return true;
}

static bool give_memory(GfEmulator *emulator, const GfRpcCall *call, GfError *error) {
    const GfMemoryCall *memory = call->arguments;
    g_byte_array_set_size(call->result, (guint)memory->count);
    return emulator->ops->read(emulator, (uint32_t)memory->address, call->result->data, memory->count, error);
}

static bool write_memory(GfEmulator *emulator, const GfMemoryCall *memory, GfError *error) {
    const uint8_t *bytes = (const uint8_t *)(memory + 1);
    return emulator->ops->write(emulator, (uint32_t)memory->address, bytes, memory->count, error);
}

static bool give_battery(GfEmulator *emulator, GByteArray *result) {
    size_t size;
    GF_AUTO uint8_t *battery = gf_emulator_battery(emulator, &size);
    if (!battery)
        return false;
    gf_pack(result, battery, size);
    return true;
}

static bool give_state(GfEmulator *emulator, GByteArray *result, GfError *error) {
    size_t size;
    GF_AUTO uint8_t *state = emulator->ops->save_state(emulator, &size, error);
    if (!state)
        return false;
    gf_pack(result, state, size);
    return true;
}

static bool trace(GfEmulator *emulator, const GfTraceRequest *sent, GfError *error) {
    GfTraceRequest request = *sent;
    request.functions = (const uint32_t *)(sent + 1);
    request.idle = request.functions + request.function_count;
    return emulator->ops->trace(emulator, &request, error);
}

static bool stop_at(Server *server, const GfStopCall *stop, GfError *error) {
    GfEmulator *emulator = server->machine->emulator;
    return emulator->ops->stop_at(emulator, stop->cycle, stop->is_set ? send_stop : NULL, server, error);
}

static bool give_registers(GfEmulator *emulator, GByteArray *result, GfError *error) {
    GfRegisters registers = {0};
    if (!emulator->ops->registers(emulator, &registers, error))
        return false;
    GF_PACK(result, registers);
    return true;
}

static bool breakpoints(Server *server, const GfBreakpoints *sent, GfError *error) {
    GfEmulator *emulator = server->machine->emulator;
    GfBreakpoints request = *sent;
    request.code = (const uint32_t *)(sent + 1);
    request.stores = (const GfRange *)(request.code + request.code_count);
    request.loads = request.stores + request.store_count;
    return emulator->ops->breakpoints(emulator, &request, send_hit, server, error);
}

static bool prepare_call(GfEmulator *emulator, const GfCall *sent, GByteArray *result, GfError *error) {
    GfCall call = *sent;
    if (!emulator->ops->prepare_call(emulator, &call, error))
        return false;
    GF_PACK(result, call);
    return true;
}

static bool call_function(GfEmulator *emulator, const GfCall *call, GByteArray *result, GfError *error) {
    GfCallResult outcome = {0};
    if (!emulator->ops->call(emulator, call, &outcome, error))
        return false;
    GF_PACK(result, outcome);
    return true;
}

static bool poison(GfEmulator *emulator, const GfPoison *sent, GfError *error) {
    GfPoison request = *sent;
    request.pcs = (const uint32_t *)(sent + 1);
    return emulator->ops->poison(emulator, &request, error);
}

static bool give_suspect_reads(GfEmulator *emulator, GByteArray *result) {
    uint64_t count = emulator->ops->suspect_reads(emulator);
    GF_PACK(result, count);
    return true;
}

static bool hear(Server *server, const bool *is_wanted, GByteArray *result) {
    GfEmulator *emulator = server->machine->emulator;
    double hertz = emulator->ops->hear(emulator, *is_wanted ? keep_sound : NULL, server);
    GF_PACK(result, hertz);
    give_sound(server, result);
    return true;
}

static bool dispatch(Server *server, const GfRpcCall *call, GfError *error) {
    GfEmulator *emulator = server->machine->emulator;
    switch ((GfProxyCall)call->call) {
    case GF_CALL_START:
        return start(server, error);
    case GF_CALL_RUN:
        return run(server, call, error);
    case GF_CALL_RESET:
        return emulator->ops->reset(emulator, error);
    case GF_CALL_SCREEN:
        return give_screen(emulator, call->result, error);
    case GF_CALL_SCREEN_HASH:
        return give_screen_hash(emulator, call->result, error);
    case GF_CALL_VIDEO:
        return give_video(server, emulator->ops->video(emulator, error), call);
    case GF_CALL_VIDEO_REGISTERS:
        return give_video(server, gf_emulator_video_registers(emulator, error), call);
    case GF_CALL_READ:
        return give_memory(emulator, call, error);
    case GF_CALL_WRITE:
        return write_memory(emulator, call->arguments, error);
    case GF_CALL_BATTERY:
        return give_battery(emulator, call->result);
    case GF_CALL_SAVE_STATE:
        return give_state(emulator, call->result, error);
    case GF_CALL_LOAD_STATE:
        return emulator->ops->load_state(emulator, call->arguments, call->size, error);
    case GF_CALL_CHECK_TAP:
        return gf_emulator_can(emulator, *(const GfAbility *)call->arguments, error);
    case GF_CALL_TRACE:
        return trace(emulator, call->arguments, error);
    case GF_CALL_WATCH:
        return emulator->ops->watch(emulator, call->arguments, call->size / sizeof(uint32_t), error);
    case GF_CALL_STOP_AT:
        return stop_at(server, call->arguments, error);
    case GF_CALL_REGISTERS:
        return give_registers(emulator, call->result, error);
    case GF_CALL_SET_REGISTERS:
        return emulator->ops->set_registers(emulator, call->arguments, error);
    case GF_CALL_BREAKPOINTS:
        return breakpoints(server, call->arguments, error);
    case GF_CALL_PREPARE_CALL:
        return prepare_call(emulator, call->arguments, call->result, error);
    case GF_CALL_CALL:
        return call_function(emulator, call->arguments, call->result, error);
    case GF_CALL_CAN_FIND:
        return gf_emulator_can_find(emulator, *(const GfFaultKind *)call->arguments, error);
    case GF_CALL_POISON:
        return poison(emulator, call->arguments, error);
    case GF_CALL_SUSPECT_READS:
        return give_suspect_reads(emulator, call->result);
    case GF_CALL_UNWRITTEN_VIDEO:
        return give_video(server, emulator->ops->unwritten_video(emulator, error), call);
    case GF_CALL_HEAR:
        return hear(server, call->arguments, call->result);
    case GF_CALL_PARK:
        server->is_parking = gf_emulator_before_fork(emulator, error);
        return server->is_parking;
    }
    return false;
}

static bool handle(void *user, const GfRpcCall *call, GfError *error) {
    gf_watchdog_start();
    bool succeeded = dispatch(user, call, error);
    gf_watchdog_stop();
    return succeeded;
}

/* The owner hears these too, and may still need its emulator as it ends: `play` saves its recording. */
static void leave_interrupts_to_owner(void) {
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
}

/* A child dies with its parent, so a parent that has been hung up on stays until its children have ended. */
static void wait_for_children(void) {
    while (TEMP_FAILURE_RETRY(wait(NULL)) > 0)
        continue;
}

static void server_main(int socket, void *user) {
    GfMachine *machine = user;
    leave_interrupts_to_owner();
    signal(SIGCHLD, SIG_DFL);
    Server server = {.machine = machine, .sound = g_byte_array_new()};
    server.rpc = (GfRpc){.socket = socket, .handle = handle, .user = &server};
    while (gf_rpc_serve_one(&server.rpc)) {
        if (server.is_parking)
            gf_child_grant(socket, gf_parked_main, machine);
        server.is_parking = false;
    }
    /* An emulator inside this process goes with it, which is quicker than closing it. */
    if (!gf_emulator_offers(machine->emulator, GF_CAN_FORK_CHEAPLY))
        machine->emulator->ops->close(machine->emulator);
    wait_for_children();
}

void gf_parked_main(int socket, void *machine) {
    leave_interrupts_to_owner();
    signal(SIGCHLD, SIG_IGN); /* so that the kernel reaps each server as it ends */
    while (gf_child_grant(socket, server_main, machine))
        continue;
    wait_for_children();
}
