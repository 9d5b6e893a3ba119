#include "debugger/debugger.h"

#include <string.h>

#include "base/memory.h"

bool gf_debugger_open(GfDebugger *debugger, GfMachine *machine, GfError *error) {
    *debugger = (GfDebugger){.machine = machine,
                             .at = {.frame = gf_frame(machine), .call = GF_AFTER_FRAME},
                             .walker.machine = machine};
    gf_machine_explain_crashes(machine, false);
    gf_machine_keep_checkpoints(machine, GF_CHECKPOINTS_DENSE);
    return gf_machine_can(machine, GF_CAN_BREAK, error);
}

static void forget_landmarks(GfDebugger *debugger) {
    g_clear_pointer(&debugger->failure.text, free);
    g_clear_pointer(&debugger->crash.text, free);
}

void gf_debugger_close(GfDebugger *debugger) {
    forget_landmarks(debugger);
    gf_window_free(&debugger->walker.window);
    arrfree(debugger->points);
}

static bool ignore_hit(GfMachine *machine, const GfHit *hit, void *user, GfError *error) {
    (void)machine, (void)hit, (void)user, (void)error;
    return true;
}

static bool check_watchable(GfMachine *machine, GfRange range, GfError *error) {
    if (gf_window_holds(gf_machine_console(machine), range))
        return true;
    GfBreakpoints request = {.stores = &range, .store_count = 1};
    bool is_set = gf_machine_set_breakpoints(machine, &request, ignore_hit, NULL, error);
    gf_machine_clear_breakpoints(machine, ignore_hit, NULL);
    return is_set;
}

bool gf_debugger_add_point(GfDebugger *debugger, GfPoint point, GfError *error) {
    if (!point.is_code && !check_watchable(debugger->machine, point.range, error))
        return false;
    const GfConsole *console = gf_machine_console(debugger->machine);
    if (point.on_store)
        gf_window_log(&debugger->walker.window, console, GF_HIT_STORE, point.range);
    if (point.on_load)
        gf_window_log(&debugger->walker.window, console, GF_HIT_LOAD, point.range);
    /* gdb may say it twice, and then takes it back once. */
    gf_debugger_remove_point(debugger, point);
    arrput(debugger->points, point);
    return true;
}

void gf_debugger_remove_point(GfDebugger *debugger, GfPoint point) {
    for (ptrdiff_t i = arrlen(debugger->points) - 1; i >= 0; i--) {
        const GfPoint *each = &debugger->points[i];
        if (each->type == point.type && each->address == point.address && each->range.end == point.range.end)
            arrdel(debugger->points, i);
    }
}

/* Something to do with the machine at the debugger's very moment. */
typedef struct Errand Errand;
struct Errand {
    bool (*run)(GfMachine *machine, const Errand *errand);
    GfRange range;
    void *out;
    const void *in;
    GfError *error;
    bool succeeded;
};

static bool run_errand(GfMachine *machine, uint32_t cycle, void *user) {
    (void)cycle;
    Errand *errand = user;
    errand->succeeded = errand->run(machine, errand);
    return false;
}

static bool visit(GfDebugger *debugger, Errand errand) {
    if (debugger->at.call != GF_AFTER_FRAME) {
        bool stopped = gf_machine_stop_at(debugger->machine, debugger->at, run_errand, &errand, errand.error);
        return stopped && errand.succeeded;
    }
    if (!gf_machine_seek_slice(debugger->machine, debugger->at, errand.error))
        return false;
    return errand.run(debugger->machine, &errand);
}

static bool read_registers(GfMachine *machine, const Errand *errand) {
    return gf_machine_registers(machine, errand->out, errand->error);
}

static bool write_registers(GfMachine *machine, const Errand *errand) {
    return gf_machine_change_registers(machine, errand->in, errand->error);
}

static bool read_memory(GfMachine *machine, const Errand *errand) {
    GfRange range = errand->range;
    return gf_bytes(machine, range.start, errand->out, range.end - range.start, errand->error);
}

static bool write_memory(GfMachine *machine, const Errand *errand) {
    GfRange range = errand->range;
    return gf_machine_change_memory(machine, range.start, errand->in, range.end - range.start, errand->error);
}

bool gf_debugger_registers(GfDebugger *debugger, GfRegisters *registers, GfError *error) {
    if (debugger->at.call == GF_AFTER_FRAME)
        return visit(debugger, (Errand){.run = read_registers, .out = registers, .error = error});
    const GfStep *step = gf_walker_step_at(&debugger->walker, debugger->at, error);
    if (step)
        *registers = step->registers;
    return step != NULL;
}

/* As the CPU has it on its bus, and so in whichever bank is switched in. */
static GfRange range_on_bus(const GfDebugger *debugger, uint32_t address, uint32_t count) {
    const GfCpu *cpu = gf_main_cpu(gf_machine_console(debugger->machine));
    address &= cpu->is_banked ? (1U << GF_BANK_SHIFT) - 1 : cpu->address_mask;
    return (GfRange){address, address + count};
}

/* NULL unless the range is in a ROM that has no mapper. */
static const uint8_t *fixed_rom_bytes(const GfDebugger *debugger, GfRange range) {
    const GfRom *rom = gf_machine_rom(debugger->machine);
    const GfConsole *console = rom->console;
    const GfMemoryArea *area = gf_area_at(console, range.start);
    if (!area || area->is_ram || rom->size > area->size)
        return NULL;
    uint32_t start = console->rom_address ? console->rom_address(rom->data, rom->size) : area->start;
    if (range.start < start || range.end - start > rom->size)
        return NULL;
    return rom->data + (range.start - start);
}

bool gf_debugger_can_read_quickly(const GfDebugger *debugger, uint32_t address, uint32_t count) {
    GfRange range = range_on_bus(debugger, address, count);
    return fixed_rom_bytes(debugger, range) || gf_window_holds(gf_machine_console(debugger->machine), range);
}

bool gf_debugger_read(GfDebugger *debugger, uint32_t address, uint8_t *bytes, uint32_t count,
                      GfError *error) {
    const GfConsole *console = gf_machine_console(debugger->machine);
    GfRange range = range_on_bus(debugger, address, count);
    const uint8_t *rom_bytes = fixed_rom_bytes(debugger, range);
    if (rom_bytes) {
        memcpy(bytes, rom_bytes, count);
        return true;
    }
    if (debugger->at.call == GF_AFTER_FRAME || !gf_window_holds(console, range))
        return visit(debugger, (Errand){.run = read_memory, .range = range, .out = bytes, .error = error});
    const GfStep *step = gf_walker_step_at(&debugger->walker, debugger->at, error);
    if (step)
        gf_window_read(&debugger->walker.window, console, step, range, bytes);
    return step != NULL;
}

static bool change(GfDebugger *debugger, Errand errand) {
    gf_window_clear(&debugger->walker.window);
    debugger->walker.reach = 0;
    if (!visit(debugger, errand))
        return false;
    forget_landmarks(debugger);
    return true;
}

bool gf_debugger_set_registers(GfDebugger *debugger, const GfRegisters *registers, GfError *error) {
    return change(debugger, (Errand){.run = write_registers, .in = registers, .error = error});
}

bool gf_debugger_write(GfDebugger *debugger, uint32_t address, const uint8_t *bytes, uint32_t count,
                       GfError *error) {
    GfRange range = range_on_bus(debugger, address, count);
    return change(debugger, (Errand){.run = write_memory, .range = range, .in = bytes, .error = error});
}
