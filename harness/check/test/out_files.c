#include "check/test/out_files.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/links.h"
#include "base/memory.h"
#include "base/text.h"
#include "check/paths.h"

static bool is_out_file(const char *path) {
    static const char *const endings[] = {"/" GF_OUT_PENDING, "/" GF_OUT_REPLAY, GF_OUT_DIFFERENCE,
                                          GF_OUT_VIEW,        GF_OUT_ANIMATION,  GF_OUT_WAV,
                                          GF_OUT_ROLL};
    for (size_t i = 0; i < GF_COUNT(endings); i++)
        if (gf_ends_with(path, endings[i]))
            return true;
    for (GfGoldenKind kind = 0; kind < GF_GOLDEN_KIND_COUNT; kind++) {
        GF_AUTO char *actual = gf_format(GF_OUT_ACTUAL "%s", gf_golden_kinds[kind].extension);
        GF_AUTO char *expected = gf_format(GF_OUT_EXPECTED "%s", gf_golden_kinds[kind].extension);
        if (gf_ends_with(path, actual) || gf_ends_with(path, expected))
            return true;
    }
    return false;
}

bool gf_remove_with_folders(const char *path, const char *top) {
    GF_AUTO char *rest = gf_strdup(path);
    if (unlink(rest) != 0 && errno != ENOENT)
        return false;
    for (char *slash = strrchr(rest, '/'); slash && slash >= rest + strlen(top); slash = strrchr(rest, '/')) {
        *slash = '\0';
        if (rmdir(rest) != 0)
            break;
    }
    return true;
}

void gf_out_files_clear(const char *folder) {
    char **paths = gf_list_files(folder);
    for (ptrdiff_t i = 0; i < arrlen(paths); i++)
        if (is_out_file(paths[i]) || gf_is_abandoned_temp_file(paths[i]))
            gf_remove_with_folders(paths[i], folder);
    gf_free_strings(paths);
}

bool gf_out_dir_owns(const char *out_dir, const char *path) {
    static const char *const names[] = {GF_OUT_RESULTS, GF_OUT_JUNIT, GF_OUT_REPORT};
    for (size_t i = 0; i < GF_COUNT(names); i++) {
        GF_AUTO char *own = gf_path_join(out_dir, names[i]);
        if (gf_is_same_file(own, path))
            return true;
    }
    GF_AUTO char *real = gf_path_resolve(path);
    GF_AUTO char *found = gf_out_file(out_dir, real);
    return found != NULL;
}

char *gf_out_file(const char *out_dir, const char *inside) {
    GF_AUTO char *path = gf_path_join(out_dir, inside);
    GF_AUTO char *failures = gf_path_join(out_dir, GF_OUT_FAILURES);
    if (!is_out_file(path) || !gf_is_file(path) || !gf_path_is_within(path, failures))
        return NULL;
    return gf_strdup(path);
}

json_t *gf_out_load(const char *path, GfError *error) {
    json_t *value = gf_json_load(path, error);
    json_int_t version = json_integer_value(json_object_get(value, "version"));
    if (!value || version == GF_OUT_VERSION)
        return value;
    json_decref(value);
    if (version == 0)
        gf_error(error, "%s: goldframe did not write this file; it has no version", path);
    else
        gf_error(error,
                 "%s: its format is version %lld, and this goldframe reads version %d; use the goldframe "
                 "that wrote it",
                 path, (long long)version, GF_OUT_VERSION);
    return NULL;
}
