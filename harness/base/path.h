/* Paths. Each returned `char *` is the caller's to free. */
#pragma once

#include <stdbool.h>

/* `path` itself if it is absolute. */
char *gf_path_join(const char *folder, const char *path);
char *gf_path_folder(const char *path);
/* Points into `path`. */
const char *gf_path_name(const char *path);
/* The name without its last extension. */
char *gf_path_stem(const char *path);
/* The way from one existing folder to an existing file, with ".." where needed; else `path` itself. */
char *gf_path_relative(const char *folder, const char *path);
/* The path with no link, "." or ".." in it, from the root, even if its last parts do not exist yet. */
char *gf_path_resolve(const char *path);
/* The way from the folder down to the path, once both are resolved, or NULL if it lies elsewhere. */
char *gf_path_below(const char *path, const char *folder);
/* Whether the path is the folder or lies below it, once both are resolved. */
bool gf_path_is_within(const char *path, const char *folder);
