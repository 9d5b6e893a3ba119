#include "machine/checkpoint/proxy.h"

#include <string.h>
#include <unistd.h>

#include "base/pack.h"
#include "base/rpc.h"
#include "machine/checkpoint/calls.h"

typedef struct {
    GfEmulator emulator;
    GfEmulatorOps ops;
    const GfEmulatorDesc *desc;
    GfChild server;
    GfRpc rpc;
    GfError why_broken;
    GfChild parked_for_fork; /* from before_fork, for the child's after_fork */
    pid_t *released;         /* an stb_ds array of earlier ones, which end when their copies have */

    /* What has been fetched since the last frame or write. The structs point into the bytes. */
    GBytes *screen_bytes, *video_bytes, *registers_bytes, *unwritten_bytes;
    GfImage screen;
    GfVideo video, video_registers, unwritten_video;

    int frames_to_follow; /* for the next run */
    GfStopHook stop_hook;
    void *stop_user;
    GByteArray *breakpoints; /* the arguments of the last such call, or NULL */
    GfHitHook hit_hook;
    void *hit_user;
    GfSoundSink sound_sink;
    void *sound_user;
} Proxy;

static GBytes *ask(Proxy *proxy, GfProxyCall call, const void *arguments, size_t size, GfError *error) {
    if (!proxy->rpc.is_broken) {
        GBytes *result = gf_rpc_call(&proxy->rpc, call, arguments, size, error);
        if (!proxy->rpc.is_broken)
            return result;
    }
    if (proxy->server.pid > 0) {
        gf_error(&proxy->why_broken, "the emulator's process ended with no answer");
        gf_child_finish(&proxy->server, &proxy->why_broken);
        proxy->rpc.socket = -1;
    }
    *error = proxy->why_broken;
    return NULL;
}

/* For a call that gives nothing. */
static bool tell(GfEmulator *emulator, GfProxyCall call, const void *arguments, size_t size, GfError *error) {
    g_autoptr(GBytes) result = ask((Proxy *)emulator, call, arguments, size, error);
    return result != NULL;
}

/* For a call that gives a known number of bytes. */
static bool ask_into(GfEmulator *emulator, GfProxyCall call, const void *arguments, size_t size, void *into,
                     GfError *error) {
    g_autoptr(GBytes) result = ask((Proxy *)emulator, call, arguments, size, error);
    if (!result)
        return false;
    memcpy(into, g_bytes_get_data(result, NULL), g_bytes_get_size(result));
    return true;
}

/* For a call that gives bytes for the caller to free. */
static uint8_t *ask_for_copy(GfEmulator *emulator, GfProxyCall call, size_t *size, GfError *error) {
    GBytes *result = ask((Proxy *)emulator, call, NULL, 0, error);
    return result ? g_bytes_unref_to_data(result, size) : NULL;
}

static void forget_fetched(Proxy *proxy) {
    g_clear_pointer(&proxy->screen_bytes, g_bytes_unref);
    g_clear_pointer(&proxy->video_bytes, g_bytes_unref);
    g_clear_pointer(&proxy->registers_bytes, g_bytes_unref);
    g_clear_pointer(&proxy->unwritten_bytes, g_bytes_unref);
}

/* Gives a copy of the next `size` bytes, which `owned` frees. */
static const void *unpack_owned(GfUnpacker *in, size_t size, GPtrArray *owned) {
    void *copy = gf_alloc(1, size);
    gf_unpack(in, copy, size);
    g_ptr_array_add(owned, copy);
    return copy;
}

static void deliver_events(const Proxy *proxy, GfUnpacker in) {
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(free);
    GfEvent *events;
    GF_UNPACK_ARRAY(&in, events);
    for (ptrdiff_t i = 0; i < arrlen(events); i++) {
        GfEvent *event = &events[i];
        if (event->kind == GF_EVENT_VIDEO)
            event->video = unpack_owned(&in, sizeof *event->video, owned);
        if (event->kind == GF_EVENT_FAULT && event->fault)
            event->fault = unpack_owned(&in, sizeof *event->fault, owned);
        if (gf_event_has_text(event->kind)) {
            event->text = gf_unpack_text(&in);
            g_ptr_array_add(owned, (void *)event->text);
        }
    }
    proxy->desc->sink(proxy->desc->user, events, arrlenu(events));
    arrfree(events);
}

