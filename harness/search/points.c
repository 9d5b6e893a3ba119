#include "search/points.h"

static void parked_main(int socket, void *watcher);

/* An emulator inside this process goes with it, which is quicker than closing it. */
static void close_emulator(GfEmulator *emulator) {
    if (!gf_emulator_offers(emulator, GF_CAN_FORK_CHEAPLY))
        emulator->ops->close(emulator);
}

/* A task without a function is to become a point. */
static bool do_task(GfWatcher *watcher, GfUnpacker in, bool *parks, GByteArray *answer, GfError *error) {
    GfPointTask task;
    GfMove *moves;
    GF_UNPACK(&in, task);
    GF_UNPACK_ARRAY(&in, moves);
    *parks = !task;
    bool is_done = task ? task(watcher, moves, &in, answer, error) : gf_watcher_go_to(watcher, moves, error);
    arrfree(moves);
    if (!is_done || task)
        return is_done;
    return gf_emulator_before_fork(gf_machine_emulator(gf_watcher_machine(watcher)), error);
}

static void task_main(int socket, void *watcher) {
    GfEmulator *emulator = gf_machine_emulator(gf_watcher_machine(watcher));
    GfError error;
    g_autoptr(GBytes) request = gf_receive_message(socket, &error);
    if (!request)
        return;
    g_autoptr(GByteArray) answer = g_byte_array_new();
    bool parks = false;
    bool is_done = gf_emulator_after_fork(emulator, &error);
    if (is_done)
        is_done = do_task(watcher, gf_unpacker(request), &parks, answer, &error);
    gf_send_answer(socket, is_done, answer, &error);
    /* The point is one more fork, which holds no running emulator's process. */
    if (is_done && parks)
        gf_child_grant(socket, parked_main, watcher);
    close_emulator(gf_machine_emulator(gf_watcher_machine(watcher)));
}

static void parked_main(int socket, void *watcher) {
    while (gf_child_grant(socket, task_main, watcher))
        continue;
}

bool gf_point_start_task(const GfPoint *point, GfPointTask task, const GfMove *moves,
                         const GByteArray *question, GfChild *child, GfError *error) {
    if (!gf_child_request(point->parked.socket, child, error))
        return false;
    g_autoptr(GByteArray) request = g_byte_array_new();
    GF_PACK(request, task);
    GF_PACK_ARRAY(request, moves);
    if (question)
        gf_pack(request, question->data, question->len);
    gf_send_message(child->socket, request->data, request->len);
    return true;
}

/* Asks a child that has got there for the fork that stays, and finishes it. */
static bool park(GfChild *child, GfPoint *point, GfError *error) {
    g_autoptr(GBytes) answer = gf_receive_message(child->socket, error);
    bool is_parked = answer ? gf_child_request(child->socket, &point->parked, error) : false;
    bool is_finished = gf_child_finish(child, error);
    return is_parked && is_finished;
}

static void origin_main(GfMachine *copy, int socket, void *allowed_lag) {
    GfError error;
    GfWatcher *watcher = gf_watcher_new(copy, *(int *)allowed_lag, false, &error);
    bool is_ready = watcher ? gf_emulator_before_fork(gf_machine_emulator(copy), &error) : false;
    g_autoptr(GByteArray) answer = g_byte_array_new();
    gf_send_answer(socket, is_ready, answer, &error);
    if (is_ready)
        gf_child_grant(socket, parked_main, watcher);
}

bool gf_point_at_origin(GfMachine *machine, int allowed_lag, GfPoint *point, GfError *error) {
    *point = (GfPoint){0};
    GfChild child;
    if (!gf_machine_fork(machine, &child, origin_main, &allowed_lag, error))
        return false;
    return park(&child, point, error);
}

bool gf_point_after(const GfPoint *from, const GfMove *moves, int frames, GfPoint *point, GfError *error) {
    *point = (GfPoint){0};
    gf_moves_append(&point->moves, moves, 0, frames);
    GfChild child;
    if (!gf_point_start_task(from, NULL, point->moves, NULL, &child, error))
        return false;
    return park(&child, point, error);
}

void gf_point_free(GfPoint *point) {
    gf_child_kill(&point->parked);
    arrfree(point->moves);
}

static bool begins_with(const GfMove *moves, const GfMove *start) {
    GfMove *part = NULL;
    gf_moves_append(&part, moves, 0, gf_moves_length(start));
    bool is_same = arrlen(part) == arrlen(start);
    for (ptrdiff_t i = 0; is_same && i < arrlen(part); i++)
        is_same = part[i].frames == start[i].frames && gf_input_equal(part[i].input, start[i].input);
    arrfree(part);
    return is_same;
}

const GfPoint *gf_points_nearest(const GfPoint *points, const GfMove *moves, int frames) {
    const GfPoint *nearest = points;
    for (const GfPoint *point = points + 1; point < points + arrlen(points); point++) {
        int length = gf_moves_length(point->moves);
        if (length <= frames && length > gf_moves_length(nearest->moves) && begins_with(moves, point->moves))
            nearest = point;
    }
    return nearest;
}
