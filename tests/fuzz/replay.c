/* Stands in for libFuzzer in the ordinary builds: feeds a target each file that is named or lies in a named
   folder, and a few seeded changes of it. */
#include "base/file.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"
#include "fuzz.h"

enum { CHANGES = 24, LARGEST_SEED = 1 << 20 };

/* The copy has no spare byte at its end, so that ASan sees a read past it. */
static void feed(const uint8_t *bytes, size_t size) {
    GF_AUTO uint8_t *copy = gf_memdup(bytes, size);
    LLVMFuzzerTestOneInput(copy, size);
}

static void replay(const char *path) {
    size_t size;
    GF_AUTO uint8_t *bytes = gf_read_file(path, LARGEST_SEED, &size, &(GfError){0});
    printf("%s\n", path);
    fflush(stdout);
    HOLDS(bytes);
    feed(bytes, size);
    uint64_t state = 1;
    for (int i = 0; size && i < CHANGES; i++) {
        bytes[gf_random_below(&state, (int)size)] = (uint8_t)gf_random(&state);
        feed(bytes, i % 4 ? size : (size_t)gf_random_below(&state, (int)size));
    }
}

int main(int argc, char **argv) {
    int seeds = 0;
    for (int i = 1; i < argc; i++) {
        char **paths = gf_list_files(argv[i]);
        for (ptrdiff_t k = 0; k < arrlen(paths); k++, seeds++)
            replay(paths[k]);
        gf_free_strings(paths);
    }
    HOLDS(seeds > 0);
    return 0;
}
