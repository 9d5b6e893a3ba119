#include "base/path.h"

#include <libgen.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

char *gf_path_join(const char *folder, const char *path) {
    if (path[0] == '/' || strcmp(folder, ".") == 0)
        return gf_strdup(path);
    return gf_format("%s%s%s", folder, gf_ends_with(folder, "/") ? "" : "/", path);
}

char *gf_path_folder(const char *path) {
    GF_AUTO char *copy = gf_strdup(path);
    return gf_strdup(dirname(copy));
}

const char *gf_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *gf_path_stem(const char *path) {
    char *stem = gf_strdup(gf_path_name(path));
    char *dot = strrchr(stem, '.');
    if (dot && dot != stem)
        *dot = '\0';
    return stem;
}

char *gf_path_relative(const char *folder, const char *path) {
    GF_AUTO char *from = realpath(folder, NULL);
    GF_AUTO char *parent = gf_path_folder(path);
    GF_AUTO char *real_parent = realpath(parent, NULL);
    if (!from || !real_parent)
        return gf_strdup(path);
    /* The last name stays as it is, so that a link to a ROM keeps its own name. */
    GF_AUTO char *to = gf_path_join(real_parent, gf_path_name(path));
    GF_AUTO char *start = gf_path_join(from, "");
    size_t shared = 0;
    for (size_t i = 0; start[i] && start[i] == to[i]; i++)
        if (start[i] == '/')
            shared = i + 1;
    GF_AUTO char *up = gf_alloc(strlen(start) + 1, 3);
    char *end = up;
    for (const char *rest = start + shared; *rest; rest++)
        if (*rest == '/')
            end = stpcpy(end, "../");
    return gf_format("%s%s", up, to + shared);
}

char *gf_path_resolve(const char *path) {
    char *real = realpath(path, NULL);
    GF_AUTO char *parent = gf_path_folder(path);
    if (real || strcmp(parent, path) == 0)
        return real ? real : gf_strdup(path);
    GF_AUTO char *real_parent = gf_path_resolve(parent);
    GF_AUTO char *copy = gf_strdup(path);
    for (size_t length = strlen(copy); length > 0 && copy[length - 1] == '/'; length--)
        copy[length - 1] = '\0';
    const char *name = gf_path_name(copy);
    if (strcmp(name, "..") == 0)
        return gf_path_folder(real_parent);
    return strcmp(name, ".") == 0 ? gf_strdup(real_parent) : gf_path_join(real_parent, name);
}

char *gf_path_below(const char *path, const char *folder) {
    GF_AUTO char *real_folder = gf_path_resolve(folder);
    GF_AUTO char *prefix = gf_path_join(real_folder, "");
    GF_AUTO char *real = gf_path_resolve(path);
    if (strcmp(real, real_folder) == 0)
        return gf_strdup(".");
    return strncmp(real, prefix, strlen(prefix)) == 0 ? gf_strdup(real + strlen(prefix)) : NULL;
}

bool gf_path_is_within(const char *path, const char *folder) {
    GF_AUTO char *inside = gf_path_below(path, folder);
    return inside;
}
