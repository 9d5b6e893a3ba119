/* PNG files and films. Other programs' files are in tests/cli/diagnosis.bats. */
#include "support.h"

#include <string.h>

#include "base/film.h"
#include "base/image.h"
#include "base/memory.h"
#include "base/random.h"

/* With few colours or many, and with clear pixels or none, by the round. */
static GfImage *random_picture(uint64_t *seed, int round) {
    GfImage *image = gf_image_new(1 + gf_random_below(seed, 40), 1 + gf_random_below(seed, 40));
    int colours = (const int[]){2, 128, 256, 257, 1 << 24}[round % 5];
    for (size_t i = 0; i < gf_image_area(image); i++) {
        uint32_t alpha = round % 2 && i % 3 == 0 ? 0 : GF_OPAQUE;
        image->pixels[i] = ((uint32_t)gf_random_below(seed, colours) * 0x10307 & 0xFFFFFF) | alpha;
    }
    return image;
}

static void assert_decodes_to(const uint8_t *png, size_t size, const GfImage *image) {
    GF_AUTO GfImage *back = gf_png_decode(png, size, &last_error);
    assert_ok(back);
    assert_int_equal(back->width, image->width);
    assert_int_equal(back->height, image->height);
    assert_memory_equal(back->pixels, image->pixels, gf_image_area(image) * sizeof(uint32_t));
}

UNIT(any_picture_survives_either_encoding) {
    uint64_t seed = 2;
    for (int round = 0; round < 100; round++) {
        GF_AUTO GfImage *image = random_picture(&seed, round);
        size_t size, quick_size;
        GF_AUTO uint8_t *png = gf_png_encode(image, &size);
        GF_AUTO uint8_t *quick = gf_png_encode_quickly(image, &quick_size);
        assert_decodes_to(png, size, image);
        assert_decodes_to(quick, quick_size, image);
        assert_true(gf_png_same_picture(png, size, quick, quick_size));
    }
}

UNIT(a_film_is_the_picture_cut_into_frames) {
    uint64_t seed = 3;
    for (int round = 0; round < 100; round++) {
        GF_AUTO GfImage *image = random_picture(&seed, round);
        size_t size;
        GF_AUTO uint8_t *png = gf_png_encode(image, &size);
        int height = 1 + gf_random_below(&seed, 50);
        GfFilm film = {0};
        assert_ok(gf_film_decode(&film, png, size, height, &last_error));
        assert_int_equal(film.count, (image->height + height - 1) / height);
        for (int i = 0; i < film.count; i++) {
            GfRect area = {0, i * height, image->width, GF_MIN(height, image->height - i * height)};
            GF_AUTO GfImage *part = gf_image_crop(image, area, &last_error);
            GF_AUTO GfImage *frame = gf_film_frame(&film, i);
            assert_true(gf_image_equal(part, frame));
        }
        GF_AUTO uint8_t *again = gf_film_encode(&film, &size);
        assert_decodes_to(again, size, image);
        gf_film_clear(&film);
    }
}

UNIT(files_differ_by_any_pixel_that_shows) {
    uint64_t seed = 4;
    for (int round = 0; round < 100; round++) {
        GF_AUTO GfImage *image = random_picture(&seed, round);
        size_t size, changed_size;
        GF_AUTO uint8_t *png = gf_png_encode(image, &size);
        uint32_t *pixel = &image->pixels[gf_random_below(&seed, (int)gf_image_area(image))];
        *pixel ^= 1U << gf_random_below(&seed, 24);
        GF_AUTO uint8_t *changed = gf_png_encode(image, &changed_size);
        assert_int_equal(gf_png_same_picture(png, size, changed, changed_size), !(*pixel & GF_OPAQUE));
    }
}

UNIT(a_file_that_lacks_pixels_or_has_wrong_ones_is_refused) {
    enum { END_CHUNK_SIZE = 12 };
    uint64_t seed = 5;
    GF_AUTO GfImage *image = random_picture(&seed, 0);
    size_t size;
    GF_AUTO uint8_t *png = gf_png_encode(image, &size);
    for (size_t at = GF_PNG_SIGNATURE_SIZE; at < size - END_CHUNK_SIZE; at++) {
        assert_refused(gf_png_decode(png, at, &last_error), "the PNG file is damaged");
        png[at] ^= 1;
        assert_refused(gf_png_check(png, size, &last_error), "the PNG file is damaged");
        png[at] ^= 1;
    }
    assert_refused(gf_png_decode(png, GF_PNG_SIGNATURE_SIZE - 1, &last_error), "this is not a PNG file");
}

UNIT(a_huge_picture_is_refused_from_its_header) {
    static const uint8_t header[] = "\x89PNG\r\n\x1A\n"
                                    "\0\0\0\rIHDR\0\1\0\0\0\1\0\0\x08\2\0\0\0\xE3\xE6\xA7\xB4"
                                    "\0\0\0\1IDAT";
    assert_refused(gf_png_decode(header, sizeof header, &last_error), "65536x65536, and the limit is");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_picture_survives_either_encoding),
        cmocka_unit_test(a_film_is_the_picture_cut_into_frames),
        cmocka_unit_test(files_differ_by_any_pixel_that_shows),
        cmocka_unit_test(a_file_that_lacks_pixels_or_has_wrong_ones_is_refused),
        cmocka_unit_test(a_huge_picture_is_refused_from_its_header),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