static bool handle_callback(void *user, const GfRpcCall *call, GfError *error) {
    (void)error;
    Proxy *proxy = user;
    forget_fetched(proxy);
    switch ((GfServerCallback)call->call) {
    case GF_CALLBACK_EVENTS:
        deliver_events(proxy, (GfUnpacker){call->arguments, call->size});
        break;
    case GF_CALLBACK_HIT:
        proxy->hit_hook(proxy->hit_user, call->arguments);
        break;
    case GF_CALLBACK_STOP:
        proxy->stop_hook(proxy->stop_user, *(const uint32_t *)call->arguments);
        break;
    }
    return true;
}

/* The sound follows the first `skipped` bytes of a result. */
static void deliver_sound(const Proxy *proxy, GBytes *result, size_t skipped) {
    size_t frames = (g_bytes_get_size(result) - skipped) / (2 * sizeof(int16_t));
    const void *samples = (const uint8_t *)g_bytes_get_data(result, NULL) + skipped;
    if (frames && proxy->sound_sink)
        proxy->sound_sink(proxy->sound_user, samples, frames);
}

static int run(GfEmulator *emulator, const GfInput *input, int frames, bool draw, GfError *error) {
    Proxy *proxy = (Proxy *)emulator;
    GfRunCall call = {*input, frames, draw, proxy->frames_to_follow};
    proxy->frames_to_follow = 0;
    g_autoptr(GBytes) result = ask(proxy, GF_CALL_RUN, &call, sizeof call, error);
    forget_fetched(proxy);
    if (!result)
        return 0;
    const int *ran = g_bytes_get_data(result, NULL);
    deliver_sound(proxy, result, sizeof *ran);
    return *ran;
}

static void expect_frames(GfEmulator *emulator, int frames) {
    ((Proxy *)emulator)->frames_to_follow = frames;
}

static bool reset(GfEmulator *emulator, GfError *error) {
    forget_fetched((Proxy *)emulator);
    return tell(emulator, GF_CALL_RESET, NULL, 0, error);
}

static const GfImage *screen(GfEmulator *emulator, GfError *error) {
    Proxy *proxy = (Proxy *)emulator;
    if (!proxy->screen_bytes)
        proxy->screen_bytes = ask(proxy, GF_CALL_SCREEN, NULL, 0, error);
    if (!proxy->screen_bytes)
        return NULL;
    const GfImage *sent = g_bytes_get_data(proxy->screen_bytes, NULL);
    proxy->screen = (GfImage){sent->width, sent->height, (uint32_t *)(sent + 1)};
    return &proxy->screen;
}

static bool screen_hash(GfEmulator *emulator, uint64_t *hash, GfError *error) {
    return ask_into(emulator, GF_CALL_SCREEN_HASH, NULL, 0, hash, error);
}

static const GfVideo *fetch_video(Proxy *proxy, GfProxyCall call, GBytes **bytes, GfVideo *video,
                                  GfError *error) {
    if (!*bytes)
        *bytes = ask(proxy, call, NULL, 0, error);
    if (!*bytes)
        return NULL;
    const GfConsole *console = proxy->desc->rom->console;
    const GfVideo *sent = g_bytes_get_data(*bytes, NULL);
    *video = *sent;
    video->registers = (const uint8_t *)(sent + 1);
    video->palette = video->registers + console->video_sizes.registers;
    video->extra = video->palette + console->video_sizes.palette;
    video->vram = video->extra + console->video_sizes.extra;
    return video;
}

static const GfVideo *video(GfEmulator *emulator, GfError *error) {
    Proxy *proxy = (Proxy *)emulator;
    return fetch_video(proxy, GF_CALL_VIDEO, &proxy->video_bytes, &proxy->video, error);
}

