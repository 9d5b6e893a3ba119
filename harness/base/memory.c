#include "base/memory.h"

#include <goldframe/error.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void *gf_allocated(void *memory) {
    if (!memory) {
        fputs("goldframe: out of memory\n", stderr);
        _exit(GF_CANNOT_RUN);
    }
    return memory;
}

void *gf_alloc(size_t count, size_t size) {
    return gf_allocated(calloc(GF_MAX(count, 1), GF_MAX(size, 1)));
}

void *gf_realloc(void *memory, size_t size) {
    return gf_allocated(realloc(memory, GF_MAX(size, 1)));
}

void *gf_memdup(const void *bytes, size_t size) {
    void *copy = gf_realloc(NULL, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *gf_strdup(const char *text) {
    return text ? gf_memdup(text, strlen(text) + 1) : NULL;
}

void gf_free_pointee(void *pointer) {
    free(*(void **)pointer);
}
