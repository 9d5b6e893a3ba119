#include <goldframe/render.h>
#include <math.h>

#include "base/image.h"
#include "base/memory.h"
#include "support.h"

static GfImage *filled(uint32_t colour) {
    GfImage *image = gf_image_new(10, 10);
    gf_image_fill(image, (GfRect){0, 0, 10, 10}, GF_OPAQUE | colour);
    return image;
}

static double psnr(const GfImage *a, const GfImage *b, const GfTolerance *tolerance) {
    double decibels = 0;
    assert_ok(gf_psnr(a, b, tolerance, &decibels, &last_error));
    return decibels;
}

UNIT(gives_the_textbook_figures) {
    GF_AUTO GfImage *black = filled(0), *white = filled(0xFFFFFF), *almost = filled(0x010101);
    assert_float_equal(psnr(black, white, NULL), 0, 1e-6);
    assert_float_equal(psnr(black, almost, NULL), 48.1308, 1e-4);
    assert_true(isinf(psnr(black, black, NULL)));
}

UNIT(averages_over_the_pixels_outside_the_mask) {
    GF_AUTO GfImage *black = filled(0), *spotted = filled(0);
    spotted->pixels[99] = GF_OPAQUE | 0xFFFFFF;
    assert_float_equal(psnr(black, spotted, NULL), 20, 1e-6);
    GfRect overlapping[] = {{0, 0, 10, 9}, {0, 0, 5, 5}};
    assert_float_equal(psnr(black, spotted, &(GfTolerance){.mask = overlapping, .mask_count = 2}), 10, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(gives_the_textbook_figures),
                                       cmocka_unit_test(averages_over_the_pixels_outside_the_mask)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
