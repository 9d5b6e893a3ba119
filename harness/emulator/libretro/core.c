#include "emulator/libretro/core.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

#define CORE_FILE_LIMIT (1024 * GF_MIB)

static FILE *real_stdout, *real_stderr;
static int hush_depth;

void gf_core_hush(void) {
    static FILE *nowhere;
    if (hush_depth++ > 0)
        return;
    /* A stream with no write function drops its output. */
    if (!nowhere)
        nowhere = gf_allocated(fopencookie(NULL, "w", (cookie_io_functions_t){0}));
    real_stdout = stdout;
    real_stderr = stderr;
    stdout = stderr = nowhere;
}

void gf_core_unhush(void) {
    if (--hush_depth > 0)
        return;
    stdout = real_stdout;
    stderr = real_stderr;
}

/* C++ cores with unique symbols cannot be unloaded, but a copy of the file is another library. The descriptor
   stays open, because the loader would take a second copy under the same name for the first. */
static void *open_copy(const char *path, GfError *error) {
    size_t size;
    GF_AUTO uint8_t *bytes = gf_read_file(path, CORE_FILE_LIMIT, &size, error);
    if (!bytes)
        return NULL;
    int copy = memfd_create("core", MFD_CLOEXEC);
    if (copy < 0)
        return NULL;
    if (write(copy, bytes, size) != (ssize_t)size) {
        close(copy);
        return NULL;
    }
    GF_AUTO char *name = gf_format("/proc/self/fd/%d", copy);
    return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

static void *open_library(const char *path, GfError *error) {
    /* dlopen would look for a bare name among the system's libraries. */
    GF_AUTO char *file = strchr(path, '/') ? gf_strdup(path) : gf_format("./%s", path);
    gf_core_hush();
    void *resident = dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
    if (resident)
        dlclose(resident);
    void *library = resident ? open_copy(file, error) : dlopen(file, RTLD_NOW | RTLD_LOCAL);
    gf_core_unhush();
    if (!library) {
        const char *reason = dlerror();
        gf_error(error, "cannot load the core %s (%s); give a libretro core that was built for this system",
                 path, reason ? reason : "it cannot be copied");
    }
    return library;
}

static int collect_segments(struct dl_phdr_info *library, size_t size, void *user) {
    (void)size;
    GfCore *core = user;
    for (int i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &library->dlpi_phdr[i];
        GfSegment segment = {(uint8_t *)(library->dlpi_addr + header->p_vaddr), header->p_memsz,
                             header->p_filesz, header->p_flags & PF_W, header->p_flags & PF_X};
        if (header->p_type == PT_LOAD)
            arrput(core->segments, segment);
    }
    if (gf_core_holds_code(core, (const void *)core->run))
        return 1;
    arrfree(core->segments);
    return 0;
}

static bool bind_calls(GfCore *core, GfError *error) {
#define BIND(name)                                            \
    if (!(core->name = dlsym(core->library, "retro_" #name))) \
        return gf_error(error, "%s is not a libretro core: it has no retro_" #name, core->path);
    GF_CORE_CALLS(BIND)
#undef BIND
    if (core->api_version() != RETRO_API_VERSION)
        return gf_error(error, "%s is for version %u of libretro, and goldframe for version %d", core->path,
                        core->api_version(), RETRO_API_VERSION);
    return true;
}

bool gf_core_load(GfCore *core, const char *path, GfError *error) {
    if (!gf_is_file(path))
        return gf_error(error, "no core at %s; give the path of a file such as mgba_libretro.so", path);
    *core = (GfCore){.path = gf_strdup(path), .library = open_library(path, error)};
    if (!core->library || !bind_calls(core, error)) {
        gf_core_unload(core);
        return false;
    }
    dl_iterate_phdr(collect_segments, core);
    core->get_system_info(&core->info);
    if (!core->info.library_name)
        core->info.library_name = "unnamed core";
    if (!core->info.library_version)
        core->info.library_version = "";
    return true;
}

void gf_core_unload(GfCore *core) {
    if (core->library)
        dlclose(core->library);
    free(core->path);
    arrfree(core->segments);
    *core = (GfCore){0};
}

bool gf_core_holds_code(const GfCore *core, const void *pointer) {
    for (const GfSegment *segment = core->segments; segment < core->segments + arrlen(core->segments);
         segment++)
        if (segment->executable && (uintptr_t)pointer - (uintptr_t)segment->start < segment->size)
            return true;
    return false;
}

bool gf_core_unprotect(void *target, size_t size) {
    uintptr_t offset = (uintptr_t)target % (uintptr_t)sysconf(_SC_PAGESIZE);
    return mprotect((uint8_t *)target - offset, offset + size, PROT_READ | PROT_WRITE) == 0;
}

bool gf_core_patch(void *target, const void *bytes, size_t size) {
    if (!gf_core_unprotect(target, size))
        return false;
    memcpy(target, bytes, size);
    return true;
}
