#include "selftest/picture.h"

#include "base/file.h"
#include "base/image.h"
#include "base/memory.h"
#include "base/text.h"
#include "check/paths.h"
#include "check/test/out_files.h"

#define COLOUR_BITS 0xF8F8F8U

static bool compare(const GfImage *screen, const char *path, GfError *error) {
    GF_AUTO GfImage *expected = gf_image_load(path, error);
    if (!expected)
        return false;
    if (expected->width != screen->width || expected->height != screen->height)
        return gf_fail(error, "%s is %dx%d, and the screen %dx%d", path, expected->width, expected->height,
                       screen->width, screen->height);
    size_t count = 0;
    for (size_t i = 0; i < gf_image_area(screen); i++)
        count += ((screen->pixels[i] ^ expected->pixels[i]) & COLOUR_BITS) != 0;
    if (count > 0)
        return gf_fail(error, "the screen differs from %s in %s pixel%s", path, GF_GROUPED(count),
                       gf_plural(count));
    return true;
}

bool gf_check_screen_equals(GfMachine *machine, const char *path, const char *out_dir, GfError *error) {
    const GfImage *screen = gf_machine_screen(machine, error);
    if (!screen)
        return false;
    if (compare(screen, path, error))
        return true;
    gf_error_set_kind(error, GF_ERROR_CHECK);
    GF_AUTO char *name = gf_golden_safe_name(path);
    GF_AUTO char *actual = gf_format("%s/" GF_OUT_FAILURES "/run/%s" GF_OUT_ACTUAL ".png", out_dir, name);
    GfError unsaved;
    if (!gf_image_save(screen, actual, &unsaved))
        return gf_error_append(error, "\n  %s", unsaved.message);
    GF_AUTO char *quoted = gf_shell_quote(actual);
    return gf_error_append(error, "\n  if the screen is right, copy %s there", quoted);
}
