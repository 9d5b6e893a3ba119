#include "emulator/mgba/hooks.h"

MgbaLayout gf_mgba;
MgbaHooks gf_mgba_next[MGBA_SUBSCRIBERS + 1];

static const MgbaHooks *const outermost = &gf_mgba_next[MGBA_SUBSCRIBERS];

static MgbaHandlers core_handlers;
static const MgbaHooks *subscribed[MGBA_SUBSCRIBERS];
static bool branches_hidden;

static void core_swi(MgbaCpu *cpu, int immediate) {
    if (cpu->thumb)
        core_handlers.swi_thumb(cpu, immediate);
    else
        core_handlers.swi_arm(cpu, immediate);
}

static void install_branch(void) {
    gf_mgba.cpu->branch = branches_hidden ? gf_mgba_next[MGBA_FLOW].branch : outermost->branch;
}

static void install(void) {
    MgbaHandlers *handlers = gf_mgba.handlers;
    bool swi_is_hooked = outermost->swi != core_swi;
    gf_mgba.cpu->bus = outermost->bus;
    gf_mgba.cpu->stall = outermost->stall;
    install_branch();
    handlers->process_events = outermost->process_events;
    handlers->swi_thumb = swi_is_hooked ? outermost->swi : core_handlers.swi_thumb;
    handlers->swi_arm = swi_is_hooked ? outermost->swi : core_handlers.swi_arm;
    handlers->illegal = outermost->illegal;
    handlers->unsupported = outermost->unsupported;
    handlers->status_changed = outermost->status_changed;
}

/* Works out what the subscriber after this one must call. */
static void link_after(MgbaSubscriber subscriber) {
    const MgbaHooks *own = subscribed[subscriber], *inner = &gf_mgba_next[subscriber];
    MgbaHooks *linked = &gf_mgba_next[subscriber + 1];
    if (!own) {
        *linked = *inner;
        return;
    }
#define LINK(hook) linked->hook = own->hook ? own->hook : inner->hook
    LINK(bus.load32);
    LINK(bus.load16);
    LINK(bus.load8);
    LINK(bus.store32);
    LINK(bus.store16);
    LINK(bus.store8);
    LINK(bus.load_multiple);
    LINK(bus.store_multiple);
    LINK(stall);
    LINK(branch);
    LINK(process_events);
    LINK(swi);
    LINK(illegal);
    LINK(unsupported);
    LINK(status_changed);
#undef LINK
}

void gf_mgba_subscribe(MgbaSubscriber subscriber, const MgbaHooks *hooks) {
    subscribed[subscriber] = hooks;
    for (MgbaSubscriber changed = subscriber; changed < MGBA_SUBSCRIBERS; changed++)
        link_after(changed);
    install();
}

const MgbaHooks *gf_mgba_unsubscribe(MgbaSubscriber subscriber) {
    const MgbaHooks *hooks = subscribed[subscriber];
    if (hooks)
        gf_mgba_subscribe(subscriber, NULL);
    return hooks;
}

void gf_mgba_unsubscribe_all(void) {
    for (MgbaSubscriber subscriber = 0; subscriber < MGBA_SUBSCRIBERS; subscriber++) {
        subscribed[subscriber] = NULL;
        link_after(subscriber);
    }
    install();
}

void gf_mgba_hide_branches(bool hidden) {
    branches_hidden = hidden;
    install_branch();
}

void gf_mgba_hooks_open(const MgbaLayout *layout) {
    gf_mgba = *layout;
    core_handlers = *layout->handlers;
    gf_mgba_next[0] = (MgbaHooks){.bus = layout->cpu->bus,
                                  .stall = layout->cpu->stall,
                                  .branch = layout->cpu->branch,
                                  .process_events = core_handlers.process_events,
                                  .swi = core_swi,
                                  .illegal = core_handlers.illegal,
                                  .unsupported = core_handlers.unsupported,
                                  .status_changed = core_handlers.status_changed};
    branches_hidden = false;
    gf_mgba_unsubscribe_all();
}
