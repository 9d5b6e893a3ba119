#include "cli/player_path.h"

#include "base/file.h"
#include "base/memory.h"

char *gf_player_path(GfError *error) {
    GF_AUTO char *self = realpath("/proc/self/exe", NULL);
    GF_AUTO char *folder = gf_path_folder(self ? self : ".");
    char *path = gf_path_join(folder, "goldframe-play");
    if (gf_is_file(path))
        return path;
    gf_error(error, "there is no %s; install SDL2's headers (libsdl2-dev) and build goldframe again", path);
    free(path);
    return NULL;
}
