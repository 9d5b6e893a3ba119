#include <goldframe/golden.h>

#include "base/image.h"
#include "base/memory.h"
#include "base/text.h"
#include "check/difference.h"
#include "check/golden_store.h"
#include "check/out_files.h"
#include "machine/machine.h"

bool gf_golden(GfChecks *checks, const char *name, const GfImage *image, const GfTolerance *tolerance,
               GfError *error) {
    static const GfTolerance exact;
    tolerance = tolerance ? tolerance : &exact;
    image = image ? image : gf_machine_screen(gf_checks_machine(checks), error);
    if (!image || !gf_tolerance_check(tolerance, image, error))
        return false;
    GfGolden *golden = gf_golden_open(checks, name, GF_GOLDEN_PICTURE, error);
    if (!golden)
        return false;
    GF_AUTO GfImage *expected = golden->bytes ? gf_png_decode(golden->bytes, golden->size, error) : NULL;
    if (golden->bytes && !expected)
        return gf_error_prefix(error, "%s", golden->path);
    if (expected && gf_pictures_match(expected, image, tolerance))
        return gf_golden_settle(checks, golden, (GfGoldenOutcome){.verdict = GF_GOLDEN_HOLDS}, error);

    GfGoldenOutcome outcome = {.verdict = GF_GOLDEN_DIFFERS, .details = json_object()};
    GF_AUTO char *summary = NULL;
    if (expected && gf_golden_can_fail(checks, golden)) {
        GfDifference difference = gf_difference(expected, image, tolerance);
        GF_AUTO GfImage *picture = gf_difference_picture(&difference, image);
        gf_image_free(difference.marked);
        size_t size;
        GF_AUTO uint8_t *png = gf_png_encode(picture, &size);
        if (!gf_golden_attach(checks, golden, GF_OUT_DIFFERENCE, png, size, outcome.details, "diff", error))
            return false;
        outcome.summary = summary = gf_format("%s pixels", GF_GROUPED(difference.count));
    }
    GF_AUTO uint8_t *png = gf_png_encode(image, &outcome.size);
    outcome.bytes = png;
    return gf_golden_settle(checks, golden, outcome, error);
}
