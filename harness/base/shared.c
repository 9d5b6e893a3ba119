#include "base/shared.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

void *gf_shared_new(size_t size, GfError *error) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory != MAP_FAILED)
        return memory;
    gf_error(error, "cannot share memory with workers: %s", strerror(errno));
    return NULL;
}

void gf_shared_free(void *memory, size_t size) {
    munmap(memory, size);
}
