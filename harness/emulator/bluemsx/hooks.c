#include "emulator/bluemsx/hooks.h"

#include <string.h>

#include "base/memory.h"
#include "console/msx/msx.h"
#include "emulator/bluemsx/machine.h"

typedef struct {
    BlueAccessKind kind;
    uint16_t first, last;
    BlueAccessListener listener;
} Subscription;

enum { TRAP_BITS = 1 << BLUE_TRAP_CODE | 1 << BLUE_TRAP_STORE | 1 << BLUE_TRAP_LOAD };
enum { READ_BITS = 1 << BLUE_FETCH | 1 << BLUE_AWAITED_FETCH | 1 << BLUE_TRAP_CODE | 1 << BLUE_TRAP_LOAD };
/* The core has counted these by the time that it reads an opcode. */
enum { FETCH_TICKS = 3 * BLUE_TICKS_PER_CYCLE };

static struct {
    BlueCpu *cpu;
    BlueCpu core; /* a copy from before the patches, for the core's own callbacks */
    void (*core_set_timeout)(void *cpu, uint32_t time);
    uint32_t timeout; /* when the core's timers are next due */

    BlueMomentListener *listeners[BLUE_MOMENTS]; /* stb_ds arrays */
    Subscription *subscriptions;                 /* an stb_ds array */
    uint16_t subscribed[GF_Z80_ADDRESSES];       /* a bit for each kind of access that has a subscriber */

    BlueMemoryListener on_ram_read, on_write;
    BlueAccessListener on_awaited_fetch;
    uint16_t awaited;
    BlueAccessListener on_trap;
    BlueMomentListener on_instruction_end;

    bool is_time_held;
    uint32_t held_time;
} hooks;

static bool is_subscribed(BlueAccessKind kind, uint16_t address) {
    return hooks.subscribed[address] >> kind & 1;
}

/* Gives the value that the listeners leave. Out of line, so that the test before it needs no stack frame. */
__attribute__((noinline)) static uint8_t notify_access(BlueAccessKind kind, uint16_t address, uint8_t value) {
    BlueAccess access = {kind, address, value};
    for (ptrdiff_t i = 0; i < arrlen(hooks.subscriptions); i++) {
        Subscription each = hooks.subscriptions[i];
        if (each.kind == kind && each.first <= address && address <= each.last)
            each.listener(&access);
    }
    return access.value;
}

static void notify(BlueMoment moment) {
    for (ptrdiff_t i = 0; i < arrlen(hooks.listeners[moment]); i++)
        hooks.listeners[moment][i]();
}

static void note_read(uint16_t address) {
    gf_bluemsx.last_reads[hooks.cpu->instructions % 2] = address;
}

/* Takes back what the core has done of the fetch, for as long as the listener runs. Gives the address of the
   opcode that is then to be fetched. */
static uint16_t trap_code(uint16_t address) {
    BlueCpu *cpu = hooks.cpu;
    cpu->registers.pc = address;
    gf_bluemsx_wind_clock_back(cpu->time - FETCH_TICKS);
    hooks.on_trap(&(BlueAccess){BLUE_TRAP_CODE, address, 0});
    cpu->time += FETCH_TICKS;
    note_read(cpu->registers.pc);
    return cpu->registers.pc++;
}

/* The core steps its program counter before it reads a byte of an instruction. */
__attribute__((noinline)) static uint8_t read_with_listeners(void *ref, uint16_t address) {
    if (hooks.cpu->registers.pc == (uint16_t)(address + 1)) {
        if (is_subscribed(BLUE_TRAP_CODE, address))
            address = trap_code(address);
        if (is_subscribed(BLUE_FETCH, address))
            notify_access(BLUE_FETCH, address, 0);
        if (is_subscribed(BLUE_AWAITED_FETCH, address))
            hooks.on_awaited_fetch(&(BlueAccess){BLUE_AWAITED_FETCH, address, 0});
    } else if (is_subscribed(BLUE_TRAP_LOAD, address)) {
        hooks.on_trap(&(BlueAccess){BLUE_TRAP_LOAD, address, 0});
    }
    if (address >= GF_MSX_RAM && hooks.on_ram_read)
        hooks.on_ram_read(address);
    return hooks.core.read_memory(ref, address);
}

