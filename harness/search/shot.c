#include "search/shot.h"

#include "base/image.h"

bool gf_shots_add(GfShot **shots, GfMachine *machine, GfError *error) {
    GfImage *screen = gf_view(machine, "screen", error);
    if (screen)
        arrput(*shots, ((GfShot){gf_frame(machine), .screen = screen}));
    return screen;
}

void gf_shots_take(GfShot **shots, GfMachine *machine) {
    gf_shots_add(shots, machine, &(GfError){0});
}

GfShot *gf_shots_copy(const GfShot *shots) {
    GfShot *copy = NULL;
    for (ptrdiff_t i = 0; i < arrlen(shots); i++)
        arrput(copy, ((GfShot){shots[i].frame, shots[i].run, gf_image_copy(shots[i].screen)}));
    return copy;
}

void gf_shots_free(GfShot *shots) {
    for (ptrdiff_t i = 0; i < arrlen(shots); i++)
        gf_image_free(shots[i].screen);
    arrfree(shots);
}

void gf_shots_pack(GByteArray *out, const GfShot *shots) {
    GF_PACK_ARRAY(out, shots);
    for (ptrdiff_t i = 0; i < arrlen(shots); i++)
        gf_pack_image(out, shots[i].screen);
}

GfShot *gf_shots_unpack(GfUnpacker *in) {
    GfShot *shots;
    GF_UNPACK_ARRAY(in, shots);
    for (ptrdiff_t i = 0; i < arrlen(shots); i++)
        shots[i].screen = gf_unpack_image(in);
    return shots;
}
