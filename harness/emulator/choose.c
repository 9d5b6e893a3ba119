#include <string.h>

#include "base/memory.h"
#include "emulator/libretro/host.h"

static const GfAdapter *adapter_named(const GfConsole *console, const char *name, GfError *error) {
    const char **names = NULL;
    for (const GfAdapter *const *each = gf_adapters; *each; each++) {
        const GfAdapter *adapter = *each;
        arrput(names, adapter->name);
        if (strcasecmp(adapter->name, name) != 0)
            continue;
        arrfree(names);
        if (adapter->console == console || adapter == &gf_adapter_libretro)
            return adapter;
        gf_error(error, "the emulator %s runs %s ROMs, and this is not one; use %s", adapter->name,
                 adapter->console->name, console->default_emulator);
        return NULL;
    }
    arrput(names, NULL);
    gf_error_unknown(error, "emulator", name, names);
    arrfree(names);
    return NULL;
}

/* A core that also runs other consoles, as mGBA does the Game Boy, is any other core for those. */
static const GfAdapter *adapter_of_core(const GfConsole *console, const char *path, GfError *error) {
    GfCore core;
    if (!gf_core_load(&core, path, error))
        return NULL;
    const GfAdapter *chosen = &gf_adapter_libretro;
    for (const GfAdapter *const *each = gf_adapters; *each; each++)
        if ((*each)->console == console && (*each)->library_name &&
            strcasecmp((*each)->library_name, core.info.library_name) == 0)
            chosen = *each;
    gf_core_unload(&core);
    return chosen;
}

const GfAdapter *gf_adapter_choose(const GfConsole *console, const char *name, const char *core,
                                   GfError *error) {
    if (!name && core)
        return adapter_of_core(console, core, error);
    const GfAdapter *adapter = adapter_named(console, name ? name : console->default_emulator, error);
    if (adapter && core && !adapter->library_name && adapter != &gf_adapter_libretro) {
        gf_error(error, "the emulator %s is no libretro core; name only the core or only the emulator", name);
        return NULL;
    }
    return adapter;
}