static uint8_t read_memory(void *ref, uint16_t address) {
    note_read(address);
    if (address >= GF_MSX_RAM || hooks.subscribed[address] & READ_BITS)
        return read_with_listeners(ref, address);
    return hooks.core.read_memory(ref, address);
}

/* Shows devices the time that they are to see, and gives the CPU's own. */
static uint32_t show_device_time(void) {
    uint32_t time = hooks.cpu->time;
    if (hooks.is_time_held)
        hooks.cpu->time = hooks.held_time;
    return time;
}

/* A device may add to the CPU's time, which stands unless time is held. */
static void show_cpu_time(uint32_t time) {
    if (hooks.is_time_held)
        hooks.cpu->time = time;
}

static void write_memory(void *ref, uint16_t address, uint8_t value) {
    if (is_subscribed(BLUE_MEMORY_WRITE, address))
        notify_access(BLUE_MEMORY_WRITE, address, value);
    if (hooks.on_write)
        hooks.on_write(address);
    if (is_subscribed(BLUE_TRAP_STORE, address))
        hooks.on_trap(&(BlueAccess){BLUE_TRAP_STORE, address, value});
    uint32_t time = show_device_time();
    hooks.core.write_memory(ref, address, value);
    show_cpu_time(time);
}

static uint8_t read_port(void *ref, uint16_t address) {
    uint32_t time = show_device_time();
    uint8_t port = (uint8_t)address, value = hooks.core.read_port(ref, address);
    show_cpu_time(time);
    return is_subscribed(BLUE_PORT_READ, port) ? notify_access(BLUE_PORT_READ, port, value) : value;
}

static void write_port(void *ref, uint16_t address, uint8_t value) {
    uint8_t port = (uint8_t)address;
    if (is_subscribed(BLUE_PORT_WRITE, port))
        notify_access(BLUE_PORT_WRITE, port, value);
    uint32_t time = show_device_time();
    hooks.core.write_port(ref, address, value);
    show_cpu_time(time);
    if (is_subscribed(BLUE_PORT_WRITTEN, port))
        notify_access(BLUE_PORT_WRITTEN, port, value);
}

/* A timeout that has always passed has the core call on_timeout before every instruction. */
static void set_timeout(void *cpu, uint32_t time) {
    bool steps = hooks.on_instruction_end || arrlen(hooks.listeners[BLUE_INSTRUCTION_ENDED]) ||
                 arrlen(hooks.listeners[BLUE_INSTRUCTION_BEGINS]);
    hooks.timeout = time;
    hooks.core_set_timeout(cpu, steps ? hooks.cpu->time : time);
}

static void run_timers(void *ref) {
    uint32_t due = hooks.timeout;
    hooks.core.on_timeout(ref);
    notify(BLUE_TIMERS_RAN);
    if (!hooks.cpu->stops)
        return;
    gf_bluemsx.frame_start = gf_bluemsx_cycle_of(due);
    notify(BLUE_FRAME_ENDED);
}

void gf_bluemsx_await_instruction_end(BlueMomentListener listener) {
    hooks.on_instruction_end = listener;
    set_timeout(hooks.cpu, hooks.timeout);
}

void gf_bluemsx_end_awaited_instruction(void) {
    BlueMomentListener listener = hooks.on_instruction_end;
    if (!listener)
        return;
    gf_bluemsx_await_instruction_end(NULL);
    listener();
}

static void on_timeout(void *ref) {
    notify(BLUE_INSTRUCTION_ENDED);
    gf_bluemsx_end_awaited_instruction();
    if (!hooks.is_time_held && (int32_t)(hooks.timeout - hooks.cpu->time) <= 0)
        run_timers(ref);
    notify(BLUE_INSTRUCTION_BEGINS);
}

void gf_bluemsx_hooks_install(void) {
    BlueCpu *cpu = gf_bluemsx.layout.cpu;
    hooks.cpu = cpu;
    hooks.core = *cpu;
    hooks.core_set_timeout = gf_bluemsx.layout.board->set_timeout;
    hooks.timeout = cpu->timeout;
    gf_bluemsx.layout.board->set_timeout = set_timeout;
    cpu->read_memory = read_memory;
    cpu->write_memory = write_memory;
    cpu->read_port = read_port;
    cpu->write_port = write_port;
    cpu->on_timeout = on_timeout;
}

