#include "support.h"

#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

GfError last_error;

static char *scratch_folder;
static char **scratch_paths;

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("\"%s\" is not in: %s", part, text);
}

static void remove_scratch(void) {
    gf_remove_tree(scratch_folder);
    free(scratch_folder);
    gf_free_strings(scratch_paths);
}

const char *scratch_path(const char *name) {
    if (!scratch_folder) {
        scratch_folder = gf_make_temp_folder(&last_error);
        assert_ok(scratch_folder);
        atexit(remove_scratch);
    }
    arrput(scratch_paths, gf_path_join(scratch_folder, name));
    return arrlast(scratch_paths);
}

const char *scratch_file(const char *name, const void *bytes, size_t size) {
    const char *path = scratch_path(name);
    assert_ok(gf_write_file(path, bytes, size, &last_error));
    return path;
}
