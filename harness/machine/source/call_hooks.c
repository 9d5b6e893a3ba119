/* Hooks on the calls of a function. */
#include "machine/breakpoints.h"
#include "machine/source/arguments.h"
#include "machine/source/loop_jumps.h"
#include "machine/state.h"

/* What is known of an entry beyond its address is worked out at its first hit. */
typedef struct {
    GfEntry entry;
    GfArgumentReader *arguments;
    GfLoopJump *jumps;
    /* One of the jumps has begun, with this stack pointer, and is not yet known to have fallen through. */
    const GfLoopJump *turning;
    uint32_t turning_sp;
} Entry;

/* The lists are stb_ds arrays. */
typedef struct {
    GfCallHook call;
    void *user;
    char *function;
    GfCallOptions options; /* owns its types and its convention */
    Entry *entries;
} CallHook;

static bool take_hit(GfMachine *machine, const GfHit *hit, void *user, GfError *error);

static bool arm(GfMachine *machine, CallHook *hook, GfError *error) {
    uint32_t *code = NULL;
    for (const Entry *entry = hook->entries; entry < hook->entries + arrlen(hook->entries); entry++) {
        arrput(code, entry->entry.address);
        for (ptrdiff_t i = 0; i < arrlen(entry->jumps); i++) {
            arrput(code, entry->jumps[i].address);
            arrput(code, entry->jumps[i].next);
        }
    }
    GfBreakpoints request = {.code = code, .code_count = arrlenu(code)};
    bool armed = gf_machine_set_breakpoints(machine, &request, take_hit, hook, error);
    arrfree(code);
    return armed;
}

static bool prepare(GfMachine *machine, CallHook *hook, Entry *entry, const GfRegisters *registers,
                    GfError *error) {
    entry->arguments = gf_argument_reader_new(machine, entry->entry, &hook->options);
    entry->jumps = gf_find_loop_jumps(machine, entry->entry, registers);
    return !entry->jumps || arm(machine, hook, error);
}

/* Gives whether a call begins at this instruction. The stack pointer tells a loop's next turn from a call
   that an interrupt makes between the jump and its target. */
static bool begins_call(Entry *entry, uint32_t instruction, uint32_t sp) {
    const GfLoopJump *jump = entry->turning;
    bool is_turn =
        jump && entry->turning_sp == sp && (instruction == entry->entry.address || instruction == jump->next);
    if (is_turn)
        entry->turning = NULL;
    for (ptrdiff_t i = 0; i < arrlen(entry->jumps) && !entry->turning; i++) {
        if (entry->jumps[i].address == instruction) {
            entry->turning = &entry->jumps[i];
            entry->turning_sp = sp;
        }
    }
    return instruction == entry->entry.address && !is_turn;
}

static bool take_hit(GfMachine *machine, const GfHit *hit, void *user, GfError *error) {
    CallHook *hook = user;
    GfRegisters registers;
    if (!machine->emulator->ops->registers(machine->emulator, &registers, error))
        return false;
    uint32_t sp = registers.values[gf_main_cpu(machine->rom->console)->sp];
    /* Several inlined calls may begin at one instruction, and the hook may remove itself between them. */
    for (Entry *entry = hook->entries; hook->call && entry < hook->entries + arrlen(hook->entries); entry++) {
        bool is_first_hit = !entry->arguments && entry->entry.address == hit->instruction;
        if (is_first_hit && !prepare(machine, hook, entry, &registers, error))
            return false;
        if (!begins_call(entry, hit->instruction, sp))
            continue;
        const GfValue *arguments = gf_read_arguments(entry->arguments, &registers);
        GfCallInfo call = {hook->function, gf_machine_now(machine).frame, arguments, arrlenu(arguments)};
        if (!hook->call(machine, &call, hook->user, error))
            return false;
    }
    return true;
}

static void free_hook(void *user) {
    CallHook *hook = user;
    for (ptrdiff_t i = 0; i < arrlen(hook->entries); i++) {
        gf_argument_reader_free(hook->entries[i].arguments);
        arrfree(hook->entries[i].jumps);
    }
    arrfree(hook->entries);
    free(hook->function);
    free((void *)hook->options.types);
    free((void *)hook->options.convention);
    free(hook);
}

static GfCallOptions copy_options(const GfCallOptions *options) {
    size_t size = options->type_count * sizeof *options->types;
    return (GfCallOptions){size ? gf_memdup(options->types, size) : NULL, options->type_count,
                           gf_strdup(options->convention)};
}

bool gf_on_call(GfMachine *machine, const char *function, const GfCallOptions *options, GfCallHook call,
                void *user, GfError *error) {
    static const GfCallOptions no_options = {0};
    if (!options)
        options = &no_options;
    GfEntry *entries = NULL;
    if (!gf_check_call_options(machine, options, error))
        return false;
    if (!gf_symbols_all_entries(machine->symbols, function, &entries, error))
        return false;
    CallHook *hook =
        gf_memdup(&(CallHook){call, user, gf_strdup(function), copy_options(options), NULL}, sizeof *hook);
    for (ptrdiff_t i = 0; i < arrlen(entries); i++)
        arrput(hook->entries, (Entry){.entry = entries[i]});
    arrfree(entries);
    if (!arm(machine, hook, error)) {
        free_hook(hook);
        return false;
    }
    gf_machine_own_break_user(machine, take_hit, hook, free_hook);
    return true;
}

void gf_remove_call_hook(GfMachine *machine, GfCallHook call, void *user) {
    void **hooks = gf_machine_break_users(machine, take_hit);
    for (ptrdiff_t i = 0; i < arrlen(hooks); i++) {
        CallHook *hook = hooks[i];
        if (hook->call != call || hook->user != user)
            continue;
        hook->call = NULL;
        gf_machine_clear_breakpoints(machine, take_hit, hook);
    }
    arrfree(hooks);
}