void gf_bluemsx_hooks_close(void) {
    for (int moment = 0; moment < BLUE_MOMENTS; moment++)
        arrfree(hooks.listeners[moment]);
    arrfree(hooks.subscriptions);
    memset(hooks.subscribed, 0, sizeof hooks.subscribed);
    gf_bluemsx_follow_memory(NULL, NULL);
    hooks.on_instruction_end = NULL;
}

void gf_bluemsx_hooks_restart(void) {
    gf_bluemsx.cycle_origin = gf_bluemsx.frame_start = gf_bluemsx_now();
    /* Running the core's timers early does no harm, and has it say when they are next due. */
    set_timeout(hooks.cpu, hooks.cpu->time);
}

void gf_bluemsx_follow_memory(BlueMemoryListener on_ram_read, BlueMemoryListener on_write) {
    hooks.on_ram_read = on_ram_read;
    hooks.on_write = on_write;
}

void gf_bluemsx_await_fetch(uint16_t address, BlueAccessListener listener) {
    hooks.subscribed[hooks.awaited] &= ~(1 << BLUE_AWAITED_FETCH);
    hooks.subscribed[address] |= 1 << BLUE_AWAITED_FETCH;
    hooks.awaited = address;
    hooks.on_awaited_fetch = listener;
}

void gf_bluemsx_clear_traps(BlueAccessListener listener) {
    hooks.on_trap = listener;
    for (int address = 0; address < GF_Z80_ADDRESSES; address++)
        hooks.subscribed[address] &= ~TRAP_BITS;
}

void gf_bluemsx_trap(BlueAccessKind kind, uint16_t first, uint16_t last) {
    for (int address = first; address <= last; address++)
        hooks.subscribed[address] |= 1 << kind;
}

void gf_bluemsx_hold_time(bool is_held) {
    hooks.is_time_held = is_held;
    if (is_held)
        hooks.held_time = hooks.cpu->time;
    else
        gf_bluemsx_wind_clock_back(hooks.held_time);
    set_timeout(hooks.cpu, hooks.timeout);
}

/* Brings the table up to date for these addresses. */
static void refresh_accesses(uint16_t first, uint16_t last) {
    for (int address = first; address <= last; address++)
        hooks.subscribed[address] &= 1 << BLUE_AWAITED_FETCH | TRAP_BITS;
    for (ptrdiff_t i = 0; i < arrlen(hooks.subscriptions); i++) {
        Subscription each = hooks.subscriptions[i];
        for (int address = GF_MAX(first, each.first); address <= GF_MIN(last, each.last); address++)
            hooks.subscribed[address] |= 1 << each.kind;
    }
}

void gf_bluemsx_subscribe_access(BlueAccessKind kind, uint16_t first, uint16_t last,
                                 BlueAccessListener listener) {
    arrput(hooks.subscriptions, ((Subscription){kind, first, last, listener}));
    refresh_accesses(first, last);
}

void gf_bluemsx_unsubscribe_access(BlueAccessListener listener) {
    for (ptrdiff_t i = arrlen(hooks.subscriptions) - 1; i >= 0; i--) {
        Subscription each = hooks.subscriptions[i];
        if (each.listener != listener)
            continue;
        arrdel(hooks.subscriptions, i);
        refresh_accesses(each.first, each.last);
    }
}

static ptrdiff_t find_listener(BlueMoment moment, BlueMomentListener listener) {
    for (ptrdiff_t i = 0; i < arrlen(hooks.listeners[moment]); i++)
        if (hooks.listeners[moment][i] == listener)
            return i;
    return -1;
}

void gf_bluemsx_subscribe(BlueMoment moment, BlueMomentListener listener) {
    if (find_listener(moment, listener) >= 0)
        return;
    arrput(hooks.listeners[moment], listener);
    set_timeout(hooks.cpu, hooks.timeout);
}

void gf_bluemsx_unsubscribe(BlueMoment moment, BlueMomentListener listener) {
    ptrdiff_t index = find_listener(moment, listener);
    if (index < 0)
        return;
    arrdel(hooks.listeners[moment], index);
    set_timeout(hooks.cpu, hooks.timeout);
}
