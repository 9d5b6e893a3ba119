/* Hooks on the stores to a variable. */
#include "machine/breakpoints.h"
#include "machine/source/stores.h"
#include "machine/state.h"

typedef struct {
    GfWriteHook call;
    void *user;
    char *name;
    GfVariable variable;
    /* Naming a writer searches the DWARF, and most stores come from a few instructions. An stb_ds map. */
    struct {
        uint32_t key;
        GfWriteInfo value; /* only its `where` */
    } * writers;
} WriteHook;

static void name_writer(GfMachine *machine, WriteHook *hook, const GfHit *hit, GfWriteInfo *write) {
    bool is_plain = !hit->agent && hit->cpu == GF_MAIN_CPU;
    ptrdiff_t known = is_plain ? hmgeti(hook->writers, hit->instruction) : -1;
    if (known >= 0) {
        g_strlcpy(write->where, hook->writers[known].value.where, sizeof write->where);
        return;
    }
    gf_machine_name_writer(machine, hit, write);
    if (is_plain)
        hmput(hook->writers, hit->instruction, *write);
}

static bool take_store(GfMachine *machine, const GfHit *hit, void *user, GfError *error) {
    WriteHook *hook = user;
    GfWriteInfo *writes = gf_machine_stored_numbers(machine, hook->variable, hook->name, hit);
    bool succeeded = true;
    /* It may remove itself between two numbers of one store. */
    for (ptrdiff_t i = 0; succeeded && hook->call && i < arrlen(writes); i++) {
        name_writer(machine, hook, hit, &writes[i]);
        succeeded = hook->call(machine, &writes[i], hook->user, error);
    }
    arrfree(writes);
    return succeeded;
}

static void free_hook(void *user) {
    WriteHook *hook = user;
    free(hook->name);
    hmfree(hook->writers);
    free(hook);
}

bool gf_on_write(GfMachine *machine, const char *place, uint32_t size, GfWriteHook call, void *user,
                 GfError *error) {
    GfVariable variable;
    if (!gf_machine_find_watched(machine, place, size, &variable, error))
        return false;
    WriteHook *hook = gf_memdup(&(WriteHook){call, user, gf_strdup(place), variable, NULL}, sizeof *hook);
    GfRange range = gf_variable_range(variable);
    if (!gf_machine_set_breakpoints(machine, &(GfBreakpoints){.stores = &range, .store_count = 1}, take_store,
                                    hook, error)) {
        free_hook(hook);
        return gf_error_prefix(error, "%s", place);
    }
    gf_machine_own_break_user(machine, take_store, hook, free_hook);
    return true;
}

void gf_remove_write_hook(GfMachine *machine, GfWriteHook call, void *user) {
    void **hooks = gf_machine_break_users(machine, take_store);
    for (ptrdiff_t i = 0; i < arrlen(hooks); i++) {
        WriteHook *hook = hooks[i];
        if (hook->call != call || hook->user != user)
            continue;
        hook->call = NULL;
        gf_machine_clear_breakpoints(machine, take_store, hook);
    }
    arrfree(hooks);
}
