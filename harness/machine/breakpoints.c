#include "machine/breakpoints.h"

#include "base/watchdog.h"
#include "machine/state.h"

struct GfBreakUser {
    GfBreakHook hook; /* NULL once cleared */
    void *user;
    void (*release)(void *user); /* or NULL */
    uint32_t *code;              /* stb_ds arrays */
    GfRange *stores, *loads;
    bool allows_batches;
};

static bool wants(const GfBreakUser *user, const GfHit *hit) {
    if (hit->kind == GF_HIT_CODE) {
        for (ptrdiff_t i = 0; i < arrlen(user->code); i++)
            if (user->code[i] == hit->instruction)
                return true;
        return false;
    }
    const GfRange *ranges = hit->kind == GF_HIT_STORE ? user->stores : user->loads;
    for (ptrdiff_t i = 0; i < arrlen(ranges); i++)
        if (gf_ranges_overlap(ranges[i], (GfRange){hit->address, hit->address + hit->size}))
            return true;
    return false;
}

static void empty(GfBreakUser *user) {
    arrfree(user->code);
    arrfree(user->stores);
    arrfree(user->loads);
}

static void release(GfBreakUser *user) {
    empty(user);
    if (user->release)
        user->release(user->user);
}

/* While hooks are being called, users keep their positions. */
static void sweep_cleared(GfMachine *machine) {
    GfMachineBreakpoints *breakpoints = &machine->breakpoints;
    if (breakpoints->hit)
        return;
    for (ptrdiff_t i = arrlen(breakpoints->users) - 1; i >= 0; i--)
        if (!breakpoints->users[i].hook) {
            release(&breakpoints->users[i]);
            arrdel(breakpoints->users, i);
        }
}

static void call_users(GfMachine *machine, const GfHit *hit) {
    GfMachineBreakpoints *breakpoints = &machine->breakpoints;
    for (ptrdiff_t i = 0, count = arrlen(breakpoints->users); i < count && !breakpoints->has_failed; i++) {
        const GfBreakUser *user = &breakpoints->users[i];
        if (!wants(user, hit))
            continue;
        /* For a hook that fills in only the status and the message. */
        breakpoints->failure.kind = GF_ERROR_ASSERTION;
        breakpoints->has_failed = !user->hook(machine, hit, user->user, &breakpoints->failure);
    }
}

static void swap_streams(GfMachineBreakpoints *breakpoints) {
    FILE *out = stdout, *err = stderr;
    stdout = breakpoints->out;
    stderr = breakpoints->err;
    breakpoints->out = out;
    breakpoints->err = err;
}

static void take_hit(void *user, const GfHit *hit) {
    GfMachine *machine = user;
    bool was_in_callback = machine->in_callback;
    machine->in_callback = true;
    machine->cycle = hit->cycle;
    machine->breakpoints.hit = hit;
    /* The time that hooks take is not the emulator's. */
    gf_watchdog_pause(true);
    swap_streams(&machine->breakpoints);
    call_users(machine, hit);
    swap_streams(&machine->breakpoints);
    gf_watchdog_pause(false);
    machine->breakpoints.hit = NULL;
    machine->in_callback = was_in_callback;
    sweep_cleared(machine);
}

static void append_request(GfBreakUser *to, const GfBreakpoints *request) {
    for (size_t i = 0; i < request->code_count; i++)
        arrput(to->code, request->code[i]);
    for (size_t i = 0; i < request->store_count; i++)
        arrput(to->stores, request->stores[i]);
    for (size_t i = 0; i < request->load_count; i++)
        arrput(to->loads, request->loads[i]);
}

static GfBreakpoints request_of(const GfBreakUser *user) {
    return (GfBreakpoints){user->code,  arrlenu(user->code), user->stores, arrlenu(user->stores),
                           user->loads, arrlenu(user->loads)};
}