static const GfVideo *video_registers(GfEmulator *emulator, GfError *error) {
    Proxy *proxy = (Proxy *)emulator;
    return fetch_video(proxy, GF_CALL_VIDEO_REGISTERS, &proxy->registers_bytes, &proxy->video_registers,
                       error);
}

static const GfVideo *unwritten_video(GfEmulator *emulator, GfError *error) {
    Proxy *proxy = (Proxy *)emulator;
    return fetch_video(proxy, GF_CALL_UNWRITTEN_VIDEO, &proxy->unwritten_bytes, &proxy->unwritten_video,
                       error);
}

static bool read_memory(GfEmulator *emulator, uint32_t address, uint8_t *bytes, size_t count,
                        GfError *error) {
    GfMemoryCall call = {address, count};
    return ask_into(emulator, GF_CALL_READ, &call, sizeof call, bytes, error);
}

static bool write_memory(GfEmulator *emulator, uint32_t address, const uint8_t *bytes, size_t count,
                         GfError *error) {
    forget_fetched((Proxy *)emulator);
    GfMemoryCall call = {address, count};
    g_autoptr(GByteArray) arguments = g_byte_array_new();
    GF_PACK(arguments, call);
    gf_pack(arguments, bytes, count);
    return tell(emulator, GF_CALL_WRITE, arguments->data, arguments->len, error);
}

static uint8_t *battery(GfEmulator *emulator, size_t *size) {
    return ask_for_copy(emulator, GF_CALL_BATTERY, size, &(GfError){0});
}

static uint8_t *save_state(GfEmulator *emulator, size_t *size, GfError *error) {
    return ask_for_copy(emulator, GF_CALL_SAVE_STATE, size, error);
}

static bool load_state(GfEmulator *emulator, const uint8_t *state, size_t size, GfError *error) {
    forget_fetched((Proxy *)emulator);
    return tell(emulator, GF_CALL_LOAD_STATE, state, size, error);
}

static bool check_tap(GfEmulator *emulator, GfAbility ability, GfError *error) {
    return tell(emulator, GF_CALL_CHECK_TAP, &ability, sizeof ability, error);
}

static bool trace(GfEmulator *emulator, const GfTraceRequest *request, GfError *error) {
    g_autoptr(GByteArray) arguments = g_byte_array_new();
    GF_PACK(arguments, *request);
    gf_pack(arguments, request->functions, request->function_count * sizeof(uint32_t));
    gf_pack(arguments, request->idle, request->idle_count * sizeof(uint32_t));
    return tell(emulator, GF_CALL_TRACE, arguments->data, arguments->len, error);
}

static bool watch(GfEmulator *emulator, const uint32_t *addresses, size_t count, GfError *error) {
    return tell(emulator, GF_CALL_WATCH, addresses, count * sizeof *addresses, error);
}

static bool stop_at(GfEmulator *emulator, uint32_t cycle, GfStopHook hook, void *user, GfError *error) {
    Proxy *proxy = (Proxy *)emulator;
    proxy->stop_hook = hook;
    proxy->stop_user = user;
    GfStopCall call = {cycle, hook != NULL};
    return tell(emulator, GF_CALL_STOP_AT, &call, sizeof call, error);
}

static bool registers(GfEmulator *emulator, GfRegisters *values, GfError *error) {
    return ask_into(emulator, GF_CALL_REGISTERS, NULL, 0, values, error);
}

static bool set_registers(GfEmulator *emulator, const GfRegisters *values, GfError *error) {
    return tell(emulator, GF_CALL_SET_REGISTERS, values, sizeof *values, error);
}

