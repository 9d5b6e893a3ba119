#include "profile/coverage/sources.h"

#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

static bool defines_main(const GfCoveredFile *file) {
    for (ptrdiff_t i = 0; i < arrlen(file->functions); i++)
        if (strcmp(file->functions[i].name, "main") == 0)
            return true;
    return false;
}

/* Where the project's top was when this file was compiled, with its last slash, or NULL. */
static char *top_at_build(const char *path, const char *top) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        GF_AUTO char *here = gf_path_join(top, slash + 1);
        if (gf_is_file(here))
            return g_strndup(path, (size_t)(slash + 1 - path));
    }
    return NULL;
}

static void replace_path(GfCoveredFile *file, char *path) {
    free(file->path);
    file->path = path;
}

static void move_files(GfCoverage *coverage, const char *from, const char *top) {
    for (GfCoveredFile *file = coverage->files; file < coverage->files + arrlen(coverage->files); file++) {
        if (!g_str_has_prefix(file->path, from))
            continue;
        GF_AUTO char *here = gf_path_join(top, file->path + strlen(from));
        if (gf_is_file(here))
            replace_path(file, g_steal_pointer(&here));
    }
}

/* A ROM may come from a container or from another job. Only the file with `main` is sure to be the game's, so
   it alone says where that build was: an SDK may have files of the same names as the game. */
static void follow_moved_project(GfCoverage *coverage, const char *top) {
    for (GfCoveredFile *file = coverage->files; file < coverage->files + arrlen(coverage->files); file++) {
        if (gf_is_file(file->path) || !defines_main(file))
            continue;
        GF_AUTO char *from = top_at_build(file->path, top);
        if (from)
            move_files(coverage, from, top);
    }
}

/* The one path that has this file name, or NULL. */
static const char *only_namesake(char **paths, const char *name) {
    const char *found = NULL;
    for (ptrdiff_t i = 0; i < arrlen(paths); i++) {
        if (strcmp(gf_path_name(paths[i]), name) != 0)
            continue;
        if (found)
            return NULL;
        found = paths[i];
    }
    return found;
}

/* SDCC gives a file's name alone. */
static void find_bare_names(GfCoverage *coverage, const char *top) {
    char **paths = NULL;
    for (GfCoveredFile *file = coverage->files; file < coverage->files + arrlen(coverage->files); file++) {
        if (file->path[0] == '/')
            continue;
        if (!paths)
            paths = gf_list_files(top);
        const char *path = only_namesake(paths, file->path);
        if (path)
            replace_path(file, gf_path_resolve(path));
    }
    gf_free_strings(paths);
}

/* Gives how many files it marked. A ROM with no lines stands for all of its sources, wherever it is. */
static size_t mark_within(const GfCoverage *coverage, const char *folder, bool *is_chosen) {
    size_t count = 0;
    for (ptrdiff_t i = 0; i < arrlen(coverage->files); i++) {
        const GfCoveredFile *file = &coverage->files[i];
        bool is_rom = !file->lines && file->functions && file->functions[0].line == 0;
        /* A bare name is that of a file which could not be found. */
        bool is_within = file->path[0] == '/' && gf_path_is_within(file->path, folder);
        is_chosen[i] |= is_rom || is_within;
        count += is_within;
    }
    return count;
}

static bool mark_chosen(const GfCoverage *coverage, const char *top, const char **folders, bool *is_chosen,
                        GfError *error) {
    if (!folders && mark_within(coverage, top, is_chosen) == 0)
        memset(is_chosen, true, arrlenu(coverage->files));
    for (ptrdiff_t i = 0; i < arrlen(folders); i++)
        if (mark_within(coverage, folders[i], is_chosen) == 0)
            return gf_error(error, "--coverage-source %s: no ROM that ran has lines from there", folders[i]);
    return true;
}

bool gf_coverage_choose_sources(GfCoverage *coverage, const char *top, const char **folders, GfError *error) {
    find_bare_names(coverage, top);
    follow_moved_project(coverage, top);
    size_t count = arrlenu(coverage->files), kept = 0;
    GF_AUTO bool *is_chosen = gf_alloc(count, sizeof *is_chosen);
    if (!mark_chosen(coverage, top, folders, is_chosen, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        GfCoveredFile file = coverage->files[i];
        if (!is_chosen[i]) {
            gf_covered_file_clear(&file);
            continue;
        }
        char *below = file.path[0] == '/' ? gf_path_below(file.path, top) : NULL;
        if (below)
            replace_path(&file, below);
        coverage->files[kept++] = file;
    }
    arrsetlen(coverage->files, kept);
    gf_coverage_tidy(coverage);
    return true;
}