GfBreakpoints gf_machine_all_breakpoints(const GfMachine *machine) {
    GfBreakUser all = {0};
    for (ptrdiff_t i = 0; i < arrlen(machine->breakpoints.users); i++) {
        GfBreakpoints own = request_of(&machine->breakpoints.users[i]);
        append_request(&all, &own);
    }
    return request_of(&all);
}

void gf_breakpoints_clear(GfBreakpoints *request) {
    arrfree(request->code);
    arrfree(request->stores);
    arrfree(request->loads);
}

bool gf_machine_arm_breakpoints(GfMachine *machine, GfError *error) {
    if (!gf_machine_needs_tap(machine, GF_CAN_BREAK, error))
        return false;
    GfBreakpoints request = gf_machine_all_breakpoints(machine);
    bool armed = machine->emulator->ops->breakpoints(machine->emulator, &request, take_hit, machine, error);
    gf_breakpoints_clear(&request);
    return armed;
}

static GfBreakUser *find_user(const GfMachine *machine, GfBreakHook hook, const void *user) {
    GfBreakUser *users = machine->breakpoints.users;
    for (ptrdiff_t i = 0; i < arrlen(users); i++)
        if (users[i].hook == hook && users[i].user == user)
            return &users[i];
    return NULL;
}

bool gf_machine_set_breakpoints(GfMachine *machine, const GfBreakpoints *request, GfBreakHook hook,
                                void *user, GfError *error) {
    if (machine->phase == GF_BETWEEN_SLICES || !machine->breakpoints.out) {
        machine->breakpoints.out = stdout;
        machine->breakpoints.err = stderr;
    }
    if (!find_user(machine, hook, user))
        arrput(machine->breakpoints.users, ((GfBreakUser){.hook = hook, .user = user}));
    GfBreakUser *found = find_user(machine, hook, user);
    empty(found);
    append_request(found, request);
    if (gf_machine_arm_breakpoints(machine, error))
        return true;
    gf_machine_clear_breakpoints(machine, hook, user);
    return false;
}

void gf_machine_clear_breakpoints(GfMachine *machine, GfBreakHook hook, void *user) {
    GfBreakUser *found = find_user(machine, hook, user);
    if (!found)
        return;
    found->hook = NULL;
    empty(found);
    sweep_cleared(machine);
    gf_machine_arm_breakpoints(machine, &(GfError){0});
}

void gf_machine_own_break_user(GfMachine *machine, GfBreakHook hook, void *user,
                               void (*free_user)(void *user)) {
    find_user(machine, hook, user)->release = free_user;
}

void gf_machine_allow_batches(GfMachine *machine, GfBreakHook hook, void *user) {
    find_user(machine, hook, user)->allows_batches = true;
}

bool gf_machine_needs_single_frames(const GfMachine *machine) {
    for (ptrdiff_t i = 0; i < arrlen(machine->breakpoints.users); i++)
        if (!machine->breakpoints.users[i].allows_batches)
            return true;
    return false;
}

void **gf_machine_break_users(const GfMachine *machine, GfBreakHook hook) {
    void **users = NULL;
    for (ptrdiff_t i = 0; i < arrlen(machine->breakpoints.users); i++)
        if (machine->breakpoints.users[i].hook == hook)
            arrput(users, machine->breakpoints.users[i].user);
    return users;
}

uint64_t gf_machine_progress(const GfMachine *machine) {
    return machine->breakpoints.progress;
}

void gf_machine_drop_breakpoints(GfMachine *machine) {
    for (ptrdiff_t i = 0; i < arrlen(machine->breakpoints.users); i++)
        release(&machine->breakpoints.users[i]);
    arrfree(machine->breakpoints.users);
    machine->breakpoints = (GfMachineBreakpoints){.progress = machine->breakpoints.progress};
}

bool gf_machine_check_break_hooks(GfMachine *machine, GfError *error) {
    machine->breakpoints.progress++;
    if (!machine->breakpoints.has_failed)
        return true;
    machine->breakpoints.has_failed = false;
    *error = machine->breakpoints.failure;
    return false;
}