static bool breakpoints(GfEmulator *emulator, const GfBreakpoints *request, GfHitHook hook, void *user,
                        GfError *error) {
    g_autoptr(GByteArray) arguments = g_byte_array_new();
    GF_PACK(arguments, *request);
    gf_pack(arguments, request->code, request->code_count * sizeof *request->code);
    gf_pack(arguments, request->stores, request->store_count * sizeof *request->stores);
    gf_pack(arguments, request->loads, request->load_count * sizeof *request->loads);
    if (!tell(emulator, GF_CALL_BREAKPOINTS, arguments->data, arguments->len, error))
        return false;
    Proxy *proxy = (Proxy *)emulator;
    g_clear_pointer(&proxy->breakpoints, g_byte_array_unref);
    proxy->breakpoints = g_steal_pointer(&arguments);
    proxy->hit_hook = hook;
    proxy->hit_user = user;
    return true;
}

static bool prepare_call(GfEmulator *emulator, GfCall *call, GfError *error) {
    return ask_into(emulator, GF_CALL_PREPARE_CALL, call, sizeof *call, call, error);
}

static bool call_function(GfEmulator *emulator, const GfCall *call, GfCallResult *result, GfError *error) {
    bool succeeded = ask_into(emulator, GF_CALL_CALL, call, sizeof *call, result, error);
    forget_fetched((Proxy *)emulator);
    return succeeded;
}

static bool can_find(GfEmulator *emulator, GfFaultKind kind, GfError *why_not) {
    return tell(emulator, GF_CALL_CAN_FIND, &kind, sizeof kind, why_not);
}

static bool poison(GfEmulator *emulator, const GfPoison *request, GfError *error) {
    g_autoptr(GByteArray) arguments = g_byte_array_new();
    GF_PACK(arguments, *request);
    gf_pack(arguments, request->pcs, request->pc_count * sizeof *request->pcs);
    return tell(emulator, GF_CALL_POISON, arguments->data, arguments->len, error);
}

static uint64_t suspect_reads(GfEmulator *emulator) {
    uint64_t count = 0;
    ask_into(emulator, GF_CALL_SUSPECT_READS, NULL, 0, &count, &(GfError){0});
    return count;
}

static double hear(GfEmulator *emulator, GfSoundSink sink, void *user) {
    Proxy *proxy = (Proxy *)emulator;
    bool is_wanted = sink != NULL;
    g_autoptr(GBytes) result = ask(proxy, GF_CALL_HEAR, &is_wanted, sizeof is_wanted, &(GfError){0});
    /* What openMSX held back is the old sink's. */
    if (result)
        deliver_sound(proxy, result, sizeof(double));
    proxy->sound_sink = sink;
    proxy->sound_user = user;
    return result ? *(const double *)g_bytes_get_data(result, NULL) : 0;
}

static void finish_if_started(GfChild *child) {
    if (child->pid > 0)
        gf_child_finish(child, &(GfError){0});
}

static bool connect_to_fork_of(Proxy *proxy, const GfChild *parked, GfError *error) {
    if (!gf_child_request(parked->socket, &proxy->server, error))
        return false;
    proxy->rpc = (GfRpc){.socket = proxy->server.socket, .handle = handle_callback, .user = proxy};
    return tell(&proxy->emulator, GF_CALL_START, NULL, 0, error);
}

bool gf_proxy_park(GfEmulator *emulator, GfChild *parked, GfError *error) {
    if (!tell(emulator, GF_CALL_PARK, NULL, 0, error))
        return false;
    return gf_child_request(((Proxy *)emulator)->server.socket, parked, error);
}

/* The last copy may still be running, or not even have asked for its server, so this neither hangs up on its
   parked process nor waits for it. */
static void release_parked_for_fork(Proxy *proxy) {
    if (proxy->parked_for_fork.pid <= 0)
        return;
    close(proxy->parked_for_fork.socket);
    arrput(proxy->released, proxy->parked_for_fork.pid);
    proxy->parked_for_fork = (GfChild){0, -1};
    gf_reap_children(&proxy->released, false);
}

static bool before_fork(GfEmulator *emulator, GfError *error) {
    Proxy *proxy = (Proxy *)emulator;
    release_parked_for_fork(proxy);
    return gf_proxy_park(emulator, &proxy->parked_for_fork, error);
}

