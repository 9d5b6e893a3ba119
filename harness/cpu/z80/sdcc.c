#include "cpu/z80/sdcc.h"

#include <string.h>

#include "base/bytes.h"
#include "base/memory.h"

/* It reads "ld a,b; or c; jr z,n; ld de,to; ld hl,from; ldir". */
GfSdccCopy *gf_sdcc_find_copies(GfCode code) {
    enum { TO = 5, FROM = 8, LDIR = 10, LENGTH = 12, LD_DE = 0x11, LD_HL = 0x21 };
    GfSdccCopy *copies = NULL;
    for (const uint8_t *at = code.bytes; at + LENGTH <= code.bytes + code.size; at++)
        if (memcmp(at, "\x78\xB1\x28", 3) == 0 && at[TO - 1] == LD_DE && at[FROM - 1] == LD_HL &&
            memcmp(at + LDIR, "\xED\xB0", 2) == 0)
            arrput(copies, ((GfSdccCopy){gf_le16(at + FROM), gf_le16(at + TO)}));
    return copies;
}