/* A new server starts with no breakpoints and no sound. */
static bool repeat_requests(Proxy *proxy, GfError *error) {
    if (proxy->sound_sink)
        hear(&proxy->emulator, proxy->sound_sink, proxy->sound_user);
    const GByteArray *arguments = proxy->breakpoints;
    return !arguments || tell(&proxy->emulator, GF_CALL_BREAKPOINTS, arguments->data, arguments->len, error);
}

/* The server and the parked process are the parent's, so this lets go of them without hanging up. */
static bool after_fork(GfEmulator *emulator, GfError *error) {
    Proxy *proxy = (Proxy *)emulator;
    GfChild parked = proxy->parked_for_fork;
    close(proxy->server.socket);
    arrfree(proxy->released);
    proxy->server = proxy->parked_for_fork = (GfChild){0, -1};
    bool connected = connect_to_fork_of(proxy, &parked, error);
    close(parked.socket);
    if (!connected)
        return false;
    return repeat_requests(proxy, error);
}

static void close_proxy(GfEmulator *emulator) {
    Proxy *proxy = (Proxy *)emulator;
    finish_if_started(&proxy->parked_for_fork);
    gf_reap_children(&proxy->released, true);
    finish_if_started(&proxy->server);
    forget_fetched(proxy);
    g_clear_pointer(&proxy->breakpoints, g_byte_array_unref);
    free(proxy);
}

bool gf_is_proxy(const GfEmulator *emulator) {
    return emulator->ops->close == close_proxy;
}

static GfEmulatorOps ops_like(const GfEmulator *model) {
    GfEmulatorOps ops = {.close = close_proxy,
                         .run = run,
                         .expect_frames = expect_frames,
                         .reset = reset,
                         .screen = screen,
                         .screen_hash = screen_hash,
                         .read = read_memory,
                         .write = write_memory,
                         .battery = battery,
                         .check_tap = check_tap,
                         .can_find = can_find,
                         .before_fork = before_fork,
                         .after_fork = after_fork};
    if (gf_emulator_offers(model, GF_CAN_READ_VIDEO)) {
        ops.video = video;
        ops.video_registers = video_registers;
    }
    if (gf_emulator_offers(model, GF_CAN_SAVE_STATE)) {
        ops.save_state = save_state;
        ops.load_state = load_state;
    }
    if (gf_emulator_offers(model, GF_CAN_STOP)) {
        ops.stop_at = stop_at;
        ops.registers = registers;
    }
    if (gf_emulator_offers(model, GF_CAN_POISON)) {
        ops.poison = poison;
        ops.suspect_reads = suspect_reads;
    }
    if (gf_emulator_offers(model, GF_CAN_CALL)) {
        ops.prepare_call = prepare_call;
        ops.call = call_function;
    }
    ops.unwritten_video = gf_emulator_offers(model, GF_CAN_SHADOW_VIDEO) ? unwritten_video : NULL;
    ops.set_registers = gf_emulator_offers(model, GF_CAN_SET_REGISTERS) ? set_registers : NULL;
    ops.breakpoints = gf_emulator_offers(model, GF_CAN_BREAK) ? breakpoints : NULL;
    ops.trace = gf_emulator_offers(model, GF_CAN_TRACE) ? trace : NULL;
    ops.watch = gf_emulator_offers(model, GF_CAN_WATCH) ? watch : NULL;
    ops.hear = gf_emulator_offers(model, GF_CAN_HEAR) ? hear : NULL;
    return ops;
}

GfEmulator *gf_proxy_open(const GfChild *parked, const GfEmulator *model, const GfEmulatorDesc *desc,
                          GfError *error) {
    Proxy *proxy = gf_alloc(1, sizeof *proxy);
    proxy->ops = ops_like(model);
    /* The model's own strings may go when it is closed. */
    proxy->emulator = (GfEmulator){
        .ops = &proxy->ops, .name = g_intern_string(model->name), .version = g_intern_string(model->version)};
    proxy->desc = desc;
    if (connect_to_fork_of(proxy, parked, error))
        return &proxy->emulator;
    close_proxy(&proxy->emulator);
    return NULL;
}
